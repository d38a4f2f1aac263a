// The engine, the session and the app, with no screen.
#include "app/app.h"

#include <doctest/doctest.h>

#include "bench.h"

namespace lowdim::test {
namespace {

using app::Session;

Json opening(const std::string& name, const Bytes& bytes) {
  return {{"do", "open"}, {"name", name}, {"file", Json::binary(bytes)}};
}

Json starting(const char* task, const char* file, const Json& options = Json::object()) {
  return {{"do", "start"}, {"task", task}, {"inputs", {{{"name", file}}}}, {"options", options}};
}

TEST_CASE("the engine runs a task in slices, and gives the library's result") {
  protocol::Engine engine(1, 1e9);
  CHECK(engine.answer(opening("a.png", photograph()))["kind"] == "image");
  CHECK(engine.answer(starting("synthesize", "a.png", {{"steps", 7}}))["done"] == false);
  const Json slice = {{"do", "advance"}, {"steps", 4}, {"seconds", 1e3}};
  CHECK(engine.answer(slice)["steps"] == 4);
  CHECK(engine.answer(slice)["stop_reason"] == "out of steps");
  const Image image = protocol::unpack_image(engine.answer({{"do", "finish"}})["image"]);
  CHECK(image.values == synthesize(analyze(photograph()), {.steps = 7}).image.values);
  CHECK(engine.answer(slice).contains("error"));
}

TEST_CASE("the engine names what is at fault, and lets go of a file that is closed") {
  protocol::Engine engine(1, 1e9);
  CHECK(engine.answer(opening("cut.png", Bytes{1, 2}))["concerns"] == "cut.png");
  engine.answer(opening("a.png", photograph()));
  Json request = starting("analyze", "a.png", {{"max-size", 2}});
  CHECK(engine.answer(request)["option"] == "max-size");
  request["spelling"] = "camel";
  CHECK(engine.answer(request)["option"] == "maxSize");
  CHECK(engine.answer(starting("analyze", "a.png", {{"rank", 1}}))["code"] == "bad option");
  CHECK(engine.answer(starting("analyze", "a.png"))["done"] == true);
  engine.answer({{"do", "close"}, {"names", {"a.png"}}});
  CHECK(engine.answer(starting("analyze", "a.png"))["code"] == "bad input");
}

TEST_CASE("a session has one request out, and starts only the last of the jobs that waited") {
  Bench bench;
  Session session(bench);
  std::vector<int> started;
  session.open("a.png", photograph(), {}, [](const app::Outcome& /*outcome*/) {});
  for (const int steps : {3, 4, 5}) {
    session.start({"synthesize", {"a.png"}, {{"steps", std::to_string(steps)}}, {}, {}},
                  Session::Entry::kAfresh,
                  [&, steps](const app::Outcome& /*outcome*/) { started.push_back(steps); });
    session.pump(Session::Pace::kFull, true);
  }
  while (!bench.requests.empty()) {
    CHECK(bench.requests.size() == 1);
    session.receive(bench.answer());
    session.pump(Session::Pace::kFull, true);
  }
  CHECK(started == std::vector{5});
  CHECK(session.progress().steps == 5);
  CHECK(session.shown().picture("result"));
}

TEST_CASE_FIXTURE(Running, "the app runs its settings, and saves and copies what it ran") {
  CHECK(app.session().progress().steps == 12);
  app.act("save-image");
  app.act("copy-command");
  bench.serve(app);
  Synthesis same(photograph(), {.reading = {.grey = true}},
                 {.steps = 12, .output = {ImageFormat::kPng}});
  same.run();
  CHECK(read_image(bench.saved.at("chelsea-synth.png")).values == same.result().image.values);
  CHECK(bench.copied.contains(" --grey --max-size 384 --steps 12 "));
}

TEST_CASE_FIXTURE(Running, "the app goes back on the setting at fault, and on no other") {
  app.set("seed", "4");
  app.set("rank", "9");
  bench.serve(app);
  CHECK(app.notices().back().text.starts_with("\"Keep only the largest\" 9"));
  CHECK(app.settings().get("rank").empty());
  CHECK(app.settings().get("seed") == "4");

  app.set("window", "8");
  app.set("image", "absent");
  bench.serve(app);
  CHECK(app.settings().get("image") == "chelsea");
  CHECK(app.settings().get("window") == "8");
  CHECK_FALSE(app.preparing());
  CHECK(app.session().progress().done);
}

TEST_CASE_FIXTURE(Running, "the engine holds only the app's present file, and gets another back") {
  for (const char* name : {"one.png", "two.png"}) {
    open(name, photograph(name[1]));
  }
  const auto is_open = [&](const char* name) {
    return !bench.engine.answer(starting("convert", name)).contains("error");
  };
  CHECK((!is_open("one.png") && is_open("two.png")));
  app.set("image", "one.png");
  bench.serve(app);
  CHECK(app.session().failure().empty());
  CHECK((is_open("one.png") && !is_open("two.png")));
}

TEST_CASE_FIXTURE(Running, "every page runs, and every stop of its controls is a good value") {
  for (const app::Page& page : app::pages()) {
    INFO(page.name);
    app.configure({{"page", std::string(page.name)}, {"slow-motion", "false"}});
    for (const auto& [name, value] : app::Values{{"steps", "3"}, {"kernel", "4"}, {"size", "32"}}) {
      if (app.settings().takes(name)) app.set(name, value);
    }
    bench.serve(app);
    CHECK(app.notices().empty());
    CHECK_FALSE(app.session().shown().empty());
    for (const app::Control& control : page.controls) {
      app::Settings settings(page);
      for (const auto& stop : control.stops)
        CHECK_NOTHROW(settings.set(control.setting, stop.value));
    }
  }
}

}  // namespace
}  // namespace lowdim::test
