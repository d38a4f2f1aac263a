// The use cases that end in a map, and the operator by itself.
#include "jobs/analysis.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "jobs/records.h"
#include "lowdim/error.h"
#include "model/edits.h"
#include "model/map_array.h"
#include "model/model_files.h"

namespace lowdim {
namespace {

// Ten variances are as many numbers as the covariances of four filters.
int usual_bank(Statistic statistic) { return statistic == Statistic::kVariance ? 10 : 4; }

MapArray array_of(const MatrixField::Shape& shape) {
  return {shape.diagonal ? "variance" : "covariance", array_shape(shape)};
}

void check_array(std::size_t array) {
  if (array > 0) throw Error("the map has no array {}", array);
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
      {bank, {"bank", "The first layer's bank: a file, or 4, 7, 10 or 12", "4; 10 for variance"}},
      {second_bank, {"second_bank", "The second layer's bank, likewise", "one learned on maps"}},
      {layers, {"layers", "With 2, take the map of the map", "1", 1, 2}},
      {window, {"window", "Side of each window, in pixels", "", 1, kLargestWindow}},
      {stride, {"stride", "Distance between windows, at most their side", "", 1, kLargestWindow}},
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
      {rows, {"rows", "Rows of windows"}},
      {columns, {"columns", "Columns of windows"}},
      {responses, {"responses", "Rows of each window's matrix"}},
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

std::vector<MapArray> Map::arrays() const { return {array_of(model().matrices.shape())}; }

std::vector<float> Map::values(std::size_t array) const {
  check_array(array);
  return to_array(model().matrices);
}

Map Map::with_values(std::span<const float> values, std::size_t array) const {
  check_array(array);
  check_size("map", values.size(), arrays()[array].size());
  CovarianceMap map = model();
  map.matrices = covariances_from(values, map.matrices.shape());
  follow_scale(map);
  return Map({std::move(map), state_->settings});
}

Banks banks_for(MapOptions& options) {
  options.fields().check();
  return choose_banks(options.bank, options.second_bank, options.layers.value_or(1),
                      builtin_bank(usual_bank(options.statistic)));
}

MapSettings settings_for(MapOptions& options) {
  options.fields().check();
  if (options.stride > options.window) {
    throw UsageError("stride", "'{}' is more than window '{}'", options.stride, options.window);
  }
  return {options.window, options.stride, options.statistic};
}

Map analyze_picture(const Image& picture, const Banks& banks, MapOptions& options,
                    const Machine& machine, Notices notices) {
  const Stopwatch stopwatch;
  CovarianceMap map = analyze(machine.compute(), picture, banks, settings_for(options),
                              options.log_intensity.value_or(banks.first.log_intensity));
  const double seconds = stopwatch.seconds();
  Json settings = settings_of(options.fields(), machine);
  settings["bank_name"] = name_of(options.bank.value_or(usual_bank(options.statistic)));
  if (map.source.log_mean) settings["log_intensity"] = true;
  return Map({std::move(map), settings, {.seconds = seconds, .notices = std::move(notices)}});
}

Map analyze(ImageSource image, MapOptions options, const Machine& machine) {
  const MapSettings settings = settings_for(options);
  const Banks banks = banks_for(options);
  return concerning(std::string(name_of(image)), [&] {
    Notices notices;
    const Image picture = open_picture(std::move(image), options.reading, machine, notices,
                                       [&](int width, int height, int channels) {
                                         require_map_memory(machine.compute(), banks,
                                                            {width, height, channels, settings});
                                       });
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
  MapStack stack;
  MatrixField field;

  // The pixels whose responses the stack still holds, which spares the next product its filtering.
  std::vector<float> filtered{};

  void compute_map(std::span<const float> pixels) {
    check_size("image", pixels.size(), layout.values());
    stack.compute_map(pixels, field);
  }
};

MapOperator::MapOperator(Size size, int channels, MapOptions options, const Machine& machine) {
  const MapLayout layout{size.width, size.height, channels, settings_for(options)};
  const Banks banks = banks_for(options);
  if (options.reading != ReadOptions() || options.log_intensity == true) {
    throw UsageError("", "an operator takes its pixels as they are, with no reading options");
  }
  check_channels(channels);
  check_image_size(size.width, size.height);
  check_map_size(size.width, size.height);
  require_map_memory(machine.compute(), banks, layout);
  state_.reset(new State{machine, layout, MapStack(machine.compute(), banks, layout, 1),
                         MatrixField(MapStack::field(banks, layout))});
}

MapOperator::MapOperator(MapOperator&& other) noexcept = default;
MapOperator& MapOperator::operator=(MapOperator&& other) noexcept = default;
MapOperator::~MapOperator() = default;

MapOperator::State& MapOperator::state() const {
  if (!state_) throw Error("the operator was moved elsewhere");
  return *state_;
}

std::vector<MapArray> MapOperator::arrays() const { return {array_of(state().field.shape())}; }

std::vector<float> MapOperator::apply(std::span<const float> pixels) {
  state().compute_map(pixels);
  state_->filtered.assign_range(pixels);
  return to_array(state_->field);
}

std::vector<float> MapOperator::vector_jacobian_product(std::span<const float> pixels,
                                                        std::span<const float> cotangent) {
  check_size("cotangent", cotangent.size(), arrays()[0].size());
  if (pixels.empty() || !std::ranges::equal(pixels, state_->filtered)) state_->compute_map(pixels);
  state_->filtered.clear();
  set_symmetric_part(cotangent, state_->field);
  std::vector<float> gradient(pixels.size());
  state_->stack.pixel_gradient(state_->field, gradient);
  return gradient;
}

}  // namespace lowdim
