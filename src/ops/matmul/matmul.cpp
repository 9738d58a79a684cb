#include "ops/matmul/factors.h"

namespace foothill::ops {
namespace {

constexpr Rule kCubeMathTypes = rule::range("cubeMathType", -1, 4);
constexpr Rules kProductRules{kAccumulated,
                              {rule::dtypes("@inputs @outputs", {.any = kNumbers, .chips = kSingleOrHalf}),
                               rule::castable("@inputs @outputs"), kCubeMathTypes}};
constexpr Rule kScalarFactors = rule::dtypes("beta alpha", kNumbers);

}  // namespace

extern constexpr Rules aclnnMatmulRules{
    kAccumulated,
    {rule::like(kProductRules), rule::ranks("self mat2", 1, kMaxRank), rule::ranks("self mat2", 1, 6).on(kChips)}};
void aclnnMatmul(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  Factors(g, self, mat2, cubeMathType).storeProduct(out);
}

extern constexpr Rules aclnnMatmulWeightNzRules = aclnnMatmulRules;
void aclnnMatmulWeightNz(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

extern constexpr Rules aclnnMmRules{kAccumulated, {rule::like(kProductRules), rule::rank("self mat2", 2)}};
void aclnnMm(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

extern constexpr Rules aclnnMvRules{kAccumulated,
                                    {rule::like(kProductRules), rule::rank("self", 2), rule::rank("vec", 1)}};
void aclnnMv(Graph& g, Input self, Input vec, Output out, int8_t cubeMathType) {
  aclnnMatmul(g, self, vec, out, cubeMathType);
}

extern constexpr Rules aclnnBatchMatMulRules{kAccumulated, {rule::like(kProductRules), rule::rank("self mat2", 3)}};
void aclnnBatchMatMul(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

extern constexpr Rules aclnnBatchMatMulWeightNzRules = aclnnBatchMatMulRules;
void aclnnBatchMatMulWeightNz(Graph& g, Input self, Input mat2, Output out, int8_t cubeMathType) {
  aclnnMatmul(g, self, mat2, out, cubeMathType);
}

// Never complex: PyTorch's wheel sends vdot here too, with no word of its conjugate.
extern constexpr Rules aclnnDotRules{
    kAccumulated,
    {rule::dtypes("self", {.any = kReals, .chips = kSingleOrHalf | DTypeSet{DType::kI8, DType::kU8, DType::kI32}}),
     rule::sameDType("self tensor out"), rule::rank("self tensor", 1)}};
void aclnnDot(Graph& g, Input self, Input tensor, Output out) { aclnnMatmul(g, self, tensor, out, 0); }

extern constexpr Rules aclnnAddmmRules{kAccumulated,
                                       {rule::like(kProductRules), kScalarFactors, rule::rank("mat1 mat2", 2)}};
void aclnnAddmm(Graph& g, Input self, Input mat1, Input mat2, ScalarInput beta, ScalarInput alpha, Output out,
                int8_t cubeMathType) {
  Factors(g, mat1, mat2, cubeMathType).storeSum(self, beta, alpha, out);
}

void aclnnInplaceAddmm(Graph& g, Output selfRef, Input mat1, Input mat2, ScalarInput beta, ScalarInput alpha,
                       int8_t cubeMathType) {
  aclnnAddmm(g, selfRef, mat1, mat2, beta, alpha, selfRef, cubeMathType);
}

extern constexpr Rules aclnnAddmmWeightNzRules = aclnnAddmmRules;
void aclnnAddmmWeightNz(Graph& g, Input self, Input mat1, Input mat2, ScalarInput beta, ScalarInput alpha, Output out,
                        int8_t cubeMathType) {
  aclnnAddmm(g, self, mat1, mat2, beta, alpha, out, cubeMathType);
}

extern constexpr Rules aclnnAddmvRules{
    kAccumulated,
    {rule::dtypes("@inputs @outputs", {.any = kNumbers, .chips = kCoreReals}), rule::castable("@inputs @outputs"),
     kScalarFactors, kCubeMathTypes, rule::rank("mat", 2), rule::rank("vec", 1)}};
void aclnnAddmv(Graph& g, Input self, Input mat, Input vec, ScalarInput alpha, ScalarInput beta, Output out,
                int8_t cubeMathType) {
  aclnnAddmm(g, self, mat, vec, beta, alpha, out, cubeMathType);
}

extern constexpr Rules aclnnBaddbmmRules{kAccumulated,
                                         {rule::like(kProductRules), kScalarFactors, rule::rank("batch1 batch2", 3)}};
void aclnnBaddbmm(Graph& g, Input self, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha, Output out,
                  int8_t cubeMathType) {
  aclnnAddmm(g, self, batch1, batch2, beta, alpha, out, cubeMathType);
}

void aclnnInplaceBaddbmm(Graph& g, Output selfRef, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha,
                         int8_t cubeMathType) {
  aclnnBaddbmm(g, selfRef, batch1, batch2, beta, alpha, selfRef, cubeMathType);
}

extern constexpr Rules aclnnAddbmmRules = aclnnBaddbmmRules;
void aclnnAddbmm(Graph& g, Input self, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha, Output out,
                 int8_t cubeMathType) {
  Factors factors(g, batch1, batch2, cubeMathType);
  factors.joinBatch();
  factors.storeSum(self, beta, alpha, out);
}

void aclnnInplaceAddbmm(Graph& g, Output selfRef, Input batch1, Input batch2, ScalarInput beta, ScalarInput alpha,
                        int8_t cubeMathType) {
  aclnnAddbmm(g, selfRef, batch1, batch2, beta, alpha, selfRef, cubeMathType);
}

extern constexpr Rules aclnnGemmRules{kAccumulated, {rule::like(kProductRules), rule::rank("A B", 2)}};
void aclnnGemm(Graph& g, Input a, Input b, Input c, float alpha, float beta, int64_t transA, int64_t transB, Output out,
               int8_t cubeMathType) {
  Factors(g, a, b, cubeMathType, {.left = transA != 0, .right = transB != 0})
      .storeSum(c, {"beta", Scalar::ofDouble(beta)}, {"alpha", Scalar::ofDouble(alpha)}, out);
}

// ggml also sends F32.
extern constexpr Rules aclnnTransMatmulWeightRules{
    kExact,
    {rule::dtypes("mmWeightRef",
                  {.any = kSingleOrHalf | DTypeSet{DType::kI8}, .chips = kHalves | DTypeSet{DType::kI8}}),
     rule::ranks("mmWeightRef", 2, 6), rule::notEmpty("mmWeightRef")}};
// Products read a weight through its strides, whatever its label, so there is nothing to prepare.
void aclnnTransMatmulWeight(Graph& /*g*/, Output mmWeightRef) { mmWeightRef.checkAddressable(); }

}  // namespace foothill::ops
