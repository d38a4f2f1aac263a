#include "denoise/jpeg_coefficients.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/block_dct.h"
#include "image/image_builder.h"
#include "io/jpeg_reader.h"
#include "lowdim/error.h"

namespace lowdim {
namespace {

using Block = BlockDct::Block;
using Component = JpegCoefficients::Component;
constexpr int kSide = BlockDct::kSide;

Component read_component(jpeg_decompress_struct& info, int index, jvirt_barray_ptr blocks) {
  const jpeg_component_info& stored = info.comp_info[index];
  if (!stored.quant_table) throw Error("damaged JPEG: component {} has no data", index + 1);
  if (info.max_h_samp_factor % stored.h_samp_factor != 0 ||
      info.max_v_samp_factor % stored.v_samp_factor != 0) {
    throw Error("unreadable kind of JPEG: its sampling factors do not divide each other");
  }
  Component component{info.max_h_samp_factor / stored.h_samp_factor,
                      info.max_v_samp_factor / stored.v_samp_factor,
                      static_cast<int>(stored.width_in_blocks),
                      static_cast<int>(stored.height_in_blocks),
                      {},
                      {},
                      {}};
  std::ranges::transform(stored.quant_table->quantval, component.steps.begin(),
                         [](float step) { return std::max(step, 1.0F); });
  component.widths = component.steps;
  component.levels.reserve(std::size_t{DCTSIZE2} * stored.width_in_blocks *
                           stored.height_in_blocks);
  for (JDIMENSION row = 0; row < stored.height_in_blocks; ++row) {
    JBLOCKROW line =
        *info.mem->access_virt_barray(reinterpret_cast<j_common_ptr>(&info), blocks, row, 1, FALSE);
    for (const JBLOCK& block : std::span(line, stored.width_in_blocks)) {
      component.levels.insert(component.levels.end(), std::begin(block), std::end(block));
    }
  }
  return component;
}

// A file that was saved again keeps the errors of its first saving, so its intervals are that wide.
// Chroma that was enlarged and shrunk in between has drifted off its levels, and then takes the
// luma's steps: the usual tables are alike in the low frequencies that it has.
void see_through_last_saving(std::vector<Component>& components) {
  const std::optional first = find_earlier_steps(components[0].levels, components[0].steps);
  if (!first) return;
  components[0].widths = *first;
  for (Component& component : std::span(components).subspan(1)) {
    const JpegSteps earlier =
        find_earlier_steps(component.levels, component.steps).value_or(*first);
    std::ranges::transform(component.steps, earlier, component.widths.begin(), std::ranges::max);
  }
}

// Encoders subsample by averaging.
Block samples_of(const Component& component, const float* corner, std::ptrdiff_t pitch) {
  Block sums = Block::Zero();
  for (int y = 0; y < kSide * component.down; ++y) {
    for (int offset = 0; offset < component.across; ++offset) {
      for (int x = 0; x < kSide; ++x) {
        sums(y / component.down, x) += corner[y * pitch + x * component.across + offset];
      }
    }
  }
  return sums / static_cast<float>(component.across * component.down);
}

}  // namespace

JpegCoefficients::JpegCoefficients(ByteView bytes) {
  JpegReader reader(bytes);
  jpeg_decompress_struct& info = *reader.info();
  if (info.out_color_space == JCS_UNKNOWN) {
    throw Error("unreadable kind of JPEG: it has {} components", info.num_components);
  }
  width_ = static_cast<int>(info.image_width);
  height_ = static_cast<int>(info.image_height);
  orientation_ = reader.orientation();
  metadata_ = reader.metadata();
  luma_and_chroma_ = info.jpeg_color_space == JCS_YCbCr || info.jpeg_color_space == JCS_YCCK;
  jvirt_barray_ptr* blocks = jpeg_read_coefficients(&info);
  for (int index = 0; index < info.num_components; ++index) {
    const Component& component =
        components_.emplace_back(read_component(info, index, blocks[index]));
    padded_width_ = std::max(padded_width_, kSide * component.block_columns * component.across);
    padded_height_ = std::max(padded_height_, kSide * component.block_rows * component.down);
  }
  see_through_last_saving(components_);
  for (int index = 0; index < components(); ++index) {
    const JpegSteps& widths = components_[index].widths;
    const float mean = std::reduce(widths.begin(), widths.end()) / DCTSIZE2;
    components_[index].unit = (is_chroma(index) ? 3.1F : 4.8F) * std::pow(mean / 30, 0.58F);
  }
  skipped_bytes_ = reader.skipped_bytes();
}

PaddedPlanes JpegCoefficients::decode(Compute& compute) const {
  PaddedPlanes planes(components(), padded_height_, padded_width_);
  for (int i = 0; i < components(); ++i) constrain(compute, i, {.error = INFINITY}, planes);
  return planes;
}

void JpegCoefficients::constrain(Compute& compute, int index, Doubt doubt,
                                 PaddedPlanes& planes) const {
  const Component& component = components_[index];
  const BlockDct dct;
  const Eigen::Map<const Block> steps(component.steps.data());
  const Eigen::Map<const Block> widths(component.widths.data());
  const float unit = component.unit;
  // The estimate errs most at the low frequencies, which have the small steps.
  const Block errors = doubt.error * unit * (widths.array() / widths.mean()).pow(-0.25F);
  const Block trust = (1 + 12 * (errors.array() / widths.array()).square()).inverse();
  Block gains = Block::Constant(doubt.lost_detail_gain);
  gains(0, 0) = 1;
  Image change(std::int64_t{kSide} * component.block_columns,
               std::int64_t{kSide} * component.block_rows);
  compute.for_each(component.block_rows, 0, [&](int row, float* /*scratch*/) {
    const std::int16_t* levels =
        &component.levels[std::size_t{DCTSIZE2} * row * component.block_columns];
    for (int column = 0; column < component.block_columns; ++column, levels += DCTSIZE2) {
      const float* corner =
          planes.row(index, kSide * row * component.down) + kSide * column * component.across;
      const Block stored =
          Eigen::Map<const Eigen::Matrix<std::int16_t, kSide, kSide, Eigen::RowMajor>>(levels)
              .cast<float>();
      const Block estimate = unit * dct.forward(samples_of(component, corner, planes.pitch()));
      const Block centres = stored.cwiseProduct(steps);
      const Block detail = (2 * centres.array().abs() < widths.array())
                               .select(estimate.cwiseProduct(gains), estimate);
      const Block excess = (detail - centres).cwiseProduct(trust);
      // The truth is seldom at the very end of an interval, where clamping would leave it. So the
      // excess x, in half widths, becomes x / (1 + x⁴)^(1/4).
      const Block allowed =
          excess.array() /
          (1 + (2 * excess.array() / widths.array()).square().square()).sqrt().sqrt();
      Eigen::Map<Block, 0, Eigen::OuterStride<>>(&change.at(kSide * row, kSide * column),
                                                 Eigen::OuterStride<>(change.width)) =
          dct.inverse((centres + allowed - estimate) / unit);
    }
  });
  add_enlarged(compute, change, component.down, component.across, index, planes);
}

// In levels about zero, by JFIF's equations.
JpegCoefficients::Pixel JpegCoefficients::colours_at(const PaddedPlanes& planes, int y,
                                                     int x) const {
  Pixel pixel{};
  for (int i = 0; i < components(); ++i) pixel[i] = planes.row(i, y)[x] * components_[i].unit;
  if (!luma_and_chroma_) return pixel;
  const auto [luma, blue, red, black] = pixel;
  return {luma + 1.402F * red, luma - 0.344136F * blue - 0.714136F * red, luma + 1.772F * blue,
          black};
}

void JpegCoefficients::keep_in_gamut(Compute& compute, PaddedPlanes& planes) const {
  compute.for_each(planes.height(), 0, [&](int y, float* /*scratch*/) {
    for (int x = 0; x < planes.width(); ++x) {
      Pixel excess = colours_at(planes, y, x);
      for (float& value : excess) value -= std::clamp(value, -128.0F, 127.0F);
      if (excess == Pixel{}) continue;
      if (luma_and_chroma_) {
        const auto [red, green, blue, black] = excess;
        const float luma = 0.299F * red + 0.587F * green + 0.114F * blue;
        excess = {luma, (blue - luma) / 1.772F, (red - luma) / 1.402F, black};
      }
      for (int i = 0; i < components(); ++i) planes.row(i, y)[x] -= excess[i] / components_[i].unit;
    }
  });
}

Image JpegCoefficients::to_image(const PaddedPlanes& planes, const Reading& reading) const {
  ImageBuilder builder({.width = width_,
                        .height = height_,
                        .colours = components(),
                        .orientation = orientation_,
                        .metadata = metadata_},
                       reading);
  for (int y = 0; y < height_; ++y) {
    std::array<float*, 4> rows{};
    for (int i = 0; i < components(); ++i) rows[i] = builder.row(i).data();
    for (int x = 0; x < width_; ++x) {
      Pixel pixel = colours_at(planes, y, x);
      // YCCK holds the complements of C, M and Y.
      for (int i = 0; i < 3 && luma_and_chroma_ && components() == 4; ++i) pixel[i] = -1 - pixel[i];
      for (int i = 0; i < components(); ++i)
        rows[i][x] = std::clamp((pixel[i] + 128) / 255, 0.0F, 1.0F);
    }
    builder.add_row();
  }
  if (skipped_bytes_) builder.notice("the JPEG has stray bytes, and may be damaged");
  return builder.finish();
}

}  // namespace lowdim
