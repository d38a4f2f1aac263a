#include "protocol/task_kinds.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "lowdim/lowdim.h"

namespace lowdim::protocol {
namespace {

using Takes = TaskKind::Takes;
using Makes = TaskKind::Makes;

template <class Options>
Json settings(const Arguments& arguments) {
  return to_json(parse<Options>(arguments).fields());
}

constexpr TaskKind kTasks[] = {
    {"train", "train", "Learn a filter bank from images", Takes::kImages, Makes::kBank,
     defaults_of<TrainingOptions>, defaults_of<TrainingReport>, settings<TrainingOptions>, true},
    {"analyze", "analyze", "Measure an image's covariance map", Takes::kImage, Makes::kMap,
     defaults_of<MapOptions>, defaults_of<MapReport>, settings<MapOptions>},
    {"edit", "edit", "Change the eigenvalues of a map", Takes::kMap, Makes::kMap,
     defaults_of<EditOptions>, defaults_of<MapReport>, settings<EditOptions>},
    {"synthesize", "synth", "Synthesize an image from a map alone", Takes::kImageOrMap,
     Makes::kImage, defaults_of<SynthesizeOptions>, defaults_of<SynthesisReport>,
     settings<SynthesizeOptions>, true},
    {"denoise", "denoise", "Remove the noise from an image", Takes::kImage, Makes::kImage,
     defaults_of<DenoiseOptions>, defaults_of<DenoiseReport>, settings<DenoiseOptions>},
    {"restore", "restore", "Decode a JPEG file with the low-dimensional prior", Takes::kJpeg,
     Makes::kImage, defaults_of<RestoreOptions>, defaults_of<JobReport>, settings<RestoreOptions>},
    {"texture", "texture", "Make a new sample of a texture, which tiles without a seam",
     Takes::kImage, Makes::kImage, defaults_of<TextureOptions>, defaults_of<TextureReport>,
     settings<TextureOptions>, true},
    {"convert", "convert", "Give what the reader saw, for another format", Takes::kImage,
     Makes::kImage, defaults_of<ConvertOptions>, defaults_of<ConvertReport>,
     settings<ConvertOptions>}};

Json describe(const Fields& fields) {
  constexpr std::string_view kKinds[] = {"switch", "integer", "number",    "choice", "text",
                                         "point",  "size",    "rectangle", "image",  "bank"};
  constexpr std::string_view kGroups[] = {"job", "reading", "map", "edit", "output", "machine"};
  Json list = Json::array();
  for (const Field& field : fields) {
    const Field::About& about = field.about;
    list.push_back(
        {{"name", about.name},
         {"help", about.help},
         {"kind", kKinds[std::to_underlying(field.kind)]},
         {"group", kGroups[std::to_underlying(about.group)]},
         {"optional", field.is_optional},
         {"default", field.is_optional ? about.when_absent : to_text(field, field.get())},
         {"choices", std::vector(about.choices.begin(), about.choices.end())}});
  }
  return list;
}

}  // namespace

std::span<const TaskKind> task_kinds() { return kTasks; }

const TaskKind& find_task(std::string_view name) {
  const auto* found = std::ranges::find(kTasks, name, &TaskKind::name);
  if (found == std::end(kTasks)) throw UsageError("", "there is no task '{}'", name);
  return *found;
}

Fields AddedNoise::fields() {
  return {{deviation, {"add_noise", "Add white noise of this many 8-bit levels", "off", 0, 255}}};
}

Fields ConvertReport::fields() {
  return {{width, {"width", "In pixels"}},
          {height, {"height", "In pixels"}},
          {channels, {"channels", "1 for grey, and 3 for colour"}},
          {depth, {"depth", "The type of each sample", "", 0, 0, kDepthNames}}};
}

bool is_for_analysis(const Field& field) {
  return field.about.group == Field::Group::kReading || field.about.group == Field::Group::kMap;
}

Fields PageOptions::fields() {
  return {
      {shown_case, {"case", "What is filtered, and by which filters", "", 0, 0, kCaseNames}},
      {filter_width, {"filter_width", "Width of the two filters, in pixels", "", 0.5, 4}},
      {control, {"rival", "Run a second job beside it, to compare"}},
      {against, {"against", "What the second synthesis lacks or changes", "", 0, 0, kAgainstNames}},
      {add_noise, {"add_noise", "White noise to add first, in 8-bit levels", "", 0, 255}},
      {bits, {"bits", "Size of the files, in bits a pixel", "", 0.05, 8}},
      {test, {"test", "Try to tell metamers from the original, in a dozen short trials"}}};
}

Fields NoiseOptions::fields() {
  return {{seed, {"seed", "Seed of the noise", "", 0, kLargestSeed}}};
}

std::string describe_tasks() {
  constexpr std::string_view kTakes[] = {"image", "images", "map", "image or map", "jpeg"};
  constexpr std::string_view kMakes[] = {"image", "bank", "map"};
  Json json = {{"machine", describe(defaults_of<MachineOptions>())}};
  for (const TaskKind& kind : kTasks) {
    json["tasks"].push_back({{"name", kind.name},
                             {"command", kind.command},
                             {"help", kind.help},
                             {"takes", kTakes[std::to_underlying(kind.takes)]},
                             {"makes", kMakes[std::to_underlying(kind.makes)]},
                             {"options", describe(kind.options())},
                             {"report", describe(kind.report())}});
  }
  return to_text(json);
}

}  // namespace lowdim::protocol
