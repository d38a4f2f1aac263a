#include "cli/outputs.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "jobs/job.h"
#include "lowdim/version.h"

namespace lowdim::cli {
namespace {

namespace fs = std::filesystem;

void require_extension(std::string_view what, const Path& path, std::string_view extension) {
  if (!path.empty() && !extension.empty() && extension_of(path.string()) != extension) {
    throw UsageError("{} '{}' must end in {}", what, path.string(), extension);
  }
}

// Frames are named as the run goes, so no file that matters may have such a name.
void check_frames(const Path& folder, std::span<const Path> files) {
  for (const Path& file : files) {
    std::error_code ignored;
    const Path real = fs::weakly_canonical(fs::absolute(file, ignored), ignored);
    if (real.filename().string().starts_with("step") && same_file(folder, real.parent_path())) {
      throw UsageError("a frame in '{}' could replace '{}'", folder.string(), file.string());
    }
  }
}

bool is_there(const Path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

std::vector<Path> files_read(const Invocation& call) {
  std::vector<Path> files = {bank_file(call.options.bank), bank_file(call.options.second_bank),
                             call.start, call.mask, call.mix_with};
  std::erase(files, Path());
  for (const Path& input : call.inputs) {
    if (!is_folder(input)) files.push_back(input);
  }
  return files;
}

void check_output(const Invocation& call, std::string_view required_extension) {
  require_extension("output", call.output, required_extension);
  require_extension("--unmatched", call.unmatched, ".png");
  require_extension("--checkpoint", call.checkpoint, ".npz");
  std::vector<Path> taken = files_read(call);
  if (!call.resume.empty() && !same_file(call.resume, call.checkpoint))
    taken.push_back(call.resume);
  std::vector<Path> outputs = {call.output, call.unmatched, call.checkpoint};
  std::erase(outputs, Path());
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (std::any_of(outputs.begin(), output,
                    [&](const Path& p) { return same_file(p, *output); })) {
      throw UsageError("'{}' is named for two outputs", output->string());
    }
    lowdim::check_output(*output, taken);
  }
  if (call.frames.empty()) return;
  taken.insert(taken.end(), outputs.begin(), outputs.end());
  check_frames(call.frames, taken);
  for (const Path& input : call.inputs) {
    const Path within = fs::weakly_canonical(fs::absolute(call.frames))
                            .lexically_relative(fs::weakly_canonical(fs::absolute(input)));
    if (is_folder(input) && *within.begin() != "..") {
      throw UsageError("--frames '{}' is inside the input '{}'", call.frames.string(),
                       input.string());
    }
  }
}

ImageFormat check_image_output(const Invocation& call) {
  const ImageFormat format = output_format(call.output.string());
  check_output(call);
  return format;
}

bool is_unfinished(const Json& report) {
  if (!report.is_object()) return false;
  return report.value("stop_reason", Json()) ==
             kStopReasonNames[static_cast<int>(StopReason::kInterrupted)] ||
         std::any_of(report.begin(), report.end(), is_unfinished);
}

void save_result(const Invocation& call, ByteView bytes, Json& report) {
  const Path marker = Path(call.output) += ".unfinished";
  const std::vector inputs = files_read(call);
  if (!is_unfinished(report)) {
    write_file(call.output, bytes);
    std::error_code ignored;
    if (std::ranges::none_of(inputs, [&](const Path& input) { return same_file(input, marker); })) {
      fs::remove(marker, ignored);
    }
    return;
  }
  report["unfinished"] = true;
  Path path = call.output;
  if (is_there(path) && !is_there(marker) && !call.part_of_batch) {
    // Once more for each of these that is an input, as when a run starts from the last one's.
    do {
      path.replace_extension(".unfinished" + path.extension().string());
    } while (
        std::ranges::any_of(inputs, [&](const Path& input) { return same_file(input, path); }));
    report["output"] = path.string();
  } else {
    lowdim::check_output(marker, inputs);
    write_file(marker, bytes_of(to_text(report) + '\n'));
  }
  write_file(path, bytes);
  tell(std::format("interrupted; '{}' holds the unfinished result", path.string()));
}

void save_image(const Invocation& call, const Image& image, const Json& settings, Json& report) {
  Json record = {{"program_version", version()}, {"settings", settings}};
  if (is_unfinished(report)) record["unfinished"] = true;
  save_result(call, encode_image(image, output_format(call.output.string()), to_text(record)),
              report);
}

}  // namespace lowdim::cli
