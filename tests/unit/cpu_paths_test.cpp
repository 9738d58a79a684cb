// Each path of the cpu backend is reached by the layouts that docs/performance.md says, and gives the reference's
// bytes.
#include <gtest/gtest.h>

#include "backends/cpu/backend.h"
#include "backends/cpu/loop/machine.h"
#include "backends/reference/backend.h"
#include "ir/layout.h"
#include "math/linear_algebra.h"
#include "math/pointwise.h"
#include "math/products.h"
#include "math/random.h"
#include "tests/unit/job.h"

namespace foothill {
namespace {

using enum DType;

void expectPath(const std::string& path, void (*build)(Job&)) {
  Job fast;
  Job plain;
  build(fast);
  build(plain);
  EXPECT_EQ(fast.runOn(backends::cpuBackend()), path);
  EXPECT_EQ(plain.runOn(backends::referenceBackend()), "reference");
  EXPECT_TRUE(fast.holdsTheSameAs(plain)) << path;
}

// `rows` make a result of just over 8 MiB, and this many make one that is streamed on this machine.
int64_t streamed(int64_t rows) { return (rows * backends::cpu::machine().streamingFromBytes >> 23) | 1; }

TEST(CpuPaths, ElementwiseInTheCache) {
  expectPath("one tile", [](Job& j) {
    j.multiply(j.tensor(kBF16, {5, 31}), j.tensor(kBF16, {}), j.tensor(kBF16, {5, 31}));
  });
  expectPath("rows", [](Job& j) {
    j.multiply(j.tensor(kF32, {3, 701}), j.tensor(kF32, {3, 1}), j.tensor(kF32, {3, 701}));
  });
  expectPath("tiles", [](Job& j) {
    j.multiply(j.tensor(kF16, {3001}), j.tensor(kF32, {3001}, {2}), j.tensor(kF32, {3001}, {1}, 3));
  });
  expectPath("joined rows", [](Job& j) {
    j.multiply(j.tensor(kF32, {1001, 3}), j.tensor(kF16, {3}), j.tensor(kF32, {1001, 3}));
  });
  expectPath("transposed panels", [](Job& j) {
    j.multiply(j.tensor(kI8, {37, 301}, {1, 37}), j.tensor(kF32, {37, 301}, {1, 40}), j.tensor(kF32, {37, 301}));
  });
  expectPath("ordered copy", [](Job& j) {
    j.multiply(j.tensor(kF32, {9, 70}), j.tensor(kF32, {70}), j.tensor(kF32, {9, 70}, {3, 1}));
  });
  expectPath("nothing to do", [](Job& j) {
    const Operand& both = j.tensor(kF32, {4});
    j.g.store(j.g.contiguous(both), both);
  });
}

TEST(CpuPaths, ChainsAndCopies) {
  expectPath("rows, streaming", [](Job& j) {
    const Value x = j.g.contiguous(j.tensor(kF16, {streamed(701), 3001}));
    j.g.store(where(x > 0.25, x, x * 0.1), j.tensor(kF32, {streamed(701), 3001}, {3003, 1}, 1));
  });
  expectPath("copied blocks", [](Job& j) {
    j.g.store(flip(j.g.contiguous(j.tensor(kU8, {9, 77})), 1), j.tensor(kU8, {9, 77}));
  });
  expectPath("copied blocks", [](Job& j) {
    j.g.store(j.g.contiguous(j.tensor(kF16, {9, 77}, {160, 2})), j.tensor(kF16, {9, 77}));
  });
  expectPath("copied blocks", [](Job& j) {
    j.g.store(j.g.contiguous(j.tensor(kF32, {99, 1})), j.tensor(kF32, {99, 7}));
  });
  expectPath("copied blocks", [](Job& j) {
    j.g.store(j.g.contiguous(j.tensor(kI64, {99, 5}, {6, 1})), j.tensor(kI64, {99, 5}));
  });
}

// The widest elements reach that size soonest. Odd extents leave the rows ragged.
TEST(CpuPaths, ElementwiseAroundTheCache) {
  expectPath("rows, streaming", [](Job& j) {
    j.multiply(j.tensor(kC128, {streamed(701), 1}), j.tensor(kC128, {751}), j.tensor(kC128, {streamed(701), 751}));
  });
  expectPath("tiles, streaming", [](Job& j) {
    j.multiply(j.tensor(kC64, {streamed(701), 1}), j.tensor(kF32, {751}), j.tensor(kC128, {streamed(701), 751}));
  });
  expectPath("joined rows, streaming", [](Job& j) {
    j.multiply(j.tensor(kC128, {streamed(175001), 1}), j.tensor(kC128, {3}), j.tensor(kC128, {streamed(175001), 3}));
  });
  expectPath("transposed panels, streaming", [](Job& j) {
    j.multiply(j.tensor(kF32, {streamed(701), 751}, {1, streamed(701)}), j.tensor(kC128, {}),
               j.tensor(kC128, {streamed(701), 751}));
  });
}

template <int64_t kRows, int64_t kFirstStride>
void joinThree(Job& j) {
  const auto part = [&](int64_t count, int64_t stride) {
    return j.g.strided(j.tensor(kF16, {kRows, count, 70}, {count * 70 * stride, 70 * stride, stride}));
  };
  j.g.store(concat({part(5, kFirstStride), part(1, 1), part(3, 1)}, 1), j.tensor(kF16, {kRows, 9, 70}));
}

TEST(CpuPaths, Concatenation) {
  expectPath("joined runs", joinThree<1, 1>);
  expectPath("joined runs", joinThree<701, 1>);
  expectPath("concatenate", joinThree<7, 2>);
}

TEST(CpuPaths, ScatterElements) {
  constexpr FoothillReduce kAdd = FOOTHILL_REDUCE_ADD;
  expectPath("scatter lines", [](Job& j) { j.scatter(j.tensor(kF32, {7, 90}), 1, j.index({7, 61}, 90), kAdd); });
  expectPath("scatter lines", [](Job& j) { j.scatter(j.tensor(kC128, {270000}), 0, j.index({1001}, 270000), kAdd); });
  expectPath("scatter strips", [](Job& j) { j.scatter(j.tensor(kF32, {90, 7}), 0, j.index({61, 7}, 90), kAdd); });
  expectPath("scatter packed strips", [](Job& j) {
    j.scatter(j.tensor(kF64, {300, 301}), 0, j.index({41, 301}, 300), kAdd);
  });
  expectPath("scatter packed strips", [](Job& j) {
    j.scatter(j.tensor(kF16, {7, 90}), 1, j.index({7, 61}, 90), kAdd);
  });
  expectPath("scatter shadowed lines", [](Job& j) {
    j.scatter(j.tensor(kBF16, {17, 9000}), 1, j.index({17, 61}, 20), kAdd);
  });
  expectPath("scatter compacted", [](Job& j) {
    j.scatter(j.tensor(kBF16, {2, 90000}), 1, j.index({2, 61}, 20), kAdd);
  });
  expectPath("scatter compacted", [](Job& j) {
    j.scatter(j.tensor(kI32, {9, 7}), 0, j.index({61, 7}, 9), FOOTHILL_REDUCE_MEAN);
  });
  expectPath("scatter rows", [](Job& j) {
    j.scatter(j.tensor(kF32, {30, 45}), 0, j.index({1500, 45}, 30, {1, 0}), kAdd);
  });
  expectPath("scatter grouped rows", [](Job& j) {
    j.scatter(j.tensor(kF16, {30, 2100}), 0, j.index({40, 2100}, 30, {1, 0}), kAdd);
  });
  expectPath("scatter rows, streaming", [](Job& j) {
    j.scatter(j.tensor(kC128, {streamed(701), 751}), 0, j.index({streamed(701), 751}, streamed(701), {1, 0}),
              FOOTHILL_REDUCE_REPLACE);
  });
}

TEST(CpuPaths, AShuffleIsItsFormula) {
  for (const int64_t count : {2, 3, 1000}) {
    Job fast;
    Job plain(NodeKinds().set(FOOTHILL_OP_SHUFFLE));
    for (Job* j : {&fast, &plain}) j->g.store(permutation({j->g, 7, count}, count), j->tensor(kI64, {count}));
    EXPECT_EQ(fast.runOn(backends::cpuBackend()), "shuffle");
    EXPECT_EQ(plain.runOn(backends::referenceBackend()), "reference");
    EXPECT_TRUE(fast.holdsTheSameAs(plain)) << count;
  }
}

// Eigen 3.4.0 by itself gets some of these wrong, which leaves them to loops that take forty times as long.
TEST(CpuPaths, ClusteredSingularValues) {
  Job j;
  const Shape shape{100, 35, 35};
  const Value places = reshape(iota(j.g, elementCount(shape)), shape), noise = sin(cast(square(places), kF64));
  const Value ones = cast(equal(unsqueeze(iota(j.g, 35), 1), iota(j.g, 35)), kF64);
  j.g.store(svd(matmul(noise, transpose(noise), kF64) / 17.5 + ones, false).u, j.tensor(kF64, shape));
  EXPECT_EQ(j.runOn(backends::cpuBackend()), "blocked");
}

TEST(CpuPaths, GatherElements) {
  expectPath("gather elements", [](Job& j) { j.gather(j.tensor(kF16, {7, 90}), 1, j.index({7, 61}, 90)); });
  expectPath("gather rows", [](Job& j) { j.gather(j.tensor(kF32, {30, 45}), 0, j.index({70, 45}, 30, {1, 0})); });
  expectPath("gather rows, streaming", [](Job& j) {
    j.gather(j.tensor(kC128, {30, 751}), 0, j.index({streamed(701), 751}, 30, {1, 0}));
  });
}

TEST(CpuPaths, ScatterRanges) {
  expectPath("scatter range rows", [](Job& j) { j.scatterRanges(j.tensor(kF16, {300, 9, 33}), {300, 2, 33}); });
  expectPath("scatter ranges", [](Job& j) { j.scatterRanges(j.tensor(kF16, {300, 20, 3}), {300, 12, 3}); });
  expectPath("scatter range rows", [](Job& j) { j.scatterRanges(j.tensor(kF16, {24, 9, 128}), {24, 1, 128}); });
  expectPath("scatter ranges", [](Job& j) { j.scatterRanges(j.tensor(kF16, {3, 90, 33}), {3, 40, 33}); });
  expectPath("scatter ranges, streaming", [](Job& j) {
    j.scatterRanges(j.tensor(kC128, {3, streamed(240), 751}), {3, streamed(234), 751});
  });
}

}  // namespace
}  // namespace foothill
