#include "protocol/task.h"

#include <utility>

#include "image/noise.h"
#include "image/transform.h"
#include "io/export.h"
#include "jobs/analysis.h"
#include "model/model_files.h"
#include "views/colours.h"

namespace lowdim::protocol {
namespace {

class FinishedTask : public Task {
 public:
  explicit FinishedTask(Result result) : result_(std::move(result)) {}
  explicit FinishedTask(const Map& map)
      : result_{map, to_json(MapReport(map.report()).fields()), map.report().notices} {}

  Result result() override { return std::move(result_); }

 private:
  Result result_;
};

template <class Kind>
class JobTask : public Task {
 public:
  explicit JobTask(Kind job) : job_(std::move(job)) {}

  Job* job() override { return &job_; }
  Result result() override { return result_of(job_); }

  std::variant<Image, FilterBank> preview() override {
    if constexpr (std::is_same_v<Kind, Training>) {
      return job_.bank();
    } else if constexpr (std::is_same_v<Kind, Synthesis>) {
      return displayable(job_.image(), job_.map());
    } else {
      return displayable(job_.image());
    }
  }

  const Map* target() const override {
    if constexpr (std::is_same_v<Kind, Synthesis>) return &job_.map();
    return nullptr;
  }

 private:
  Kind job_;
};

template <class Kind>
std::unique_ptr<Task> task_of(Kind job) {
  return std::make_unique<JobTask<Kind>>(std::move(job));
}

const Input& only_input(const Order& order) {
  if (order.inputs.size() != 1) throw UsageError("", "{} inputs are not one", order.inputs.size());
  return order.inputs[0];
}

ImageSource as_image(const Input& input) {
  if (const auto* file = std::get_if<File>(&input)) return *file;
  if (const auto* image = std::get_if<Image>(&input)) return *image;
  throw Error("a map, not an image");
}

Result convert(const Order& order) {
  ConvertOptions options = parse<ConvertOptions>(order.options);
  const auto& [reading_options, noise, output] = options.parts;
  Reading reading = Reading::of(reading_options, order.machine.compute().memory_limit());
  reading.whole_stack = holds_stacks(output);
  ImageSource source = order.image();
  const std::string name(name_of(source));
  Notices notices;
  Image image = open_image(std::move(source), reading, notices);
  if (noise.deviation) add_noise(image, *noise.deviation);
  concerning(name, [&] {
    const auto [least, greatest] = range_of(image);
    fit_for_output(image, output, output_depth(output, image.depth, least, greatest), notices);
  });
  Json settings = lowdim::settings_of(options.fields(), order.machine);
  settings.erase("simd");
  // A result that is only being written keeps the record of how it was made.
  if (output.format && (image.record.empty() || noise.deviation)) {
    image.record = image_record(settings, {});
  }
  ConvertReport report{image.width, image.height, image.channels, image.depth};
  return {std::move(image), to_json(report.fields()), std::move(notices)};
}

Restoration start_restoration(const Order& order) {
  const auto* file = std::get_if<File>(&only_input(order));
  if (!file) throw Error("restore takes a JPEG file, and these are pixels; use denoise");
  return Restoration(*file, parse<RestoreOptions>(order.options), order.machine);
}

}  // namespace

ImageSource Order::image() const { return as_image(only_input(*this)); }

bool Order::has_map() const {
  const auto* file = std::get_if<File>(&only_input(*this));
  return file ? is_model(*file) : std::holds_alternative<Map>(inputs[0]);
}

Map Order::map() const {
  if (const auto* file = std::get_if<File>(&only_input(*this))) return read_map(*file, machine);
  if (const auto* given = std::get_if<Map>(&inputs[0])) return *given;
  throw Error("an image, not a map, which analyze makes");
}

void add_noise(Image& image, double deviation) {
  Random random(0);
  for_each_picture(image, [&](Image& picture) {
    Image plain(picture.width, picture.height, picture.channels);
    plain.values = std::move(picture.values);
    picture.values = with_white_noise(std::move(plain), deviation / 255, random).values;
    if (picture.depth <= Depth::k16) quantize(picture, picture.depth);
  });
}

// In MapOptions, a window that was given cannot be told from the usual one.
MapOptions without_clash(MapOptions options, const Order& order) {
  for (const auto& [name, argument] : order.options) {
    if (options.scaling && name == "window") throw grid_option_error(name);
  }
  return options;
}

Synthesis start_synthesis(const Order& order) {
  auto [analysis, options] = parse<SynthesizeOptions>(order.options).parts;
  if (!order.has_map()) {
    return Synthesis(order.image(), without_clash(std::move(analysis), order), std::move(options),
                     order.machine);
  }
  const Map map = order.map();
  const auto* file = std::get_if<File>(&order.inputs[0]);
  const std::string name = file ? file->name() : "";
  for (const auto& [option, argument] : order.options) {
    if (const Field* field = find_field(defaults_of<MapOptions>(), option)) {
      throw UsageError(field->about.name, "is for an image, and {} is a map already",
                       name.empty() ? "this" : "'" + name + "'");
    }
  }
  return concerning(name, [&] { return Synthesis(map, std::move(options), order.machine); });
}

Training start_training(const Order& order) {
  TrainingImages images(parse<TrainingOptions>(order.options), order.machine);
  for (const Input& input : order.inputs) images.add(as_image(input));
  if (order.gather) order.gather(images);
  return Training(images);
}

std::unique_ptr<Task> start_task(const TaskKind& kind, const Order& order) {
  const Machine& machine = order.machine;
  if (kind.name == "train") return task_of(start_training(order));
  if (kind.name == "synthesize") return task_of(start_synthesis(order));
  if (kind.name == "restore") return task_of(start_restoration(order));
  if (kind.name == "denoise") {
    return task_of(Denoising(order.image(), parse<DenoiseOptions>(order.options), machine));
  }
  if (kind.name == "texture") {
    return task_of(Texture(order.image(), parse<TextureOptions>(order.options), machine));
  }
  if (kind.name == "analyze") {
    return std::make_unique<FinishedTask>(
        analyze(order.image(), without_clash(parse<MapOptions>(order.options), order), machine));
  }
  if (kind.name == "edit") {
    const auto options = parse<EditOptions>(order.options);
    return std::make_unique<FinishedTask>(edit(order.map(), options, machine));
  }
  return std::make_unique<FinishedTask>(convert(order));
}

Bytes encode(Result result, std::optional<ImageFormat> format) {
  if (const auto* map = std::get_if<Map>(&result.product)) return write_map(*map);
  if (const auto* bank = std::get_if<FilterBank>(&result.product)) return write_bank(*bank);
  return write_image(std::get<Image>(std::move(result.product)), {format});
}

Json settings_of(const TaskKind& kind, const Order& order) {
  Json settings = kind.settings(order.options);
  settings.erase("format");
  const auto* file = std::get_if<File>(&only_input(order));
  if (!file || !order.has_map()) return settings;
  for (const Field& field : kind.options()) {
    if (is_for_analysis(field)) settings.erase(field.about.name);
  }
  settings["map"] = concerning(file->name(), [&] { return decode_settings(file->bytes()); });
  return settings;
}

std::optional<std::string> filters_checksum(const TaskKind& kind, const Arguments& options) {
  if (!find_field(kind.options(), "second_bank")) return std::nullopt;
  Banks banks;
  if (kind.name == "texture") {
    const auto parsed = parse<TextureOptions>(options);
    banks = choose_banks(parsed.bank, parsed.second_bank, parsed.layers.value_or(2),
                         texture_banks().first);
  } else {
    auto parsed = std::get<MapOptions>(parse<SynthesizeOptions>(options).parts);
    check_windows(parsed);
    banks = banks_for(parsed);
  }
  if (banks.second) banks.first.taps.append_range(banks.second->taps);
  return checksum(bytes_of(banks.first.taps));
}

ImageFormat fitting_format(const TaskKind& kind, const Order& order) {
  const FileSummary input = summarize(std::get<File>(order.inputs.at(0)));
  const Json asked = kind.settings(order.options).value("depth", Json());
  const bool stack = input.pictures > 1 && (kind.name == "denoise" || kind.name == "convert");
  const bool plain = asked.is_null() ? input.depth <= Depth::k16 : asked != "float";
  return plain && !stack ? ImageFormat::kPng : ImageFormat::kTiff;
}

}  // namespace lowdim::protocol
