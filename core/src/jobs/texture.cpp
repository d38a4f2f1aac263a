#include "lowdim/texture.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "image/transparency.h"
#include "io/export.h"
#include "jobs/job_state.h"
#include "lowdim/error.h"
#include "model/model_files.h"
#include "texture/texture_solver.h"

namespace lowdim {
namespace {

struct TextureState : Job::State {
  using State::State;

  Solver& solver() override { return *growth; }

  Image open(ImageSource source, const Banks& banks, const TextureOptions& options) {
    const auto check_size = [&](int width, int height, int channels) {
      check_texture(machine.compute(), banks, width, height, channels, options);
    };
    return concerning(std::string(name_of(source)), [&] {
      Image image = open_picture(std::move(source), options.reading, machine, notices, check_size);
      if (is_cut_out(image) && std::ranges::min(image.alpha) < 0.5F) {
        throw Error("the image has transparent parts, and a texture is measured on all of it")
            .with_remedies({"crop"});
      }
      return image;
    });
  }

  Json settings;
  Metadata colours;
  OutputOptions output;
  std::optional<Depth> depth;
  std::optional<TextureSolver> growth;
};

TextureState& own(Job::State& state) { return static_cast<TextureState&>(state); }

Image to_colour(Image image) {
  if (image.channels == 3) return image;
  Image colour(image.width, image.height, 3, image.depth);
  for (int c = 0; c < 3; ++c) std::ranges::copy(image.values, colour.plane(c).begin());
  return colour;
}

}  // namespace

// clang-format off
Fields TextureOptions::fields() {
  return reading.fields() + Fields{
      {bank, {"bank", "The first layer's bank: a file, or 4, 7, 10 or 12", "its own"}},
      {second_bank, {"second_bank", "The second layer's bank, likewise", "one learned on maps"}},
      {layers, {"layers", "With 1, leave out the map of the map", "2", 1, 2}},
      {steps, {"steps", "Most evaluations of the objective", "by size", 0, 1e9}},
      {seed, {"seed", "Seed of the starting noise", "", 0, kLargestSeed}},
      {size, {"size", "Width and height of the sample, as WxH", "the source's"}},
      {scales, {"scales", "Sizes to measure the source at, each half the last", "as many as fit", 1, kMostScales}},
      {mix_with, {"mix_with", "A second texture, to go towards", "off"}},
      {mix, {"mix", "How far to go towards the second texture", "0.5 if there is one", 0, 1}}} +
      output.fields();
}

Fields TextureReport::fields() {
  return JobReport::fields() + Fields{
      {scales, {"scales", "How many sizes the source was measured at"}},
      {measurements, {"measurements", "The count of distinct numbers in the statistics"}},
      {mismatch, {"mismatch", "How far its statistics are from the source's, as a share of theirs"}},
      {mean, {"mean", "The result's mean"}},
      {rms_contrast, {"rms_contrast", "The standard deviation of all its samples, not divided by the mean"}}};
}
// clang-format on

Texture::Texture(ImageSource source, TextureOptions options, const Machine& machine)
    : Job(std::make_unique<TextureState>(machine)) {
  TextureState& job = own(state());
  options.fields().check();
  if (options.mix > 0 && !options.mix_with) {
    throw UsageError("mix", "'{}' needs a second texture", *options.mix)
        .with_remedies({"mix_with"});
  }
  if (options.mix == 0) options.mix_with.reset();
  job.settings = settings_of(options.fields(), machine);
  const Banks banks = choose_banks(options.bank, options.second_bank, options.layers.value_or(2),
                                   texture_banks().first);
  const std::string name(name_of(source));
  const std::string other_name(options.mix_with ? name_of(*options.mix_with) : "");
  Image image = job.open(std::move(source), banks, options);
  std::optional<Image> other;
  if (options.mix_with) other = job.open(*std::exchange(options.mix_with, {}), banks, options);
  if (other && other->channels != image.channels) {
    image = to_colour(std::move(image));
    other = to_colour(*std::move(other));
  }

  const Stopwatch stopwatch;
  const auto measure = [&](const Image& picture, const std::string& file) {
    return concerning(file, [&] {
      return analyze_texture(machine.compute(), picture, banks, options.scales, other.has_value());
    });
  };
  TextureModel model = measure(image, name);
  if (other) model = mix_textures(model, measure(*other, other_name), options.mix.value_or(0.5));
  job.other_seconds = stopwatch.seconds();
  job.colours = image.metadata.colours();
  job.output = options.output;
  job.depth = concerning(
      name, [&] { return output_depth(job.output, model.depth, model.least, model.greatest); });
  job.growth.emplace(machine.compute(), std::move(model), options);
}

Image Texture::image() const {
  Image image = own(state()).growth->image();
  image.metadata = own(state()).colours;
  return image;
}

Size Texture::size() const { return own(state()).growth->size(); }
std::int64_t Texture::measurements() const { return own(state()).growth->model().measurements(); }

TextureResult Texture::result() const {
  const TextureState& job = own(state());
  TextureResult result{image(), {}};
  auto& [picture, report] = result;
  static_cast<JobReport&>(report) = progress();
  fit_for_output(picture, job.output, job.depth, report.notices);
  const ImageStatistics moments = statistics(picture);
  report.scales = static_cast<int>(job.growth->model().scales.size());
  report.measurements = measurements();
  report.mismatch = job.growth->mismatch();
  report.mean = moments.mean;
  report.rms_contrast = moments.deviation;
  picture.record = image_record(job.settings, report.fields());
  return result;
}

TextureResult texture(ImageSource source, TextureOptions options, const Machine& machine) {
  Texture job(std::move(source), std::move(options), machine);
  job.run();
  return job.result();
}

}  // namespace lowdim
