#include "io/export.h"

#include "image/transform.h"
#include "lowdim/error.h"
#include "lowdim/format.h"

namespace lowdim {

Depth output_depth(ImageFormat format, std::optional<Depth> wanted, Depth source, float least,
                   float greatest) {
  const Depth depth = stored_depth(format, wanted.value_or(source));
  if (wanted && depth != *wanted) {
    throw UsageError("depth '{}' is not one that the output's format has",
                     kDepthNames[static_cast<int>(*wanted)]);
  }
  const float half_level = 0.5F / static_cast<float>(top_level(depth));
  if (depth != Depth::kFloat && (least < -half_level || greatest > 1 + half_level)) {
    throw Error(
        "the image's values run from {:g} to {:g}, and an integer file holds 0 to 1; "
        "write .npy or a float .tif to keep them",
        least, greatest);
  }
  return depth;
}

std::optional<std::string> round_for_output(Image& image, Depth depth) {
  const std::size_t clipped = quantize(image, depth);
  if (clipped == 0) return std::nullopt;
  return formatted("{} samples lay outside 0 to 1 and were clipped; write .npy to keep them",
                   clipped);
}

}  // namespace lowdim
