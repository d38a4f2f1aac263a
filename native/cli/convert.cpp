#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "io/export.h"

namespace lowdim::cli {

Json run_convert(const Invocation& call, Compute& compute) {
  const ImageFormat format = check_image_output(call);
  Image image = read_image(call.inputs[0], call.options);
  const ImageStatistics range = statistics(image);
  quantize(image, concerning(call.inputs[0], [&] {
             return output_depth(format, call.options.depth, image.depth, range.least,
                                 range.greatest);
           }));
  Json report = {{"width", image.width},
                 {"height", image.height},
                 {"channels", image.channels},
                 {"depth", kDepthNames[static_cast<int>(image.depth)]}};
  save_image(call, image, call.settings(compute), report);
  return report;
}

}  // namespace lowdim::cli
