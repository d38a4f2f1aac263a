#include "protocol/engine.h"

#include <new>
#include <utility>

#include "lowdim/error.h"
#include "protocol/task.h"

namespace lowdim::engine {
namespace {

struct TaskKind {
  std::string_view name;
  std::unique_ptr<Task> (*start)(const Order&);
};

constexpr TaskKind kTasks[] = {
    {"read", start_reading},         {"write", start_writing},       {"analyze", start_analysis},
    {"edit", start_editing},         {"explore", start_exploration}, {"train", start_training},
    {"synthesize", start_synthesis}, {"denoise", start_denoising},   {"restore", start_restoration},
    {"compress", start_compression}, {"texture", start_texture}};

Options checked_options(const Json& request) {
  Options options = options_from_json(request.value("options", Json::object()));
  check(options);
  find_simd(options.simd);
  return options;
}

}  // namespace

Engine::Engine(int threads, double memory_limit)
    : compute_(threads, "best", memory_limit), inputs_(memory_limit) {}

Engine::~Engine() = default;

Json Engine::answer(const Json& request) {
  try {
    return dispatch(request);
  } catch (const UsageError& error) {
    return {{"error", error.what()}, {"usage", true}};
  } catch (const std::bad_alloc&) {
    return {{"error", "out of memory; max-size lowers what an image needs"}};
  } catch (const std::exception& error) {
    return {{"error", error.what()}};
  }
}

Json Engine::dispatch(const Json& request) {
  const std::string verb = request.value("do", "");
  if (verb == "start") return start(request);
  if (verb == "advance") return advance(request.at("steps"), request.at("seconds"));
  if (verb == "save") return task().save(request.value("what", ""));
  if (verb == "open") {
    const Options options = checked_options(request);
    Json reply = {{"kind", inputs_.open(request, options)}};
    if (reply["kind"] == "image") {
      reply["notices"] = inputs_.image({{"name", request["name"]}}, options).notices;
    }
    return reply;
  }
  if (verb == "probe") {
    Snapshot snapshot;
    task().probe(request.at("x"), request.at("y"), snapshot);
    return {{"snapshot", pack_snapshot(snapshot)}};
  }
  if (verb == "finish") {
    Json result = task().result();
    task_.reset();
    return result;
  }
  throw UsageError("the engine has no request '{}'", verb);
}

Json Engine::start(const Json& request) {
  const std::string name = request.value("task", "");
  const auto* kind = std::ranges::find(kTasks, name, &TaskKind::name);
  if (kind == std::end(kTasks)) throw UsageError("the engine has no task '{}'", name);
  const Order order{compute_, inputs_, request, checked_options(request)};
  task_ = kind->start(order);
  live_ = order.live();
  return progress();
}

Json Engine::advance(int steps, double seconds) {
  const Stopwatch stopwatch;
  const Job* job = task().job();
  for (int taken = 0; job && !job->done() && taken < steps; ++taken) {
    task_->step();
    if (stopwatch.seconds() >= seconds) break;
  }
  const double worked = stopwatch.seconds();
  Json reply = progress();
  reply["worked"] = worked;
  return reply;
}

Json Engine::progress() {
  const Job* job = task().job();
  Json reply = job ? job->report() : Json::object();
  reply["most_steps"] = job ? job->most_steps() : 0;
  reply["done"] = !job || job->done();
  reply["threads"] = compute_.threads();
  if (live_) {
    Snapshot snapshot;
    task_->show(snapshot);
    reply["snapshot"] = pack_snapshot(snapshot);
  }
  return reply;
}

Task& Engine::task() {
  if (!task_) throw Error("no task was started");
  return *task_;
}

}  // namespace lowdim::engine
