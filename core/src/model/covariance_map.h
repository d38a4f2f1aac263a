#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "lowdim/image.h"
#include "model/map_pyramid.h"

namespace lowdim {

// All that a map remembers of its image.
struct MapSource {
  int width = 0;
  int height = 0;
  int channels = 1;
  Depth depth = Depth::kFloat;
  double mean = 0;
  float least = 0;
  float greatest = 0;
  float offset = 0;  // added to a signed image before analysis, since x and −x have one map
  std::optional<double> deviation{};
  Metadata colours{};
  std::vector<float> alpha{};  // given back to a synthesis, whose search never sees it

  // If the map is of log(x / mean + 0.01), the mean of x. The range above is then the logarithm's.
  std::optional<double> log_mean{};

  // From a picture's values to those that the map is of, and back.
  Image analyzed(Image image) const;
  float stored(float value) const;
};

struct MapEdit {
  std::string name;
  double amount;
  std::size_t compressed_bytes = 0;  // of a map that has just been quantized
};

struct CovarianceMap {
  Banks banks;
  MapSettings settings;
  MapSource source;
  MatrixField matrices;        // of the finest scale
  std::vector<MapEdit> edits;  // oldest first
  std::vector<MatrixField> coarser{};
  Image fovea{};  // of a foveated map: Fovea::cut() of the analyzed image

  MatrixField& scale(int index) { return index == 0 ? matrices : coarser[index - 1]; }
  const MatrixField& scale(int index) const { return index == 0 ? matrices : coarser[index - 1]; }
  void set_scales(std::vector<MatrixField> fields);

  MapLayout layout() const { return {source.width, source.height, source.channels, settings}; }

  // In pixels: from one window of the last layer to the next, and across one. Foveated windows are
  // drawn on cells of this side.
  int cell_side() const;
  int window_side() const {
    return settings.window + (banks.second ? (settings.window - 1) * settings.stride : 0);
  }

  // The count of distinct numbers in the matrices of all scales.
  std::int64_t measurements() const;
};

// Refuses an analysis that would not fit.
void require_map_memory(const Compute& compute, const Banks& banks, const MapLayout& layout);

CovarianceMap analyze(Compute& compute, const Image& image, const Banks& banks,
                      const MapSettings& settings, bool logarithmic = false);

// Refuses an image that is too small for a map.
void check_map_size(int width, int height);

// Gives a map whose matrices were scaled by orders of magnitude a range of pixels to match.
void follow_scale(CovarianceMap& map);

// A hundredth of the mean keeps black finite.
inline float log_intensity(float value, double mean) {
  return std::log(static_cast<float>(value / mean) + 0.01F);
}

// 2 √(mean trace): about one for a well-exposed photograph, and proportional to the pixel values.
// Every constant that is compared with a map is for a map of scale one.
double map_scale(const MatrixField& matrices);

// (T + floor · I)^power, for each matrix T.
MatrixField matrix_power(Compute& compute, const MatrixField& matrices, double power, double floor);

// How often each plane of a field stands in a whole matrix.
std::vector<double> multiplicities(const MatrixField::Shape& shape);

// The root mean square of each whole matrix.
Image rms_by_window(const MatrixField& matrices);

// The mismatch is the RMS difference from a target in the target's own local scale, so that no band
// hides behind the low-pass: √mean ‖W (C − T) W‖², where W = (T + 10⁻⁴ scale² I)^(−1/2).
Image mismatch_by_window(Compute& compute, const MatrixField& actual, const MatrixField& target);

// Each scale's, of a picture of the map's size that is analyzed as the map's own was.
std::vector<MatrixField> matrices_like(Compute& compute, const Image& image,
                                       const CovarianceMap& map);

// Over the windows of all scales, with the finest one's floor. It rescales the fields that it is
// given.
double map_mismatch(Compute& compute, const MapPyramid::FieldAt& actual,
                    const CovarianceMap& target);
double map_mismatch(Compute& compute, const Image& image, const CovarianceMap& target);

}  // namespace lowdim
