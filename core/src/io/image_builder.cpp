#include "io/image_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/metadata.h"
#include "lowdim/error.h"
#include "lowdim/format.h"

namespace lowdim {
namespace {

// From stored to upright: mirror the stored axes, then exchange them.
struct Orientation {
  explicit Orientation(int exif)
      : mirror_columns(exif == 2 || exif == 3 || exif == 7 || exif == 8),
        mirror_rows(exif == 3 || exif == 4 || exif == 6 || exif == 7),
        transpose(exif >= 5 && exif <= 8) {}

  bool mirror_columns;
  bool mirror_rows;
  bool transpose;
};

Rectangle stored_area(Rectangle area, int width, int height, const Orientation& orientation) {
  if (orientation.transpose) area = {area.top, area.left, area.height, area.width};
  if (orientation.mirror_columns) area.left = width - area.left - area.width;
  if (orientation.mirror_rows) area.top = height - area.top - area.height;
  return area;
}

// Averages areas. In units in which a sum is to.size() wide and a result sums.size(), all is exact.
void average_columns(std::span<const double> sums, double rows, std::span<float> to) {
  const std::int64_t narrow = std::ssize(to);
  const std::int64_t wide = std::ssize(sums);
  for (std::int64_t column = 0; column < narrow; ++column) {
    const std::int64_t begin = column * wide;
    const std::int64_t end = begin + wide;
    double sum = 0;
    for (std::int64_t x = begin / narrow; x * narrow < end; ++x) {
      const std::int64_t overlap = std::min(end, (x + 1) * narrow) - std::max(begin, x * narrow);
      sum += static_cast<double>(overlap) * sums[x];
    }
    to[column] = static_cast<float>(sum / (static_cast<double>(wide) * rows));
  }
}

}  // namespace

ImageBuilder::ImageBuilder(const StoredImage& stored, const Reading& reading)
    : stored_(stored), channels_(stored.colours == 1 || reading.grey ? 1 : 3) {
  check_image_size(stored.width, stored.height);
  const auto width = static_cast<int>(stored.width);
  const auto height = static_cast<int>(stored.height);
  const Orientation orientation(stored.orientation);
  result_.full_width = orientation.transpose ? height : width;
  result_.full_height = orientation.transpose ? width : height;
  const Rectangle upright =
      reading.crop.value_or(Rectangle{0, 0, result_.full_width, result_.full_height});
  check_crop(upright, result_.full_width, result_.full_height);
  area_ = stored_area(upright, width, height, orientation);

  const int longest = std::max(area_.width, area_.height);
  const double factor = std::min(1.0, 1.0 * reading.max_size.value_or(longest) / longest);
  width_ = std::max(1, static_cast<int>(std::lround(area_.width * factor)));
  height_ = std::max(1, static_cast<int>(std::lround(area_.height * factor)));
  if (reading.check) {
    reading.check(orientation.transpose ? height_ : width_,
                  orientation.transpose ? width_ : height_, channels_);
  }
  const double bytes = 4.0 * channels_ * width_ * height_ + 4.0 * planes() * width;
  if (bytes > reading.memory_limit) {
    throw Error(
        "{}x{} pixels need {:.2g} GB of memory and there are {:.2g}; lower it with --max-size",
        upright.width, upright.height, bytes / 1e9, reading.memory_limit / 1e9);
  }
  if (profile_suits(stored.profile, channels_)) {
    profile_.assign(stored.profile.begin(), stored.profile.end());
  }
  if (stored.colours == 4) notice("CMYK was converted to RGB, without a colour profile");
}

std::span<float> ImageBuilder::row(int plane) {
  const auto width = static_cast<std::size_t>(stored_.width);
  row_.resize(width * planes());
  return {&row_[plane * width], width};
}

void ImageBuilder::add_row(const std::uint8_t* pixels, SampleType type, int samples) {
  for (int plane = 0; plane < planes(); ++plane) {
    const std::size_t sample = plane < stored_.colours ? plane : samples - 1;
    unpack_samples(pixels, type, std::size_t{1} * area_.left * samples + sample, samples,
                   type.maximum(), cropped(plane));
  }
  add_row();
}

void ImageBuilder::add_row() {
  const std::int64_t row_in_area = rows_added_++ - area_.top;
  if (row_in_area < 0 || row_in_area >= area_.height) return;
  if (stored_.depth == Depth::kFloat) check_finite();
  to_output_colours();
  if (width_ < area_.width || height_ < area_.height) return shrink(row_in_area);
  for (int channel = 0; channel < channels_; ++channel) {
    place(static_cast<int>(row_in_area), channel, cropped(channel));
  }
}

void ImageBuilder::check_finite() {
  for (int plane = 0; plane < planes(); ++plane) {
    const std::span values = cropped(plane);
    const auto bad = std::ranges::find_if(values, [](float v) { return !std::isfinite(v); });
    if (bad != values.end()) {
      throw Error("the image holds {} at row {}, column {}", name_of_non_finite(*bad),
                  rows_added_ - 1, area_.left + (bad - values.begin()));
    }
  }
}

void ImageBuilder::to_output_colours() {
  const auto combine = [&](int plane, int other, const auto& formula) {
    std::ranges::transform(cropped(plane), cropped(other), cropped(plane).begin(), formula);
  };
  for (int plane = 0; stored_.inverted && plane < stored_.colours; ++plane) {
    for (float& value : cropped(plane)) value = 1 - value;
  }
  const int alpha = stored_.colours;
  const bool flatten =
      planes() > alpha && std::ranges::any_of(cropped(alpha), [](float a) { return a < 1; });
  transparent_ |= flatten;
  for (int plane = 0; plane < std::min(stored_.colours, 3); ++plane) {
    if (stored_.colours == 4) combine(plane, 3, std::multiplies());
    if (!flatten) continue;
    const bool straight = stored_.alpha == StoredImage::Alpha::kStraight;
    combine(plane, alpha, [=](float value, float opacity) {
      return (straight ? opacity * value : value) + (1 - opacity);
    });
  }
  if (channels_ == 1 && stored_.colours > 1) luma(cropped(0), cropped(1), cropped(2), cropped(0));
}

// A stored row is height_ units high and a row of the result area_.height, so each stored row
// lies in one row of the result or is shared between two.
void ImageBuilder::shrink(std::int64_t row_in_area) {
  const std::int64_t row = row_in_area * height_ / area_.height;
  const std::int64_t room = (row + 1) * area_.height - row_in_area * height_;
  const auto share = static_cast<double>(std::min<std::int64_t>(room, height_));
  sums_.resize(std::size_t{1} * channels_ * area_.width);
  for (int channel = 0; channel < channels_; ++channel) {
    const std::span values = cropped(channel);
    const std::span sums(&sums_[channel * values.size()], values.size());
    for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += share * values[x];
    if (room > height_) continue;
    std::vector<float> averages(width_);
    average_columns(sums, area_.height, averages);
    place(static_cast<int>(row), channel, averages);
    for (std::size_t x = 0; x < sums.size(); ++x) sums[x] = (height_ - share) * values[x];
  }
}

void ImageBuilder::place(int row, int channel, std::span<const float> values) {
  const auto [mirror_columns, mirror_rows, transpose] = Orientation(stored_.orientation);
  Image& image = result_.image;
  if (image.values.empty()) {
    image =
        Image(transpose ? height_ : width_, transpose ? width_ : height_, channels_, stored_.depth);
  }
  if (mirror_rows) row = height_ - 1 - row;
  float* const first = transpose ? &image.at(0, row, channel) : &image.at(row, 0, channel);
  const std::size_t step = transpose ? height_ : 1;
  for (std::size_t x = 0; x < values.size(); ++x) {
    first[x * step] = values[mirror_columns ? values.size() - 1 - x : x];
  }
}

void ImageBuilder::notice_wide_integers(SampleType type) {
  if (type.kind == SampleType::kFloat || type.bits <= 16) return;
  notice(formatted("its {}-bit integers were divided by {:.3g}; floats would be kept as they are",
                   type.bits, type.maximum()));
}

DecodedImage ImageBuilder::finish() {
  if (transparent_) notice("transparency was flattened on white");
  result_.image.profile = std::move(profile_);
  return std::move(result_);
}

Image apply_reading(const Image& image, const Reading& reading) {
  ImageBuilder builder({.width = image.width,
                        .height = image.height,
                        .colours = image.channels,
                        .depth = image.depth,
                        .profile = image.profile},
                       reading);
  for (std::size_t first = 0; first < image.pixels(); first += image.width) {
    for (int channel = 0; channel < image.channels; ++channel) {
      std::copy_n(&image.plane(channel)[first], image.width, builder.row(channel).begin());
    }
    builder.add_row();
  }
  Image result = builder.finish().image;
  result.linear = image.linear;
  return result;
}

}  // namespace lowdim
