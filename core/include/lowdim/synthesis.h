#pragma once

#include "lowdim/job.h"
#include "lowdim/map.h"

namespace lowdim {

struct SynthesisOptions {
  EditOptions edits{};
  Method method = Method::kAuto;
  std::optional<int> steps{};
  int seed = 0;
  std::optional<double> tolerance{};

  // One of the map's size is taken as it is. Any other is cropped and scaled as the input was.
  std::optional<ImageSource> start{};
  std::optional<ImageSource> mask{};

  OutputOptions output{};

  Fields fields();
};

struct SynthesisReport : JobReport {
  double map_mismatch = 0;
  double tolerance = 0;
  std::int64_t measurements = 0;
  std::string bank;
  std::optional<double> window_sigma;
  double mean = 0;
  double rms_contrast = 0;
  double original_mean = 0;
  std::optional<double> original_rms_contrast;
  std::optional<double> bits_per_pixel;
  std::optional<double> relative_error;

  Fields fields();
};

struct SynthesisResult {
  Image image;
  SynthesisReport report;
};

// Finds an image that has a given map (paper, section 4.1). The search sees nothing but the map.
class Synthesis : public Job {
 public:
  explicit Synthesis(const Map& map, SynthesisOptions options = {}, const Machine& machine = {});

  // From the map of an image, which then serves only to report the error.
  Synthesis(ImageSource image, MapOptions analysis, SynthesisOptions options = {},
            const Machine& machine = {});

  // So far, and not rounded.
  Image image() const;

  // Of image(). It costs half a step, and changes nothing in the run.
  double mismatch();

  SynthesisResult result() const;

  // The target, after the edits, and the image that it was measured on, if that was given.
  const Map& map() const;
  const std::optional<Image>& original() const;

  // Starts again from image(), towards another map of the same size, with the same options.
  void set_target(const Map& map);
};

SynthesisResult synthesize(const Map& map, SynthesisOptions options = {},
                           const Machine& machine = {});

}  // namespace lowdim
