#include "lowdim/compute/border.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lowdim/compute/border.cpp"
#include <hwy/foreach_target.h>

#include "lowdim/compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

void extend_rows(const Border::Layout& layout, const float* picture, Planes& extended, int plane,
                 int first_row, int end_row) {
  const std::ptrdiff_t width = layout.width;
  const int* rows = layout.rows.data();
  for (int strip = 0; strip < extended.strips(); ++strip) {
    float* to = extended.strip(plane, strip);
    if (const int source = layout.strip_sources[strip]; source >= 0) {
      for (int row = first_row; row < end_row; ++row) {
        store(load(picture + rows[row] * width + source), to + row * kLanes);
      }
    } else {
      const auto sources = hn::LoadU(hn::RebindToSigned<Tag>(), &layout.columns[strip * kLanes]);
      for (int row = first_row; row < end_row; ++row) {
        store(hn::GatherIndex(Tag(), picture + rows[row] * width, sources), to + row * kLanes);
      }
    }
  }
}

void fold_rows(const Border::Layout& layout, const Planes& extended, int plane, float* picture,
               int first_row, int end_row) {
  const std::ptrdiff_t width = layout.width;
  std::fill(picture + first_row * width, picture + end_row * width, 0.0F);
  for (int strip = 0; strip < extended.strips(); ++strip) {
    const float* from = extended.strip(plane, strip);
    const int source = layout.strip_sources[strip];
    const int* sources = &layout.columns[strip * kLanes];
    const auto used_lanes = std::min(kLanes, extended.columns() - strip * kLanes);
    for (int row = first_row; row < end_row; ++row) {
      float* to = picture + row * width;
      Vec sum = zero();
      for (const int copy : layout.row_copies[row]) sum += load(from + copy * kLanes);
      if (source >= 0) {
        store(load(to + source) + sum, to + source);
      } else {
        float lanes[kLanes];
        store(sum, lanes);
        for (int lane = 0; lane < used_lanes; ++lane) to[sources[lane]] += lanes[lane];
      }
    }
  }
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

// As many rows as the processor's prefetcher follows at once.
constexpr int kBandRows = 16;

// Calls work(plane, first_row, end_row) on bands that cover all planes.
template <class Work>
void for_each_band(Compute& compute, int planes, int rows, const Work& work) {
  const int bands = ceil_div(rows, kBandRows);
  compute.for_each(planes * bands, 0, [&](int task, float* /*scratch*/) {
    const int first_row = task % bands * kBandRows;
    work(task / bands, first_row, std::min(rows, first_row + kBandRows));
  });
}

}  // namespace

AxisSources mirrored_axis(int length, int first, int extent) {
  const int period = 2 * length;
  AxisSources sources(extent);
  for (int i = 0; i < extent; ++i) {
    const int phase = ((first + i) % period + period) % period;
    sources[i] = phase < length ? phase : period - 1 - phase;
  }
  return sources;
}

Border::Border(Compute& compute, int height, int width, AxisSources rows, AxisSources columns)
    : compute_(compute), layout_{height, width, std::move(rows), std::move(columns), {}, {}} {
  const int lanes = compute.lanes();
  AxisSources& sources = layout_.columns;
  sources.resize(round_up(sources.size(), lanes), sources.back());
  for (auto strip = sources.begin(); strip != sources.end(); strip += lanes) {
    const auto jump =
        std::adjacent_find(strip, strip + lanes, [](int a, int b) { return b != a + 1; });
    layout_.strip_sources.push_back(jump == strip + lanes ? *strip : -1);
  }
  layout_.row_copies.resize(height);
  for (int row = 0; row < std::ssize(layout_.rows); ++row) {
    layout_.row_copies[layout_.rows[row]].push_back(row);
  }
}

void Border::extend(std::span<const float> pictures, Planes& extended) const {
  const auto kernel = LOWDIM_KERNEL(compute_, extend_rows);
  const std::size_t pixels = static_cast<std::size_t>(layout_.height) * layout_.width;
  for_each_band(compute_, extended.count(), extended.rows(), [&](int plane, int first, int end) {
    kernel(layout_, &pictures[plane * pixels], extended, plane, first, end);
  });
}

void Border::fold(const Planes& extended, std::span<float> pictures) const {
  const auto kernel = LOWDIM_KERNEL(compute_, fold_rows);
  const std::size_t pixels = static_cast<std::size_t>(layout_.height) * layout_.width;
  for_each_band(compute_, extended.count(), layout_.height, [&](int plane, int first, int end) {
    kernel(layout_, extended, plane, &pictures[plane * pixels], first, end);
  });
}

}  // namespace lowdim
#endif
