// The module that src/worker.ts loads.
#include "protocol/engine.h"

#include <emscripten/bind.h>
#include <emscripten/heap.h>

#include <nlohmann/json.hpp>

#include "bindings/values.h"

namespace lowdim::web {
namespace {

emscripten::val answer(protocol::Engine& engine, const emscripten::val& request) {
  Json reply;
  try {
    reply = engine.answer(from_value(request));
  } catch (...) {
    reply = protocol::error_reply("camel");
  }
  if (reply.contains("done")) reply["memory"] = emscripten_get_heap_size();
  return to_value(reply);
}

}  // namespace

EMSCRIPTEN_BINDINGS(engine) {
  emscripten::class_<protocol::Engine>("Engine").constructor<int, double>().function("answer",
                                                                                     &answer);
}

}  // namespace lowdim::web
