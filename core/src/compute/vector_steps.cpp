#include "compute/vector_steps.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/vector_steps.cpp"
#include <hwy/foreach_target.h>

#include "compute/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lowdim::HWY_NAMESPACE {

using Vectors = std::span<const float* const>;

struct Bounds {
  const float* lower;
  const float* upper;
  std::size_t wrap;  // masks an index

  explicit Bounds(const Box& box)
      : lower(box.lower.data()),
        upper(box.upper.data()),
        wrap(box.lower.size() == kMaxLanes ? kMaxLanes - 1 : ~std::size_t{0}) {}

  HWY_INLINE Vec clamp(Vec point, std::size_t at) const {
    // Comparisons, since wasm's min and max spend several instructions on NaN.
    const Vec low = load(lower + (at & wrap));
    const Vec high = load(upper + (at & wrap));
    return hn::IfThenElse(point < low, low, hn::IfThenElse(point > high, high, point));
  }

  HWY_INLINE auto pinned(Vec point, Vec gradient, std::size_t at) const {
    return hn::Or(hn::And(point <= load(lower + (at & wrap)), gradient >= zero()),
                  hn::And(point >= load(upper + (at & wrap)), gradient <= zero()));
  }
};

void descend_chunk(Iterate& iterate, const Box& box, float rate, std::size_t first,
                   std::size_t end) {
  const Bounds bounds(box);
  float* point = iterate.point.data();
  const float* gradient = iterate.gradient.data();
  for (std::size_t at = first; at < end; at += kLanes) {
    const Vec moved = hn::NegMulAdd(splat(rate), load(gradient + at), load(point + at));
    store(bounds.lower ? bounds.clamp(moved, at) : moved, point + at);
  }
}

void free_gradient_chunk(const Iterate& iterate, const Box& box, float* result, std::size_t first,
                         std::size_t end) {
  const Bounds bounds(box);
  const float* point = iterate.point.data();
  const float* gradients = iterate.gradient.data();
  for (std::size_t at = first; at < end; at += kLanes) {
    const Vec gradient = load(gradients + at);
    store(hn::IfThenZeroElse(bounds.pinned(load(point + at), gradient, at), gradient), result + at);
  }
}

// `scratch` holds two chunks.
void secant_chunk(const Iterate& from, const Iterate& to, const Box& box, float* step,
                  float* change, float* preconditioned, Vectors vectors, float* products,
                  std::size_t first, std::size_t end, float* scratch) {
  float* free_gradient = scratch;
  float* free_change = scratch + (end - first);
  const Bounds bounds(box);
  const float* old_point = from.point.data();
  const float* old_gradient = from.gradient.data();
  const float* new_point = to.point.data();
  const float* new_gradient = to.gradient.data();
  for (std::size_t at = first; at < end; at += kLanes) {
    const Vec point = load(new_point + at);
    const Vec gradient = load(new_gradient + at);
    const auto pinned = bounds.pinned(point, gradient, at);
    store(point - load(old_point + at), step + at);
    Vec difference = hn::IfThenZeroElse(pinned, gradient - load(old_gradient + at));
    store(difference, free_change + (at - first));
    if (preconditioned) {
      difference = hn::IfThenZeroElse(pinned, load(change + at) - load(preconditioned + at));
      store(load(change + at), preconditioned + at);
    }
    store(difference, change + at);
    store(hn::IfThenZeroElse(pinned, gradient), free_gradient + (at - first));
  }
  for_blocks<4>(0, static_cast<int>(vectors.size()), [&]<int kSize>(int index) LOWDIM_LAMBDA {
    Vec sums[2 * kSize];
    LOWDIM_UNROLLED for (Vec& sum : sums) sum = zero();
    for (std::size_t at = first; at < end; at += kLanes) {
      LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
        const Vec value = load(vectors[index + i] + at);
        sums[2 * i] = hn::MulAdd(value, load(free_change + (at - first)), sums[2 * i]);
        sums[2 * i + 1] = hn::MulAdd(value, load(free_gradient + (at - first)), sums[2 * i + 1]);
      }
    }
    LOWDIM_UNROLLED for (int i = 0; i < 2 * kSize; ++i) products[2 * index + i] =
        sum_lanes(sums[i]);
  });
}

double combine_chunk(const Iterate& from, const Box& box, Vectors vectors, const float* weights,
                     float* trial, std::size_t first, std::size_t end) {
  const Bounds bounds(box);
  const float* points = from.point.data();
  const float* gradients = from.gradient.data();
  Vec slope = zero();
  const int count = static_cast<int>((end - first) / kLanes);
  for_blocks<4>(0, count, [&]<int kSize>(int index) LOWDIM_LAMBDA {
    const std::size_t start = first + index * kLanes;
    Vec directions[kSize];
    LOWDIM_UNROLLED for (Vec& direction : directions) direction = zero();
    for (std::size_t k = 0; k < vectors.size(); ++k) {
      LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
        directions[i] =
            hn::MulAdd(splat(weights[k]), load(vectors[k] + start + i * kLanes), directions[i]);
      }
    }
    LOWDIM_UNROLLED for (int i = 0; i < kSize; ++i) {
      const std::size_t at = start + i * kLanes;
      const Vec point = load(points + at);
      const Vec gradient = load(gradients + at);
      const Vec direction = hn::IfThenZeroElse(bounds.pinned(point, gradient, at), directions[i]);
      const Vec moved = bounds.clamp(point + direction, at);
      slope = hn::MulAdd(gradient, moved - point, slope);
      store(moved, trial + at);
    }
  });
  return sum_lanes(slope);
}

}  // namespace lowdim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lowdim {
namespace {

// The change and the gradient of a chunk stay in the first-level cache while the history passes.
constexpr int kChunk = 2048;

int count_chunks(const Floats& vector) { return static_cast<int>(ceil_div(vector.size(), kChunk)); }
std::size_t chunk_start(const Floats& vector, std::size_t chunk) {
  return std::min(vector.size(), chunk * kChunk);
}

}  // namespace

void descend(Compute& compute, Iterate& iterate, const Box& box, float rate) {
  const auto kernel = LOWDIM_KERNEL(compute, descend_chunk);
  compute.for_each(count_chunks(iterate.point), 0, [&](int chunk, float* /*scratch*/) {
    kernel(iterate, box, rate, chunk_start(iterate.point, chunk),
           chunk_start(iterate.point, chunk + 1));
  });
}

void copy_free_gradient(Compute& compute, const Iterate& iterate, const Box& box, Floats& result) {
  const auto kernel = LOWDIM_KERNEL(compute, free_gradient_chunk);
  compute.for_each(count_chunks(result), 0, [&](int chunk, float* /*scratch*/) {
    kernel(iterate, box, result.data(), chunk_start(result, chunk), chunk_start(result, chunk + 1));
  });
}

void measure_secant(Compute& compute, const Iterate& from, const Iterate& to, const Box& box,
                    Floats& step, Floats& change, Floats* preconditioned,
                    std::span<const float* const> vectors, SecantProducts& products) {
  const auto kernel = LOWDIM_KERNEL(compute, secant_chunk);
  const std::size_t count = vectors.size();
  products.of_chunks.resize(2 * count * count_chunks(step));
  compute.for_each(count_chunks(step), std::size_t{2} * kChunk, [&](int chunk, float* scratch) {
    kernel(from, to, box, step.data(), change.data(),
           preconditioned ? preconditioned->data() : nullptr, vectors,
           &products.of_chunks[2 * count * chunk], chunk_start(step, chunk),
           chunk_start(step, chunk + 1), scratch);
  });
  products.with_change.assign(count, 0);
  products.with_gradient.assign(count, 0);
  for (auto partial = products.of_chunks.begin(); partial != products.of_chunks.end();) {
    for (std::size_t i = 0; i < count; ++i) {
      products.with_change[i] += *partial++;
      products.with_gradient[i] += *partial++;
    }
  }
}

double combine_step(Compute& compute, const Iterate& from, const Box& box,
                    std::span<const float* const> vectors, std::span<const float> weights,
                    Floats& trial) {
  const auto kernel = LOWDIM_KERNEL(compute, combine_chunk);
  return compute.sum(count_chunks(trial), 0, [&](int chunk, float* /*scratch*/) {
    return kernel(from, box, vectors, weights.data(), trial.data(), chunk_start(trial, chunk),
                  chunk_start(trial, chunk + 1));
  });
}

}  // namespace lowdim
#endif
