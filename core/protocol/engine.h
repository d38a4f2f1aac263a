#pragma once

#include <exception>
#include <memory>

#include "lowdim/map.h"
#include "protocol/message.h"

namespace lowdim::protocol {

class Page;
class Task;
struct Order;

// The library behind a conversation, so that it can live on another thread or in a worker. It only
// ever answers: whoever wants to pause or cancel stops asking. By a request's "do":
//
//   open     {name, file, options}           → {kind, jpeg, fitsPng, width, height, notices}
//   close    {names}
//   load     {inputs} or {options: {bank}}   → that map or bank, packed, with its file made anew
//   start    {task, inputs, options, view}   → progress, and a snapshot if there is a view
//   advance  {steps, seconds}: at most those → the same, and the seconds `worked`
//   probe    {x, y}                          → {snapshot}
//   save     {what}                          → {extension, file, record}
//   finish   {encode}                        → {image, bank, map or file; report; notices}, and
//   drops the task
//
// An input, or an option that is one, is a packed image, bank or map, a {name, file}, or the {name}
// of a file that is open. Any start drops the last task first, so that two are never in memory
// together.
//
// A start with a view is for one of the app's pages. If its `use` is "follow", it takes a few steps
// from the last page's picture. If that is "file", it shows nothing, and is there to be saved. An
// advance may bring the next `frame` of a moving picture, as {name, file}, and a `place` to probe.
// If it is `quiet`, only a finished job gives a snapshot.
//
// Progress is {steps, most_steps, seconds, stop_reason, done}. Any reply may be {error, code,
// option, concerns} instead, with options spelled as in links, unless the request's `spelling` is
// "camel", "snake" or "braces". The last gives {max-size}, for a front end with its own labels.
class Engine {
 public:
  Engine(int threads, double memory_limit);
  ~Engine();

  Json answer(const Json& request);

  // The `inputs` and `options` of a request.
  Order order_of(const Json& request) const;

 private:
  Json dispatch(const Json& request);
  Json open(const Json& request);
  Json start(const Json& request);
  Json advance(const Json& request);
  Json probe(const Json& place);
  Json finish(const Json& request);
  Json progress(bool quiet = false);
  Json load(const Json& request) const;
  File file_of(const Json& input) const;
  Task& task();
  Page& page();

  MachineOptions machine_options_;
  Machine machine_{machine_options_};
  ByName<File> files_;
  std::unique_ptr<Task> task_;
  Page* page_ = nullptr;  // the task, if it is one
};

// The reply for the exception that is being handled.
Json error_reply(std::string_view spelling);

}  // namespace lowdim::protocol
