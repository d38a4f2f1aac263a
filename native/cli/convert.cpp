#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "lowdim/image/export.h"
#include "lowdim/image/transform.h"
#include "lowdim/version.h"

namespace lowdim::cli {

Json run_convert(const Invocation& call, Compute& compute) {
  const ImageFormat format = output_format(call.output.string());
  check_output(call);
  Image image = read_image(call.inputs[0], call.options);
  const ImageStatistics range = statistics(image);
  quantize(image,
           output_depth(format, call.options.depth, image.depth, range.least, range.greatest));
  const Json record = {{"program_version", version()}, {"settings", call.settings(compute)}};
  write_file(call.output, encode_image(image, format, to_text(record)));
  return {{"width", image.width},
          {"height", image.height},
          {"channels", image.channels},
          {"depth", kDepthNames[static_cast<int>(image.depth)]}};
}

}  // namespace lowdim::cli
