// The commands that end in labelled pictures: show, demo and figures.
#include <algorithm>
#include <functional>

#include "cli/console.h"
#include "cli/outputs.h"
#include "system/photos.h"
#include "views/figures.h"
#include "views/layout.h"
#include "views/model_pictures.h"

namespace lowdim::cli {
namespace {

Image astronaut(std::optional<Rectangle> crop = {}) {
  return read_image(builtin_photo("astronaut"), {.crop = crop, .grey = true, .max_size = 256});
}

Drawing draw_model(const Path& path, const Machine& machine) {
  if (protocol::names_builtin_bank(path.string())) return draw_bank(read_bank(std::stoi(path)));
  const File file = open_file(path);
  const bool is_map = protocol::Order{machine, {}, {file}}.has_map() &&
                      summarize(file).kind == FileSummary::Kind::kMap;
  return is_map ? draw_map(machine, read_map(file, machine)) : draw_bank(read_bank(file));
}

}  // namespace

Json run_show(const Invocation& call, const Machine& machine) {
  check_outputs(call, ".png");
  const Image picture = sheet(draw_model(call.inputs[0], machine));
  Json report = {{"width", picture.width}, {"height", picture.height}};
  save_result(call, write_image(picture), report);
  return report;
}

Fields DemoOptions::fields() {
  Fields fields = training.fields();
  std::erase_if(fields, [](const Field& field) {
    return field.about.name != "method" && field.about.name != "steps" &&
           field.about.name != "seed";
  });
  return fields;
}

Json run_demo(const Invocation& call, const Machine& machine) {
  check_outputs(call, ".png");
  const Stopwatch stopwatch;
  auto options = protocol::parse<DemoOptions>(call.options);
  const TrainingOptions& run = options.training;
  Training training({std::from_range, builtin_photos()}, run, machine);
  run_with_progress(training);
  TrainingResult learned = training.result();

  const Image original = astronaut();
  Synthesis synthesis(original, {.bank = learned.bank},
                      {.method = run.method, .steps = run.steps, .seed = run.seed}, machine);
  run_with_progress(synthesis);
  SynthesisResult made = synthesis.result();

  Json report = {{"train", to_json(learned.report.fields())},
                 {"synth", to_json(made.report.fields())},
                 {"seconds", stopwatch.seconds()}};
  const Drawing lower =
      stacked({heading("A photograph from the local covariances of their responses"),
               caption(formatted("{} measurements for {} pixels.", made.report.measurements,
                                 original.pixels())),
               draw_synthesis(original, made.image)});
  Image picture = sheet(stacked({draw_bank(learned.bank), lower}, 28));
  picture.record = image_record(settings_of(options.fields(), machine), made.report.fields());
  save_result(call, write_image(picture), report);
  return report;
}

Fields FiguresOptions::fields() {
  return {{width, {"width", "Width of each picture, in pixels", "about 1000", 400, 7680}}};
}

Json run_figures(const Invocation& call, const Machine& machine) {
  const auto options = protocol::parse<FiguresOptions>(call.options);
  make_folder(call.output);
  check_output(call.output / "numbers.md", {});
  const Stopwatch stopwatch;
  std::vector<Image> images;
  for (const File& photo : builtin_photos()) images.push_back(read_image(photo, {.grey = true}));
  const Image whole = astronaut();
  const Image piece = astronaut(Rectangle{90, 30, 180, 120});  // The paper's image has this size.

  const std::function<Figure()> figures[] = {
      [&] { return global_responses_figure(whole); },
      [&] { return local_responses_figure(machine, whole); },
      [&] { return local_correlation_figure(machine, whole); },
      [&] { return gradient_scaling_figure(machine, images); },
      [&] { return banks_figure(machine, images); },
      [&] { return synthesis_figure(machine, piece, Statistic::kCovariance); },
      [&] { return synthesis_figure(machine, piece, Statistic::kVariance); },
      [&] { return edits_figure(machine, piece); }};
  std::string table = "| Figure | Quantity | Ours | The paper's |\n|---|---|---|---|\n";
  int number = 0;
  for (const std::function<Figure()>& compute_figure : figures) {
    show_status(formatted("figure {} of {}", ++number, std::size(figures)));
    const Figure figure = compute_figure();
    write_file(call.output / formatted("figure{}.png", number),
               write_image(sheet(figure.picture, options.width)));
    if (!figure.picture.plotted.empty()) {
      write_file(call.output / formatted("figure{}.csv", number),
                 bytes_of(std::string(kPlottedColumns) + figure.picture.plotted));
    }
    for (const auto& [quantity, ours, papers] : figure.findings) {
      table += formatted("| {} | {} | {} | {} |\n", number, quantity, ours, papers);
    }
  }
  show_status("");
  write_file(call.output / "numbers.md", bytes_of(table));
  return {{"seconds", stopwatch.seconds()}, {"figures", number}};
}

}  // namespace lowdim::cli
