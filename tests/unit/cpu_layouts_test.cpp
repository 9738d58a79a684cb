// The cpu backend against the reference, on seeded views whose extents lie around the sizes of vectors, tiles and
// panels.
#include <gtest/gtest.h>

#include <functional>
#include <numeric>

#include "backends/cpu/backend.h"
#include "backends/reference/backend.h"
#include "tests/unit/job.h"

namespace foothill {
namespace {

class RandomJob : public Job {
 public:
  explicit RandomJob(uint32_t seed) : choices_(seed) {}

  int64_t below(int64_t limit) { return static_cast<int64_t>(choices_() % limit); }
  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(static_cast<int64_t>(options.size()))];
  }

  Shape shape(int rank) {
    Shape extents;
    for (int64_t room = 12000; extents.size() < rank;) {
      const int64_t extent = among<int64_t>({1, 2, 3, 8, 17, 32, 63, 64, 65, 128, 129, 300, 513, 1024, 2100});
      if (extent > room) continue;
      room /= extent;
      extents.push(extent);
    }
    for (int axis = 1; axis < rank; ++axis) std::swap(extents[axis], extents[static_cast<int>(below(axis + 1))]);
    return extents;
  }

  // Permuted, padded, stepped or reversed; with `mayRepeat`, expanded too.
  const Operand& view(DType dtype, const Shape& extents, bool mayRepeat) {
    std::vector<int> order(extents.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (below(3) == 0) std::shuffle(order.begin(), order.end(), choices_);
    Shape strides = extents;
    int64_t step = below(6) == 0 ? 2 : 1;
    int64_t offset = below(3) * below(20);
    for (const int axis : order) {
      strides[axis] = mayRepeat && below(4) == 0 ? 0 : step;
      if (strides[axis] != 0) step = step * extents[axis] + (below(4) == 0 ? below(9) : 0);
      if (below(10) != 0) continue;
      offset += strides[axis] * (extents[axis] - 1);
      strides[axis] = -strides[axis];
    }
    return tensor(dtype, extents, strides, offset);
  }

  Value indices(const Shape& extents, int64_t limit) { return filledIndex(view(DType::kI64, extents, true), limit); }
  DType dtype() { return among({DType::kF32, DType::kF32, DType::kF16, DType::kBF16, DType::kI8, DType::kF64}); }

 private:
  std::mt19937 choices_;
};

void expectAgreement(int trials, void (*build)(RandomJob&)) {
  for (int trial = 0; trial < trials; ++trial) {
    const auto seed = static_cast<uint32_t>(GTEST_FLAG_GET(random_seed) * trials + trial);
    RandomJob fast(seed);
    RandomJob plain(seed);
    build(fast);
    build(plain);
    const std::string path = fast.runOn(backends::cpuBackend());
    ASSERT_EQ(plain.runOn(backends::referenceBackend()), "reference") << "seed " << seed;
    ASSERT_TRUE(fast.holdsTheSameAs(plain)) << "seed " << seed << ": " << path;
  }
}

TEST(CpuLayouts, Elementwise) {
  expectAgreement(150, [](RandomJob& j) {
    const Shape shape = j.shape(j.among({1, 2, 2, 3, 4}));
    const DType common = j.dtype();
    const Operand& out = j.view(common, shape, j.below(20) == 0);
    const Operand& a = j.below(4) == 0 ? out : j.view(j.below(3) == 0 ? j.dtype() : common, shape, true);
    j.multiply(a, j.view(j.below(3) == 0 ? j.dtype() : common, shape, true), out);
  });
}

TEST(CpuLayouts, ScatterAndGather) {
  expectAgreement(100, [](RandomJob& j) {
    const Shape shape = j.shape(j.among({1, 2, 2, 3}));
    const auto axis = static_cast<int>(j.below(shape.size()));
    Shape whole = shape;
    whole[axis] = j.among<int64_t>({1, 5, 3 * shape[axis], 9 * shape[axis]});
    const Operand& table = j.view(j.dtype(), whole, false);
    const Value indices = j.indices(shape, whole[axis]);
    if (j.below(4) == 0) return j.gather(table, axis, indices);
    j.scatter(table, axis, indices,
              j.among({FOOTHILL_REDUCE_REPLACE, FOOTHILL_REDUCE_ADD, FOOTHILL_REDUCE_MAX, FOOTHILL_REDUCE_MEAN}));
  });
}

TEST(CpuLayouts, QuantisedRanges) {
  expectAgreement(100, [](RandomJob& j) {
    Shape shape = j.shape(j.among({3, 3, 4}));
    if (j.below(2) == 0) shape = {j.below(40) + 1, 1, 64 * (j.below(4) + 1)};
    Shape whole = shape;
    whole[1] += j.below(4);
    Graph& g = j.g;
    const Shape channels{shape[shape.size() - 1]};
    const Value updates = g.contiguous(j.view(DType::kF16, shape, true));
    const Value scales = g.cast(g.contiguous(j.view(DType::kF16, channels, true)), DType::kF32);
    const Value zeroPoints = g.cast(g.contiguous(j.view(DType::kBF16, channels, true)), DType::kF32);
    const Value codes =
        g.elementwise(FOOTHILL_OP_QUANTIZE, {updates, scales, zeroPoints}, DType::kHiFloat8, {FOOTHILL_ROUND_HYBRID});
    j.scatterRanges(j.view(DType::kHiFloat8, whole, false), codes);
  });
}

}  // namespace
}  // namespace foothill
