#include <random>

#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

TEST(WeightQuantBatchMatmul, Rows) {
  const HostTensor x = f16({1, 2}, {1, 2});
  const HostTensor weight = i8({-128, 3, 127, -5}, {2, 2});
  expectRow(OP(WeightQuantBatchMatmulV2),
            {x, weight, f16({0.5}), nullptr, nullptr, nullptr, nullptr, 0, f16({63, -3.5}, {1, 2})});
  expectRow(OP(WeightQuantBatchMatmulV3),
            {x, weight, f16({1, 2}), f16({1, -1}), nullptr, nullptr, f16({1, 2}), 0, 1, f16({130, -18}, {1, 2})});
  expectRowIn(kDense, OP(WeightQuantBatchMatmulV2),
              {f16({2}, {1, 1}), i32({0x789F3210}, {1, 1}), f16({1}), nullptr, nullptr, nullptr, nullptr, 0,
               f16({0, 2, 4, 6, -2, -14, -16, 14}, {1, 8})},
              {}, "eight codes in a word, the lowest first");
}

TEST(WeightQuantBatchMatmul, PackedScalesAndQuantisedResults) {
  constexpr int64_t kPackedHalf = 0x4000'3F00'0000;
  const Named sides{
      {"x", f16({1, 2}, {1, 2})}, {"weight", i8({-128, 3, 127, -5}, {2, 2})}, {"antiquantScale", f16({1})}};
  for (const Op& op : {OP(WeightQuantBatchMatmulV2), OP(WeightQuantBatchMatmulV3)}) {
    expectRow(op, sides.with({{"antiquantScale", i64({kPackedHalf})},
                              {"antiquantOffset", i32({1})},
                              {"y", f16({64.5, -2}, {1, 2})}}));
    expectRow(op, sides.with({{"quantScale", i64({kPackedHalf | int64_t{3} << 37})}, {"y", i8({66, 0}, {1, 2})}}));
    expectRow(op, sides.with({{"antiquantOffset", f16({0})},
                              {"bias", f16({0, 1})},
                              {"quantScale", f32({2, 2})},
                              {"quantOffset", f32({0, 1})},
                              {"y", i8({127, -11}, {1, 2})}}));
    expectRow(op, sides.with({{"x", bf16({1, 2}, {1, 2})},
                              {"antiquantScale", bf16({1})},
                              {"antiquantOffset", bf16({1})},
                              {"bias", f32({1, 1})},
                              {"y", bf16({130, -3}, {1, 2})}}));
    const Named pairs{{"weight", nibbles(ACL_INT4, {7, -8, 3, 1}, {2, 2})}, {"y", f16({13, -6}, {1, 2})}};
    expectRowIn(kDense, op, sides.with(pairs).of(op));
    expectAccepted(op, sides.with({{"weight", blank(kI32, {2, 1})}, {"y", blank(kF16, {1, 8})}}));
  }
}

// llama.cpp cuts its weights into pieces of 65,535 columns.
TEST(Chip910BWeightQuantBatchMatmul, TakesAtMost65535Columns) {
  const auto withColumns = [](int64_t columns) {
    return Named{{"x", Descriptor{kF16, {1, 64}}},
                 {"weight", Descriptor{kI8, {64, columns}, {1, 64}}},
                 {"antiquantScale", Descriptor{kF16, {2, columns}, {1, 2}}},
                 {"antiquantGroupSize", 32},
                 {"y", Descriptor{kF16, {1, columns}}}};
  };
  expectAccepted(OP(WeightQuantBatchMatmulV2), withColumns(65535));
  expectRefusal(OP(WeightQuantBatchMatmulV2), withColumns(65536), {"65535"});
}

TEST(Chip910BWeightQuantBatchMatmul, TakesAPackedScaleOnlyForSomeShapes) {
  const Named call{{"x", Descriptor{kF16, {96, 64}}},
                   {"weight", Descriptor{kI8, {64, 64}, {1, 64}}},
                   {"antiquantScale", Descriptor{kI64, {64}}},
                   {"antiquantOffset", Descriptor{kI32, {64}}},
                   {"y", Descriptor{kF16, {96, 64}}}};
  for (const Op& op : {OP(WeightQuantBatchMatmulV2), OP(WeightQuantBatchMatmulV3)}) {
    expectAccepted(op, call);
    expectRefusal(op, call.with("weight", Descriptor{kI8, {64, 32}}), {"packed"});
    expectRefusal(op, call.with({{"x", Descriptor{kF16, {97, 64}}}, {"y", Descriptor{kF16, {97, 64}}}}), {"packed"});
  }
}

// As ggml has them: each column's codes are consecutive, and so are its scales, and both views have an offset that
// their storage shapes leave out. The sums are small whole numbers, so they are exact in any order.
void expectTransposedCodes(aclDataType dtype, int64_t rows, int64_t depth, int64_t columns, int64_t group) {
  std::mt19937 random(depth);
  const int64_t groups = (depth - 1) / group + 1;
  const int64_t perByte = dtype == kI8 ? 1 : 2;
  HostTensor x = blank(kF16, {rows, depth});
  HostTensor bytes = full(kI8, {(columns + 1) * depth / perByte}, 0);
  HostTensor scales = blank(kF16, {(columns + 1) * groups});
  for (size_t i = 0; i < x.size(); ++i) x.set(i, static_cast<int>(random() % 3) - 1);
  for (size_t i = 0; i < scales.size(); ++i) scales.set(i, 1 + random() % 3);
  std::vector<long double> sums(rows * columns);
  for (int64_t i = depth; i < (columns + 1) * depth; ++i) {
    const int code = static_cast<int>(random() % 16) - 8;
    bytes.bytes[i / perByte] |= perByte == 1 ? code : (code & 15) << (i % 2 * 4);
    const long double weight = code * scales.get(i / depth * groups + i % depth / group).re;
    for (int64_t row = 0; row < rows; ++row)
      sums[row * columns + i / depth - 1] += x.get(row * depth + i % depth).re * weight;
  }
  const auto afterOneColumn = [&](const HostTensor& values, aclDataType type, int64_t length) {
    const DeviceTensor memory = upload(values);
    return memory.describedBy(
        {type, {length, columns}, {1, length}, length, {length * columns}, ACL_FORMAT_ND, memory.data()});
  };
  expectRowIn(kDense, OP(WeightQuantBatchMatmulV2),
              {x, afterOneColumn(bytes, dtype, depth), afterOneColumn(scales, kF16, groups), nullptr, nullptr, nullptr,
               nullptr, group, tensorOf(kF16, {sums.begin(), sums.end()}, {rows, columns})});
}

TEST(WeightQuantBatchMatmul, CodesAlongTheDepth) {
  for (const aclDataType dtype : {kI8, ACL_INT4}) {
    expectTransposedCodes(dtype, 1, 32, 1, 32);
    expectTransposedCodes(dtype, 1, 576, 67, 32);
    expectTransposedCodes(dtype, 3, 2150, 5, 96);
    expectTransposedCodes(dtype, 2, 2112, 39, 128);
    expectTransposedCodes(dtype, 1, 96, 9, 64);
    expectTransposedCodes(dtype, 10, 354, 19, 32);
  }
}

TEST(WeightQuantBatchMatmul, Refusals) {
  const HostTensor x = blank(kF16, {1, 64});
  const HostTensor y = blank(kF16, {1, 2});
  const auto expectNamed = [&](const Arg& weight, const Arg& scale, const Arg& quantScale, int group,
                               const char* name) {
    expectRefusal(OP(WeightQuantBatchMatmulV2), {x, weight, scale, nullptr, quantScale, nullptr, nullptr, group, y},
                  kInvalid, {name});
  };
  const HostTensor weight = blank(kI8, {64, 2});
  expectNamed(blank(kI8, {32, 2}), any(kF16), nullptr, 0, "weight");
  expectNamed(weight, blank(kF16, {1, 2}), nullptr, 32, "antiquantScale");
  expectNamed(weight, any(kF16), nullptr, 20, "antiquantGroupSize");
  expectNamed(weight, any(kF16), any(kU64), 0, "quantScaleOptional");
  expectNamed(Descriptor{ACL_INT4, {64, 2}, {2, 1}, 1}, any(kF16), nullptr, 0, "whole bytes");
}

}  // namespace
}  // namespace foothill::test
