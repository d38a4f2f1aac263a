// What a page shows is what ran, and what it says follows its numbers.
#include <doctest/doctest.h>

#include "bench.h"

namespace lowdim::test {
namespace {

TEST_CASE_FIXTURE(Running, "an edited map that is opened again is not edited again") {
  load({{"page", "edit"}, {"threshold", "off"}, {"power", "0.7"}, {"steps", "12"}});
  const Image first = picture("result");
  press("save-map");
  open("map.npz", bench.saved.at("chelsea-map.npz"));
  CHECK(number("edits") == 1);
  CHECK(relative_error(picture("result"), first) < 1e-3);

  press("handover");
  CHECK((app.presets().empty() && number("edits") == 1));
  CHECK(app.was_changed("steps"));
  for (const app::Row& row : app.page().rows) {
    for (const app::Panel& panel : row.panels) {
      if (panel.name == "difference" || panel.name == "noisy")
        CHECK_FALSE(panel.applies(app.settings()));
    }
  }
}

TEST_CASE_FIXTURE(Running, "a setting that has no control is in view, and can be dropped") {
  load({{"tolerance", "0.5"}, {"steps", "3"}, {"x", "3"}});
  CHECK(app.settings_without_controls() == app::Values{{"tolerance", "0.5"}});
  press("reset-tolerance");
  CHECK(app.settings_without_controls().empty());
}

TEST_CASE_FIXTURE(Running, "a learned bank is the finished one, in a file, a link and a command") {
  const auto learn = [&] {
    app.configure({{"page", "learn"}, {"filters", "3"}, {"kernel", "4"}, {"steps", "20"}});
  };
  learn();
  press("save-bank");
  const FilterBank learned = read_bank(bench.saved.at("bank.npz"));
  CHECK((learned.count == 3 && app.session().progress().done));

  press("handover");
  const std::string name = app.settings().get("bank");
  CHECK((name == "learned:filters=3;kernel=4;steps=20" && app.was_changed("bank")));
  press("preset-1");
  CHECK(number("responses") == 3);
  press("copy-command");
  CHECK(bench.copied.starts_with("lowdim train --filters 3 --kernel 4 "));
  CHECK(bench.copied.contains(" -o bank.npz && lowdim synth chelsea --bank bank.npz "));

  Running reloaded;
  reloaded.load({{"bank", name}, {"steps", "12"}});
  CHECK(reloaded.picture("result").values == picture("result").values);
  CHECK(reloaded.app.own_files().empty());
}

TEST_CASE_FIXTURE(Running,
                  "a result is saved when it is done, or else under the name of its step") {
  const Image finished = picture("result");
  press("step");
  CHECK(picture("result").values == finished.values);

  app.act("restart");
  press("save-image");
  CHECK(relative_error(read_image(bench.saved.at("chelsea-synth.png")), finished) < 0.01);
  app.act("restart");
  app.act("pause");
  press("save-image");
  CHECK(bench.saved.contains("chelsea-synth-step0.png"));
}

TEST_CASE_FIXTURE(Running, "the picture follows a slider, and settles on the seed's own result") {
  load({{"window", "8"}});
  app.set("window", "12");
  while (bench.serve_one(app)) CHECK(number("relative_error") < 0.1);
  CHECK_FALSE(app.preparing());
  Running fresh;
  fresh.load({{"window", "12"}});
  CHECK(picture("result").values == fresh.picture("result").values);
}

TEST_CASE_FIXTURE(Running, "the synthesis follows a camera, and asks for no frame while paused") {
  const std::string camera(app::kCamera);
  load({{"image", camera}});
  CHECK(app.status().contains("there is no"));
  app.act("run");
  for (const int seed : {1, 2}) {
    bench.disk[camera] = photograph(seed);
    for (int request = 0; request < 30; ++request) CHECK(bench.serve_one(app));
    CHECK(number("map_mismatch") < 0.02);
    CHECK(relative_error(picture("result"), read_image(photograph(seed), {.grey = true})) < 0.3);
  }
  press("pause");
  CHECK(bench.fetched.empty());
  press("page-denoise");
  CHECK(app.settings().get("image") == "chelsea");
}

TEST_CASE_FIXTURE(Running, "the counts are called equal only when they are") {
  load({{"rival", "true"}, {"steps", "2"}});
  CHECK(remarks("as many numbers"));
  load({{"rival", "true"}, {"steps", "2"}, {"bank", "7"}});
  CHECK(remarks("not equal"));
  load({{"rival", "true"}, {"steps", "2"}, {"against", "one-scale"}, {"window", "32"}});
  CHECK((remarks("One scale") && number("rival_measurements") < number("measurements")));
}

TEST_CASE_FIXTURE(Running,
                  "explore: an upright edge is elongated, and a blank wall is called blank") {
  Image edge(64, 64, 1, Depth::k8);
  for (int row = 0; row < edge.height; ++row) std::fill_n(&edge.at(row, 32), 32, 1.0F);
  bench.disk["edge.png"] = write_image(edge);
  load({{"page", "explore"}, {"image", "edge.png"}, {"x", "50"}, {"y", "50"}});
  CHECK((number("local_correlation") < 0.05 && number("local_elongation") > 0.99));
  load({{"page", "explore"}, {"image", "edge.png"}, {"x", "5"}, {"case", "noise"}});
  CHECK((number("noise_median") < number("photograph_median") - 0.05) == remarks("rounder"));
  load({{"page", "explore"}, {"image", "edge.png"}, {"x", "5"}});
  CHECK(number("local_strength") < 1e-3);
}

TEST_CASE_FIXTURE(Running, "foveate keeps the pixels at the fixation, wherever that is moved") {
  load({{"page", "foveate"}, {"fovea", "6"}, {"steps", "20"}});
  app.set("fixation", "10,30");
  bench.serve(app);
  CHECK(picture("result").at(30, 10) == doctest::Approx(picture("original").at(30, 10)).scale(0));
  CHECK(number("relative_error") > 0.01);
  app.set("test", "true");
  bench.serve(app);
  CHECK(picture("metamer0").values != picture("metamer2").values);
}

}  // namespace
}  // namespace lowdim::test
