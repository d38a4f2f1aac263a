// Behind the page `denoise`.
#include <cmath>

#include "protocol/pages/page.h"
#include "views/colours.h"

namespace lowdim::protocol {
namespace {

class DenoisingPage : public Page {
 public:
  DenoisingPage(const Order& order, const PageOptions& view) : machine_(order.machine) {
    auto options = parse<DenoiseOptions>(for_saving(order, "denoise").options);
    noisy_ = read_input(order, options.reading);
    range_ = statistics(noisy_);
    if (view.add_noise > 0) {
      // So `convert --add-noise` and then `denoise` give this page's picture.
      clean_ = noisy_;
      add_noise(noisy_, view.add_noise);
      unseen_.numbers["noisy_psnr"] = peak_signal_to_noise(noisy_, *clean_);
      options.reading = {};
    }
    denoising_.emplace(clean_ ? noisy_ : order.image(), options, machine_);
    before_ = after_ = measure(noisy_);
    unseen_.pictures["original"] = displayable(noisy_, range_.least, range_.greatest);
    unseen_.numbers["sigma"] = denoising_->sigma();
    unseen_.numbers["noise_found"] = denoising_->done() ? 0 : 1;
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
    return saved(what == "noisy" ? noisy_ : denoising_->result().image);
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

}  // namespace

std::unique_ptr<Page> denoising_page(const Order& order, const PageOptions& view) {
  return std::make_unique<DenoisingPage>(order, view);
}

}  // namespace lowdim::protocol
