#include "image/image_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/exif.h"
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

Size StoredImage::upright_size() const {
  const Size size{static_cast<int>(width), static_cast<int>(height)};
  return Orientation(orientation).transpose ? Size{size.height, size.width} : size;
}

void StoredImage::add_exif(ByteView block) {
  const Exif exif(block);
  orientation = exif.orientation;
  metadata.exif = exif.block();
  if (!metadata.resolution) metadata.resolution = exif.resolution;
}

ImageBuilder::ImageBuilder(const StoredImage& stored, const Reading& reading)
    : stored_(stored), channels_(stored.colours == 1 || reading.grey ? 1 : 3) {
  check_image_size(stored.width, stored.height);
  const auto width = static_cast<int>(stored.width);
  const auto height = static_cast<int>(stored.height);
  const Orientation orientation(stored.orientation);
  if (reading.header_only) throw StoredImage(stored);
  const Size whole = stored.upright_size();
  const Rectangle upright = reading.crop.value_or(Rectangle{0, 0, whole.width, whole.height});
  check_crop(upright, whole.width, whole.height);
  area_ = stored_area(upright, width, height, orientation);

  const int longest = std::max(area_.width, area_.height);
  const double factor = std::min(1.0, 1.0 * reading.max_size.value_or(longest) / longest);
  width_ = std::max(1, static_cast<int>(std::lround(area_.width * factor)));
  height_ = std::max(1, static_cast<int>(std::lround(area_.height * factor)));
  if (reading.check) {
    reading.check(orientation.transpose ? height_ : width_,
                  orientation.transpose ? width_ : height_, channels_);
  }
  const int pictures = reading.whole_stack ? stored.pictures : 1;
  const double bytes = 4.0 * kept_planes() * width_ * height_ * pictures + 4.0 * planes() * width;
  if (bytes > reading.memory_limit) {
    throw Error("{}x{} pixels need {:.2g} GB of memory and there are {:.2g}", upright.width,
                upright.height, bytes / 1e9, reading.memory_limit / 1e9)
        .with_code(Error::Code::kTooLarge)
        .with_remedies({"max_size"});
  }
  Metadata& metadata = stored_.metadata;
  if (!profile_suits(metadata.profile, channels_)) metadata.profile.clear();
  if (auto& resolution = metadata.resolution) {
    resolution->across *= 1.0 * width_ / area_.width;
    resolution->down *= 1.0 * height_ / area_.height;
    if (orientation.transpose) std::swap(resolution->across, resolution->down);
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
  if (shrinks()) return shrink(row_in_area);
  for (int plane = 0; plane < kept_planes(); ++plane) {
    place(static_cast<int>(row_in_area), plane, kept(plane));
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
  // Areas are averaged over what is visible in them, so colours are weighted until finish().
  const bool weighted = stored_.alpha == StoredImage::Alpha::kStraight && shrinks();
  for (int plane = 0; plane < std::min(stored_.colours, 3); ++plane) {
    if (stored_.colours == 4) combine(plane, 3, std::multiplies());
    if (weighted) combine(plane, stored_.colours, std::multiplies());
  }
  if (channels_ == 1 && stored_.colours > 1) luma(cropped(0), cropped(1), cropped(2), cropped(0));
}

// A stored row is height_ units high and a row of the result area_.height, so each stored row
// lies in one row of the result or is shared between two.
void ImageBuilder::shrink(std::int64_t row_in_area) {
  const std::int64_t row = row_in_area * height_ / area_.height;
  const std::int64_t room = (row + 1) * area_.height - row_in_area * height_;
  const auto share = static_cast<double>(std::min<std::int64_t>(room, height_));
  sums_.resize(std::size_t{1} * kept_planes() * area_.width);
  for (int channel = 0; channel < kept_planes(); ++channel) {
    const std::span values = kept(channel);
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
  if (image_.values.empty()) {
    image_.width = transpose ? height_ : width_;
    image_.height = transpose ? width_ : height_;
    image_.channels = channels_;
    image_.values.resize(image_.pixels() * channels_);
  }
  if (channel == channels_) {
    if (std::ranges::count(values, 1.0F) == std::ssize(values)) return;
    image_.alpha.resize(image_.pixels(), 1);
  }
  if (mirror_rows) row = height_ - 1 - row;
  float* const plane = channel == channels_ ? image_.alpha.data() : image_.plane(channel).data();
  float* const first = plane + std::size_t{1} * row * (transpose ? 1 : width_);
  const std::size_t step = transpose ? height_ : 1;
  for (std::size_t x = 0; x < values.size(); ++x) {
    first[x * step] = values[mirror_columns ? values.size() - 1 - x : x];
  }
}

void ImageBuilder::notice_wide_integers(SampleType type) {
  if (type.kind == SampleType::kFloat || type.bits <= 16) return;
  notice(formatted("its {}-bit integers were divided by {:.3g}; a .tif gets them back", type.bits,
                   type.maximum()));
}

Image ImageBuilder::finish() {
  const bool weighted = stored_.alpha == StoredImage::Alpha::kPremultiplied || shrinks();
  const float top = stored_.depth == Depth::kFloat ? std::numeric_limits<float>::max() : 1;
  for (int channel = 0; weighted && !image_.alpha.empty() && channel < channels_; ++channel) {
    const std::span values = image_.plane(channel);
    std::ranges::transform(values, image_.alpha, values.begin(), [=](float value, float opacity) {
      return opacity > 0 ? std::clamp(value / opacity, -top, top) : value;
    });
  }
  image_.depth = stored_.depth;
  image_.metadata = std::move(stored_.metadata);
  return std::move(image_);
}

Image apply_reading(Image image, const Reading& reading) {
  if (!reading.whole_stack) keep_first_picture(image, image.notices);
  using enum StoredImage::Alpha;
  ImageBuilder builder({.width = image.width,
                        .height = image.height,
                        .colours = image.channels,
                        .depth = image.depth,
                        .alpha = image.alpha.empty() ? kNone : kStraight,
                        .metadata = image.metadata},
                       reading);
  if (!reading.crop && !reading.grey && !reading.max_size) return image;
  PlaneList planes = colour_planes(image);
  if (!image.alpha.empty()) planes.emplace_back(image.alpha);
  for (std::size_t first = 0; first < image.pixels(); first += image.width) {
    for (int plane = 0; plane < builder.planes(); ++plane) {
      std::copy_n(&planes[plane][first], image.width, builder.row(plane).begin());
    }
    builder.add_row();
  }
  Image result = builder.finish();
  result.linear = image.linear;
  result.notices = std::move(image.notices);
  for (Image& other : image.more_channels) {
    result.more_channels.push_back(apply_reading(std::move(other), reading));
  }
  for (Image& other : image.more_frames) {
    result.more_frames.push_back(apply_reading(std::move(other), reading));
  }
  return result;
}

void keep_first_picture(Image& image, std::vector<std::string>& notices) {
  const std::size_t used = image.channels + (image.alpha.empty() ? 0 : 1);
  notice_first_picture(1 + image.more_frames.size(), used, image.more_channels.size(), notices);
  image.more_frames.clear();
  image.more_channels.clear();
}

void notice_first_picture(std::size_t frames, std::size_t used_channels,
                          std::size_t unused_channels, std::vector<std::string>& notices) {
  if (frames > 1) notices.push_back(formatted("only the first page of {} was used", frames));
  if (unused_channels == 0) return;
  notices.push_back(formatted("only the first {} of its {} channels {} used", used_channels,
                              used_channels + unused_channels,
                              used_channels == 1 ? "was" : "were"));
}

}  // namespace lowdim
