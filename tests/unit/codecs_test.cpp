#include "io/codecs.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "compute/random.h"
#include "image/image_builder.h"
#include "io/jpeg.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

using namespace std::string_view_literals;

constexpr ImageFormat kFormats[] = {ImageFormat::kPng, ImageFormat::kTiff, ImageFormat::kNpy};

Image random_image(Random& random, Depth depth) {
  const int width = 1 + random.below(40);
  const int height = 1 + random.below(40);
  Image image(width, height, random.below(2) == 0 ? 1 : 3);
  for (float& value : image.values) value = static_cast<float>(random.uniform());
  quantize(image, depth);
  return image;
}

Rectangle random_area(Random& random, int width, int height) {
  const int left = random.below(width);
  const int top = random.below(height);
  return {left, top, 1 + random.below(width - left), 1 + random.below(height - top)};
}

float largest_difference(const Image& one, const Image& other) {
  REQUIRE(one.width == other.width);
  REQUIRE(one.values.size() == other.values.size());
  float largest = 0;
  for (std::size_t i = 0; i < one.values.size(); ++i) {
    largest = std::max(largest, std::abs(one.values[i] - other.values[i]));
  }
  return largest;
}

Image built(const Image& stored, int orientation, const Reading& reading) {
  ImageBuilder builder({.width = stored.width,
                        .height = stored.height,
                        .colours = stored.channels,
                        .orientation = orientation},
                       reading);
  Bytes samples;
  for (int row = 0; row < stored.height; ++row) {
    pack_row(stored, row, Depth::kFloat, false, samples);
    builder.add_row(samples.data(), {SampleType::kFloat, 32}, stored.channels);
  }
  return builder.finish();
}

// Two pixels, red and then blue.
constexpr std::string_view kWebp =
    "RIFF\36\0\0\0WEBPVP8L\21\0\0\0\57\1\0\0\0\17\20\363\277\377\363\37\16\62\242\377\1\0"sv;
constexpr std::string_view kBmp =
    "BM\76\0\0\0\0\0\0\0\66\0\0\0\50\0\0\0\2\0\0\0\1\0\0\0\1\0\30\0\0\0\0\0\10\0\0\0\304\16\0\0\304\16\0\0\0\0\0\0\0\0\0\0\0\0\377\377\0\0\0\0"sv;
constexpr std::string_view kPpm = "P6 2 1 255 \xff\0\0\0\0\xff"sv;

TEST_CASE("what is written is read back exactly") {
  Random random(1);
  for (int trial = 0; trial < 90; ++trial) {
    const ImageFormat format = kFormats[trial % 3];
    const Image image = random_image(random, stored_depth(format, Depth(trial / 3 % 3)));
    const Image back = decode_image(encode_image(image, format, "note"));
    CHECK(back.depth == image.depth);
    CHECK(largest_difference(back, image) == 0);
  }
}

TEST_CASE("formats that are only read") {
  for (const std::string_view file : {kWebp, kBmp, kPpm}) {
    CHECK(decode_image(bytes_of(file)).values == std::vector<float>{1, 0, 0, 0, 0, 1});
  }
}

TEST_CASE("a JPEG comes back the nearer, the higher its quality") {
  Random random(2);
  Image image(150, 90);
  for (float& value : image.values) value = static_cast<float>(random.uniform());
  const auto error = [&](int quality) {
    return relative_error(decode_image(encode_jpeg(image, quality)), image);
  };
  CHECK(error(100) < 0.005);
  CHECK(error(90) > error(100));
  CHECK(error(10) > error(90));
  CHECK_THROWS_AS(encode_jpeg(Image(70000, 1), 50), Error);
}

TEST_CASE("reading as the rows arrive equals doing each part afterwards") {
  Random random(3);
  for (int trial = 0; trial < 400; ++trial) {
    const Image stored = random_image(random, Depth::kFloat);
    const int orientation = 1 + trial % 8;
    const Image upright = built(stored, orientation, {});
    const Reading reading{random_area(random, upright.width, upright.height), random.below(2) == 0,
                          1 + random.below(20)};
    Image expected = crop(upright, *reading.crop);
    if (reading.grey) expected = to_grey(expected);
    const Image actual = built(stored, orientation, reading);
    CHECK(largest_difference(actual, shrink_to_fit(expected, *reading.max_size)) < 1e-6);
    CHECK(statistics(actual).mean == doctest::Approx(statistics(expected).mean).scale(0));
    CHECK(statistics(actual).greatest <= statistics(expected).greatest);
  }
}

TEST_CASE("a cut file is refused or read in full, and a changed one is refused or finite") {
  Random random(4);
  const Image image = random_image(random, Depth::k8);
  std::vector<Bytes> files = {encode_jpeg(image, 80)};
  for (const ImageFormat format : kFormats) files.push_back(encode_image(image, format));
  for (const std::string_view file : {kWebp, kBmp, kPpm})
    files.emplace_back(file.begin(), file.end());
  for (const Bytes& file : files) {
    const Image whole = decode_image(file);
    const auto size = static_cast<int>(file.size());
    int refusals = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const bool cut = trial % 2 == 0;
      Bytes bytes(file.begin(), file.begin() + (cut ? random.below(size) : size));
      if (!cut) bytes[random.below(size)] ^= 1U << random.below(8);
      try {
        const Image read = decode_image(bytes, "", {.memory_limit = 1e6});
        CHECK((cut ? read.values == whole.values : std::isfinite(statistics(read).mean)));
      } catch (const Error&) {
        ++refusals;
      }
    }
    CHECK(refusals > 90);
  }
}

}  // namespace
}  // namespace lowdim
