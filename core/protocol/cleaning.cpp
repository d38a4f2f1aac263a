// Behind denoise() and restore(), and the pages `denoise` and `compress`: the model as a prior.
#include <cmath>
#include <utility>

#include "denoise/denoising.h"
#include "denoise/restoration.h"
#include "image/noise.h"
#include "io/jpeg.h"
#include "jobs/preparation.h"
#include "lowdim/error.h"
#include "model/edits.h"
#include "model/model_files.h"
#include "protocol/task.h"
#include "protocol/views.h"
#include "synthesis/synthesis.h"

namespace lowdim::engine {
namespace {

// In decibels, of images that span 0 to 1, as far as they do.
double peak_signal_to_noise(const Image& image, const Image& original) {
  const ImageStatistics error = statistics(difference(image, original));
  return -20 * std::log10(std::max(std::hypot(error.mean, error.deviation), 1e-9));
}

class DenoisingTask : public Task {
 public:
  explicit DenoisingTask(const Order& order)
      : compute_(order.compute),
        depth_(order.options.depth),
        settings_(order.settings(Option::kReading)) {
    DecodedImage read = order.image();
    show_sizes(read, unseen_);
    noisy_ = std::move(read.image);
    if (order.live()) {
      const ImageStatistics range = statistics(noisy_);
      source_ = {.least = range.least, .greatest = range.greatest};
      if (const double levels = std::stod(order.view("add-noise")); levels > 0) {
        clean_ = noisy_;
        Random random(0);
        noisy_ = with_white_noise(*clean_, levels / 255, random);
        unseen_.numbers["noisy_psnr"] = peak_signal_to_noise(noisy_, *clean_);
      }
    }
    denoising_.emplace(compute_, noisy_, order.options);
    settings_["sigma"] = denoising_->sigma();
    if (!order.live()) return;
    before_ = after_ = analyze(compute_, noisy_, builtin_bank(7), MapSettings());
    unseen_.pictures["original"] = for_display(noisy_, source_);
    unseen_.numbers["sigma"] = denoising_->sigma();
    // White noise adds its variance, times the filter's energy, to that of each response.
    unseen_.numbers["noise_floor"] =
        std::pow(denoising_->sigma() / 255 / map_scale(before_.matrices), 2) *
        energy(before_.banks.first.taps) / before_.banks.first.count;
  }

  const Job* job() const override { return &*denoising_; }
  void step() override { denoising_->step(); }

  void show(Snapshot& snapshot) override {
    snapshot = std::exchange(unseen_, {});
    const Image image = denoising_->image();
    snapshot.pictures["result"] = for_display(image, source_);
    show_difference(noisy_, image, "difference", snapshot);
    if (clean_) snapshot.numbers["psnr"] = peak_signal_to_noise(image, *clean_);
    if (denoising_->done()) after_ = analyze(compute_, image, before_.banks, MapSettings());
  }

  void probe(double x, double y, Snapshot& snapshot) override {
    snapshot.series["unedited_eigenvalues"] = show_window(before_, x, y, snapshot).eigenvalues;
    show_window(after_, x, y, snapshot);
  }

  Json result() override {
    Image image = denoising_->image();
    return {{"image", pack_rounded(image, depth_)}, {"report", denoising_->full_report()}};
  }

  Json save(std::string_view what) override {
    if (what == "noisy") return save_image(noisy_, ".npy", {}, Json::object());
    return save_image(denoising_->image(), settings_);
  }

 private:
  Compute& compute_;
  std::optional<Depth> depth_;
  Json settings_;
  MapSource source_;
  std::optional<Image> clean_;  // only to report the error
  Image noisy_;
  std::optional<Denoising> denoising_;
  CovarianceMap before_;
  CovarianceMap after_;
  Snapshot unseen_;
};

class RestorationTask : public Task {
 public:
  explicit RestorationTask(const Order& order)
      : depth_(order.options.depth),
        restoration_(order.compute, order.files.bytes(order.input()), order.options) {}

  const Job* job() const override { return &restoration_; }
  void step() override { restoration_.step(); }

  Json result() override {
    Image image = restoration_.image();
    return {{"image", pack_rounded(image, depth_)}, {"report", restoration_.report()}};
  }

 private:
  std::optional<Depth> depth_;
  Restoration restoration_;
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
class CompressionTask : public Task {
 public:
  explicit CompressionTask(const Order& order) {
    const DecodedImage read = order.image();
    show_sizes(read, unseen_);
    const ImageStatistics range = statistics(read.image);
    original_ = for_display(read.image, {.least = range.least, .greatest = range.greatest});
    quantize(original_, Depth::k8);
    const auto bits = [&](std::size_t bytes) {
      return 8.0 * static_cast<double>(bytes) / static_cast<double>(original_.pixels());
    };
    const double wanted = std::stod(order.view("bits"));

    const int quality = greatest_fitting(
        [&](int tried) { return bits(encode_jpeg(original_, tried).size()) <= wanted; });
    jpeg_ = encode_jpeg(original_, quality);
    restoration_.emplace(order.compute, jpeg_, Options());
    add("jpeg", decode_jpeg(jpeg_, {}).image, unseen_);

    const CovarianceMap map = analyze(order.compute, original_, order.banks(), order.options);
    const auto coarse = [&](int fineness) {
      CovarianceMap copy = map;
      quantize_map(order.compute, copy, std::pow(10, 0.5 - 0.035 * fineness));
      return copy;
    };
    const CovarianceMap kept = coarse(greatest_fitting(
        [&](int tried) { return *bits_per_pixel(coarse(tried)) <= bits(jpeg_.size()); }));
    synthesis_.emplace(order.compute, kept, order.options);

    unseen_.pictures["original"] = original_;
    unseen_.numbers.insert({{"quality", quality},
                            {"jpeg_bits", bits(jpeg_.size())},
                            {"map_bits", *bits_per_pixel(kept)}});
  }

  const Job* job() const override { return &*synthesis_; }

  void step() override {
    synthesis_->step();
    restoration_->step();
    if (synthesis_->done()) restoration_->run();
  }

  void show(Snapshot& snapshot) override {
    snapshot = std::exchange(unseen_, {});
    add("restored", restoration_->image(), snapshot);
    add("map", synthesis_->image(), snapshot);
  }

  Json save(std::string_view what) override {
    if (what == "jpeg") return {{"extension", ".jpg"}, {"file", Json::binary(jpeg_)}};
    Image image = restoration_->image();
    quantize(image, Depth::k8);
    return save_image(image, Json::object());
  }

 private:
  void add(const std::string& name, Image image, Snapshot& snapshot) const {
    quantize(image, Depth::k8);
    snapshot.numbers[name + "_psnr"] = peak_signal_to_noise(image, original_);
    snapshot.pictures[name] = std::move(image);
  }

  Image original_;
  Bytes jpeg_;
  std::optional<Restoration> restoration_;
  std::optional<Synthesis> synthesis_;
  Snapshot unseen_;
};

}  // namespace

std::unique_ptr<Task> start_denoising(const Order& order) {
  return std::make_unique<DenoisingTask>(order);
}

std::unique_ptr<Task> start_restoration(const Order& order) {
  if (order.input().contains("data"))
    throw Error("restore takes a JPEG file, and these are pixels; use denoise");
  return std::make_unique<RestorationTask>(order);
}

std::unique_ptr<Task> start_compression(const Order& order) {
  return std::make_unique<CompressionTask>(order);
}

}  // namespace lowdim::engine
