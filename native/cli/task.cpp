// Runs one of the library's tasks on files, with its frames and checkpoints.
#include <exception>
#include <utility>

#include "cli/console.h"
#include "cli/outputs.h"
#include "system/photos.h"
#include "system/signals.h"
#include "views/layout.h"
#include "views/model_pictures.h"

namespace lowdim::cli {
namespace {

namespace fs = std::filesystem;
using protocol::TaskKind;

constexpr double kSecondsBetweenUpdates = 0.2;
constexpr double kSecondsBetweenCheckpoints = 60;

void add_image(const File& file, TrainingImages& images) {
  show_status(formatted("reading image {}", images.count() + 1));
  images.add(file);
}

void add_folder(const Path& folder, TrainingImages& images) {
  for (const Path& path : list_folder(folder)) {
    try {
      if (path.filename().string().starts_with('.')) throw Error("'{}': hidden", path.string());
      if (!is_folder(path)) {
        add_image(open_file(path), images);
      } else if (fs::is_symlink(path)) {  // It could lead in a circle.
        throw Error("'{}': a link to a folder, which is read only if it is named", path.string());
      } else {
        add_folder(path, images);
      }
    } catch (const Error& error) {
      images.skip(message_of(error));
    }
  }
}

// What cannot be used is an error if it was named, and is skipped with a notice if it was found.
void gather(std::span<const Path> inputs, TrainingImages& images) {
  for (const Path& input : inputs) {
    const int before = images.count();
    is_folder(input) ? add_folder(input, images) : add_image(open_input(input), images);
    if (images.count() == before) throw Error("'{}' holds no image to learn from", input.string());
  }
  if (!inputs.empty()) return;
  for (const File& photo : builtin_photos()) add_image(photo, images);
}

// The pictures of a run's progress. Each says which run it is of, so that no two runs are mixed.
class Frames {
 public:
  Frames(const Invocation& call, const protocol::Order& order, protocol::Task& task)
      : folder_(call.frames), task_(task) {
    if (folder_.empty()) return;
    Json run = call.kind->settings(order.options);
    for (const char* name : {"steps", "tolerance", "format", "depth"}) run.erase(name);
    for (const Path& input : call.inputs) {
      run["inputs"].push_back(is_folder(input) ? input.string() : open_input(input).checksum());
    }
    record_ = to_text({{"frame_of", checksum(bytes_of(to_text(run)))}});
    make_folder(folder_);
    std::vector frames = list_folder(folder_);
    std::erase_if(frames, [](const Path& path) {
      return !path.filename().string().starts_with("step") || path.extension() != ".png";
    });
    for (const Path& frame : frames) {
      if (as_text(open_file(frame).bytes()).contains(record_)) continue;
      throw Error("'{}' is not a frame of this run; name another folder", frame.string());
    }
    for (const Path& frame : frames) {
      if (frame > path()) fs::remove(frame);
    }
    save();
  }

  // Most of the change comes early: steps 0, 1, … 10, 20, … 100, 200, …
  bool is_due() const {
    int step = task_.job()->progress().steps;
    while (step > 0 && step % 10 == 0) step /= 10;
    return step < 10;
  }

  void save() const {
    if (folder_.empty()) return;
    auto preview = task_.preview();
    const auto* bank = std::get_if<FilterBank>(&preview);
    Image frame = bank ? sheet(draw_bank(*bank)) : std::get<Image>(std::move(preview));
    frame.record = record_;
    write_file(path(), write_image(std::move(frame), {.depth = Depth::k8}));
  }

 private:
  Path path() const { return folder_ / formatted("step{:06}.png", task_.job()->progress().steps); }

  Path folder_;
  protocol::Task& task_;
  std::string record_;
};

// Returns the error of a last checkpoint that could not be written, which must not cost the result.
std::exception_ptr run_job(const Invocation& call, const protocol::Order& order,
                           protocol::Task& task) {
  Job& job = *task.job();
  if (!call.resume.empty()) job.resume(open_file(call.resume));
  if (is_there(call.checkpoint) && !job.is_own_checkpoint(open_file(call.checkpoint))) {
    throw Error("'{}' is not a checkpoint of this run, and would be lost",
                call.checkpoint.string());
  }
  for (const std::string& notice : job.progress().notices) tell_once(notice);
  catch_interrupts();
  const Frames frames(call, order, task);
  Stopwatch since_checkpoint;
  const auto save_checkpoint = [&]() -> std::exception_ptr {
    since_checkpoint = {};
    if (call.checkpoint.empty()) return nullptr;
    try {
      write_file(call.checkpoint, [&](Sink& sink) { job.checkpoint(sink); });
      return nullptr;
    } catch (const Error& error) {
      if (!job.done()) tell_once(message_of(error) + "; the run goes on");
      return std::current_exception();
    }
  };
  run_with_progress(job, [&] {
    if (frames.is_due()) frames.save();
    if (since_checkpoint.seconds() > kSecondsBetweenCheckpoints) save_checkpoint();
  });
  if (!frames.is_due()) frames.save();
  return save_checkpoint();
}

}  // namespace

void run_with_progress(Job& job, const std::function<void()>& after_step) {
  catch_interrupts();
  const int first_step = job.progress().steps;
  const Stopwatch stopwatch;
  for (double shown = 0; !interrupted() && job.step();) {
    after_step();
    if (stopwatch.seconds() - shown < kSecondsBetweenUpdates) continue;
    shown = stopwatch.seconds();
    const JobReport now = job.progress();
    show_status(formatted("step {} of at most {}, about {:.0f} s left", now.steps, now.most_steps,
                          shown / (now.steps - first_step) * (now.most_steps - now.steps)));
  }
  job.interrupt();  // It keeps its reason if it is done.
}

Json run_task(const Invocation& call, const Machine& machine) {
  const TaskKind& kind = *call.kind;
  std::optional<ImageFormat> format;
  if (kind.makes == TaskKind::Makes::kImage) format = format_of(call.output.string());
  check_outputs(call, format ? "" : ".npz");
  protocol::Order order{machine, open_options(call), {}};
  if (format) {
    order.options.emplace_back("format",
                               std::string(kImageFormatNames[std::to_underlying(*format)]));
  }
  if (kind.takes == TaskKind::Takes::kImages) {
    order.gather = [&](TrainingImages& images) { gather(call.inputs, images); };
  } else {
    order.inputs.emplace_back(open_input(call.inputs[0]));
  }

  std::unique_ptr task = protocol::start_task(kind, order);
  const std::exception_ptr failure = task->job() ? run_job(call, order, *task) : nullptr;
  protocol::Result result = task->result();
  const std::optional map = call.unmatched.empty() ? std::nullopt : std::optional(*task->target());
  task.reset();
  for (const std::string& notice : result.notices) tell_once(notice);
  const Drawing unmatched =
      map ? draw_mismatch(machine, std::get<Image>(result.product), *map) : Drawing();

  Json report = std::move(result.report);
  save_result(call, protocol::encode(std::move(result), format), report);
  if (map) write_file(call.unmatched, write_image(sheet(unmatched)));
  if (failure) std::rethrow_exception(failure);
  return report;
}

}  // namespace lowdim::cli
