// The commands that end in a map: analyze and edit.
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "jobs/job.h"
#include "jobs/preparation.h"
#include "model/model_files.h"

namespace lowdim::cli {
namespace {

Json save_map(const Invocation& call, const CovarianceMap& map, const Json& settings,
              double seconds) {
  Json report = describe_map(map, seconds);
  save_result(call, encode_map(map, settings), report);
  return report;
}

}  // namespace

Json run_analyze(const Invocation& call, Compute& compute) {
  check_output(call, ".npz");
  const Banks banks = read_banks(call.options);
  const Image image =
      read_image(call.inputs[0], call.options, [&](int width, int height, int channels) {
        require_map_memory(compute, banks, map_layout(width, height, channels, call.options));
      });
  const Stopwatch stopwatch;
  const CovarianceMap map =
      concerning(call.inputs[0], [&] { return analyze(compute, image, banks, call.options); });
  const double seconds = stopwatch.seconds();
  return save_map(call, map, call.settings(compute), seconds);
}

Json run_edit(const Invocation& call, Compute& compute) {
  if (to_json(call.options, Option::kEdit).empty()) {
    throw UsageError("edit needs one of --threshold, --adaptive, --power, --rank and --quantize");
  }
  check_output(call, ".npz");
  const MappedFile file(call.inputs[0]);
  CovarianceMap map = decode_input_map(call.inputs[0], file.bytes());
  const Stopwatch stopwatch;
  apply_edits(compute, map, call.options);
  const double seconds = stopwatch.seconds();
  return save_map(call, map, decode_settings(file.bytes()), seconds);
}

}  // namespace lowdim::cli
