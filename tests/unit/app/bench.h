#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "../samples.h"
#include "app/app.h"
#include "protocol/engine.h"

namespace lowdim::test {

inline Bytes photograph(std::uint64_t seed = 1, int width = 48, int height = 40) {
  return write_image(leaves(width, height, 3, seed), {.depth = Depth::k8});
}

// A shell that holds each request until it is told to answer, as a worker would.
struct Bench : app::Shell {
  void ask_engine(Json request) override { requests.push_back(std::move(request)); }
  bool replace_engine() override { return false; }
  void fetch(const std::string& name) override { fetched.push_back(name); }
  void choose_files() override {}
  void copy_text(const std::string& text) override { copied = text; }
  void save_file(const std::string& name, ByteView bytes, const std::string& /*record*/) override {
    saved[name].assign_range(bytes);
  }
  bool has_links() const override { return true; }

  Json answer() {
    const Json request = std::move(requests.front());
    requests.pop_front();
    return engine.answer(request);
  }

  // Answers one request. Returns false if the app has no more to ask.
  bool serve_one(app::App& app) {
    app.update();
    if (requests.empty() && fetched.empty()) return false;
    for (const std::string& name : std::exchange(fetched, {})) {
      if (disk.contains(name) || std::ranges::contains(app::kPhotoNames, name)) {
        app.supply({name, disk.contains(name) ? disk[name] : photograph()});
      } else {
        app.cannot_supply(name, "there is no '" + name + "'");
      }
    }
    if (!requests.empty()) app.receive(answer());
    return true;
  }

  void serve(app::App& app) {
    while (serve_one(app)) {
    }
  }

  protocol::Engine engine{1, 1e9};
  std::deque<Json> requests;
  std::vector<std::string> fetched;
  std::map<std::string, Bytes> disk;
  std::map<std::string, Bytes> saved;
  std::string copied;
};

struct Running {
  Running() { load({{"steps", "12"}}); }

  void load(std::vector<std::pair<std::string, std::string>> link) {
    link.emplace_back("slow-motion", "false");
    app.configure(link);
    bench.serve(app);
  }

  void open(const std::string& name, const Bytes& bytes) {
    bench.disk[name] = bytes;
    app.open_files({{name, bytes}});
    bench.serve(app);
  }

  void press(std::string_view action) {
    app.act(action);
    bench.serve(app);
  }

  double number(std::string_view name) const { return app.session().shown().number(name, -1); }
  const Image& picture(std::string_view name) const {
    return app.session().shown().picture(name)->image;
  }

  bool offers(std::string_view setting, const std::string& value) const {
    return std::ranges::any_of(app.controls(), [&](const app::Control& control) {
      return control.setting == setting &&
             std::ranges::contains(control.stops, value, &app::Control::Stop::value);
    });
  }

  bool remarks(std::string_view words) const {
    return std::ranges::any_of(app.remarks(),
                               [&](const auto& text) { return text.contains(words); });
  }

  Bench bench;
  app::App app{bench};
};

}  // namespace lowdim::test
