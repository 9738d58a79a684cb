// The loops in fixed point give way to slower ones without a word, so only their path shows that they ran.
#include <gtest/gtest.h>

#include "backends/cpu/backend.h"
#include "kernels/cpu/matmul/fixed_point.h"
#include "math/products.h"
#include "tests/unit/job.h"

namespace foothill {
namespace {

std::string pathOfQuantisedProduct(int64_t rows, DType result) {
  Job j;
  const QuantizedMatrix weights{.codes = j.g.strided(j.tensor(DType::kI8, {96, 70}, {1, 96})),
                                .scale = j.g.strided(j.tensor(DType::kF16, {3, 70}, {1, 3})),
                                .group = 32};
  j.g.store(matmul(j.g.strided(j.tensor(DType::kF16, {rows, 96})), weights, result), j.tensor(result, {rows, 70}));
  return j.runOn(backends::cpuBackend());
}

TEST(CpuPaths, QuantisedWeights) {
  EXPECT_EQ(pathOfQuantisedProduct(1, DType::kF16), "few rows in fixed point");
  EXPECT_EQ(pathOfQuantisedProduct(8, DType::kF32), "few rows in fixed point");
  EXPECT_EQ(pathOfQuantisedProduct(20, DType::kF16),
            kernels::cpu::fixedTilesPay() ? "packed in fixed point" : "packed");
  EXPECT_EQ(pathOfQuantisedProduct(20, DType::kF32), "packed");
}

}  // namespace
}  // namespace foothill
