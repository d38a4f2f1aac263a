#include "cli/batch.h"

#include <algorithm>
#include <set>

#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/results.h"
#include "io/number_scanner.h"
#include "jobs/job.h"
#include "lowdim/version.h"
#include "system/signals.h"

namespace lowdim::cli {
namespace {

namespace fs = std::filesystem;

Path real_path(const Path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

void check_usage(const Invocation& call) {
  const std::set<std::string> of_files = {".png", ".tif", ".tiff", ".npy", ".npz", ".jpg", ".jpeg"};
  if (of_files.contains(extension_of(call.output.string())) && !is_folder(call.output)) {
    throw UsageError("output '{}' is one file; many inputs, --seeds and --format need a folder",
                     call.output.string());
  }
  for (const Path& path : {call.unmatched, call.frames, call.checkpoint, call.resume}) {
    if (!path.empty()) {
      throw UsageError("'{}' can serve one run, and not a folder of results", path.string());
    }
  }
  for (const Path& input : call.inputs) {
    if (is_folder(input) && same_file(input, call.output)) {
      throw UsageError("output '{}' is also an input", call.output.string());
    }
  }
}

// A file that cannot be read counts as an input, so that it fails where it is seen.
bool is_input(const Path& path) {
  if (is_folder(path) || path.filename().string().starts_with('.')) return false;
  try {
    const MappedFile file(path);
    const std::set<std::string> of_inputs = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp",
                                             ".bmp", ".pgm", ".ppm",  ".pbm", ".npy",  ".npz"};
    return looks_like_image(file.bytes(), path.string()) ||
           of_inputs.contains(extension_of(path.string()));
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
      throw UsageError("the results of '{}' and '{}' would have one name; rename one of them",
                       other->second.string(), path.string());
    }
  };
  for (const Path& input : call.inputs) {
    if (!is_folder(input)) {
      add(input);
      continue;
    }
    for (const Path& path : list_folder(input)) {
      is_input(path) ? add(path) : tell(std::format("skipped '{}': not an image", path.string()));
    }
  }
  if (inputs.empty()) throw Error("'{}' holds no image or map", call.inputs[0].string());
  return inputs;
}

// Without the names of files, since their content counts, and as JSON reads it back.
Json comparable(const Json& settings) {
  Json copy = Json::parse(to_text(settings));
  for (const char* key : {"bank", "second_bank", "start", "mask", "mix_with"}) {
    if (copy.contains(std::format("{}_xxh128", key))) copy.erase(key);
  }
  return copy;
}

class Batch {
 public:
  Batch(const Invocation& call, Compute& compute, std::span<const Path> inputs)
      : one_(call), compute_(compute), folder_(call.output), results_(call.output) {
    one_.part_of_batch = true;
    one_.inputs.assign(inputs.begin(), inputs.end());
    for (const Path& path : files_read(one_)) files_read_.insert(real_path(path));
    if (call.command->takes("bank")) {
      auto [first, second] =
          read_banks(call.options, call.command->takes("window") ? Option::kMap : Option::kTexture);
      if (second) first.taps.insert(first.taps.end(), second->taps.begin(), second->taps.end());
      bank_checksum_ = checksum(bytes_of(first.taps));
    }
    settings_ = call.settings(compute);
    // Left to itself, each machine of a cluster takes its best, and no result is stale for that.
    if (settings_.contains("simd")) settings_["simd"] = call.options.simd;
    make_folder(folder_);
    lowdim::check_output(results_.path(), files_read(one_));
  }

  // Returns "made", "up_to_date", "failed" or "unfinished".
  std::string make(const Path& input, int seed) {
    const std::string name = output_name(input, seed);
    one_.inputs = {input};
    one_.output = folder_ / name;
    one_.options.seed = seed;
    Json record = {{"output", name}, {"status", "failed"}, {"input", input.string()}};
    if (has_seeds()) record["seed"] = settings_["seed"] = seed;
    const Json old = results_.find(name);
    try {
      record["input_xxh128"] = input_checksum(input);
      record.update({{"command", one_.command->name}, {"settings", settings_}});
      if (const MappedFile file(input); is_model(input, file.bytes())) {
        record["settings"] = settings_with_map(settings_, input, file.bytes());
      } else if (!bank_checksum_.empty()) {
        record["filters_xxh128"] = bank_checksum_;
      }
      if (is_up_to_date(old, record)) return "up_to_date";
      check_nothing_is_lost(old, record);
      const Json report = one_.command->run(one_, compute_);
      record.update({{"status", is_unfinished(report) ? "unfinished" : "made"},
                     {"output_xxh128", checksum(MappedFile(one_.output).bytes())},
                     {"program_version", version()},
                     {"simd", compute_.simd().name}});
      record.update(report);
    } catch (const UsageError&) {
      throw;
    } catch (const WriteError&) {
      throw;
    } catch (const Error& error) {
      record["error"] = error.what();
    } catch (const std::bad_alloc&) {
      record["error"] = std::format("'{}': out of memory", input.string());
    }
    if (record.contains("error")) tell_once(record["error"]);
    // An earlier result that still stands keeps its record, which says how it was made.
    if (!record.contains("error") || !describes_output(old)) results_.add(record);
    return record["status"];
  }

  void finish() { results_.tidy(); }

 private:
  bool has_seeds() const { return one_.command->takes("seed"); }

  std::string output_name(const Path& input, int seed) const {
    const bool image = (one_.command->groups & Option::kWriting) != 0;
    return std::format("{}{}.{}", input.stem().string(),
                       has_seeds() ? std::format("-seed{:03}", seed) : "",
                       !image                ? "npz"
                       : one_.format.empty() ? "png"
                                             : one_.format);
  }

  const std::string& input_checksum(const Path& input) {
    if (input != checked_.first) checked_ = {input, checksum(MappedFile(input).bytes())};
    return checked_.second;
  }

  bool describes_output(const Json& record) const {
    return record.value("status", Json()) == "made" && fs::is_regular_file(one_.output) &&
           record.value("output_xxh128", Json()) == checksum(MappedFile(one_.output).bytes());
  }

  bool is_up_to_date(const Json& old, const Json& wanted) const {
    for (const char* key : {"command", "input_xxh128", "filters_xxh128"}) {
      if (old.value(key, Json()) != wanted.value(key, Json())) return false;
    }
    return comparable(old.value("settings", Json())) == comparable(wanted["settings"]) &&
           describes_output(old);
  }

  // Neither an input, nor the result of another file of the same name in an earlier run.
  void check_nothing_is_lost(const Json& old, const Json& wanted) const {
    if (files_read_.contains(real_path(one_.output))) {
      throw Error("output '{}' is also an input, and would be lost", one_.output.string());
    }
    const Json other = old.value("input", Json());
    if (!other.is_string() || old.value("input_xxh128", Json()) == wanted["input_xxh128"]) return;
    const Path path = other.get<std::string>();
    if (std::error_code ignored; fs::is_regular_file(path, ignored) &&
                                 !same_file(path, one_.inputs[0]) && describes_output(old)) {
      throw Error("'{}' is the result of '{}', and that of '{}' would replace it",
                  one_.output.string(), path.string(), one_.inputs[0].string());
    }
  }

  Invocation one_;
  Compute& compute_;
  Path folder_;
  Results results_;
  std::set<Path> files_read_;
  std::string bank_checksum_;
  Json settings_;
  std::pair<Path, std::string> checked_;
};

}  // namespace

std::vector<int> parse_seeds(std::string_view text) {
  constexpr std::size_t kMostSeeds = 1'000'000;
  NumberScanner scan(text);
  std::set<int> seeds;
  for (int first = 0; scan.number(first);) {
    int last = first;
    if (scan.sign('-') && (!scan.number(last) || last < first)) break;
    if (seeds.size() + (last - first) >= kMostSeeds) {
      throw UsageError("seeds '{}' are more than a million", text);
    }
    for (int count = 0; count <= last - first; ++count) seeds.insert(first + count);
    if (scan.end()) return {seeds.begin(), seeds.end()};
    if (!scan.sign(',')) break;
  }
  throw UsageError("seeds '{}' are not of the form 0-199 or 1,5,9", text);
}

std::string parse_format(std::string_view text) {
  if (text == "tiff") return "tif";
  if (std::ranges::count(kImageFormatNames, text) == 0) {
    throw UsageError("format '{}' is not one of png, tif, npy", text);
  }
  return std::string(text);
}

bool is_batch(const Invocation& call) {
  return call.command->inputs == Command::Inputs::kEach &&
         (call.inputs.size() > 1 || !call.seeds.empty() || !call.format.empty() ||
          is_folder(call.inputs[0]) || is_folder(call.output) || !call.output.has_filename());
}

Json run_batch(const Invocation& call, Compute& compute) {
  check_usage(call);
  const std::vector inputs = find_inputs(call);
  const std::vector seeds = call.seeds.empty() ? std::vector{call.options.seed} : call.seeds;
  Batch batch(call, compute, inputs);
  catch_interrupts();
  const Stopwatch stopwatch;
  std::map<std::string, int> counts;
  const std::size_t total = inputs.size() * seeds.size();
  for (std::size_t index = 0; index < total && !interrupted(); ++index) {
    const double left = stopwatch.seconds() / counts["made"] * static_cast<double>(total - index);
    set_status_prefix(std::format("[{} of {}{}] ", index + 1, total,
                                  counts["made"] > 0 ? std::format(", {:.0f} s to go", left) : ""));
    show_status("reading");
    ++counts[batch.make(inputs[index / seeds.size()], seeds[index % seeds.size()])];
  }
  batch.finish();
  Json report = {{"made", counts["made"]},
                 {"up_to_date", counts["up_to_date"]},
                 {"failed", counts["failed"]},
                 {"seconds", stopwatch.seconds()}};
  if (interrupted()) report["stop_reason"] = "interrupted";
  return report;
}

}  // namespace lowdim::cli
