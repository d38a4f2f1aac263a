#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/running.h"
#include "io/export.h"
#include "jobs/preparation.h"
#include "model/model_files.h"
#include "synthesis/synthesis.h"
#include "views/colours.h"
#include "views/layout.h"
#include "views/model_pictures.h"

namespace lowdim::cli {
namespace {

struct Target {
  CovarianceMap map;
  std::optional<Image> original;
  Json settings;
  double seconds = 0;  // spent on the map
};

Target read_map(const Invocation& call, ByteView bytes, const Compute& compute) {
  const Path& path = call.inputs[0];
  Target target{decode_input_map(path, bytes), {}, call.settings(compute)};
  for (const Option* option : call.given) {
    if ((option->group & kAnalysisGroups) != 0) {
      throw UsageError("--{} is for an image, and '{}' is a map already", option->name,
                       path.string());
    }
  }
  target.settings = settings_with_map(std::move(target.settings), path, bytes);
  return target;
}

Target read_target(const Invocation& call, Compute& compute) {
  const Path& path = call.inputs[0];
  const MappedFile file(path);
  if (is_model(path, file.bytes())) return read_map(call, file.bytes(), compute);
  const Banks banks = read_banks(call.options);
  const auto check_size = [&](int width, int height, int channels) {
    require_synthesis_memory(compute, banks, map_layout(width, height, channels, call.options),
                             call.options);
  };
  Image image = decode_input_image(path, file.bytes(), call.options, check_size);
  Json settings = call.settings(compute);
  const Stopwatch stopwatch;
  return {concerning(path, [&] { return analyze(compute, image, banks, call.options); }),
          std::move(image), std::move(settings), stopwatch.seconds()};
}

// An image of the map's size is taken as it is. Any other is cropped and scaled as the input was.
std::optional<Image> read_beside(const Path& path, const Options& options,
                                 const MapSource& source) {
  if (path.empty()) return std::nullopt;
  Options whole;
  whole.grey = source.channels == 1;
  Image image = read_image(path, whole);
  if (image.width == source.width && image.height == source.height) return image;
  return concerning(path, [&] { return apply_reading_options(std::move(image), options); });
}

SynthesisStart read_start(const Invocation& call, const MapSource& source) {
  SynthesisStart start{read_beside(call.start, call.options, source),
                       read_beside(call.mask, call.options, source)};
  if (const float greatest = start.mask ? statistics(*start.mask).greatest : 0;
      greatest > 0 && greatest <= 0.5F) {
    throw Error("'{}': a mask holds pixels where it is over one half, and this reaches only {:.3g}",
                call.mask.string(), greatest);
  }
  return start;
}

}  // namespace

Json run_synth(const Invocation& call, Compute& compute) {
  const ImageFormat format = check_image_output(call);
  Target target = read_target(call, compute);
  const MapSource& source = target.map.source;
  const Depth depth = concerning(call.inputs[0], [&] {
    return output_depth(format, call.options.depth, source.depth, source.least, source.greatest);
  });
  SynthesisStart start = read_start(call, source);

  const Stopwatch preparing;
  apply_edits(compute, target.map, call.options);
  target.seconds += preparing.seconds();
  std::optional<Synthesis> synthesis;
  concerning(call.inputs[0],
             [&] { synthesis.emplace(compute, target.map, call.options, std::move(start)); });
  run_resumable(call, *synthesis, "synthesizing",
                [&] { return displayable(synthesis->image(), source.least, source.greatest); });

  const Stopwatch judging;
  Image image = synthesis->image();
  Json report = synthesis->report();
  target.seconds += synthesis->seconds();
  synthesis.reset();
  if (const std::optional notice = round_for_output(image, depth)) {
    tell(std::format("'{}': {}", call.output.string(), *notice));
  }
  report.update(describe_synthesis(compute, image, target.map,
                                   target.original ? &*target.original : nullptr));
  report["seconds"] = target.seconds + judging.seconds();

  for (const MapEdit& edit : target.map.edits) {
    target.settings["edits"].push_back({{"name", edit.name}, {"amount", edit.amount}});
  }
  save_image(call, image, target.settings, report);
  if (!call.unmatched.empty()) {
    write_file(call.unmatched,
               encode_image(sheet(draw_mismatch(compute, image, target.map)), ImageFormat::kPng));
  }
  return report;
}

}  // namespace lowdim::cli
