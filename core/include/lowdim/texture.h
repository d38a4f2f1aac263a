#pragma once

#include "lowdim/bank.h"
#include "lowdim/image.h"
#include "lowdim/job.h"
#include "lowdim/machine.h"

namespace lowdim {

struct TextureOptions {
  ReadOptions reading{};
  std::optional<BankSource> bank{};
  std::optional<BankSource> second_bank{};
  std::optional<int> layers{};
  std::optional<int> steps{};
  int seed = 0;
  std::optional<Size> size{};
  std::optional<int> scales{};
  std::optional<ImageSource> mix_with{};
  std::optional<double> mix{};
  OutputOptions output{};

  Fields fields();
};

struct TextureReport : JobReport {
  int scales = 0;
  std::int64_t measurements = 0;
  double mismatch = 0;
  double mean = 0;
  double rms_contrast = 0;

  Fields fields();
};

struct TextureResult {
  Image image;
  TextureReport report;
};

// Grows a new sample of a texture, which tiles without a seam, from its statistics alone.
class Texture : public Job {
 public:
  explicit Texture(ImageSource source, TextureOptions options = {}, const Machine& machine = {});

  // So far, at the full size, and not rounded.
  Image image() const;

  Size size() const;

  // The count of distinct numbers in the statistics.
  std::int64_t measurements() const;

  TextureResult result() const;
};

TextureResult texture(ImageSource source, TextureOptions options = {}, const Machine& machine = {});

}  // namespace lowdim
