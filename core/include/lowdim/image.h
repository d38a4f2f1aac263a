#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lowdim/file.h"

namespace lowdim {

class Fields;

struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

struct Rectangle {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  bool operator==(const Rectangle&) const = default;
};

// What a file holds for each sample. The first three are those that can be asked for.
enum class Depth { k8, k16, kFloat, kInt8, kInt16, kInt32, kInt64, kUint32, kUint64 };
inline constexpr std::string_view kDepthNames[] = {"8",     "16",    "float",  "int8",  "int16",
                                                   "int32", "int64", "uint32", "uint64"};

enum class ImageFormat { kPng, kTiff, kNpy };
inline constexpr std::string_view kImageFormatNames[] = {"png", "tif", "npy"};

inline constexpr std::int64_t kMostPixels = 100'000'000;

// What a file says about its pixels. It is carried from input to output, and never applied.
struct Metadata {
  // Pixels in a unit of length, across and down. The unit is as TIFF numbers it: 2 for an inch, 3
  // for a centimetre, and 1 for one that is named elsewhere or not at all.
  struct Resolution {
    double across;
    double down;
    int unit;
  };

  Bytes profile{};      // ICC
  Bytes colour_tags{};  // PNG's cICP, sRGB, gAMA and cHRM chunks
  Bytes exif{};
  std::optional<Resolution> resolution{};
  std::string imagej{};  // ImageJ's description of a stack

  // The part that is also true of a new picture that is made from this one.
  Metadata colours() const { return {profile, colour_tags}; }
};

// Floats, a channel after another and each row by row. Integers are divided by their type's
// maximum.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;  // 1 or 3
  Depth depth = Depth::kFloat;
  bool linear = false;  // proportional to light, at an exposure of its own
  std::vector<float> values;
  std::vector<float> alpha;  // straight, and empty if the image is opaque
  Metadata metadata;

  // The rest of a TIFF stack: this frame's other channels, each a grey image, and the later frames.
  std::vector<Image> more_channels;
  std::vector<Image> more_frames;

  std::vector<std::string> notices;  // what the user should know of how it was read
  std::string record;                // how it was made, as the JSON that its file keeps

  Image() = default;

  // Black. Refuses an empty or oversized image before it takes memory.
  Image(std::int64_t columns, std::int64_t rows, int channel_count = 1,
        Depth sample_depth = Depth::kFloat);

  std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  std::span<float> plane(int channel) { return {&values[channel * pixels()], pixels()}; }
  std::span<const float> plane(int channel) const {
    return {&values[channel * pixels()], pixels()};
  }
  float& at(int row, int column, int channel = 0) {
    return values[channel * pixels() + static_cast<std::size_t>(row) * width + column];
  }
  float at(int row, int column, int channel = 0) const {
    return values[channel * pixels() + static_cast<std::size_t>(row) * width + column];
  }
};

// A job takes an image or its file. Of a file it keeps only what the reading options ask for, and
// it judges the size from the header.
using ImageSource = std::variant<Image, File>;

// What to keep of an image, in this order. The crop is of the upright image.
struct ReadOptions {
  std::optional<Rectangle> crop{};
  bool grey = false;
  std::optional<int> max_size{};

  Fields fields();
  bool operator==(const ReadOptions&) const = default;
};

// The file that a job's result is meant for. The result is rounded as that file would round it, and
// the report is of the rounded image. With neither option it is not rounded.
struct OutputOptions {
  std::optional<ImageFormat> format{};
  std::optional<Depth> depth{};

  Fields fields();
};

// The whole of a stack is read.
Image read_image(ImageSource source, ReadOptions options = {});

// A PNG by default, at the image's depth. Values that the file cannot hold are refused.
Bytes write_image(Image image, OutputOptions options = {});

// By the name's extension.
ImageFormat format_of(std::string_view name);

// What a file's header says. The size is that of the image, or of the one that a map is of.
struct FileSummary {
  enum class Kind { kImage, kBank, kMap };

  Kind kind;
  Size size{};
  Depth depth = Depth::kFloat;
  int pictures = 1;  // in a stack
};
FileSummary summarize(const File& file);

// Whether the file is meant as an image, a bank or a map, even one that cannot be read.
bool looks_like_input(const File& file);

struct ImageStatistics {
  double mean = 0;
  double deviation = 0;  // RMS contrast, in the image's own units
  float least = 0;
  float greatest = 0;
};
ImageStatistics statistics(const Image& image);

// ‖image − target‖ / ‖target‖
double relative_error(const Image& image, const Image& target);

}  // namespace lowdim
