#include "cli/outputs.h"

#include <algorithm>

#include "cli/console.h"
#include "system/photos.h"

namespace lowdim::cli {
namespace {

namespace fs = std::filesystem;

void require_extension(std::string_view what, const Path& path, std::string_view extension) {
  if (!path.empty() && !extension.empty() && extension_of(path) != extension) {
    throw UsageError("", "{} '{}' must end in {}", what, path.string(), extension);
  }
}

// Frames are named as the run goes, so no file that matters may have such a name.
void check_frames(const Path& folder, std::span<const Path> files) {
  for (const Path& file : files) {
    const Path real = real_path(file);
    if (real.filename().string().starts_with("step") && same_file(folder, real.parent_path())) {
      throw UsageError("", "a frame in '{}' could replace '{}'", folder.string(), file.string());
    }
  }
}

// The file that an option names, if it names one.
std::optional<Path> file_in(const Invocation& call, const protocol::Arguments::value_type& option) {
  const Field* field =
      call.kind ? protocol::find_field(call.kind->options(), option.first) : nullptr;
  const auto& text = std::get<std::string>(option.second);
  if (!field || !field->is_source()) return std::nullopt;
  if (field->kind == Field::Kind::kBank && protocol::names_builtin_bank(text)) return std::nullopt;
  return text;
}

}  // namespace

std::vector<Path> files_read(const Invocation& call) {
  std::vector<Path> files;
  for (const auto& option : call.options) {
    if (const std::optional path = file_in(call, option)) files.push_back(*path);
  }
  for (const Path& input : call.inputs) {
    if (!is_folder(input)) files.push_back(input);
  }
  return files;
}

protocol::Arguments open_options(const Invocation& call) {
  protocol::Arguments options = call.options;
  for (auto& option : options) {
    if (const std::optional path = file_in(call, option)) option.second = open_input(*path);
  }
  return options;
}

void check_outputs(const Invocation& call, std::string_view required_extension) {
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
      throw UsageError("", "'{}' is named for two outputs", output->string());
    }
    check_output(*output, taken);
  }
  if (call.frames.empty()) return;
  taken.insert(taken.end(), outputs.begin(), outputs.end());
  check_frames(call.frames, taken);
  for (const Path& input : call.inputs) {
    const Path within = real_path(call.frames).lexically_relative(real_path(input));
    if (is_folder(input) && *within.begin() != "..") {
      throw UsageError("", "--frames '{}' is inside the input '{}'", call.frames.string(),
                       input.string());
    }
  }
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
  if (is_there(path) && !is_there(marker)) {
    // Once more for each of these that is an input, as when a run starts from the last one's.
    do {
      path.replace_extension(".unfinished" + path.extension().string());
    } while (
        std::ranges::any_of(inputs, [&](const Path& input) { return same_file(input, path); }));
    report["output"] = path.string();
  } else {
    check_output(marker, inputs);
    write_file(marker, bytes_of(to_text(report) + '\n'));
  }
  write_file(path, bytes);
  tell(formatted("interrupted; '{}' holds the unfinished result", path.string()));
}

Path set_aside(const Path& path) {
  Path other = path;
  while (is_there(other)) other.replace_extension(".changed" + path.extension().string());
  std::error_code error;
  fs::rename(path, other, error);
  if (error) throw WriteError(other, error.message());
  return other;
}

}  // namespace lowdim::cli
