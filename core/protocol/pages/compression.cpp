// Behind the page `compress`.
#include <cmath>
#include <utility>

#include "image/transform.h"
#include "image/transparency.h"
#include "io/jpeg.h"
#include "protocol/pages/page.h"
#include "views/colours.h"

namespace lowdim::protocol {
namespace {

// The greatest number from 1 to 100 that fits, or 1. Sizes grow with it.
template <class Fits>
int greatest_fitting(const Fits& fits) {
  int best = 1;
  for (int step = 64; step > 0; step /= 2) {
    if (best + step <= 100 && fits(best + step)) best += step;
  }
  return best;
}

// What a JPEG file can hold of an image.
Image for_jpeg(Image image) {
  const auto [least, greatest] = range_of(image);
  if (least < 0 || greatest > 1 || image.depth != Depth::k8) image = displayable(image);
  flatten_on_white(image);
  quantize(image, Depth::k8);
  return image;
}

// Three pictures from about the same number of bytes.
class CompressionPage : public Page {
 public:
  CompressionPage(const Order& order, const PageOptions& view) {
    auto [analysis, options] = parse<SynthesizeOptions>(order.options).parts;
    original_ = for_jpeg(read_input(order, std::exchange(analysis.reading, {})));
    unseen_.pictures["original"] = displayable(original_);
    range_ = statistics(original_);

    // The colour profile is in the file, but is not counted.
    Image bare = original_;
    bare.metadata = {};
    const auto jpeg_bits = [&](int quality) {
      return 8.0 * static_cast<double>(encode_jpeg(bare, quality).size()) /
             static_cast<double>(bare.pixels());
    };
    const int quality = greatest_fitting([&](int tried) { return jpeg_bits(tried) <= view.bits; });
    const double bits = jpeg_bits(quality);
    jpeg_ = encode_jpeg(original_, quality);
    restoration_.emplace(jpeg_, RestoreOptions{.output = {.depth = Depth::k8}}, order.machine);
    add("jpeg", read_image(jpeg_));

    // A colour map has eight times the numbers, and at these sizes leaves only blocks.
    const Map map = analyze(to_grey(original_), analysis, order.machine);
    const auto coarse = [&](int fineness) {
      return edit(map, {.quantize = std::pow(10, 0.5 - 0.035 * fineness)}, order.machine);
    };
    const auto fits = [&](const Map& tried) { return tried.report().bits_per_pixel <= bits; };
    const Map kept = coarse(greatest_fitting([&](int tried) { return fits(coarse(tried)); }));
    if (fits(kept)) synthesis_.emplace(kept, options, order.machine);
    unseen_.numbers.insert(
        {{"quality", quality}, {"jpeg_bits", bits}, {"map_bits", *kept.report().bits_per_pixel}});
  }

  Job* job() override { return synthesis_ ? static_cast<Job*>(&*synthesis_) : &*restoration_; }

  void follow_step() override {
    if (!synthesis_) return;
    restoration_->step();
    if (synthesis_->done()) restoration_->run();
  }

  Json save(std::string_view what) override {
    return what == "jpeg" ? saved(jpeg_, ".jpg") : saved(restoration_->result().image);
  }

 private:
  void show() override {
    add("restored", restoration_->image());
    if (synthesis_) add("map", synthesis_->image());
  }

  // A grey picture is held against the original's luma.
  void add(const std::string& name, Image image) {
    quantize(image, Depth::k8);
    unseen_.numbers[name + "_psnr"] =
        peak_signal_to_noise(image, image.channels == 1 ? to_grey(original_) : original_);
    unseen_.pictures[name] = displayable(image, range_.least, range_.greatest);
  }

  Image original_;
  ImageStatistics range_;
  Bytes jpeg_;
  std::optional<Restoration> restoration_;
  std::optional<Synthesis> synthesis_;
};

// The user's own JPEG file, of which there is no original.
class RestorationPage : public Page {
 public:
  RestorationPage(const Order& order, const RestoreOptions& options)
      : decoded_(read_input(order, options.reading)),
        range_(statistics(decoded_)),
        restoration_(std::get<File>(order.inputs.at(0)), options, order.machine) {
    unseen_.pictures["original"] = displayable(decoded_);
  }

  Job* job() override { return &restoration_; }

  Json save(std::string_view /*what*/) override { return saved(restoration_.result().image); }

 private:
  void show() override {
    // Each picture costs a pass over the whole file, however little of it is shown.
    const Image image = restoration_.done() ? restoration_.image() : decoded_;
    unseen_.pictures["restored"] = displayable(image, range_.least, range_.greatest);
    show_difference(decoded_, image, "difference", unseen_);
  }

  Image decoded_;
  ImageStatistics range_;
  Restoration restoration_;
};

}  // namespace

std::unique_ptr<Page> compression_page(const Order& order, const PageOptions& view) {
  return std::make_unique<CompressionPage>(order, view);
}

std::unique_ptr<Page> restoration_page(const Order& order, const PageOptions& /*view*/) {
  return std::make_unique<RestorationPage>(
      order, parse<RestoreOptions>(for_saving(order, "restore").options));
}

}  // namespace lowdim::protocol
