// The use cases that end in a map, and the operator by itself.
#include "jobs/analysis.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "jobs/records.h"
#include "lowdim/error.h"
#include "model/edits.h"
#include "model/luminance.h"
#include "model/map_array.h"
#include "model/model_files.h"

namespace lowdim {
namespace {

// Enough for the widest windows of a 512 × 512 image at a scaling of 0.5.
constexpr int kUsualFoveatedScales = 4;

// Ten variances are as many numbers as the covariances of four filters. Foveated windows are wide,
// and need seven to keep the spectrum within each scale.
int usual_bank(const MapOptions& options) {
  if (options.statistic == Statistic::kVariance) return 10;
  return options.scaling ? 7 : 4;
}

void check_array(const CovarianceMap& map, std::size_t array) {
  if (std::cmp_greater_equal(array, map.settings.scales))
    throw Error("the map has no array {}", array);
}

void check_size(std::string_view what, std::size_t given, std::size_t needed) {
  if (given != needed) {
    throw Error("the {} has {} values, and its sizes need {}", what, given, needed);
  }
}

}  // namespace

Fields MapOptions::fields() {
  // clang-format off
  return reading.fields() + Fields(Field::Group::kMap, {
      {bank, {"bank", "The first layer's bank: a file, or 4, 7, 10 or 12", "4; 7 with scaling; 10 for variance"}},
      {second_bank, {"second_bank", "The second layer's bank, likewise", "one learned on maps"}},
      {layers, {"layers", "With 2, take the map of the map", "1", 1, 2}},
      {window, {"window", "Side of each window, in pixels", "", 1, kLargestWindow}},
      {stride, {"stride", "Distance between windows, at most their side", "a quarter of the window, down to a power of two", 1, kLargestWindow}},
      {scales, {"scales", "Sizes of the image to measure, each half the last", "1 up to a window of 24, and one more for each doubling; 4 with scaling", 1, kMostMapScales}},
      {scaling, {"scaling", "Foveated windows, each this many times as long as its distance from the fixation (try 0.5)", "off", kLeastScaling, kGreatestScaling}},
      {fixation, {"fixation", "The point of gaze, in pixels from the top left", "the centre"}},
      {fovea, {"fovea", "Keep the original within this many pixels of the fixation", "1/20 of the shorter side", 0, kFarthestFixation}},
      {statistic, {"statistic", "Whole matrices, or only their diagonals", "", 0, 0, kStatisticNames}},
      {log_intensity, {"log_intensity", "Measure the logarithm of the image", "as the bank was learned"}}});
}

Fields EditOptions::fields() {
  return {Field::Group::kEdit, {
      {threshold, {"threshold", "Zero the eigenvalues below this (try 3e-4)", "off", 0, 1}},
      {adaptive, {"adaptive", "Zero those below this share of all but the first (try 0.3)", "off", 0, 1}},
      {power, {"power", "Raise their ratios to the first to this power (try 0.7)", "off", 0.01, 100}},
      {rank, {"rank", "Keep only this many in each window", "off", 1, 3 * kMostFilters}},
      {quantize, {"quantize", "Keep only a coarse map, rounded to this step (try 0.05)", "off", 1e-6, 10}}}};
}

Fields MapReport::fields() {
  return {
      {seconds, {"seconds", "The time taken, without reading and writing files"}},
      {rows, {"rows", "Rows of windows at the finest scale; foveated ones are all in one"}},
      {columns, {"columns", "Columns of windows"}},
      {responses, {"responses", "Rows of each window's matrix"}},
      {scales, {"scales", "Sizes of the image that were measured"}},
      {measurements, {"measurements", "The count of distinct numbers in the map"}},
      {compressed_bytes, {"compressed_bytes", "The size of a map that was just quantized"}},
      {bits_per_pixel, {"bits_per_pixel", "The same, for each pixel of the image"}}};
  // clang-format on
}

std::size_t MapArray::size() const {
  return static_cast<std::size_t>(std::ranges::fold_left(shape, 1LL, std::multiplies()));
}

Map::Map(State state) {
  const CovarianceMap& map = state.map;
  MapReport& report = state.report;
  report.rows = map.matrices.shape().rows;
  report.columns = map.matrices.shape().columns;
  report.responses = map.matrices.shape().order;
  report.scales = map.settings.scales;
  report.measurements = map.measurements();
  report.bits_per_pixel = bits_per_pixel(map);
  if (report.bits_per_pixel) report.compressed_bytes = map.edits.back().compressed_bytes;
  state_ = std::make_shared<const State>(std::move(state));
}

Size Map::size() const { return {model().source.width, model().source.height}; }
int Map::channels() const { return model().source.channels; }
const FilterBank& Map::bank() const { return model().banks.first; }
const MapReport& Map::report() const { return state_->report; }
const CovarianceMap& Map::model() const { return state_->map; }

std::vector<MapArray> Map::arrays() const { return map_arrays(model().banks, model().layout()); }

std::vector<float> Map::values(std::size_t array) const {
  check_array(model(), array);
  return to_array(model().scale(static_cast<int>(array)));
}

Map Map::with_values(std::span<const float> values, std::size_t array) const {
  check_array(model(), array);
  check_size("map", values.size(), arrays()[array].size());
  CovarianceMap map = model();
  MatrixField& matrices = map.scale(static_cast<int>(array));
  matrices = covariances_from(values, matrices.shape());
  if (holds_mean(map) && array == 0) check_luminance(map, mean_luminance(model()));
  follow_scale(map);
  return Map({std::move(map), state_->settings});
}

Banks banks_for(MapOptions& options) {
  options.fields().check();
  return choose_banks(options.bank, options.second_bank, options.layers.value_or(1),
                      builtin_bank(usual_bank(options)));
}

void check_windows(MapOptions& options) {
  options.fields().check();
  if (!options.scaling) {
    if (options.fixation || options.fovea) {
      throw UsageError(options.fixation ? "fixation" : "fovea", "is for foveated windows")
          .with_remedies({"scaling"});
    }
    if (options.stride > options.window) {
      throw UsageError("stride", "'{}' is more than window '{}'", *options.stride, options.window);
    }
  } else if (options.stride || options.window != MapOptions().window || options.layers == 2) {
    throw grid_option_error(options.stride ? "stride" : options.layers == 2 ? "layers" : "window");
  }
}

Error grid_option_error(std::string_view option) {
  return UsageError(option, "is for windows on a grid, and a scaling makes them foveated");
}

MapLayout layout_for(const MapOptions& options, const Banks& banks, Size size, int channels) {
  check_map_size(size.width, size.height);
  MapLayout layout{size.width, size.height, channels, {}};
  if (!options.scaling) {
    layout.settings = {options.window, options.stride.value_or(usual_stride(options.window)),
                       options.statistic, options.scales.value_or(usual_scales(options.window))};
    return layout;
  }
  const auto [x, y] =
      options.fixation.value_or(Point{(size.width - 1) / 2.0, (size.height - 1) / 2.0});
  // The rings are counted from the fovea's rim, which must not be a point.
  const double fovea =
      std::max(1.0, options.fovea.value_or(std::min(size.width, size.height) / 20.0));
  layout.settings = {1, 1, options.statistic, 1, Foveation{*options.scaling, x, y, fovea}};
  layout.settings.scales =
      options.scales.value_or(std::min(scales_that_fit(layout), kUsualFoveatedScales));
  check_foveated(banks, layout);
  return layout;
}

Map analyze_picture(const Image& picture, const Banks& banks, MapOptions& options,
                    const Machine& machine, Notices notices) {
  const Stopwatch stopwatch;
  const MapSettings windows =
      layout_for(options, banks, {picture.width, picture.height}, picture.channels).settings;
  CovarianceMap map = analyze(machine.compute(), picture, banks, windows,
                              options.log_intensity.value_or(banks.first.log_intensity));
  const double seconds = stopwatch.seconds();

  // The record has the values that were used, whichever defaults a later version has.
  MapOptions used = options;
  used.scales = windows.scales;
  if (windows.foveation) {
    used.fixation = Point{windows.foveation->x, windows.foveation->y};
    used.fovea = windows.foveation->fovea;
  } else {
    used.stride = windows.stride;
  }
  Json settings = settings_of(used.fields(), machine);
  if (windows.foveation) settings.erase("window");
  settings["bank_name"] = name_of(options.bank.value_or(usual_bank(options)));
  if (map.source.log_mean) settings["log_intensity"] = true;
  return Map({std::move(map), settings, {.seconds = seconds, .notices = std::move(notices)}});
}

Map analyze(ImageSource image, MapOptions options, const Machine& machine) {
  check_windows(options);
  const Banks banks = banks_for(options);
  const auto check_memory = [&](int width, int height, int channels) {
    require_map_memory(machine.compute(), banks,
                       layout_for(options, banks, {width, height}, channels));
  };
  return concerning(std::string(name_of(image)), [&] {
    Notices notices;
    const Image picture =
        open_picture(std::move(image), options.reading, machine, notices, check_memory);
    return analyze_picture(picture, banks, options, machine, std::move(notices));
  });
}

Map edit(const Map& map, EditOptions options, const Machine& machine) {
  options.fields().check();
  if (!options.any()) {
    throw UsageError("", "edit needs something to change")
        .with_remedies({"threshold", "adaptive", "power", "rank", "quantize"});
  }
  const Stopwatch stopwatch;
  Compute& compute = machine.compute();
  CovarianceMap edited = map.model();
  if (options.threshold) threshold_eigenvalues(compute, edited, *options.threshold);
  if (options.adaptive) threshold_eigenvalues_adaptively(compute, edited, *options.adaptive);
  if (options.power) raise_eigenvalues(compute, edited, *options.power);
  if (options.rank) limit_rank(compute, edited, *options.rank);
  if (options.quantize) quantize_map(compute, edited, *options.quantize);
  return Map({std::move(edited), map.state().settings, {.seconds = stopwatch.seconds()}});
}

double map_mismatch(const Image& image, const Map& map, const Machine& machine) {
  check_image(image);
  return map_mismatch(machine.compute(), image, map.model());
}

Map read_map(const File& file, const Machine& machine) {
  return concerning(file.name(), [&] {
    CovarianceMap map = decode_map(file.bytes(), machine.compute().memory_limit());
    follow_scale(map);
    return Map({std::move(map), decode_settings(file.bytes())});
  });
}

Bytes write_map(const Map& map) { return encode_map(map.model(), map.state().settings); }

struct MapOperator::State {
  Machine machine;
  MapLayout layout;
  std::vector<MapArray> arrays;
  MapPyramid pyramid;
  std::vector<MatrixField> fields;

  // The pixels whose responses the pyramid still holds, which spares the next product its
  // filtering.
  std::vector<float> filtered{};

  void compute_map(std::span<const float> pixels) {
    check_size("image", pixels.size(), layout.values());
    pyramid.compute_map(pixels, fields);
    filtered.assign_range(pixels);
  }
};

MapOperator::MapOperator(Size size, int channels, MapOptions options, const Machine& machine) {
  check_windows(options);
  const Banks banks = banks_for(options);
  if (options.reading != ReadOptions() || options.log_intensity == true) {
    throw UsageError("", "an operator takes its pixels as they are, with no reading options");
  }
  check_channels(channels);
  check_image_size(size.width, size.height);
  const MapLayout layout = layout_for(options, banks, size, channels);
  require_map_memory(machine.compute(), banks, layout);
  // NOLINTNEXTLINE(modernize-make-unique): this way the pyramid is built in place.
  state_.reset(new State{machine, layout, map_arrays(banks, layout),
                         MapPyramid(machine.compute(), banks, layout, 1),
                         MapPyramid::fields(banks, layout)});
}

MapOperator::MapOperator(MapOperator&& other) noexcept = default;
MapOperator& MapOperator::operator=(MapOperator&& other) noexcept = default;
MapOperator::~MapOperator() = default;

MapOperator::State& MapOperator::state() const {
  if (!state_) throw Error("the operator was moved elsewhere");
  return *state_;
}

std::vector<MapArray> MapOperator::arrays() const { return state().arrays; }

std::vector<float> MapOperator::apply(std::span<const float> pixels) {
  state().compute_map(pixels);
  return to_arrays(state_->machine.compute(), state_->fields);
}

std::vector<float> MapOperator::vector_jacobian_product(std::span<const float> pixels,
                                                        std::span<const float> cotangent) {
  std::size_t size = 0;
  for (const MapArray& array : state().arrays) size += array.size();
  check_size("cotangent", cotangent.size(), size);
  // As bytes they are compared by memcmp, and as floats one at a time.
  if (pixels.empty() || !std::ranges::equal(bytes_of(pixels), bytes_of(state_->filtered))) {
    state_->compute_map(pixels);
  }
  // The product uses up the responses, so their pixels' memory is free to hold it.
  std::vector<float> gradient = std::exchange(state_->filtered, {});
  for (std::size_t scale = 0; scale < state_->fields.size(); ++scale) {
    set_symmetric_part(state_->machine.compute(), cotangent, state_->fields[scale]);
    cotangent = cotangent.subspan(state_->arrays[scale].size());
  }
  state_->pyramid.pixel_gradient(state_->fields, gradient);
  return gradient;
}

}  // namespace lowdim
