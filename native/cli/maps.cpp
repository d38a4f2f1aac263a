// The commands that end in a map: analyze and edit.
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "lowdim/jobs/job.h"
#include "lowdim/jobs/preparation.h"
#include "lowdim/model/model_files.h"

namespace lowdim::cli {
namespace {

Json save_map(const Path& path, const CovarianceMap& map, const Json& settings, double seconds) {
  write_file(path, encode_map(map, settings));
  const MatrixField::Shape& shape = map.matrices.shape();
  return {{"seconds", seconds},
          {"rows", shape.rows},
          {"columns", shape.columns},
          {"responses", shape.order},
          {"measurements", map.measurements()}};
}

}  // namespace

Json run_analyze(const Invocation& call, Compute& compute) {
  check_output(call, ".npz");
  const Image image = read_image(call.inputs[0], call.options);
  const FilterBank bank = read_bank(call.options);
  const Stopwatch stopwatch;
  const CovarianceMap map =
      concerning(call.inputs[0], [&] { return analyze(compute, image, bank, call.options); });
  return save_map(call.output, map, call.settings(compute), stopwatch.seconds());
}

Json run_edit(const Invocation& call, Compute& compute) {
  if (to_json(call.options, Option::kEdit).empty()) {
    throw UsageError("edit needs one of --threshold, --adaptive, --power and --rank");
  }
  check_output(call, ".npz");
  const Bytes bytes = read_file(call.inputs[0]);
  CovarianceMap map = concerning(call.inputs[0], [&] { return decode_map(bytes); });
  const Stopwatch stopwatch;
  apply_edits(compute, map, call.options);
  const double seconds = stopwatch.seconds();
  return save_map(call.output, map, decode_settings(bytes), seconds);
}

}  // namespace lowdim::cli
