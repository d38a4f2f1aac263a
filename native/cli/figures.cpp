#include "views/figures.h"

#include <functional>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "io/codecs.h"
#include "jobs/job.h"
#include "system/photos.h"
#include "views/layout.h"

namespace lowdim::cli {
namespace {

Image grey_photo(std::string_view name, const Options& how = {}) {
  Options options = how;
  options.grey = true;
  return decode_input_image(name, find_embedded(embedded_photos(), name), options);
}

}  // namespace

Json run_figures(const Invocation& call, Compute& compute) {
  make_folder(call.output);
  lowdim::check_output(call.output / "numbers.md", {});
  const Stopwatch stopwatch;
  std::vector<Image> images;
  for (const EmbeddedFile& file : embedded_photos()) images.push_back(grey_photo(file.name));
  Options framing;
  framing.max_size = 256;
  const Image whole = grey_photo("astronaut.png", framing);
  framing.crop = "180x120+90+30";  // the size of the paper's image
  const Image piece = grey_photo("astronaut.png", framing);

  const std::function<Figure()> figures[] = {
      [&] { return global_responses_figure(whole); },
      [&] { return local_responses_figure(compute, whole); },
      [&] { return local_correlation_figure(compute, whole); },
      [&] { return gradient_scaling_figure(compute, images); },
      [&] { return banks_figure(compute, images); },
      [&] { return synthesis_figure(compute, piece, Statistic::kCovariance); },
      [&] { return synthesis_figure(compute, piece, Statistic::kVariance); },
      [&] { return edits_figure(compute, piece); }};
  std::string table = "| Figure | Quantity | Ours | The paper's |\n|---|---|---|---|\n";
  int number = 0;
  for (const std::function<Figure()>& compute_figure : figures) {
    show_status(std::format("figure {} of {}", ++number, std::size(figures)));
    const Figure figure = compute_figure();
    write_file(call.output / std::format("figure{}.png", number),
               encode_image(sheet(figure.picture), ImageFormat::kPng));
    for (const auto& [quantity, ours, papers] : figure.findings) {
      table += std::format("| {} | {} | {} | {} |\n", number, quantity, ours, papers);
    }
  }
  show_status("");
  write_file(call.output / "numbers.md", bytes_of(table));
  return {{"seconds", stopwatch.seconds()}, {"figures", number}};
}

}  // namespace lowdim::cli
