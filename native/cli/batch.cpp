// Runs a task on many inputs, seeds and values, into a folder.
#include <algorithm>
#include <set>

#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/results.h"
#include "system/photos.h"
#include "system/signals.h"

namespace lowdim::cli {
namespace {

namespace fs = std::filesystem;
using protocol::TaskKind;

void check_usage(const Invocation& call) {
  const std::set<std::string> of_files = {".png", ".tif", ".tiff", ".npy", ".npz", ".jpg", ".jpeg"};
  if (of_files.contains(extension_of(call.output)) && !is_folder(call.output)) {
    throw UsageError("", "output '{}' is one file; many inputs, lists and --format need a folder",
                     call.output.string());
  }
  for (const Path& path : {call.unmatched, call.frames, call.checkpoint, call.resume}) {
    if (path.empty()) continue;
    throw UsageError("", "'{}' can serve one run, and not a folder of results", path.string());
  }
  for (const Path& input : call.inputs) {
    if (is_folder(input) && same_file(input, call.output)) {
      throw UsageError("", "output '{}' is also an input", call.output.string());
    }
  }
}

// A file that cannot be read counts as an input, so that it fails where it is seen.
bool is_input(const Path& path) {
  if (is_folder(path) || path.filename().string().starts_with('.')) return false;
  try {
    return looks_like_input(open_file(path));
  } catch (const Error&) {
    return true;
  }
}

// Each once. No two may share a name, since the results are called after them.
std::vector<Path> find_inputs(const Invocation& call) {
  std::vector<Path> inputs;
  std::map<Path, Path> by_name;
  const auto add = [&](const Path& path) {
    const auto [other, fresh] = by_name.emplace(path.stem(), path);
    if (fresh) {
      inputs.push_back(path);
    } else if (!same_file(path, other->second)) {
      throw UsageError("", "the results of '{}' and '{}' would have one name; rename one of them",
                       other->second.string(), path.string());
    }
  };
  for (const Path& input : call.inputs) {
    if (!is_folder(input)) {
      add(input);
      continue;
    }
    for (const Path& path : list_folder(input)) {
      is_input(path) ? add(path) : tell(formatted("skipped '{}': not an image", path.string()));
    }
  }
  if (inputs.empty()) throw Error("'{}' holds no image or map", call.inputs[0].string());
  return inputs;
}

// One choice of a value from each list.
struct Variant {
  Invocation call;
  std::string suffix{};
  protocol::Arguments options{};  // with their files open
  std::optional<std::string> filters{};
};

std::vector<Variant> variants_of(const Invocation& call) {
  constexpr std::size_t kMostVariants = 100'000;
  std::vector<Variant> variants{{call}};
  variants[0].call.inputs.clear();
  variants[0].call.seeds.clear();
  for (const auto& [option, values] : call.sweeps) {
    if (variants.size() * values.size() > kMostVariants) {
      throw UsageError(option, "makes the lists give more than {} settings", kMostVariants);
    }
    std::vector<Variant> more;
    for (const Variant& variant : variants) {
      for (const std::string& value : values) {
        more.push_back(variant);
        more.back().call.options.emplace_back(option, value);
        more.back().suffix += formatted("-{}{}", protocol::with_hyphens(option), value);
      }
    }
    variants = std::move(more);
  }
  for (Variant& variant : variants) {
    variant.options = open_options(variant.call);
    variant.filters = protocol::filters_checksum(*call.kind, variant.options);
  }
  return variants;
}

// What differs between two records of a result. Files count by their content, not their names.
std::vector<std::string> changes(const Json& old, const Json& wanted) {
  std::vector<std::string> names;
  if (old.value("input_xxh128", Json()) != wanted["input_xxh128"]) names.emplace_back("the input");
  // This type of JSON keeps no order of keys.
  const auto settings = [](const Json& record) {
    const auto json = nlohmann::json::parse(to_text(record.value("settings", Json())));
    return json.is_object() ? json : nlohmann::json::object();
  };
  nlohmann::json before = settings(old);
  nlohmann::json after = settings(wanted);
  nlohmann::json both = before;
  both.update(after);
  for (const auto& [key, unused] : both.items()) {
    if (before[key] == after[key] || both.contains(key + "_xxh128")) continue;
    const std::string flag = "--" + protocol::with_hyphens(key.substr(0, key.rfind("_xxh128")));
    names.push_back(
        key.ends_with("_xxh128") || key == "map"
            ? flag
            : formatted("{} (from {} to {})", flag, before[key].dump(), after[key].dump()));
  }
  if (names.empty() &&
      old.value("filters_xxh128", Json()) != wanted.value("filters_xxh128", Json())) {
    names.emplace_back("the built-in bank");
  }
  return names;
}

class Batch {
 public:
  Batch(const Invocation& call, const Machine& machine, std::span<const Path> inputs)
      : call_(call), machine_(machine), results_(call.output) {
    std::vector files = files_read(call);
    files.append_range(inputs);
    for (const Path& path : files) files_read_.insert(real_path(path));
    make_folder(call.output);
    check_output(results_.path(), files);
  }

  // Returns the result's record, with a `status` that may also be "up_to_date".
  Json make(const Path& input, const Variant& variant, std::optional<int> seed) {
    Invocation one = variant.call;
    protocol::Order order{machine_, variant.options, {}};
    if (seed) {
      one.options.emplace_back("seed", std::to_string(*seed));
      order.options.push_back(one.options.back());
    }
    one.inputs = {input};
    const std::string name =
        formatted("{}{}{}.{}", input.stem().string(), variant.suffix,
                  seed ? formatted("-seed{:03}", *seed) : "", extension_for(input, order));
    one.output = call_.output / name;
    Json record = Results::new_record(name);
    // The place is that of the input as seen from the folder, whatever the working folder is.
    const Path place = real_path(input).lexically_relative(real_path(call_.output));
    record.update({{"status", "unfinished"},
                   {"input", input.string()},
                   {"input_place_xxh128", checksum(bytes_of(place.string()))},
                   {"command", call_.kind->command}});
    if (seed) record["seed"] = *seed;
    try {
      describe(input, variant, order, record);
      if (Json old = claim(one, record); !old.is_null()) {
        old["status"] = "up_to_date";
        return old;
      }
      const Json report = run_task(one, machine_);
      if (report.contains("output")) return record;  // It went beside a finished result.
      record.update({{"status", is_unfinished(report) ? "unfinished" : "made"},
                     {"output_xxh128", open_file(one.output).checksum()},
                     {"program_version", version()},
                     {"simd", machine_.simd()}});
      record.update(report);
    } catch (Error& error) {
      if (error.code() == Error::Code::kCannotWrite) throw;
      if (!std::string_view(error.what()).contains(input.string())) error.concern(input.string());
      record.update({{"status", "failed"}, {"error", message_of(error)}});
    } catch (const std::bad_alloc&) {
      record.update({{"status", "failed"}, {"error", "'" + input.string() + "': out of memory"}});
    }
    const bool failed = record["status"] == "failed";
    if (failed) tell_once(record["error"]);
    results_.update(name, [&](const Json& old) {
      // A failure claims no file that is there, and no name that another input has taken.
      const bool taken = is_there(one.output) || (is_claim(old) && !same_job(old, record));
      return failed && taken ? Json() : record;
    });
    return record;
  }

  void finish() { results_.tidy(); }

 private:
  std::string_view extension_for(const Path& input, protocol::Order order) const {
    if (call_.kind->makes != TaskKind::Makes::kImage) return "npz";
    ImageFormat format = call_.format.value_or(ImageFormat::kPng);
    try {
      order.inputs = {open_input(input)};
      if (!call_.format) format = protocol::fitting_format(*call_.kind, order);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the task will meet it again.
    }
    return kImageFormatNames[std::to_underlying(format)];
  }

  void describe(const Path& input, const Variant& variant, protocol::Order& order, Json& record) {
    const File file = open_input(input);
    order.inputs = {file};
    if (input != checked_.first) checked_ = {input, file.checksum()};
    record["input_xxh128"] = checked_.second;
    record["settings"] = protocol::settings_of(*call_.kind, order);
    // Left to itself, each machine of a cluster takes its best, and no result is stale for that.
    if (call_.kind->name != "convert") record["settings"]["simd"] = call_.machine.simd;
    if (variant.filters && !order.has_map()) record["filters_xxh128"] = *variant.filters;
  }

  static bool is_claim(const Json& record) {
    return record.value("status", Json()) == "unfinished";
  }

  static bool same_job(const Json& old, const Json& wanted) {
    const auto same = [&](const char* key) {
      return wanted.contains(key) && old.value(key, Json()) == wanted[key];
    };
    return same("command") && (same("input_xxh128") || same("input_place_xxh128"));
  }

  // Takes the output's name for this result, or returns its record if it is up to date. A file is
  // replaced only if it is the one that the record says this command made from this input.
  Json claim(const Invocation& one, const Json& wanted) {
    const std::string output = one.output.string();
    if (files_read_.contains(real_path(one.output))) {
      throw Error("output '{}' is also an input, and would be lost", output);
    }
    Json current;
    results_.update(one.output.filename().string(), [&](const Json& old) -> Json {
      const bool there = is_there(one.output);
      const bool ours = same_job(old, wanted) && old["status"] != "failed";
      if (!ours && old.contains("command") && old["status"] != "failed" &&
          (there || is_claim(old))) {
        throw Error("'{}' is what {} made of {}, and this result would replace it", output,
                    to_text(old["command"]), to_text(old.value("input", Json())));
      }
      if (!ours && there) {
        throw Error("'{}' was not made by a batch here, and this result would replace it", output);
      }
      if (!there) return wanted;
      if (old.contains("output_xxh128") &&
          old["output_xxh128"] != open_file(one.output).checksum()) {
        tell(formatted("'{}' was changed after it was made, and is kept as '{}'", output,
                       set_aside(one.output).string()));
        return wanted;
      }
      if (old["status"] != "made") return nullptr;
      const std::vector changed = changes(old, wanted);
      if (changed.empty()) current = old;
      for (const std::string& what : changed) {
        tell(formatted("'{}' is made again, since {} changed", output, what));
      }
      return nullptr;
    });
    return current;
  }

  const Invocation& call_;
  const Machine& machine_;
  Results results_;
  std::set<Path> files_read_;
  std::pair<Path, std::string> checked_;
};

}  // namespace

bool is_batch(const Invocation& call) {
  return call.kind && call.kind->takes != TaskKind::Takes::kImages &&
         (call.inputs.size() > 1 || !call.seeds.empty() || !call.sweeps.empty() || call.format ||
          is_folder(call.inputs[0]) || is_folder(call.output) || !call.output.has_filename());
}

Json run_batch(const Invocation& call, const Machine& machine) {
  check_usage(call);
  const std::vector inputs = find_inputs(call);
  const std::vector variants = variants_of(call);
  std::vector<std::optional<int>> seeds(std::from_range, call.seeds);
  if (const Json settings = call.kind->settings(variants[0].options); seeds.empty()) {
    seeds.push_back(settings.contains("seed") ? std::optional<int>(settings["seed"])
                                              : std::nullopt);
  }
  Batch batch(call, machine, inputs);
  catch_interrupts();
  const Stopwatch stopwatch;
  std::map<std::string, int> counts;
  const std::size_t each = variants.size() * seeds.size();
  const std::size_t total = inputs.size() * each;
  for (std::size_t index = 0; index < total && !interrupted(); ++index) {
    const double left = stopwatch.seconds() / counts["made"] * static_cast<double>(total - index);
    set_status_prefix(formatted("[{} of {}{}] ", index + 1, total,
                                counts["made"] > 0 ? formatted(", {:.0f} s to go", left) : ""));
    show_status("reading");
    Json record;
    try {
      record = batch.make(inputs[index / each], variants[index % each / seeds.size()],
                          seeds[index % seeds.size()]);
    } catch (const Error&) {
      batch.finish();
      throw;
    }
    ++counts[record["status"]];
    if (record.value("stop_reason", Json()) == "matched") ++counts["matched"];
  }
  batch.finish();
  Json report = {
      {"made", counts["made"]}, {"up_to_date", counts["up_to_date"]}, {"failed", counts["failed"]}};
  if (call.kind->name == "synthesize") {
    report["matched"] = counts["matched"];
    report["not_matched"] = counts["made"] + counts["up_to_date"] - counts["matched"];
  }
  report["seconds"] = stopwatch.seconds();
  if (interrupted()) report["stop_reason"] = "interrupted";
  return report;
}

}  // namespace lowdim::cli
