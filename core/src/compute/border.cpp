#include "compute/border.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/border.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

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

// `line` holds an extended row.
void fold_rows(const Border::Layout& layout, const Planes& extended, int plane, float* picture,
               int first_row, int end_row, float* line) {
  const int strips = extended.strips();
  const std::ptrdiff_t pitch = extended.plane_pitch() * extended.count();
  const int plain = std::min(layout.width, extended.columns() - layout.plain_column);
  for (int row = first_row; row < end_row; ++row) {
    const std::vector<int>& copies = layout.row_copies[row];
    if (copies.empty()) std::fill_n(line, strips * kLanes, 0.0F);
    for (const int copy : copies) {
      const float* from = extended.strip(plane, 0, copy);
      const bool add = copy != copies.front();
      for (float* to = line; to < line + strips * kLanes; to += kLanes, from += pitch) {
        hwy::Prefetch(from + 2 * kMaxLanes);
        store(add ? load(to) + load(from) : load(from), to);
      }
    }
    float* to = picture + std::ptrdiff_t{row} * layout.width;
    std::fill(std::copy_n(line + layout.plain_column, plain, to), to + layout.width, 0.0F);
    for (int at = 0; at < layout.plain_column; ++at) to[layout.columns[at]] += line[at];
    for (int at = layout.plain_column + plain; at < extended.columns(); ++at) {
      to[layout.columns[at]] += line[at];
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

// Calls work(plane, first_row, end_row, scratch) on bands that cover all planes.
template <class Work>
void for_each_band(Compute& compute, int planes, int rows, std::size_t scratch_floats,
                   const Work& work) {
  const int bands = ceil_div(rows, kBandRows);
  compute.for_each(planes * bands, scratch_floats, [&](int task, float* scratch) {
    const int first_row = task % bands * kBandRows;
    work(task / bands, first_row, std::min(rows, first_row + kBandRows), scratch);
  });
}

}  // namespace

AxisSources periodic_axis(int length, int first, int extent) {
  AxisSources sources(extent);
  for (int i = 0; i < extent; ++i) sources[i] = ((first + i) % length + length) % length;
  return sources;
}

AxisSources mirrored_axis(int length, int first, int extent) {
  AxisSources sources = periodic_axis(2 * length, first, extent);
  for (int& source : sources) source = std::min(source, 2 * length - 1 - source);
  return sources;
}

Border::Border(Compute& compute, int height, int width, AxisSources rows, AxisSources columns)
    : compute_(compute), layout_{height, width, std::move(rows), std::move(columns), {}, {}} {
  const int lanes = compute.lanes();
  AxisSources& sources = layout_.columns;
  const auto start =
      std::ranges::adjacent_find(sources, [](int a, int b) { return a == 0 && b == 1; });
  layout_.plain_column = static_cast<int>(start - sources.begin());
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
  for_each_band(compute_, extended.count(), extended.rows(), 0,
                [&](int plane, int first, int end, float* /*scratch*/) {
                  kernel(layout_, &pictures[plane * pixels], extended, plane, first, end);
                });
}

void Border::fold(const Planes& extended, std::span<float> pictures) const {
  const auto kernel = LOWDIM_KERNEL(compute_, fold_rows);
  const std::size_t pixels = static_cast<std::size_t>(layout_.height) * layout_.width;
  for_each_band(compute_, extended.count(), layout_.height, layout_.columns.size(),
                [&](int plane, int first, int end, float* scratch) {
                  kernel(layout_, extended, plane, &pictures[plane * pixels], first, end, scratch);
                });
}

}  // namespace lowdim
#endif
