#include <aclnnop/aclnn_trans_matmul_weight.h>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

const HostTensor kLeft = f32({1, 2, 3, 4, 5, 6}, {2, 3});
const HostTensor kRight = f32({1, 0, 0, 1, 2, -1}, {3, 2});
const HostTensor kProduct = f32({7, -1, 16, -1}, {2, 2});

TEST(Matmul, Rows) {
  for (const Op& op : {OP(Mm), OP(Matmul), OP(MatmulWeightNz)}) expectRow(op, {kLeft, kRight, kProduct, 0});
  for (const Op& op : {OP(BatchMatMul), OP(BatchMatMulWeightNz)}) {
    expectRow(op, {kLeft.reshaped({2, 1, 3}), kRight.reshaped({1, 3, 2}), kProduct.reshaped({2, 1, 2}), 0});
  }
  expectRow(OP(Mv), {kLeft, f32({1, 0, 2}), f32({7, 16}), 0});
  expectRow(OP(Dot), {i32({1, 2, 3}), i32({4, 5, -6}), i32({-4}, {})});
  expectRow(OP(Mm), {kProduct, f32({0, 1, 1, 0}, {2, 2}), f32({-1, 7, -1, 16}, {2, 2}), 0}, "on top of either side");
  expectRow(OP(Mm), {blank(kF32, {2, 0}), blank(kF32, {0, 1}), f32({0, 0}, {2, 1}), 0}, "an empty sum");
  expectRow(OP(Mm),
            {i64({(int64_t{1} << 53) + 1}, {1, 1}), i64({3}, {1, 1}), i64({(int64_t{3} << 53) + 3}, {1, 1}), 0});
  expectRow(OP(Mm), {f32({0, 1}, {1, 2}), f32({kInf, 1}, {2, 1}), f32({kNaN}, {1, 1}), 0}, "no zero is skipped");
}

TEST(Matmul, IntegersWrapOnlyAtTheWidthOfTheResult) {
  for (const int64_t rows : {1, 9}) {
    const auto expectSum = [&](aclDataType sides, int64_t left, int64_t right, aclDataType result, int64_t sum) {
      expectRowIn(kDense, OP(Mm),
                  {full(sides, {rows, 4096}, left), full(sides, {4096, 9}, right), full(result, {rows, 9}, sum), 0});
    };
    expectSum(kI8, -128, -128, kI32, 67108864);
    expectSum(kI8, -128, -128, kF32, 67108864);
    expectSum(kU8, 255, 255, kI32, 266342400);
    expectSum(kI16, 3, -5, kI16, 4096);
    expectSum(kI32, 1 << 30, 3, kI64, int64_t{3} << 42);
  }
  expectRow(OP(Mm), {u8({200, 100}, {1, 2}), u8({3, 255}, {2, 1}), u8({244}, {1, 1}), 0});
  expectRow(OP(Addmm), {i8({1}), i8({100}, {1, 1}), i8({100}, {1, 1}), 2, 3, i32({30002}, {1, 1}), 0});
  expectRow(OP(Addmm), {i32({1}), i8({100}, {1, 1}), i8({100}, {1, 1}), 1, 1, i32({10001}, {1, 1}), 0});
}

// 1 + 2^-12 is exact in F32, a tie in a 910B's HF32, and below the precision of F16 and of a 950's HF32.
void expectExcess(int cubeMathType, double excess) {
  expectRow(OP(Mm), {f32({1 + 0x1p-12, 1}, {1, 2}), f32({1, -1}, {2, 1}), f32({excess}, {1, 1}), cubeMathType});
}

TEST(Matmul, EveryCubeMathTypeIsExactByDefault) {
  for (const int type : {0, 1, 2, 3, 4}) expectExcess(type, 0x1p-12);
}

TEST(Chip910BMatmul, CubeMathTypeRoundsTheFactors) {
  for (const int type : {0, 4}) expectExcess(type, 0x1p-12);
  for (const int type : {1, 3}) expectExcess(type, 0x1p-11);
  expectExcess(2, 0);
  expectRow(OP(Mm), {f16({2048, 1}, {1, 2}), f16({1, 1}, {2, 1}), f32({2048}, {1, 1}), 0}, "the result is F16 first");
  expectRefusal(OP(Mm), {blank(kI32, {1, 1}), blank(kI32, {1, 1}), blank(kI32, {1, 1}), 0}, kInvalid, {"INT32"});
}

TEST(Chip950Matmul, CubeMathTypeRoundsTheFactors) {
  for (const int type : {0, 4}) expectExcess(type, 0x1p-12);
  for (const int type : {1, 2, 3}) expectExcess(type, 0);
  expectRow(OP(Mm), {f16({2048, 1}, {1, 2}), f16({1, 1}, {2, 1}), f32({2049}, {1, 1}), 0});
}

TEST(Matmul, LongSumsKeepTheirLowBits) {
  for (const int64_t rows : {1, 9}) {
    expectRowIn(kDense, OP(Mm),
                {full(kF16, {rows, 5000}, 1), full(kF16, {5000, 9}, 1), full(kF16, {rows, 9}, 5000), 0});
  }
  constexpr int64_t kCount = 1 << 25;
  const DeviceTensor ones = upload(f32({1})).view({{kCount}, {0}});
  expectRowIn(kDense, OP(Dot), {ones, ones, f32({kCount}, {})});
}

TEST(Matmul, ReadsAPreparedWeightAsStridedData) {
  const HostTensor weight = f16({1, 0, 2, 0, 1, -1}, {2, 3});
  expectRow(OP(TransMatmulWeight), {becomes(weight, weight)});
  const DeviceTensor prepared = upload(weight).view({{3, 2}, {1, 3}}).labelled(ACL_FORMAT_FRACTAL_NZ);
  expectRow(OP(Mm), {kLeft, prepared, kProduct, 2});
}

TEST(Matmul, WeightSizesArePaddedAsOnAChip) {
  const auto sizeOf = [](const Shape& shape, aclDataType dtype, aclnnStatus status = 0) {
    const std::shared_ptr<aclIntArray> array(aclCreateIntArray(shape.data(), shape.size()), aclDestroyIntArray);
    uint64_t size = 0;
    EXPECT_EQ(dtype == ACL_DT_UNDEFINED ? aclnnCalculateMatmulWeightSize(array.get(), &size)
                                        : aclnnCalculateMatmulWeightSizeV2(array.get(), dtype, &size),
              status);
    return size;
  };
  EXPECT_EQ(sizeOf({17, 33}, ACL_DT_UNDEFINED), 32 * 48);
  EXPECT_EQ(sizeOf({3, 17, 33}, kBF16), 3 * 32 * 48);
  EXPECT_EQ(sizeOf({17, 33}, kI8), 32 * 64);
  for (const Shape& bad : {Shape{4}, Shape{4, 0}, Shape{INT64_MAX, 2}}) sizeOf(bad, kF16, kInvalid);
}

TEST(Addmm, Rows) {
  const HostTensor ones = full(kF32, {2, 2}, 1);
  const HostTensor sum = f32({17, 1, 35, 1}, {2, 2});
  for (const Op& op : {OP(Addmm), OP(AddmmWeightNz)}) expectRow(op, {f32({1, 1}), kLeft, kRight, 3, 2, sum, 0});
  expectRow(OP(Addmm), {f32({kNaN}), kLeft, kRight, 0, 1, kProduct, 0}, "beta 0 ignores self");
  expectRow(OP(InplaceAddmm), {becomes(ones, f32({8, 0, 17, 0}, {2, 2})), kLeft, kRight, 1, 1, 0});
  expectRow(OP(Addmv), {f32({1, 1}), kLeft, f32({1, 0, 2}), 2, 3, f32({17, 35}), 0}, "alpha comes first");
  expectRow(OP(Addmv), {bools({0}), bools({1, 1, 0, 0}, {2, 2}), bools({1, 1}), 1, 1, bools({1, 0}), 0});
  expectRow(OP(Gemm), {kRight, kLeft, ones, 2.0, 3.0, 1, 1, f32({17, 35, 1, 1}, {2, 2}), 0});

  const HostTensor left = kLeft.reshaped({1, 2, 3});
  const HostTensor right = kRight.reshaped({1, 3, 2});
  expectRow(OP(Baddbmm), {ones, left, right, 3, 2, sum.reshaped({1, 2, 2}), 0});
  expectRow(OP(InplaceBaddbmm), {becomes(ones.reshaped({1, 2, 2}), sum.reshaped({1, 2, 2})), left, right, 3, 2, 0});
  expectRow(OP(Addbmm), {f32({1}), kLeft.reshaped({2, 1, 3}), right, 1, 1, f32({24, -1}, {1, 2}), 0});
  expectRow(OP(InplaceAddbmm), {becomes(ones, sum), left, right, 3, 2, 0});
}

TEST(VectorProducts, Rows) {
  const HostTensor outer = f32({3, 4, 6, 8}, {2, 2});
  expectRow(OP(Ger), {i32({1, 2}), f32({3, 4}), outer});
  expectRow(OP(Einsum), {listOf({f32({1, 2}), f32({3, 4})}), "a,b->ab", outer});
  expectRow(OP(Addr), {f32({kNaN}), f32({1, 2}), f32({3, 4}), 0, nullptr, outer});
  expectRow(OP(InplaceAddr), {becomes(outer, f32({9, 12, 18, 24}, {2, 2})), f32({1, 2}), f32({3, 4}), nullptr, 2});
  expectRow(OP(LinalgCross), {i32({1, 2, 3}), i32({4, 5, 6}), -1, i32({-3, 6, -3})});
}

TEST(Matmul, Refusals) {
  const HostTensor out = blank(kF32, {2, 2});
  expectRefusal(OP(Addmm), {out, kLeft, blank(kF32, {4, 2}), 1, 1, out, 0}, kInvalid, {"[2, 3]", "[4, 2]"});
  expectRefusal(OP(Addmm), {kLeft, kLeft, kRight, 1, 1, out, 0}, kInvalid, {"self", "[2, 3]"});
  expectRefusal(OP(Mm), {kLeft, kRight, blank(kF32, {2, 3}), 0}, kInvalid, {"out", "[2, 2]"});
  expectRefusal(OP(Mm), {kLeft, kRight, blank(kI32, {2, 2}), 0}, kInvalid, {"INT32"});
  expectRefusal(OP(Mm), {kLeft, kRight, out, 5}, kInvalid, {"cubeMathType"});
  expectRefusal(OP(Mm), {f32({1, 2, 3}), kRight, out, 0}, kInvalid, {"self"});
  expectRefusal(OP(Matmul), {blank(kF32, {2, 2, 3}), blank(kF32, {3, 3, 2}), out, 0}, kInvalid, {"broadcast"});
  expectRefusal(OP(Einsum), {listOf({out, out}), "ab,bc->ac", out}, kInvalid, {"ab,bc->ac"});
  expectRefusal(OP(Addr), {any(kI32), any(kI32), any(kI32), 0.5, 1, blank(kI32, {1, 1})}, kInvalid, {"beta"});
  const HostScalar complex(kC64, {1, 1});
  expectRefusal(OP(Addmm), {out, kLeft, kRight, 1, complex, out, 0}, kInvalid, {"alpha is complex"});
  expectRefusal(OP(Addr), {out, f32({1, 2}), f32({1, 2}), complex, 1, out}, kInvalid, {"beta", "is complex"});
  expectRefusal(OP(LinalgCross), {out, out, 0, out}, kInvalid, {"extent of 3"});
}

}  // namespace
}  // namespace foothill::test
