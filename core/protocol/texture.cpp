// Behind texture() and the page `texture`: stacked maps, pooled over the whole image.
#include <utility>

#include "protocol/task.h"
#include "protocol/views.h"
#include "texture/texture_synthesis.h"

namespace lowdim::engine {
namespace {

// A page's pictures have one size. The rest of this one is the image's mean.
Image centred_in(const Image& image, Size size) {
  Image result(size.width, size.height, image.channels);
  std::ranges::fill(result.values, static_cast<float>(statistics(image).mean));
  const int left = (size.width - image.width) / 2;
  const int top = (size.height - image.height) / 2;
  for (int c = 0; c < image.channels; ++c) {
    for (int y = std::max(0, top); y < std::min(size.height, top + image.height); ++y) {
      for (int x = std::max(0, left); x < std::min(size.width, left + image.width); ++x) {
        result.at(y, x, c) = image.at(y - top, x - left, c);
      }
    }
  }
  return result;
}

// Two copies each way, at half the size.
Image tiled(const Image& image) {
  Image result = image;
  for (int c = 0; c < image.channels; ++c) {
    const auto at = [&](int y, int x) { return image.at(y % image.height, x % image.width, c); };
    for (int y = 0; y < 2 * image.height; y += 2) {
      for (int x = 0; x < 2 * image.width; x += 2) {
        result.at(y / 2, x / 2, c) =
            (at(y, x) + at(y, x + 1) + at(y + 1, x) + at(y + 1, x + 1)) / 4;
      }
    }
  }
  return result;
}

class TextureTask : public Task {
 public:
  explicit TextureTask(const Order& order)
      : depth_(order.options.depth),
        settings_(order.settings(Option::kReading | Option::kTexture)) {
    const DecodedImage read = order.image();
    std::optional<Image> other;
    if (order.request.at("inputs").size() > 1) other = order.image(1).image;
    const Banks banks = choose_banks(order.options, order.bank_files(), Option::kTexture);

    // A page shows its second source even while it has no part in the sample.
    const bool mixes = !order.live() || order.options.mix > 0;

    const Stopwatch stopwatch;
    TextureModel model = analyze_texture(order.compute, read.image, mixes ? other : std::nullopt,
                                         banks, order.options);
    analysis_seconds_ = stopwatch.seconds();
    range_ = {.least = model.least, .greatest = model.greatest};
    synthesis_.emplace(order.compute, model, order.options);
    if (!order.live()) return;

    const Image first = synthesis_->image();
    const Size size{first.width, first.height};
    show_sizes(read, unseen_);
    unseen_.numbers["width"] = size.width;
    unseen_.numbers["height"] = size.height;
    unseen_.numbers["measurements"] = synthesis_->full_report(first)["measurements"];
    show_source("original", read.image, size);
    if (other) show_source("other", *other, size);
    if (order.view("rival") != "true") return;
    rival_.emplace(order.compute, first_layer_alone(std::move(model)), order.options);
    unseen_.numbers["rival_measurements"] = rival_->full_report(first)["measurements"];
  }

  const Job* job() const override { return &*synthesis_; }

  void step() override {
    synthesis_->step();
    if (rival_) rival_->step();
  }

  void show(Snapshot& snapshot) override {
    snapshot = std::exchange(unseen_, {});
    const Image image = for_display(synthesis_->image(), range_);
    snapshot.pictures["tiled"] = tiled(image);
    snapshot.pictures["result"] = image;
    if (rival_) snapshot.pictures["rival"] = for_display(rival_->image(), range_);
  }

  Json result() override {
    Image image = synthesis_->image();
    Json packed = pack_rounded(image, depth_);
    Json report = synthesis_->full_report(image);
    report["seconds"] = analysis_seconds_ + synthesis_->seconds();
    return {{"image", std::move(packed)}, {"report", report}};
  }

  Json save(std::string_view what) override {
    return what == "image" ? save_image(synthesis_->image(), settings_) : Task::save(what);
  }

 private:
  static TextureModel first_layer_alone(TextureModel model) {
    model.banks.second.reset();
    for (TextureModel::Scale& scale : model.scales)
      scale.moments = {scale.moments.responses, {}, {}};
    return model;
  }

  void show_source(const std::string& name, const Image& image, Size size) {
    const ImageStatistics range = statistics(image);
    unseen_.pictures[name] =
        centred_in(for_display(image, {.least = range.least, .greatest = range.greatest}), size);
  }

  std::optional<Depth> depth_;
  Json settings_;
  double analysis_seconds_ = 0;
  MapSource range_;
  std::optional<TextureSynthesis> synthesis_;
  std::optional<TextureSynthesis> rival_;
  Snapshot unseen_;
};

}  // namespace

std::unique_ptr<Task> start_texture(const Order& order) {
  return std::make_unique<TextureTask>(order);
}

}  // namespace lowdim::engine
