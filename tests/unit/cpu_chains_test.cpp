// Random formulas of exact nodes give the reference's bytes, however the cpu backend chains them.
#include <gtest/gtest.h>

#include "backends/cpu/backend.h"
#include "backends/reference/backend.h"
#include "math/pointwise.h"
#include "tests/unit/job.h"

namespace foothill {
namespace {

// Its values stay finite, since the bits of a NaN may differ.
void buildFormula(Job& job, unsigned seed) {
  std::mt19937 random(seed);
  const auto pick = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
  constexpr DType kTypes[] = {DType::kF32, DType::kF32, DType::kF16, DType::kBF16};
  const int64_t rows = 9, columns = pick(std::array<int64_t, 5>{49, 127, 128, 333, 2500});
  const Operand& out = job.tensor(pick(kTypes), {rows, columns}, {columns + 1, 1}, 1);
  std::vector<Value> values{job.g.contiguous(seed % 3 == 0 ? out : job.tensor(pick(kTypes), {rows, columns})),
                            job.g.contiguous(job.tensor(pick(kTypes), {rows, 1})),
                            job.g.contiguous(job.tensor(pick(kTypes), {columns})),
                            job.g.contiguous(job.tensor(pick(kTypes), {rows, columns}, {2 * columns, 2}))};
  for (unsigned step = 0; step < 1 + seed % 12; ++step) {
    const DType dtype = pick(kTypes);
    const Value a = cast(values.back(), dtype), b = cast(pick(values), dtype), c = cast(pick(values), dtype);
    const Value choices[] = {b - a,
                             a * b + c,
                             a * a - 0.3,
                             b / (abs(a) + 1),
                             maximum(b, -a),
                             where(a < b, c, a),
                             where((b <= a) ^ (c > 0.2), a + 1, b * 3),
                             cast(notEqual(a, b) & (a < c), dtype) - b,
                             pointwise(FOOTHILL_OP_AXPY, {b, c, a}),
                             pointwise(FOOTHILL_OP_ADDCMUL, {c, a, b, 0.5}),
                             where(a <= 0.3, 0.7, where(b > 0.2, a * c, 1)),
                             where(equal(floor(b * 4), floor(a * 4)), b, where(notEqual(a, c), -a, c)),
                             a * sqrt(abs(cast(values[1], dtype)) + 2) - trunc(b * 5),
                             ceil(a * 7) - a,
                             sqrt(abs(a)) + floor(b)};
    values.push_back(clamp(pick(choices), -9, 9));
  }
  job.g.store(values.back(), out);
}

TEST(CpuChains, GiveTheBytesOfTheReference) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    Job fast;
    Job plain;
    buildFormula(fast, seed);
    buildFormula(plain, seed);
    const std::string path = fast.runOn(backends::cpuBackend());
    ASSERT_EQ(plain.runOn(backends::referenceBackend()), "reference");
    EXPECT_TRUE(fast.holdsTheSameAs(plain)) << "seed " << seed << ", " << path;
  }
}

}  // namespace
}  // namespace foothill
