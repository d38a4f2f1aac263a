#include "protocol/task.h"

#include <utility>

#include "io/export.h"
#include "jobs/preparation.h"
#include "lowdim/error.h"
#include "lowdim/version.h"

namespace lowdim::engine {
namespace {

class FinishedTask : public Task {
 public:
  explicit FinishedTask(Json result) : result_(std::move(result)) {}
  Json result() override { return std::move(result_); }

 private:
  Json result_;
};

std::unique_ptr<Task> finished(Json result) {
  return std::make_unique<FinishedTask>(std::move(result));
}

std::unique_ptr<Task> finished(const CovarianceMap& map, const Json& settings, double seconds) {
  return finished({{"map", pack_map(map, settings)}, {"report", describe_map(map, seconds)}});
}

}  // namespace

Json Order::settings(unsigned groups) const {
  Json saved = to_json(options, groups);
  saved["simd"] = compute.simd().name;
  return saved;
}

Json Task::result() { throw Error("this task has no result"); }

Json Task::save(std::string_view what) { throw Error("there is no {} to save here", what); }

Json save_image(Image image, std::string_view extension, std::optional<Depth> depth,
                const Json& settings) {
  const ImageFormat format = output_format(extension);
  const ImageStatistics range = statistics(image);
  Json notices = Json::array();
  if (const std::optional notice = round_for_output(
          image, output_depth(format, depth, image.depth, range.least, range.greatest))) {
    notices.push_back(*notice);
  }
  const Json record = {{"program_version", version()}, {"settings", settings}};
  return {{"extension", extension},
          {"file", Json::binary(encode_image(image, format, to_text(record)))},
          {"notices", notices}};
}

Json save_image(const Image& image, const Json& settings) {
  const ImageStatistics range = statistics(image);
  return save_image(image, range.least >= 0 && range.greatest <= 1 ? ".png" : ".npy", {}, settings);
}

Json pack_rounded(Image& image, std::optional<Depth> depth) {
  const std::optional notice = depth ? round_for_output(image, *depth) : std::nullopt;
  Json packed = pack_image(image);
  if (notice) packed["notices"].push_back(*notice);
  return packed;
}

void show_sizes(const DecodedImage& read, Snapshot& snapshot) {
  snapshot.numbers.insert({{"width", read.image.width},
                           {"height", read.image.height},
                           {"channels", read.image.channels},
                           {"read_width", read.image.width},
                           {"read_height", read.image.height},
                           {"file_width", read.full_width},
                           {"file_height", read.full_height}});
}

std::unique_ptr<Task> start_reading(const Order& order) {
  const DecodedImage read = order.image();
  Json image = pack_image(read.image);
  image["notices"] = read.notices;
  return finished(std::move(image));
}

std::unique_ptr<Task> start_writing(const Order& order) {
  return finished(save_image(order.image().image, "." + order.request.value("format", "png"),
                             order.options.depth, to_json(order.options, Option::kWriting)));
}

std::unique_ptr<Task> start_analysis(const Order& order) {
  const Image image = order.image().image;
  const Banks banks = order.banks();
  const Stopwatch stopwatch;
  const CovarianceMap map = analyze(order.compute, image, banks, order.options);
  return finished(map, order.settings(Option::kReading | Option::kMap), stopwatch.seconds());
}

std::unique_ptr<Task> start_editing(const Order& order) {
  if (to_json(order.options, Option::kEdit).empty()) {
    throw UsageError("edit needs one of threshold, adaptive, power, rank and quantize");
  }
  if (!order.files.is_map(order.input())) throw Error("edit takes a map, which analyze makes");
  CovarianceMap map = order.files.map(order.input());
  const Stopwatch stopwatch;
  apply_edits(order.compute, map, order.options);
  const double seconds = stopwatch.seconds();
  return finished(map, order.files.map_settings(order.input()), seconds);
}

}  // namespace lowdim::engine
