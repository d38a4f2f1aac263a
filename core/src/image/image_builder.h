#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "image/reading.h"
#include "image/samples.h"

namespace lowdim {

// An image as its file has it.
struct StoredImage {
  enum class Alpha { kNone, kStraight, kPremultiplied };

  std::int64_t width = 0;
  std::int64_t height = 0;
  int colours = 1;  // 1, 3, or 4 for CMYK, in which one is no ink
  Depth depth = Depth::k8;
  Alpha alpha = Alpha::kNone;
  bool inverted = false;  // the colours are stored as 1 − value
  int orientation = 1;    // as EXIF numbers them
  Metadata metadata{};
  int pictures = 1;  // in the file, if it is a stack that can be read whole

  Size upright_size() const;

  // Takes the orientation from an EXIF block, and the resolution unless there is one.
  void add_exif(ByteView block);
};

// Takes a file's rows as they are decoded, and keeps only what the reading asks for, so that a
// large file needs no more memory than its working size. Every format goes through it.
class ImageBuilder {
 public:
  // Refuses what is past the limits. The image's memory is taken when its first row is complete.
  ImageBuilder(const StoredImage& stored, const Reading& reading);

  // Where the next row's samples go: the colours, and then alpha.
  int planes() const { return stored_.colours + (has_alpha() ? 1 : 0); }
  std::span<float> row(int plane);
  void add_row();

  // Fills and adds a row from pixels of `samples` samples, of which alpha is the last.
  void add_row(const std::uint8_t* pixels, SampleType type, int samples);

  void notice(std::string text) { image_.notices.push_back(std::move(text)); }

  // Few who save 32- or 64-bit integers expect them to be divided by so much.
  void notice_wide_integers(SampleType type);

  Image finish();

 private:
  std::span<float> cropped(int plane) { return row(plane).subspan(area_.left, area_.width); }
  bool has_alpha() const { return stored_.alpha != StoredImage::Alpha::kNone; }
  bool shrinks() const { return width_ < area_.width || height_ < area_.height; }

  // The result's channels, and then alpha.
  int kept_planes() const { return channels_ + (has_alpha() ? 1 : 0); }
  std::span<float> kept(int plane) { return cropped(plane < channels_ ? plane : stored_.colours); }

  void check_finite();
  void to_output_colours();
  void shrink(std::int64_t row_in_area);
  void place(int row, int channel, std::span<const float> values);

  StoredImage stored_;
  Rectangle area_;  // as stored
  int width_;       // of the result, as stored
  int height_;
  int channels_;
  std::int64_t rows_added_ = 0;
  std::vector<float> row_;
  std::vector<double> sums_;  // down each column, for the row of the result that is under way
  Image image_;
};

}  // namespace lowdim
