#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/running.h"
#include "io/export.h"
#include "texture/texture_synthesis.h"
#include "views/colours.h"

namespace lowdim::cli {

Json run_texture(const Invocation& call, Compute& compute) {
  const Path& path = call.inputs[0];
  const ImageFormat format = check_image_output(call);
  const Banks banks = read_banks(call.options, Option::kTexture);
  const auto check_size = [&](int width, int height, int channels) {
    check_texture(compute, banks, width, height, channels, call.options);
  };
  Image source = read_image(path, call.options, check_size);
  std::optional<Image> other;
  if (!call.mix_with.empty()) other = read_image(call.mix_with, call.options, check_size);

  const Stopwatch analyzing;
  const TextureModel model = concerning(path, [&] {
    return analyze_texture(compute, std::move(source), std::move(other), banks, call.options);
  });
  const double seconds = analyzing.seconds();
  const Depth depth = concerning(path, [&] {
    return output_depth(format, call.options.depth, model.depth, model.least, model.greatest);
  });
  TextureSynthesis synthesis(compute, model, call.options);
  run_resumable(call, synthesis, "growing",
                [&] { return displayable(synthesis.image(), model.least, model.greatest); });

  Image image = synthesis.image();
  if (const std::optional notice = round_for_output(image, depth)) {
    tell(std::format("'{}': {}", call.output.string(), *notice));
  }
  Json report = synthesis.full_report(image);
  report["seconds"] = seconds + synthesis.seconds();
  save_image(call, image, call.settings(compute), report);
  return report;
}

}  // namespace lowdim::cli
