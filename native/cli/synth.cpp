#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "lowdim/image/export.h"
#include "lowdim/jobs/preparation.h"
#include "lowdim/jobs/synthesis.h"
#include "lowdim/model/model_files.h"
#include "lowdim/version.h"

namespace lowdim::cli {
namespace {

constexpr unsigned kAnalysisGroups = Option::kReading | Option::kMap;

struct Target {
  CovarianceMap map;
  std::optional<Image> original;
  Json settings;
  double seconds = 0;  // spent on the map
};

Target read_map(const Invocation& call, ByteView bytes, const Compute& compute) {
  const Path& path = call.inputs[0];
  Target target{concerning(path, [&] { return decode_map(bytes); }), {}, call.settings(compute)};
  for (const Option* option : call.given) {
    if ((option->group & kAnalysisGroups) != 0) {
      throw UsageError("--{} is for an image, and '{}' is a map already", option->name,
                       path.string());
    }
  }
  const Json analysis = to_json(call.options, kAnalysisGroups);
  for (const auto& field : analysis.items()) target.settings.erase(field.key());
  target.settings["map"] = decode_settings(bytes);
  return target;
}

Target read_target(const Invocation& call, Compute& compute) {
  const Path& path = call.inputs[0];
  const Bytes bytes = read_file(path);
  if (looks_like_model(bytes) && !looks_like_image(bytes, path.string())) {
    return read_map(call, bytes, compute);
  }
  Image image = decode_input_image(path, bytes, call.options);
  const FilterBank bank = read_bank(call.options);
  const Stopwatch stopwatch;
  return {concerning(path, [&] { return analyze(compute, image, bank, call.options); }),
          std::move(image), call.settings(compute), stopwatch.seconds()};
}

}  // namespace

Json run_synth(const Invocation& call, Compute& compute) {
  const ImageFormat format = output_format(call.output.string());
  check_output(call);
  Target target = read_target(call, compute);
  const MapSource& source = target.map.source;
  const Depth depth =
      output_depth(format, call.options.depth, source.depth, source.least, source.greatest);

  const Stopwatch stopwatch;
  apply_edits(compute, target.map, call.options);
  std::optional<Synthesis> synthesis(std::in_place, compute, target.map, call.options);
  run_with_progress(*synthesis, "synthesizing");
  Image image = synthesis->image();
  Json report = synthesis->report();
  synthesis.reset();
  if (const std::optional notice = round_for_output(image, depth)) tell(*notice);
  report.update(describe_synthesis(compute, image, target.map,
                                   target.original ? &*target.original : nullptr));
  report["seconds"] = target.seconds + stopwatch.seconds();

  for (const MapEdit& edit : target.map.edits) {
    target.settings["edits"].push_back({{"name", edit.name}, {"amount", edit.amount}});
  }
  const Json record = {{"program_version", version()}, {"settings", target.settings}};
  write_file(call.output, encode_image(image, format, to_text(record)));
  return report;
}

}  // namespace lowdim::cli
