#include "lowdim/synthesis.h"

#include <utility>

#include "image/transparency.h"
#include "io/export.h"
#include "jobs/analysis.h"
#include "jobs/job_state.h"
#include "lowdim/error.h"
#include "synthesis/synthesis_solver.h"

namespace lowdim {
namespace {

// Rounding to 8 bits leaves a mismatch of 0.003, and the paper's own method ends near 0.015.
constexpr double kFarFromMatched = 0.05;

struct SynthesisState : Job::State {
  SynthesisState(const Machine& its_machine, SynthesisOptions its_options)
      : State(its_machine), options(std::move(its_options)) {
    options.fields().check();
    if (options.mask && !options.start) {
      throw UsageError("mask", "needs a start, whose values it holds").with_remedies({"start"});
    }
  }

  Solver& solver() override { return *search; }

  void set_target(const Map& unedited) {
    map = options.edits.any() ? edit(unedited, options.edits, machine) : unedited;
    if (options.edits.any()) other_seconds += map->report().seconds;
    const MapSource& source = map->model().source;
    depth = output_depth(options.output, source.depth, source.stored(source.least),
                         source.stored(source.greatest));
  }

  // An image of the map's size is taken as it is. Any other is cropped and scaled as the input was.
  std::optional<Image> open_beside(std::optional<ImageSource> given, ReadOptions reading) {
    if (!given) return std::nullopt;
    const std::string name(name_of(*given));
    reading.grey = map->channels() == 1;
    Image image = open_image(*std::move(given), {.grey = reading.grey}, notices);
    if (Size{image.width, image.height} == map->size()) return image;
    return concerning(name, [&] { return apply_reading(std::move(image), Reading::of(reading)); });
  }

  void begin(const ReadOptions& reading) {
    const std::string mask_name(options.mask ? name_of(*options.mask) : "");
    settings.update(settings_of(options.fields(), machine));
    SynthesisStart start{open_beside(std::exchange(options.start, {}), reading),
                         open_beside(std::exchange(options.mask, {}), reading)};
    if (start.image) fill_hidden_pixels(*start.image);
    if (start.mask) {
      flatten_on_white(*start.mask);
      concerning(mask_name, [&] { check_mask(*start.mask); });
    }
    mask = start.mask;
    begin(std::move(start));
  }

  void begin(SynthesisStart start) {
    if (start.image) start.image = map->model().source.analyzed(*std::move(start.image));
    auto next = std::make_unique<SynthesisSolver>(machine.compute(), map->model(), options,
                                                  std::move(start));
    search = std::move(next);
  }

  static void check_mask(const Image& image) {
    if (const float greatest = statistics(image).greatest; greatest > 0 && greatest <= 0.5F) {
      throw Error("a mask holds pixels where it is over one half, and this reaches only {:.3g}",
                  greatest);
    }
  }

  SynthesisOptions options;
  Json settings = Json::object();
  std::optional<Image> original;
  std::optional<Image> mask;
  std::optional<Map> map;
  std::optional<Depth> depth;
  std::unique_ptr<SynthesisSolver> search;
};

SynthesisState& own(Job::State& state) { return static_cast<SynthesisState&>(state); }

}  // namespace

// clang-format off
Fields SynthesisOptions::fields() {
  return edits.fields() + Fields{
      {method, {"method", "Best result, quickest to a tolerance, or the paper's own", "", 0, 0, kMethodNames}},
      {steps, {"steps", "Most evaluations of the objective", "by method", 0, 1e9}},
      {seed, {"seed", "Seed of the starting noise", "", 0, kLargestSeed}},
      {tolerance, {"tolerance", "Map mismatch to stop at", "by method", 0, 1e3}},
      {start, {"start", "Start from this image", "noise"}},
      {mask, {"mask", "Hold the start's pixels where this is white", "off"}}} + output.fields();
}

Fields SynthesisReport::fields() {
  return JobReport::fields() + Fields{
      {map_mismatch, {"map_mismatch", "How far the result, as rounded, is from having the map"}},
      {tolerance, {"tolerance", "The mismatch that counts as matched, before rounding"}},
      {measurements, {"measurements", "The count of distinct numbers in the map"}},
      {bank, {"bank", "The name of the map's bank"}},
      {window_sigma, {"window_sigma", "The standard deviation of the Gaussian window, in pixels"}},
      {mean, {"mean", "The result's mean"}},
      {rms_contrast, {"rms_contrast", "The standard deviation of all its samples, not divided by the mean"}},
      {original_mean, {"original_mean", "The mean of the image that the map is of"}},
      {original_rms_contrast, {"original_rms_contrast", "Its standard deviation, if the map records it"}},
      {bits_per_pixel, {"bits_per_pixel", "The compressed size of a map that was just quantized"}},
      {relative_error, {"relative_error", "The distance from the original over the original's norm, if it was given"}}};
}
// clang-format on

Synthesis::Synthesis(const Map& map, SynthesisOptions options, const Machine& machine)
    : Job(std::make_unique<SynthesisState>(machine, std::move(options))) {
  SynthesisState& job = own(state());
  job.settings["map"] = map.state().settings;
  job.set_target(map);
  job.begin(ReadOptions());
}

Synthesis::Synthesis(ImageSource image, MapOptions analysis, SynthesisOptions options,
                     const Machine& machine)
    : Job(std::make_unique<SynthesisState>(machine, std::move(options))) {
  SynthesisState& job = own(state());
  check_windows(analysis);
  const Banks banks = banks_for(analysis);
  const auto check_memory = [&](int width, int height, int channels) {
    require_synthesis_memory(machine.compute(), banks,
                             layout_for(analysis, banks, {width, height}, channels), job.options);
  };
  concerning(std::string(name_of(image)), [&] {
    job.original =
        open_picture(std::move(image), analysis.reading, machine, job.notices, check_memory);
    const Map measured = analyze_picture(*job.original, banks, analysis, machine, {});
    job.other_seconds = measured.report().seconds;
    job.settings = measured.state().settings;
    job.set_target(measured);
  });
  job.begin(analysis.reading);
}

Image Synthesis::image() const {
  const MapSource& source = map().model().source;
  Image image = own(state()).search->image();
  for (float& value : image.values) value = source.stored(value);
  image.metadata = source.colours;
  image.alpha = source.alpha;
  return image;
}

double Synthesis::mismatch() { return own(state()).search->mismatch(); }
const Map& Synthesis::map() const { return *own(state()).map; }
const std::optional<Image>& Synthesis::original() const { return own(state()).original; }

void Synthesis::set_target(const Map& map) {
  SynthesisState& job = own(state());
  if (map.size() != job.map->size() || map.channels() != job.map->channels()) {
    throw Error("the new map is of {}x{}x{} samples, and the synthesis of {}x{}x{}",
                map.size().width, map.size().height, map.channels(), job.map->size().width,
                job.map->size().height, job.map->channels());
  }
  SynthesisStart start{image(), job.mask};
  const Map last = *job.map;
  job.set_target(map);
  if (is_rough(job.options)) {
    start.shares = shares_to_keep(job.machine.compute(), last.model(), job.map->model());
  }
  job.original.reset();
  job.settings = settings_of(job.options.fields(), job.machine);
  job.settings.update({{"map", map.state().settings}, {"start", "the last target's synthesis"}});
  job.begin(std::move(start));
}

SynthesisResult Synthesis::result() const {
  const Stopwatch stopwatch;
  const SynthesisState& job = own(state());
  const CovarianceMap& target = map().model();
  SynthesisResult result;
  auto& [picture, report] = result;
  static_cast<JobReport&>(report) = progress();
  // The picture is made twice, since a copy beside it would be the peak of a large run's memory.
  const auto rounded = [&](Notices& notices) {
    Image made = image();
    round_for_output(made, job.depth, notices);
    return made;
  };
  Notices repeated;
  report.map_mismatch = job.search->mismatch_of(target.source.analyzed(rounded(repeated)));
  picture = rounded(report.notices);

  const ImageStatistics moments = statistics(picture);
  report.tolerance = job.search->tolerance();
  report.measurements = target.measurements();
  const Json& analysis = map().state().settings;
  report.bank = analysis.contains("bank_name") && analysis["bank_name"].is_string()
                    ? analysis["bank_name"]
                    : "the map's own";
  if (!target.settings.foveation) report.window_sigma = window_sigma(target.settings.window);
  report.mean = moments.mean;
  report.rms_contrast = moments.deviation;
  report.original_mean = target.source.log_mean.value_or(target.source.mean);
  report.original_rms_contrast = target.source.deviation;
  report.bits_per_pixel = map().report().bits_per_pixel;
  if (job.original) report.relative_error = relative_error(picture, *job.original);
  if (report.stop_reason == StopReason::kNoLongerImproving && target.edits.empty() &&
      job.search->mismatch() > kFarFromMatched) {
    report.stop_reason = StopReason::kStuck;
  }
  fit_for_output(picture, job.options.output, std::nullopt, report.notices);
  report.seconds += stopwatch.seconds();

  Json settings = job.settings;
  for (const MapEdit& edit : target.edits) {
    settings["edits"].push_back({{"name", edit.name}, {"amount", edit.amount}});
  }
  picture.record = image_record(settings, report.fields());
  return result;
}

SynthesisResult synthesize(const Map& map, SynthesisOptions options, const Machine& machine) {
  Synthesis job(map, std::move(options), machine);
  job.run();
  return job.result();
}

}  // namespace lowdim
