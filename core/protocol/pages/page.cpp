#include "protocol/pages/page.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/noise.h"
#include "jobs/inputs.h"
#include "views/colours.h"
#include "views/histogram.h"

namespace lowdim::protocol {
namespace {

class FilePage : public Page {
 public:
  FilePage(const TaskKind& kind, const Order& order)
      : task_(start_task(
            kind, kind.makes == TaskKind::Makes::kImage ? for_saving(order, kind.name) : order)) {}

  Job* job() override { return task_->job(); }

  Json save(std::string_view /*what*/) override {
    Result result = task_->result();
    if (auto* image = std::get_if<Image>(&result.product)) return saved(std::move(*image));
    return saved(encode(std::move(result), std::nullopt), ".npz");
  }

 private:
  std::unique_ptr<Task> task_;
};

}  // namespace

std::unique_ptr<Page> file_page(const TaskKind& kind, const Order& order) {
  return std::make_unique<FilePage>(kind, order);
}

Snapshot Page::snapshot() {
  show();
  return std::exchange(unseen_, {});
}

Json Page::save(std::string_view what) { throw Error("there is no {} to save here", what); }

void Page::follow_frame(const File& /*frame*/) { throw Error("this page follows no camera"); }

Image Page::read_input(const Order& order, const ReadOptions& reading) {
  Notices told_on_opening;
  Image read = open_picture(order.image(), reading, order.machine, told_on_opening);
  describe(read);
  return read;
}

void Page::describe(const Image& read) {
  const auto [least, greatest] = std::ranges::minmax(read.values);
  const auto [black, white] = display_range(least, greatest);
  unseen_.numbers.insert({{"width", read.width},
                          {"height", read.height},
                          {"channels", read.channels},
                          {"read_width", read.width},
                          {"read_height", read.height},
                          {"black", black},
                          {"white", white}});
}

Order for_saving(Order order, std::string_view task) {
  const ImageFormat format = fitting_format(find_task(task), order);
  order.options.emplace_back("format", std::string(kImageFormatNames[std::to_underlying(format)]));
  return order;
}

Json saved(Bytes file, std::string_view extension) {
  return {{"extension", extension}, {"file", Json::binary(std::move(file))}};
}

Json saved(Image image) {
  const bool plain =
      image.depth <= Depth::k16 && image.more_frames.empty() && image.more_channels.empty();
  const std::string record = image.record;
  Json json = saved(write_image(std::move(image), {plain ? ImageFormat::kPng : ImageFormat::kTiff}),
                    plain ? ".png" : ".tif");
  json["record"] = record;
  return json;
}

double peak_signal_to_noise(const Image& image, const Image& original) {
  const ImageStatistics error = statistics(difference(image, original));
  return -20 * std::log10(std::max(std::hypot(error.mean, error.deviation), 1e-9));
}

Image filter_picture(const FilterBank& bank, int index) {
  Image picture(bank.size, bank.size);
  const auto [least, greatest] = std::ranges::minmax(bank.filter(index));
  const float peak = std::max(-least, greatest);
  std::ranges::transform(bank.filter(index), picture.values.begin(),
                         [&](float tap) { return peak > 0 ? tap / peak : 0; });
  return picture;
}

void show_difference(const Image& image, const Image& other, const std::string& name,
                     Snapshot& snapshot) {
  Image picture = to_grey(difference(image, other));
  const ImageStatistics moments = statistics(picture);
  const auto limit = static_cast<float>(3 * std::hypot(moments.mean, moments.deviation));
  for (float& value : picture.values) value = limit > 0 ? value / limit : 0;
  snapshot.pictures[name] = std::move(picture);
  snapshot.numbers[name + "_limit"] = limit;
}

MapWindow show_window(const CovarianceMap& map, double x, double y, Snapshot& snapshot) {
  MapWindow window = window_at(map, static_cast<int>(y * map.source.height),
                               static_cast<int>(x * map.source.width));
  const Rectangle& area = window.area;
  const int sides[] = {area.left, area.top, area.width, area.height};
  snapshot.series["window"].assign(std::begin(sides), std::end(sides));
  snapshot.series["matrix"] = window.matrix.values;
  snapshot.series["eigenvalues"] = window.eigenvalues;
  return window;
}

void show_ellipses(Image covariances, const CovarianceMap& map, Snapshot& snapshot) {
  std::vector<float> traces(covariances.pixels());
  std::ranges::transform(covariances.plane(0), covariances.plane(2), traces.begin(), std::plus());
  snapshot.numbers["ellipse_trace"] = quantile(std::move(traces), 0.9);
  snapshot.numbers["stride"] = map.cell_side();
  snapshot.pictures["ellipses"] = std::move(covariances);
}

}  // namespace lowdim::protocol
