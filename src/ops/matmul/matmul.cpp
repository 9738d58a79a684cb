#include "ops/matmul/factors.h"

namespace foothill::ops {
namespace {

void requireRanks(Input left, int leftRank, Input right, int rightRank) {
  require::rankIs(left, leftRank);
  require::rankIs(right, rightRank);
}

void storeScaledSum(const Factors& factors, Input self, ScalarInput beta, ScalarInput alpha, Output out) {
  require::dtypeIn(kNumbers, beta, alpha);
  factors.storeSum(self, beta, alpha, out);
}

}  // namespace

void aclnnMatmul(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  Factors(g, self, mat2, cubeMathType).storeProduct(out);
}

void aclnnMatmulWeightNz(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

void aclnnMm(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  requireRanks(self, 2, mat2, 2);
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

void aclnnMv(Graph& g, Input self, Input vec, Output out, int8_t cubeMathType) {
  requireRanks(self, 2, vec, 1);
  aclnnMatmul(g, self, vec, out, cubeMathType);
}

void aclnnBatchMatMul(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  requireRanks(self, 3, mat2, 3);
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

void aclnnBatchMatMulWeightNz(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  aclnnBatchMatMul(g, self, mat2, out, cubeMathType);
}

void aclnnDot(Graph& g, Input self, Input tensor, Output out) {
  requireRanks(self, 1, tensor, 1);
  require::sameDType(tensor, self);
  require::sameDType(out, self);
  // PyTorch's wheel sends vdot here too, with no word of its conjugate.
  require::dtypeIn(kReals, self);
  Factors(g, self, tensor, 0, kSingleOrHalf | DTypeSet{DType::kI8, DType::kU8, DType::kI32}).storeProduct(out);
}

void aclnnAddmm(Graph& g, Input self, Input mat1, Input mat2, ScalarInput beta, ScalarInput alpha, Output out,
                int8_t cubeMathType) {
  requireRanks(mat1, 2, mat2, 2);
  storeScaledSum({g, mat1, mat2, cubeMathType}, self, beta, alpha, out);
}

void aclnnInplaceAddmm(Graph& g, Output selfRef, Input mat1, Input mat2, ScalarInput beta, ScalarInput alpha,
                       int8_t cubeMathType) {
  aclnnAddmm(g, selfRef, mat1, mat2, beta, alpha, selfRef, cubeMathType);
}

void aclnnAddmmWeightNz(Graph& g, Input self, Input mat1, Input mat2, ScalarInput beta, ScalarInput alpha, Output out,
                        int8_t cubeMathType) {
  aclnnAddmm(g, self, mat1, mat2, beta, alpha, out, cubeMathType);
}

void aclnnAddmv(Graph& g, Input self, Input mat, Input vec, ScalarInput alpha, ScalarInput beta, Output out,
                int8_t cubeMathType) {
  requireRanks(mat, 2, vec, 1);
  storeScaledSum({g, mat, vec, cubeMathType, kCore - kComplex}, self, beta, alpha, out);
}

void aclnnBaddbmm(Graph& g, Input self, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha, Output out,
                  int8_t cubeMathType) {
  requireRanks(batch1, 3, batch2, 3);
  storeScaledSum({g, batch1, batch2, cubeMathType}, self, beta, alpha, out);
}

void aclnnInplaceBaddbmm(Graph& g, Output selfRef, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha,
                         int8_t cubeMathType) {
  aclnnBaddbmm(g, selfRef, batch1, batch2, beta, alpha, selfRef, cubeMathType);
}

void aclnnAddbmm(Graph& g, Input self, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha, Output out,
                 int8_t cubeMathType) {
  requireRanks(batch1, 3, batch2, 3);
  Factors factors(g, batch1, batch2, cubeMathType);
  factors.joinBatch();
  storeScaledSum(factors, self, beta, alpha, out);
}

void aclnnInplaceAddbmm(Graph& g, Output selfRef, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha,
                        int8_t cubeMathType) {
  aclnnAddbmm(g, selfRef, batch1, batch2, beta, alpha, selfRef, cubeMathType);
}

void aclnnGemm(Graph& g, Input a, Input b, Input c, float alpha, float beta, int64_t transA, int64_t transB, Output out,
               int8_t cubeMathType) {
  requireRanks(a, 2, b, 2);
  Factors(g, a, b, cubeMathType, kSingleOrHalf, {.left = transA != 0, .right = transB != 0})
      .storeSum(c, Scalar::ofDouble(beta), Scalar::ofDouble(alpha), out);
}

// Products read a weight through its strides, whatever its label, so there is nothing to prepare.
void aclnnTransMatmulWeight(Graph& g, Output mmWeightRef) {
  // ggml also sends F32.
  require::dtypeIn((g.chip() == Chip::kAny ? kSingleOrHalf : kHalves) | DTypeSet{DType::kI8}, mmWeightRef);
  require::rankIn(mmWeightRef, 2, 6);
  require::notEmpty(mmWeightRef);
  mmWeightRef.checkAddressable();
}

}  // namespace foothill::ops
