#include "lowdim/denoise.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "denoise/denoiser.h"
#include "denoise/restorer.h"
#include "image/transparency.h"
#include "io/export.h"
#include "jobs/job_state.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

// Noise reaches about this many deviations past an image's own values, and what is left of it after
// denoising about this many. Clipping that much to an integer file loses only noise.
constexpr double kReachOfNoise = 7;
constexpr double kReachOfLeftovers = 2;

// A result with fewer levels than this, such as photon counts, is spoiled by rounding to them.
constexpr double kFewLevels = 32;

// Cleans each picture of an image in place, one after another.
class StackDenoiser : public Solver {
 public:
  StackDenoiser(Compute& compute, Image image, const DenoiseOptions& options)
      : compute_(compute), options_(options), image_(std::move(image)) {
    for_each_picture(image_, [&](Image& picture) { pictures_.push_back(&picture); });
    start_picture();
    sigma_ = denoiser_->sigma();
    leave_finished_pictures();
    begin(steps_left());
  }

  double sigma() const { return sigma_; }
  NoiseKind noise() const { return noise_; }

  Image image() const {
    Image image = image_;
    if (denoiser_ && next_ == 1) take_cleaned(image);
    return image;
  }

 private:
  // What a cut-out hides stays as it was.
  void take_cleaned(Image& picture) const {
    const std::vector<float> cleaned = denoiser_->image().values;
    for (std::size_t i = 0; i < cleaned.size(); ++i) {
      if (!is_cut_out(picture) || picture.alpha[i % picture.pixels()] > 0) {
        picture.values[i] = cleaned[i];
      }
    }
  }

  void start_picture() {
    const Image& frame = *pictures_[next_++];
    Image picture(frame.width, frame.height, frame.channels, frame.depth);
    picture.values = frame.values;
    picture.alpha = frame.alpha;
    fill_hidden_pixels(picture);
    denoiser_.emplace(compute_, std::move(picture), options_);
    noise_ = std::max(noise_, denoiser_->noise());
  }

  void leave_finished_pictures() {
    while (denoiser_->done()) {
      take_cleaned(*pictures_[next_ - 1]);
      denoiser_.reset();
      if (next_ == pictures_.size()) return stop(StopReason::kFinished);
      start_picture();
    }
  }

  // The pictures to come are taken to be like this one.
  int steps_left() const {
    if (!denoiser_) return 0;
    return denoiser_->most_steps() * static_cast<int>(pictures_.size() - next_ + 1) -
           denoiser_->steps();
  }

  void advance() override {
    denoiser_->step();
    leave_finished_pictures();
    set_most_steps(steps() + steps_left());
  }

  Compute& compute_;
  DenoiseOptions options_;
  Image image_;
  std::vector<Image*> pictures_;
  std::size_t next_ = 0;
  std::optional<Denoiser> denoiser_;
  double sigma_ = 0;
  NoiseKind noise_ = NoiseKind::kNone;
};

struct DenoisingState : Job::State {
  using State::State;

  Solver& solver() override { return *stack; }

  // Refuses an output that cannot hold the values, beyond those that noise explains.
  std::optional<Depth> depth_for(Depth source, std::pair<float, float> range, double reach) const {
    return concerning(name, [&] {
      return output_depth(options.output, source, range.first, range.second,
                          reach * stack->sigma() / 255);
    });
  }

  std::string name;
  DenoiseOptions options;
  std::optional<StackDenoiser> stack;
};

struct RestorationState : Job::State {
  using State::State;

  Solver& solver() override { return *restorer; }

  std::string name;
  RestoreOptions options;
  std::optional<Depth> depth;
  std::optional<Restorer> restorer;
};

}  // namespace

// clang-format off
Fields DenoiseOptions::fields() {
  return reading.fields() + Fields{
      {sigma, {"sigma", "Take the noise as white, with this standard deviation in 8-bit levels", "measured", 0, 1e12}},
      {strength, {"strength", "Remove this many times the noise", "", 0, 4}}} +
      output.fields();
}

Fields DenoiseReport::fields() {
  return JobReport::fields() + Fields{
      {noise, {"noise", "The kind of noise that was found, or given", "", 0, 0, kNoiseKindNames}},
      {sigma, {"sigma", "Its standard deviation, in 8-bit levels"}},
      {sigma_estimated, {"sigma_estimated", "Whether that was estimated, and not given"}}};
}
// clang-format on

Denoising::Denoising(ImageSource noisy, DenoiseOptions options, const Machine& machine)
    : Job(std::make_unique<DenoisingState>(machine)) {
  auto& job = static_cast<DenoisingState&>(state());
  options.fields().check();
  job.options = options;
  job.name = name_of(noisy);
  Reading reading = Reading::of(options.reading, machine.compute().memory_limit());
  reading.whole_stack = holds_stacks(options.output);
  Image image = open_image(std::move(noisy), reading, job.notices);
  const Depth depth = image.depth;
  const std::pair range = range_of(image);
  concerning(job.name, [&] { job.stack.emplace(machine.compute(), std::move(image), options); });
  job.depth_for(depth, range, kReachOfNoise);
}

Image Denoising::image() const { return static_cast<DenoisingState&>(state()).stack->image(); }
double Denoising::sigma() const { return static_cast<DenoisingState&>(state()).stack->sigma(); }

DenoiseResult Denoising::result() const {
  auto& job = static_cast<DenoisingState&>(state());
  DenoiseResult result{image(), {}};
  auto& [picture, report] = result;
  static_cast<JobReport&>(report) = progress();
  report.sigma = sigma();
  report.sigma_estimated = !job.options.sigma;
  report.noise = job.stack->noise();
  const auto notice = [&](const std::string& text) {
    report.notices.push_back(job.name.empty() ? text : formatted("'{}': {}", job.name, text));
  };
  const bool finished = report.stop_reason == StopReason::kFinished;
  const std::pair range = range_of(picture);
  const std::optional depth =
      job.depth_for(picture.depth, range, finished ? kReachOfLeftovers : kReachOfNoise);
  if (report.noise == NoiseKind::kNone) {
    if (report.sigma_estimated)
      notice("no noise worth removing was found, so the picture is unchanged");
  } else if (depth && depth != Depth::kFloat &&
             (range.second - range.first) * SampleType::of(*depth).maximum() < kFewLevels) {
    notice(
        "the result spans so few levels that rounding to them undoes much of the cleaning; write "
        ".npy or a float .tif to keep it");
  }
  fit_for_output(picture, job.options.output, depth, report.notices);
  picture.record = image_record(settings_of(job.options.fields(), job.machine), report.fields());
  return result;
}

DenoiseResult denoise(ImageSource noisy, DenoiseOptions options, const Machine& machine) {
  Denoising job(std::move(noisy), options, machine);
  job.run();
  return job.result();
}

Fields RestoreOptions::fields() { return reading.fields() + output.fields(); }

Restoration::Restoration(const File& jpeg, RestoreOptions options, const Machine& machine)
    : Job(std::make_unique<RestorationState>(machine)) {
  auto& job = static_cast<RestorationState&>(state());
  options.fields().check();
  job.name = jpeg.name();
  job.options = options;
  job.depth = output_depth(options.output, Depth::k8, 0, 1);
  concerning(job.name, [&] {
    job.restorer.emplace(machine.compute(), jpeg.bytes(), Reading::of(options.reading));
  });
}

Image Restoration::image() const {
  const auto& job = static_cast<RestorationState&>(state());
  return concerning(job.name, [&] { return job.restorer->image(); });
}

RestoreResult Restoration::result() const {
  auto& job = static_cast<RestorationState&>(state());
  RestoreResult result{image(), progress()};
  auto& [picture, report] = result;
  for (const std::string& notice : picture.notices) {
    report.notices.push_back(job.name.empty() ? notice : formatted("'{}': {}", job.name, notice));
  }
  fit_for_output(picture, job.options.output, job.depth, report.notices);
  picture.record = image_record(settings_of(job.options.fields(), job.machine), report.fields());
  return result;
}

RestoreResult restore(const File& jpeg, RestoreOptions options, const Machine& machine) {
  Restoration job(jpeg, options, machine);
  job.run();
  return job.result();
}

}  // namespace lowdim
