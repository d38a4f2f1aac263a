// The commands that end in a labelled picture: show and demo.
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/running.h"
#include "cli/training_images.h"
#include "io/codecs.h"
#include "jobs/preparation.h"
#include "learning/training.h"
#include "model/model_files.h"
#include "synthesis/synthesis.h"
#include "system/memory.h"
#include "system/photos.h"
#include "views/layout.h"
#include "views/model_pictures.h"

namespace lowdim::cli {
namespace {

std::variant<FilterBank, CovarianceMap> read_model(const Path& path) {
  Options as_bank;
  as_bank.bank = path.string();
  if (!names_file(as_bank.bank)) return choose_banks(as_bank).first;
  const MappedFile file(path);
  return concerning(path, [&] { return decode_model(file.bytes(), memory_limit()); });
}

}  // namespace

Json run_show(const Invocation& call, Compute& compute) {
  check_output(call, ".png");
  const auto model = read_model(call.inputs[0]);
  const auto* map = std::get_if<CovarianceMap>(&model);
  const Image picture =
      sheet(map ? draw_map(compute, *map) : draw_bank(compute, std::get<FilterBank>(model)));
  Json report = {{"width", picture.width}, {"height", picture.height}};
  save_result(call, encode_image(picture, ImageFormat::kPng), report);
  return report;
}

Json run_demo(const Invocation& call, Compute& compute) {
  check_output(call, ".png");
  const Stopwatch stopwatch;
  Options options = call.options;
  Training training(compute, training_images({}, options).set, options);
  run_with_progress(training, "learning");
  const FilterBank bank = training.sorted_bank();

  options.grey = true;
  options.max_size = 256;
  constexpr std::string_view kPhoto = "astronaut.png";
  const Image original =
      decode_input_image(kPhoto, find_embedded(embedded_photos(), kPhoto), options);
  const CovarianceMap map = analyze(compute, original, bank, options);
  Synthesis synthesis(compute, map, options);
  run_with_progress(synthesis, "synthesizing");
  const Image image = synthesis.image();

  Json report = {{"train", training.full_report()}, {"synth", synthesis.report()}};
  report["synth"].update(describe_synthesis(compute, image, map, &original));
  report["seconds"] = stopwatch.seconds();
  const Image lower = stacked(
      {heading("A photograph from the local covariances of their responses"),
       caption(std::format("Window {}, stride {}: {} measurements for {} pixels.", options.window,
                           options.stride, map.measurements(), original.pixels())),
       draw_synthesis(original, image)});
  save_image(call, sheet(stacked({draw_bank(compute, bank), lower}, 28)), call.settings(compute),
             report);
  return report;
}

}  // namespace lowdim::cli
