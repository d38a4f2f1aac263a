#pragma once

#include <memory>

#include "protocol/inputs.h"

namespace lowdim::engine {

class Task;

// The library behind a conversation, so that it can live on another thread or in a worker. It only
// ever answers: whoever wants to pause or cancel stops asking. By a request's "do":
//
//   open     {name, file, options}                 → {kind, notices}
//   start    {task, inputs, bank, options, view}   → progress, and a snapshot if there is a view
//   advance  {steps, seconds}: at most those       → the same, and the seconds `worked`
//   probe    {x, y}                                → {snapshot}
//   save     {what}                                → {extension, file, notices}
//   finish                                         → the task's result; the task is dropped
//
// Progress is {steps, most_steps, seconds, stop_reason, done}. Any reply may be {error, usage}
// instead, and a start that is refused leaves the last task as it was.
class Engine {
 public:
  Engine(int threads, double memory_limit);
  ~Engine();

  Json answer(const Json& request);

 private:
  Json dispatch(const Json& request);
  Json start(const Json& request);
  Json advance(int steps, double seconds);
  Json progress();
  Task& task();

  Compute compute_;
  Inputs inputs_;
  std::unique_ptr<Task> task_;
  bool live_ = false;
};

}  // namespace lowdim::engine
