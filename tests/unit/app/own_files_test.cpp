// What the app does with the user's own files.
#include <doctest/doctest.h>

#include "bench.h"
#include "io/jpeg.h"
#include "io/zip.h"
#include "protocol/task.h"

namespace lowdim::test {
namespace {

Image with_profile(Image image) {
  Bytes& profile = image.metadata.profile;
  profile.assign(132, 0);
  // libpng takes a profile that packs into very few bytes for a damaged one.
  profile.append_range(bytes_of(normal(31, 1)));
  profile[2] = 1;  // 256 bytes
  std::ranges::copy(std::string_view("mntrRGB XYZ "), &profile[12]);
  std::ranges::copy(std::string_view("acsp"), &profile[36]);
  return image;
}

Bytes noisy_photograph(int width, int height) {
  Image image = read_image(photograph(1, width, height));
  protocol::add_noise(image, 12);
  return write_image(image);
}

TEST_CASE_FIXTURE(Running, "her photograph opens in colour, and a link can still ask for grey") {
  CHECK(number("channels") == 1);
  open("hers.png", photograph(2));
  CHECK((number("channels") == 3 && app.session().progress().steps == 12));
  load({{"grey", "true"}, {"image", "hers.png"}, {"steps", "3"}});
  CHECK(number("channels") == 1);
}

TEST_CASE_FIXTURE(Running, "denoise cleans her photograph as it is, and saves all of its pixels") {
  const Bytes file = noisy_photograph(160, 120);
  load({{"page", "denoise"}, {"max-size", "64"}, {"add-noise", "50"}});
  open("hers.png", file);
  CHECK(number("width") == 64);
  CHECK(number("psnr") == -1);
  press("save-image");
  CHECK(read_image(bench.saved.at("hers-denoise.png")).values ==
        denoise(file, {.output = {ImageFormat::kPng}}).image.values);
  CHECK((number("width") == 64 && !app.preparing()));
  press("save-preview");
  CHECK(read_image(bench.saved.at("hers-preview.png")).width == 64);
  press("copy-command");
  CHECK(bench.copied == "lowdim denoise hers.png -o hers-denoise.png");

  app.set("detail", "true");
  bench.serve(app);
  CHECK(picture("original").values == read_image(file, {.crop = Rectangle{48, 36, 64, 48}}).values);
}

TEST_CASE_FIXTURE(Running, "with noise added, denoise saves PNG files") {
  load({{"page", "denoise"}});
  press("save-image");
  press("save-noisy");
  CHECK(read_image(bench.saved.at("chelsea-denoise.png")).values ==
        denoise(bench.saved.at("chelsea-noisy.png"), {.output = {ImageFormat::kPng}}).image.values);
}

TEST_CASE_FIXTURE(Running, "compress restores her JPEG, and every file keeps the colour profile") {
  const Image original = with_profile(read_image(photograph(1, 96, 80)));
  const Bytes jpeg = encode_jpeg(original, 20);
  load({{"page", "compress"}, {"max-size", "64"}, {"steps", "3"}});
  open("hers.jpg", jpeg);
  CHECK(number("restored_psnr") == -1);
  press("save-restored");
  const Image restored = read_image(bench.saved.at("hers-restored.png"));
  CHECK(restored.values == restore(jpeg, {.output = {ImageFormat::kPng}}).image.values);
  CHECK(restored.metadata.profile == original.metadata.profile);

  open("plain.png", write_image(original));
  CHECK((number("map_bits") <= number("jpeg_bits")) == (number("map_psnr") > 0));
  press("save-jpeg");
  press("save-restored");
  for (const char* name : {"plain-jpeg.jpg", "plain-restored.png"}) {
    CHECK(read_image(bench.saved.at(name)).metadata.profile == original.metadata.profile);
  }
}

TEST_CASE_FIXTURE(Running, "a texture's second source can be her own") {
  load({{"page", "texture"}, {"size", "64x32"}, {"steps", "3"}});
  app.act("open-mix-with");
  open("stones.png", photograph(3));
  CHECK(app.settings().get("image") == "brick");
  CHECK(app.settings().get("mix-with") == "stones.png");
  CHECK(
      (app.settings().mixes() && picture("result").width == 64 && picture("result").height == 32));
}

TEST_CASE_FIXTURE(Running, "a refused file is named, is not offered, and its message goes") {
  open("dot.png", write_image(Image(1, 1, 1, Depth::k8)));
  CHECK(app.notices().back().text.starts_with("'dot.png'"));
  CHECK_FALSE(offers("image", "dot.png"));
  app.set("seed", "1");
  CHECK(app.notices().empty());

  open("holiday.zip", encode_zip({{"a.png", photograph()}}));
  CHECK(app.notices().back().text.starts_with("'holiday.zip': a ZIP archive"));
}

TEST_CASE_FIXTURE(Running,
                  "several images go to learn, which does not take one from another page") {
  open("a.png", photograph(2));
  bench.disk["dot.png"] = write_image(Image(8, 8, 1, Depth::k8));
  app.open_files({{"a.png", bench.disk["a.png"]}, {"dot.png", bench.disk["dot.png"]}});
  while (app.notices().empty()) REQUIRE(bench.serve_one(app));
  CHECK(app.page().name == "learn");
  app.act("page-explore");
  app.set("image", "brick");
  CHECK((offers("image", "a.png") && !offers("image", "dot.png")));
}

TEST_CASE_FIXTURE(Running, "a link that needs her file asks for it, and runs on nothing else") {
  load({{"image", "hers.png"}, {"window", "8"}, {"crop", "32x32+4+4"}, {"steps", "3"}});
  CHECK(app.status().contains("'hers.png'"));
  CHECK(app.session().shown().empty());
  open("hers.png", photograph(2));
  CHECK((number("width") == 32 && app.settings().is("window", "8")));
  press("copy-link");
  CHECK(app.notices().back().text.contains("'hers.png'"));
}

TEST_CASE_FIXTURE(Running, "a dim picture is said to be brightened") {
  CHECK_FALSE(remarks("dim"));
  Image dim = read_image(photograph());
  for (float& value : dim.values) value /= 4;
  open("dim.png", write_image(dim));
  CHECK(remarks("dim"));
}

}  // namespace
}  // namespace lowdim::test
