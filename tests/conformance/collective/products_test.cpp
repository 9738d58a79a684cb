// On a group of one rank. tests/hccl/operators has several.
#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

// x1 x2 is {1, 8, 3, 18}.
Named plainProduct(aclDataType dtype = kF16) {
  return {{"x1", tensorOf(dtype, {1, 2, 3, 4}, {2, 2})},
          {"x2", tensorOf(dtype, {1, 2, 0, 3}, {2, 2})},
          {"bias", tensorOf(dtype, {10, 20})},
          {"group", "foothill_self"},
          {"output", tensorOf(dtype, {11, 28, 13, 38}, {2, 2})}};
}

Named integerProduct() {
  return plainProduct(kI8).with(
      {{"bias", i32({10, 20})}, {"x2Scale", f32({2, 0.5})}, {"output", f16({22, 14, 26, 19}, {2, 2})}});
}

Named productWithRowScales() {
  return integerProduct().with({{"x1Scale", f32({1, -2})}, {"output", f16({22, 14, -52, -38}, {2, 2})}});
}

Named productOfFloat8() {
  return productWithRowScales().with({{"x1", e4m3({0x38, 0x40, 0x44, 0x48}, {2, 2})},
                                      {"x2", e5m2({0x3C, 0x40, 0, 0x42}, {2, 2})},
                                      {"bias", f32({10, 20})}});
}

TEST(SharedProducts, AllReduced) {
  expectRow(OP(MatmulAllReduce), plainProduct().with("reduceOp", "sum"));
  for (const Op& op : {OP(MatmulAllReduceV2), OP(MatmulAllReduceV3)}) {
    expectRow(op, plainProduct(kBF16).with({{"x1", bf16({1, 2, 3, 4}, {2, 1, 2})},
                                            {"x3", bf16({1, 1, 0, -1}, {2, 1, 2})},
                                            {"output", bf16({12, 29, 13, 37}, {2, 1, 2})}}));
  }
  expectRefusal(OP(MatmulAllReduce), plainProduct().with("group", "nobody"), {"group", "nobody", "HcclGetCommName"});
  expectRefusal(OP(MatmulAllReduce), plainProduct().with("x2", blank(kF16, {3, 2})), {"x2", "2 rows"});
  expectRefusal(OP(MatmulAllReduce), plainProduct().with("output", blank(kF16, {2, 3})), {"output", "[2, 2]"});
}

TEST(SharedProducts, OfCodesAllReduced) {
  const Named addend{{"x3", f16({1, 0, 0, 0}, {2, 2})}};
  expectRow(OP(QuantMatmulAllReduce), integerProduct().with(addend).with("output", f16({23, 14, 26, 19}, {2, 2})));
  expectRow(OP(QuantMatmulAllReduce), integerProduct().with("x2Scale", u64({0x40000000, 0x3F000000})), {}, "packed");
  expectAccepted(
      OP(QuantMatmulAllReduce),
      integerProduct().with({{"x1", blank(kE4M3, {2, 2})}, {"x2", blank(kE4M3, {2, 2})}, {"bias", f32({1, 1})}}));
  const Named scaled = productWithRowScales().with(addend).with("output", f16({23, 14, -52, -38}, {2, 2}));
  for (const Op& op : {OP(QuantMatmulAllReduceV2), OP(QuantMatmulAllReduceV3), OP(QuantMatmulAllReduceV4),
                       OP(QuantMatmulAllReduceV5)}) {
    expectRow(op, scaled);
    expectRow(op, productOfFloat8());
  }
  // {23, 14, -52, -38} becomes {24, 14, -52, -32}, since -152 steps saturate.
  const Named inSteps{{"commQuantScale1", f16({4, 0.25})}, {"commQuantScale2", f16({5, 3})}};
  for (const Op& op : {OP(QuantMatmulAllReduceV3), OP(QuantMatmulAllReduceV4), OP(QuantMatmulAllReduceV5)}) {
    expectRow(op, scaled.with(inSteps).with("output", f16({25, 15, -50, -33}, {2, 2})));
  }
  expectRefusal(OP(QuantMatmulAllReduceV4), productOfFloat8().with("x2", blank(kI8, {2, 2})), {"x2", "INT8"});
}

TEST(SharedProducts, OfQuantisedWeightsAllReduced) {
  for (const Op& op : {OP(WeightQuantMatmulAllReduce), OP(WeightQuantMatmulAllReduceV2)}) {
    expectRow(op, plainProduct().with({{"x2", i8({1, 2, 0, 3}, {2, 2})},
                                       {"antiquantScale", f16({2, 0.5})},
                                       {"antiquantOffset", f16({1, -1})},
                                       {"x3", f16({0, 0, 0, 1}, {2, 2})},
                                       {"output", f16({18, 22.5, 30, 26.5}, {2, 2})}}));
  }
  expectRow(OP(WeightQuantMatmulAllReduce), plainProduct().with({{"x2", e5m2({0x3C, 0x40, 0, 0x42}, {2, 2})},
                                                                 {"antiquantScale", f16({2, 0.5})},
                                                                 {"output", f16({12, 24, 16, 29}, {2, 2})}}));
  expectAccepted(OP(WeightQuantMatmulAllReduceV2),
                 plainProduct().with({{"x2", blank(kE5M2, {2, 2})}, {"antiquantScale", f16({1})}}));
  expectRow(OP(WeightQuantMatmulAllReduce), Named{{"x1", full(kF16, {1, 40}, 1)},
                                                  {"x2", full(kI8, {40, 1}, 2)},
                                                  {"antiquantScale", f16({1, 10}, {2, 1})},
                                                  {"antiquantGroupSize", 32},
                                                  {"group", "foothill_self"},
                                                  {"output", f16({224}, {1, 1})}});
}

TEST(SharedProducts, GatheredOrScattered) {
  for (const Op& op : {OP(AllGatherMatmul), OP(AllGatherMatmulV2)}) {
    expectRow(op, plainProduct().with("gatherOut", f16({1, 2, 3, 4}, {2, 2})));
    expectRow(op, plainProduct().with("gatherOut", blank(kF16, {0})));
  }
  for (const Op& op : {OP(MatmulReduceScatter), OP(MatmulReduceScatterV2)}) expectRow(op, plainProduct());
  for (const Op& op : {OP(AllGatherMatmulV2), OP(MatmulReduceScatterV2)}) {
    expectRow(op, productWithRowScales().with("x1Scale", f32({1, -2}, {2, 1})));
    expectRow(op, productOfFloat8());
    expectRefusal(op, plainProduct().with("x2Scale", f32({1})), {"x2Scale", "takes no scale"});
  }
}

TEST(SharedProducts, Traded) {
  for (const Op& op : {OP(MatmulAlltoAll), OP(MatmulAlltoAllV2)}) {
    expectRow(op, plainProduct().with("alltoAllAxes", ints({-1, -2})));
    expectRefusal(op, plainProduct().with("alltoAllAxes", ints({-2, -1})), {"alltoAllAxes", "[-1, -2]"});
  }
  const HostTensor rows = f16({1, 2, 3, 4}, {2, 2});
  for (const Op& op : {OP(AlltoAllMatmul), OP(AlltoAllMatmulV2)}) {
    expectRow(op, plainProduct().with({{"x1", f16({1, 3, 2, 4}, {2, 2})},
                                       {"x2", f16({1, 0, 2, 3}, {2, 2})},
                                       {"transposeX1", true},
                                       {"transposeX2", true},
                                       {"alltoAllOut", rows}}));
  }
  const Named modes{{"x1QuantMode", 3}, {"x2QuantMode", 2}, {"commQuantDtype", -1}};
  for (const Op& op : {OP(QuantMatmulAlltoAll), OP(QuantMatmulAlltoAllV2)}) {
    expectRow(op, productWithRowScales().with(modes));
    expectRow(op, productOfFloat8().with(modes));
    expectRefusal(op, productWithRowScales().with(modes).with("x2QuantMode", 1), {"x2Scale"});
  }
  // The smoothed rows are {127, 2.5} and {-254, 8}, whose codes are {127, 2} and {-127, 4}.
  const HostTensor x = f16({127, 1.25, -254, 4}, {2, 2});
  const Named dynamic = integerProduct().with(modes).with({{"x1", x},
                                                           {"x1Scale", f32({1, 2})},
                                                           {"x1QuantMode", 7},
                                                           {"x1QuantDtype", static_cast<int>(kI8)},
                                                           {"alltoAllOut", x},
                                                           {"output", f16({274, 140, -468, -222}, {2, 2})}});
  for (const Op& op : {OP(AlltoAllQuantMatmul), OP(AlltoAllQuantMatmulV2)}) {
    expectRow(op, dynamic);
    expectAccepted(
        op,
        dynamic.with({{"x2", blank(kE4M3, {2, 2})}, {"bias", f32({1, 1})}, {"x1QuantDtype", static_cast<int>(kE5M2)}}));
  }
}

// E8M0 codes: 127 stands for 1.
HostTensor exponents(const std::vector<Number>& codes, const Shape& shape) {
  HostTensor scales = tensorOf(kU8, codes, shape);
  scales.dtype = kE8M0;
  return scales;
}

// 32 ones and 2 more, with scales of 1 and 2 on the left, and 4 and 8 on the right, make 160.
Named productOfMx() {
  return {{"x1", full(kE4M3, {1, 34}, 0x38)},
          {"x2", full(kE4M3, {34, 1}, 0x38)},
          {"x1Scale", exponents({127, 128}, {1, 1, 2})},
          {"x2Scale", exponents({129, 130}, {1, 1, 2})},
          {"bias", f32({1})},
          {"group", "foothill_self"},
          {"output", f16({161}, {1, 1})}};
}

TEST(SharedProducts, WithScalesForBlocks) {
  const Named options = productOfMx().withIfAny({{"x1QuantMode", 6},
                                                 {"x2QuantMode", 6},
                                                 {"commQuantDtype", -1},
                                                 {"x1QuantDtype", static_cast<int>(kE5M2)},
                                                 {"gatherOut", full(kE4M3, {1, 34}, 0x38)}});
  for (const Op& op :
       {OP(QuantMatmulAllReduceV2), OP(QuantMatmulAllReduceV3), OP(QuantMatmulAllReduceV4), OP(QuantMatmulAllReduceV5),
        OP(AllGatherMatmulV2), OP(MatmulReduceScatterV2), OP(QuantMatmulAlltoAll), OP(QuantMatmulAlltoAllV2),
        OP(AlltoAllQuantMatmul), OP(AlltoAllQuantMatmulV2)}) {
    expectRowIn(kStrided, op, options.of(op));
    expectAccepted(op, options.withIfAny({{"x1", Descriptor{ACL_FLOAT4_E2M1, {1, 34}}},
                                          {"gatherOut", Descriptor{ACL_FLOAT4_E2M1, {1, 34}}},
                                          {"x2", Descriptor{ACL_FLOAT4_E2M1, {34, 2}}},
                                          {"x2Scale", blank(kE8M0, {1, 2, 2})},
                                          {"bias", nullptr},
                                          {"output", blank(kF16, {1, 2})}}));
  }
  expectAccepted(OP(QuantMatmulAllReduce), Named{{"x1", blank(kE4M3, {1, 2})},
                                                 {"x2", blank(kE4M3, {2, 2})},
                                                 {"x2Scale", blank(kE8M0, {1, 2, 2})},
                                                 {"group", "foothill_self"},
                                                 {"output", blank(kF16, {1, 2})}});
  // Blocks of 2 rows by 1 term on the left, and of 1 term by 2 columns on the right.
  expectRow(OP(QuantMatmulAllReduceV4), productOfFloat8().with({{"x1Scale", f32({1, 2}, {1, 2})},
                                                                {"x2Scale", f32({3, 0.5}, {2, 1})},
                                                                {"groupSize", int64_t{2} << 32 | 2 << 16 | 1},
                                                                {"output", f16({13, 32, 19, 50}, {2, 2})}}));
  expectRow(OP(AllGatherMatmulV2), Named{{"x1", nibbles(ACL_FLOAT4_E2M1, {2, 5}, {1, 2})},
                                         {"x2", nibbles(ACL_FLOAT4_E2M1, {2, 4, 1, 10}, {2, 2})},
                                         {"x1Scale", exponents({128, 0}, {1, 1, 2})},
                                         {"x2Scale", exponents({127, 0, 129, 0}, {1, 2, 2})},
                                         {"group", "foothill_self"},
                                         {"output", f16({5, -8}, {1, 2})}});
  expectRefusal(OP(QuantMatmulAllReduceV4), productOfFloat8().with("groupSize", 32), {"groupSize", "blocks"});
}

TEST(Chip910BSharedProducts, NeedLongSums) {
  const Named sides{{"x1", full(kF16, {1, 256}, 1)},
                    {"x2", full(kF16, {256, 1}, 2)},
                    {"bias", f16({0})},
                    {"group", "foothill_self"},
                    {"output", f16({512}, {1, 1})}};
  const Named codes{{"x1", full(kI8, {1, 256}, 1)},
                    {"x2", full(kI8, {256, 1}, 2)},
                    {"bias", i32({0})},
                    {"x1Scale", f32({0.5})},
                    {"x2Scale", f32({2})}};
  for (const Op& op :
       {OP(AllGatherMatmul), OP(AllGatherMatmulV2), OP(MatmulReduceScatter), OP(MatmulReduceScatterV2)}) {
    expectRow(op, sides.withIfAny({{"gatherOut", full(kF16, {1, 256}, 1)}}));
    expectRefusal(op, plainProduct(), {"x1", "256"});
  }
  for (const Op& op : {OP(AllGatherMatmulV2), OP(MatmulReduceScatterV2)}) expectRow(op, sides.with(codes));
}

// Expert 0 has one row, and expert 1 has two.
Named groupedProduct() {
  return {{"gmmX", f16({1, 2, 3}, {3, 1})},
          {"gmmWeight", f16({1, 2, 3, 4}, {2, 1, 2})},
          {"mmX", f16({1, 2}, {1, 2})},
          {"mmWeight", f16({3, 4}, {1, 2})},
          {"transMmWeight", true},
          {"group", "foothill_self"},
          {"epWorldSize", 1},
          {"sendCounts", ints({1, 2})},
          {"recvCounts", ints({1, 2})},
          {"gmmY", f16({1, 2, 6, 8, 9, 12}, {3, 2})},
          {"mmY", f16({11}, {1, 1})}};
}

TEST(SharedProducts, OfExperts) {
  for (const Op& op : {OP(AlltoAllvGroupedMatMul), OP(AlltoAllvGroupedMatMulV2), OP(GroupedMatMulAlltoAllv),
                       OP(GroupedMatMulAlltoAllvV2)}) {
    expectRow(op, groupedProduct().withIfAny({{"permuteOutFlag", true}, {"permuteOut", f16({1, 2, 3}, {3, 1})}}));
    expectRefusal(op, groupedProduct().with("sendCounts", ints({1, 1})), {"sendCounts", "adds up to 2"});
    expectRefusal(op, groupedProduct().with("epWorldSize", 2), {"epWorldSize", "must be 1"});
  }
  const HostTensor codes = e4m3({0x38, 0x40, 0x44}, {3, 1});
  const Named quantised = groupedProduct().with({{"gmmX", codes},
                                                 {"gmmWeight", e4m3({0x38, 0x40, 0x44, 0x48}, {2, 1, 2})},
                                                 {"gmmXScale", f32({2})},
                                                 {"gmmWeightScale", f32({1, 0.25})},
                                                 {"mmX", e4m3({0x38, 0x40}, {1, 2})},
                                                 {"mmWeight", e4m3({0x44, 0x48}, {1, 2})},
                                                 {"mmXScale", f32({2})},
                                                 {"mmWeightScale", f32({3})},
                                                 {"gmmXQuantMode", 1},
                                                 {"gmmWeightQuantMode", 1},
                                                 {"mmXQuantMode", 1},
                                                 {"mmWeightQuantMode", 1},
                                                 {"gmmY", f16({2, 4, 3, 4, 4.5, 6}, {3, 2})},
                                                 {"mmY", f16({66}, {1, 1})}});
  const Named asMx = quantised.with({{"gmmXScale", exponents({127, 0, 128, 0, 126, 0}, {3, 1, 2})},
                                     {"gmmWeightScale", exponents({127, 0, 128, 0, 127, 0, 129, 0}, {2, 1, 2, 2})},
                                     {"mmXScale", exponents({128, 0}, {1, 1, 2})},
                                     {"mmWeightScale", exponents({129, 0}, {1, 1, 2})},
                                     {"gmmXQuantMode", 6},
                                     {"gmmWeightQuantMode", 6},
                                     {"mmXQuantMode", 6},
                                     {"mmWeightQuantMode", 6},
                                     {"gmmY", f16({1, 4, 12, 64, 4.5, 24}, {3, 2})},
                                     {"mmY", f16({88}, {1, 1})}});
  for (const Op& op : {OP(AlltoAllvQuantGroupedMatMul), OP(AlltoAllvQuantGroupedMatMulV2),
                       OP(QuantGroupedMatMulAlltoAllv), OP(QuantGroupedMatMulAlltoAllvV2)}) {
    expectRow(op, quantised.withIfAny({{"permuteOutFlag", true}, {"permuteOut", codes}, {"commQuantDtype", -1}}));
    expectRowIn(kStrided, op,
                asMx.withIfAny({{"permuteOutFlag", true}, {"permuteOut", codes}, {"commQuantDtype", -1}}).of(op));
    const auto float4 = [](const Shape& shape) { return Descriptor{ACL_FLOAT4_E2M1, shape}; };
    expectAccepted(op, asMx.withIfAny({{"gmmX", float4({3, 2})},
                                       {"gmmWeight", float4({2, 2, 2})},
                                       {"mmX", float4({1, 2})},
                                       {"mmWeight", float4({1, 2})},
                                       {"commQuantDtype", -1}}));
  }
}

TEST(Barrier, LeavesItsTensor) {
  const Named call{{"xRef", becomes(i32({1, 2}), i32({1, 2}))}, {"group", "foothill_self"}, {"worldSize", 1}};
  for (const Op& op : {OP(DistributeBarrier), OP(DistributeBarrierV2)}) {
    expectRow(op, call);
    expectRefusal(op, call.with("worldSize", 2), {"worldSize", "must be 1"});
  }
}

}  // namespace
}  // namespace foothill::test
