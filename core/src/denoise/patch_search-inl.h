// Finds the patches that are most like a given one.
#if defined(LOWDIM_PATCH_SEARCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOWDIM_PATCH_SEARCH_INL_H
#undef LOWDIM_PATCH_SEARCH_INL_H
#else
#define LOWDIM_PATCH_SEARCH_INL_H
#endif

#include <algorithm>
#include <span>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

// Among the patches whose corners lie in a square about the reference's, moved to stay inside.
class PatchSearch {
 public:
  struct Plane {
    const float* values;  // readable for a search's width past its end
    int width;
    int height;
    std::ptrdiff_t pitch;
  };

  // `side` is a multiple of kMaxLanes, up to 64. `work` holds its square.
  PatchSearch(const Plane& plane, int patch, int side, float* work)
      : plane_(plane),
        patch_(patch),
        side_(side),
        rows_(std::min(side - 1, plane.height - patch + 1)),
        columns_(std::min(side, plane.width - patch + 1)),
        keys_(work) {}

  // Fills `corners` with offsets into the plane. The reference is always among them.
  void find(int row, int column, std::span<std::ptrdiff_t> corners) const {
    const int top = std::clamp(row - rows_ / 2, 0, plane_.height - patch_ + 1 - rows_);
    const int left = std::clamp(column - columns_ / 2, 0, plane_.width - patch_ + 1 - columns_);
    const std::ptrdiff_t first = top * plane_.pitch + left;
    measure(plane_.values + row * plane_.pitch + column, plane_.values + first);
    keys_[(row - top) * side_ + column - left] = 0;

    const Keys limit = hn::Set(KeyTag(), key_limit(static_cast<int>(corners.size())));
    auto corner = corners.begin();
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < side_; x += kLanes) {
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(KeyTag(), keys(y * side_ + x) < limit, bytes);
        for (unsigned bits = bytes[0] + 256U * bytes[1]; bits != 0; bits &= bits - 1) {
          *corner++ = first + y * plane_.pitch + x + hwy::Num0BitsBelowLS1Bit_Nonzero32(bits);
        }
      }
    }
  }

 private:
  // A key is a squared distance with the candidate's index in its lowest bits, so that no two are
  // equal. Positive floats are ordered as their bits are.
  using KeyTag = hn::RebindToSigned<Tag>;
  using Keys = hn::Vec<KeyTag>;
  static constexpr std::int32_t kIndexBits = 0xfff;
  static constexpr std::int32_t kNoCandidate = 0x7f800000;

  HWY_INLINE Keys keys(int index) const { return hn::BitCast(KeyTag(), load(keys_ + index)); }

  HWY_NOINLINE void measure(const float* reference, const float* candidates) const {
    constexpr int kRows = HWY_ARCH_WASM ? 2 : 4;
    constexpr int kVectors = std::min<int>(kMaxLanes / kLanes, HWY_ARCH_WASM ? 4 : 2);
    const std::ptrdiff_t pitch = plane_.pitch;
    const int patch = patch_;
    for (int y = 0; y < rows_; y += kRows) {
      const int top = std::min(y, rows_ - kRows);
      for (int x = 0; x < side_; x += kVectors * kLanes) {
        Vec sums[kRows * kVectors];
        LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
        for (int a = 0; a < patch; ++a) {
          const float* from = candidates + (top + a) * pitch + x;
          for (int b = 0; b < patch; ++b, ++from) {
            const Vec wanted = splat(reference[a * pitch + b]);
            LOWDIM_UNROLLED for (int i = 0; i < kRows * kVectors; ++i) {
              const Vec gap = wanted - load(from + i / kVectors * pitch + i % kVectors * kLanes);
              sums[i] = hn::MulAdd(gap, gap, sums[i]);
            }
          }
        }
        LOWDIM_UNROLLED for (int i = 0; i < kRows * kVectors; ++i) {
          store_keys(sums[i], top + i / kVectors, x + i % kVectors * kLanes);
        }
      }
    }
  }

  HWY_INLINE void store_keys(Vec distances, int y, int x) const {
    const Keys columns = hn::Iota(KeyTag(), 0) + hn::Set(KeyTag(), x);
    const Keys rounded =
        hn::AndNot(hn::Set(KeyTag(), kIndexBits), hn::BitCast(KeyTag(), distances));
    const Keys key = hn::IfThenElse(columns < hn::Set(KeyTag(), columns_),
                                    rounded + columns + hn::Set(KeyTag(), y * side_ + 1),
                                    hn::Set(KeyTag(), kNoCandidate));
    store(hn::BitCast(Tag(), key), keys_ + y * side_ + x);
  }

  // A key that exactly `count` are below, by bisection. Counting has no branch to mispredict.
  HWY_NOINLINE std::int32_t key_limit(int count) const {
    const int size = rows_ * side_;
    std::int32_t low = 0;
    std::int32_t high = kNoCandidate;
    while (high - low > 1) {
      const std::int32_t middle = low + (high - low) / 2;
      Keys below = hn::Zero(KeyTag());
      HWY_UNROLL(4) for (int index = 0; index < size; index += kLanes) {
        below -= hn::VecFromMask(KeyTag(), keys(index) < hn::Set(KeyTag(), middle));
      }
      const int found = hn::ReduceSum(KeyTag(), below);
      if (found == count) return middle;
      (found < count ? low : high) = middle;
    }
    return high;
  }

  Plane plane_;
  int patch_;
  int side_;
  int rows_;  // of candidates
  int columns_;
  float* keys_;
};

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
