#include "cli/running.h"

#include "cli/console.h"
#include "io/codecs.h"
#include "system/signals.h"

namespace lowdim::cli {
namespace {

constexpr double kSecondsBetweenUpdates = 0.2;
constexpr double kSecondsBetweenCheckpoints = 60;

void run(Job& job, std::string_view activity, const std::function<void()>& after_step) {
  catch_interrupts();
  const double first_second = job.seconds();
  const int first_step = job.steps();
  for (double shown = first_second; !job.done() && !interrupted();) {
    job.step();
    after_step();
    if (job.seconds() - shown < kSecondsBetweenUpdates) continue;
    shown = job.seconds();
    const double left =
        (shown - first_second) / (job.steps() - first_step) * (job.most_steps() - job.steps());
    show_status(std::format("{}: step {} of at most {}, about {:.0f} s left", activity, job.steps(),
                            job.most_steps(), left));
  }
  job.interrupt();  // unless it is done
}

// Most of the change comes early: steps 0, 1, … 10, 20, … 100, 200, …
bool has_frame(int step) {
  while (step > 0 && step % 10 == 0) step /= 10;
  return step < 10;
}

}  // namespace

void run_with_progress(Job& job, std::string_view activity) {
  run(job, activity, [] {});
}

void run_resumable(const Invocation& call, ResumableJob& job, std::string_view activity,
                   const std::function<Image()>& draw_frame) {
  if (!call.resume.empty()) {
    const MappedFile file(call.resume);
    concerning(call.resume, [&] { job.resume(file.bytes()); });
  }
  const auto save_frame = [&] {
    if (call.frames.empty()) return;
    Image frame = draw_frame();
    frame.depth = Depth::k8;
    make_folder(call.frames);
    write_file(call.frames / std::format("step{:06}.png", job.steps()),
               encode_image(frame, ImageFormat::kPng));
  };
  Stopwatch since_checkpoint;
  const auto save_checkpoint = [&] {
    if (!call.checkpoint.empty()) write_file(call.checkpoint, job.checkpoint());
    since_checkpoint = Stopwatch();
  };
  catch_interrupts();
  save_frame();
  run(job, activity, [&] {
    if (has_frame(job.steps())) save_frame();
    if (since_checkpoint.seconds() > kSecondsBetweenCheckpoints) save_checkpoint();
  });
  save_checkpoint();
  if (!has_frame(job.steps())) save_frame();
}

}  // namespace lowdim::cli
