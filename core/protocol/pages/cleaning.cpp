// Behind the pages `denoise` and `compress`: the model as a prior.
#include <cmath>
#include <utility>

#include "image/noise.h"
#include "io/jpeg.h"
#include "protocol/pages/page.h"
#include "views/colours.h"

namespace lowdim::protocol {
namespace {

// In decibels, of images that span 0 to 1, as far as they do.
double peak_signal_to_noise(const Image& image, const Image& original) {
  const ImageStatistics error = statistics(difference(image, original));
  return -20 * std::log10(std::max(std::hypot(error.mean, error.deviation), 1e-9));
}

class DenoisingPage : public Page {
 public:
  DenoisingPage(const Order& order, const PageOptions& view) : machine_(order.machine) {
    auto options = parse<DenoiseOptions>(for_saving(order, "denoise").options);
    noisy_ = read_input(order, options.reading);
    range_ = statistics(noisy_);
    if (view.add_noise > 0) {
      clean_ = noisy_;
      Random random(0);
      noisy_ = with_white_noise(*clean_, view.add_noise / 255, random);
      unseen_.numbers["noisy_psnr"] = peak_signal_to_noise(noisy_, *clean_);
      options.reading = {};
    }
    denoising_.emplace(clean_ ? noisy_ : order.image(), options, machine_);
    before_ = after_ = measure(noisy_);
    unseen_.pictures["original"] = displayable(noisy_, range_.least, range_.greatest);
    unseen_.numbers["sigma"] = denoising_->sigma();
    // White noise adds its variance, times the filter's energy, to that of each response.
    unseen_.numbers["noise_floor"] =
        std::pow(denoising_->sigma() / 255 / map_scale(before_->model().matrices), 2) *
        energy(before_->bank().taps) / before_->bank().count;
  }

  Job* job() override { return &*denoising_; }

  void probe(double x, double y, Snapshot& snapshot) override {
    snapshot.series["unedited_eigenvalues"] =
        show_window(before_->model(), x, y, snapshot).eigenvalues;
    show_window(after_->model(), x, y, snapshot);
  }

  Json save(std::string_view what) override {
    if (what == "noisy") return saved(write_image(noisy_, {ImageFormat::kNpy}), ".npy");
    return saved(denoising_->result().image);
  }

 private:
  Map measure(const Image& image) const { return analyze(image, {.bank = 7}, machine_); }

  void show() override {
    const Image image = denoising_->image();
    unseen_.pictures["result"] = displayable(image, range_.least, range_.greatest);
    show_difference(noisy_, image, "difference", unseen_);
    if (clean_) unseen_.numbers["psnr"] = peak_signal_to_noise(image, *clean_);
    if (denoising_->done()) after_ = measure(image);
  }

  Machine machine_;
  ImageStatistics range_;
  std::optional<Image> clean_;  // only to report the error
  Image noisy_;
  std::optional<Denoising> denoising_;
  std::optional<Map> before_;
  std::optional<Map> after_;
};

// The greatest number from 1 to 100 that fits, or 1. Sizes grow with it.
template <class Fits>
int greatest_fitting(const Fits& fits) {
  int best = 1;
  for (int step = 64; step > 0; step /= 2) {
    if (best + step <= 100 && fits(best + step)) best += step;
  }
  return best;
}

// Three pictures from about the same number of bytes.
class CompressionPage : public Page {
 public:
  CompressionPage(const Order& order, const PageOptions& view) {
    auto [analysis, options] = parse<SynthesizeOptions>(order.options).parts;
    original_ = displayable(read_input(order, std::exchange(analysis.reading, {})));
    quantize(original_, Depth::k8);
    const auto bits = [&](std::size_t bytes) {
      return 8.0 * static_cast<double>(bytes) / static_cast<double>(original_.pixels());
    };

    const int quality = greatest_fitting(
        [&](int tried) { return bits(encode_jpeg(original_, tried).size()) <= view.bits; });
    jpeg_ = encode_jpeg(original_, quality);
    restoration_.emplace(jpeg_, RestoreOptions{.output = {.depth = Depth::k8}}, order.machine);
    add("jpeg", read_image(jpeg_));

    const Map map = analyze(original_, analysis, order.machine);
    const auto coarse = [&](int fineness) {
      return edit(map, {.quantize = std::pow(10, 0.5 - 0.035 * fineness)}, order.machine);
    };
    const Map kept = coarse(greatest_fitting(
        [&](int tried) { return coarse(tried).report().bits_per_pixel <= bits(jpeg_.size()); }));
    synthesis_.emplace(kept, options, order.machine);

    unseen_.pictures["original"] = original_;
    unseen_.numbers.insert({{"quality", quality},
                            {"jpeg_bits", bits(jpeg_.size())},
                            {"map_bits", *kept.report().bits_per_pixel}});
  }

  Job* job() override { return &*synthesis_; }

  void follow_step() override {
    restoration_->step();
    if (synthesis_->done()) restoration_->run();
  }

  Json save(std::string_view what) override {
    return what == "jpeg" ? saved(jpeg_, ".jpg") : saved(restoration_->result().image);
  }

 private:
  void show() override {
    add("restored", restoration_->image());
    add("map", synthesis_->image());
  }

  void add(const std::string& name, Image image) {
    quantize(image, Depth::k8);
    unseen_.numbers[name + "_psnr"] = peak_signal_to_noise(image, original_);
    unseen_.pictures[name] = std::move(image);
  }

  Image original_;
  Bytes jpeg_;
  std::optional<Restoration> restoration_;
  std::optional<Synthesis> synthesis_;
};

}  // namespace

std::unique_ptr<Page> denoising_page(const Order& order, const PageOptions& view) {
  return std::make_unique<DenoisingPage>(order, view);
}

std::unique_ptr<Page> compression_page(const Order& order, const PageOptions& view) {
  return std::make_unique<CompressionPage>(order, view);
}

}  // namespace lowdim::protocol
