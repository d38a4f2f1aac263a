// The commands that use the model as a prior: denoise and restore.
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/running.h"
#include "denoise/denoising.h"
#include "denoise/restoration.h"
#include "io/export.h"

namespace lowdim::cli {

Json run_denoise(const Invocation& call, Compute& compute) {
  const Path& path = call.inputs[0];
  const ImageFormat format = check_image_output(call);
  Image image = read_image(path, call.options);
  const Depth source_depth = image.depth;
  // Noise may reach past 0 and 1 where the image does not, so the mean decides before the work.
  const auto mean = static_cast<float>(statistics(image).mean);
  const Depth depth = concerning(
      path, [&] { return output_depth(format, call.options.depth, source_depth, mean, mean); });
  std::optional<Denoising> denoising;
  concerning(path, [&] { denoising.emplace(compute, std::move(image), call.options); });
  run_with_progress(*denoising, "denoising");
  image = denoising->image();
  if (const std::optional notice = round_for_output(image, depth)) {
    tell(std::format("'{}': {}", call.output.string(), *notice));
  }
  Json report = denoising->full_report();
  Json settings = call.settings(compute);
  settings["sigma"] = denoising->sigma();
  save_image(call, image, settings, report);
  return report;
}

Json run_restore(const Invocation& call, Compute& compute) {
  const Path& path = call.inputs[0];
  const Depth depth = output_depth(check_image_output(call), call.options.depth, Depth::k8, 0, 1);
  const MappedFile file(path);
  std::optional<Restoration> restoration;
  concerning(path, [&] { restoration.emplace(compute, file.bytes(), call.options); });
  run_with_progress(*restoration, "restoring");
  DecodedImage decoded = restoration->decoded();
  for (const std::string& notice : decoded.notices)
    tell(std::format("'{}': {}", path.string(), notice));
  quantize(decoded.image, depth);
  Json report = restoration->report();
  save_image(call, decoded.image, call.settings(compute), report);
  return report;
}

}  // namespace lowdim::cli
