#include "io/export.h"

#include <utility>

#include "image/samples.h"
#include "image/transform.h"
#include "image/transparency.h"
#include "lowdim/error.h"
#include "lowdim/format.h"

namespace lowdim {

std::optional<Depth> output_depth(const OutputOptions& output, Depth source, float least,
                                  float greatest, double slack) {
  if (!output.format && !output.depth) return std::nullopt;
  const Depth depth =
      stored_depth(output.format.value_or(ImageFormat::kTiff), output.depth.value_or(source));
  if (output.depth && depth != *output.depth) {
    throw UsageError("depth", "'{}' is not one that the output's format has",
                     kDepthNames[std::to_underlying(*output.depth)]);
  }
  if (depth == Depth::kFloat) return depth;
  const bool converted = depth != source && !output.depth;
  if (converted && source != Depth::kFloat) {
    throw Error("its samples are {}, which a PNG file cannot hold; write a .tif to keep them",
                kDepthNames[std::to_underlying(source)]);
  }
  const SampleType type = SampleType::of(depth);
  const double level = 1 / type.maximum();
  const double lowest = type.kind == SampleType::kSigned ? -1 - level : 0;
  const bool outside = least < lowest - level / 2 - slack || greatest > 1 + level / 2 + slack;
  // Fewer levels than 8 bits have would show as bands.
  const bool faint = converted && least < greatest && greatest - least < 255 * level;
  if (outside || faint) {
    throw Error(
        "the image's values run from {:g} to {:g}, and an integer file holds {:.0f} to 1 in steps "
        "of {:.2g}; write .npy or a float .tif to keep them",
        least, greatest, lowest, level);
  }
  return depth;
}

bool holds_stacks(const OutputOptions& output) {
  return output.format.value_or(ImageFormat::kTiff) == ImageFormat::kTiff;
}

void round_for_output(Image& image, std::optional<Depth> depth, std::vector<std::string>& notices) {
  if (!depth) return;
  std::size_t clipped = 0;
  // A stack that is not converted keeps each frame's own type.
  const bool converted = *depth != image.depth;
  for_each_picture(image, [&](Image& picture) {
    clipped += quantize(picture, converted ? *depth : picture.depth);
  });
  if (clipped == 0) return;
  notices.push_back(
      formatted("{} samples lay outside the file's range and were clipped; write .npy to keep them",
                clipped));
}

void fit_for_output(Image& image, const OutputOptions& output, std::optional<Depth> depth,
                    std::vector<std::string>& notices) {
  if (!holds_stacks(output)) keep_first_picture(image, notices);
  if (output.format == ImageFormat::kNpy && !image.alpha.empty()) {
    notices.emplace_back("transparency was flattened on white");
    flatten_on_white(image);
  }
  round_for_output(image, depth, notices);
}

}  // namespace lowdim
