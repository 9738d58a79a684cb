#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

TEST(Quantize, Rows) {
  for (const TensorLiteral floats : {f32, f16}) {
    const HostTensor x = floats({1, 3, -5, 600, -kInf, kNaN});
    expectRow(OP(Quantize), {x, f32({2}), nullptr, kI8, 1, i8({0, 2, -2, 127, -128, 0})}, "one scale needs no axis");
    expectRow(OP(Quantize), {x, f32({2}), i32({2}), kU8, 0, u8({2, 4, 0, 255, 0, 0})});
    expectRow(OP(Quantize), {x, bf16({2}), nullptr, kI32, 0, i32({0, 2, -2, 300, INT32_MIN, 0})});
    expectRow(OP(Quantize), {x, f32({1}), nullptr, kE4M3, 0, e4m3({0x38, 0x44, 0xCA, 0x7E, 0xFE, 0})});
  }
  const HostTensor square = f32({4, 8, 12, 16}, {2, 2});
  expectRow(OP(Quantize), {square, f32({2, 4}), i8({1, -1}), kI8, 0, i8({3, 5, 2, 3}, {2, 2})});
  expectRow(OP(Quantize), {square, f32({2, 4}), i8({1, -1}), kI8, -1, i8({3, 1, 7, 3}, {2, 2})});
  expectRefusal(OP(Quantize), {square, f32({2, 4}), nullptr, kI8, 2, blank(kI8, {2, 2})}, kInvalid, {"axis"});
  expectRefusal(OP(Quantize), {square, f32({1, 2, 4}), nullptr, kI8, 1, blank(kI8, {2, 2})}, kInvalid, {"scales"});
}

TEST(AscendQuant, Rows) {
  const Named plain = Named{
      {"x", f16({1.25, -1.25, 0.75, 100}, {2, 2})},
      {"scale", f16({2})},
      {"roundMode", "round"},
      {"dstType", kI8}}.withIfAny({{"axis", -1}});
  for (const Op& op : {OP(AscendQuant), OP(AscendQuantV3)}) {
    expectRow(op, plain.with("y", i8({2, -2, 2, 127}, {2, 2})));
    expectRow(op, plain.with({{"roundMode", "floor"}, {"y", i8({2, -3, 1, 127}, {2, 2})}}));
    expectRow(op, plain.with({{"roundMode", "ceil"}, {"y", i8({3, -2, 2, 127}, {2, 2})}}));
    expectRow(op, plain.with({{"roundMode", "trunc"}, {"y", i8({2, -2, 1, 127}, {2, 2})}}));
    expectRow(
        op,
        plain.with(
            {{"scale", f16({2, 1})}, {"offset", f16({1, -1})}, {"sqrtMode", true}, {"y", i8({6, -2, 4, 99}, {2, 2})}}));
    const Named words{
        {"x", f16({0, 0.5, 1, -0.5, 9, -9, 0, 1.5}, {1, 8})}, {"dstType", kI32}, {"y", i32({0x3087F210}, {1, 1})}};
    expectRow(op, plain.with(words));
    expectAccepted(op, plain.with({{"dstType", ACL_INT4}, {"y", Descriptor{ACL_INT4, {2, 2}}}}));
    for (const aclDataType codes : {kE4M3, kE5M2, kHiF8}) {
      expectRow(op,
                plain.with({{"x", f16({kNaN})}, {"dstType", codes}, {"y", fromBits(codes, std::vector<uint8_t>{0})}}));
    }
    expectRefusal(op, plain.with("y", blank(kI32, {2, 2})), {"dstType"});
    expectRefusal(op, plain.with({{"dstType", kI32}, {"y", blank(kI32, {2, 1})}}), {"multiple"});
    expectRefusal(op, plain.with({{"roundMode", ""}, {"y", blank(kI8, {2, 2})}}), {"roundMode"});
  }
  expectRow(OP(AscendQuantV3),
            plain.with({{"scale", f16({4, 1}, {2, 1})}, {"axis", -2}, {"y", i8({5, -5, 1, 100}, {2, 2})}}));
}

TEST(DynamicQuant, Rows) {
  const Named plain =
      Named{{"x", f16({254, -3, 0, 0}, {2, 2})}, {"yOut", i8({127, -2, 0, 0}, {2, 2})}, {"scaleOut", f32({2, 0})}}
          .withIfAny({{"dstType", kI8}, {"isSymmetrical", true}, {"quantMode", "pertoken"}});
  const Named smoothed{
      {"smoothScales", f16({0.5, 4})}, {"yOut", i8({127, -12, 0, 0}, {2, 2})}, {"scaleOut", f32({1, 0})}};
  const Named words{
      {"x", bf16({14, -14, 2, 0, 0, 0, 0, 4}, {1, 8})}, {"yOut", i32({0x20000197}, {1, 1})}, {"scaleOut", f32({2})}};
  for (const Op& op : {OP(DynamicQuant), OP(DynamicQuantV2), OP(DynamicQuantV3), OP(DynamicQuantV4)}) {
    expectRow(op, plain);
    expectRow(op, plain.with(smoothed));
    expectRow(op, plain.with(words).withIfAny({{"dstType", kI32}}));
    expectRow(op, plain.with({{"x", blank(kF16, {2, 0})}, {"yOut", blank(kI8, {2, 0})}, {"scaleOut", f32({0, 0})}}));
    expectAccepted(op, plain.with("yOut", Descriptor{ACL_INT4, {2, 2}}).withIfAny({{"dstType", ACL_INT4}}));
    for (const auto& [codes, largest, code] :
         {std::tuple(kE4M3, 448, 0x7E), std::tuple(kE5M2, 57344, 0x7B), std::tuple(kHiF8, 32768, 0x6E)}) {
      const Named floats{
          {"x", f16({largest / 4}, {1, 1})}, {"yOut", TensorLiteral{codes}({code}, {1, 1})}, {"scaleOut", f32({0.25})}};
      expectRow(op, plain.with(floats).withIfAny({{"dstType", codes}}));
    }
    if (op.name == OP(DynamicQuant).name) continue;

    const Named shifted{{"x", f16({0, 510, 2, 2}, {2, 2})},
                        {"yOut", i8({-128, 127, 127, 127}, {2, 2})},
                        {"scaleOut", f32({2, 0x1p-23})},
                        {"offsetOut", f32({-128, 127 - 0x1p24})}};
    expectRow(op, plain.with(shifted).withIfAny({{"isSymmetrical", false}}), {}, "equal values have a finite offset");
    const Named groups{{"x", full(kF16, {3, 1}, 127)},
                       {"smoothScales", f16({1, 9, 2}, {3, 1})},
                       {"groupIndex", i32({1, 1, 3})},
                       {"yOut", full(kI8, {3, 1}, 127)},
                       {"scaleOut", f32({1, 2, 2})}};
    expectRow(op, plain.with(groups));
    for (const HostTensor& bad : {i32({2, 1, 3}), i32({1, 1, 2}), i32({1, 1, 4})}) {
      expectFault(op, plain.with(groups).with("groupIndex", bad).of(op));
    }
  }

  const Named other = plain.with("x", f16({254, 1, -2, 127}, {2, 2}));
  expectRow(
      OP(DynamicQuantV3),
      other.with({{"quantMode", "perchannel"}, {"yOut", i8({127, 1, -1, 127}, {2, 2})}, {"scaleOut", f32({2, 1})}}));
  expectRow(OP(DynamicQuantV3),
            other.with({{"quantMode", "pertensor"}, {"yOut", i8({127, 0, -1, 64}, {2, 2})}, {"scaleOut", f32({2})}}));
  expectRow(OP(DynamicQuantV4), plain.with({{"x", f16({8}, {1, 1})},
                                            {"dstType", kE4M3},
                                            {"dstTypeMax", 2.0},
                                            {"yOut", e4m3({0x40}, {1, 1})},
                                            {"scaleOut", f32({4})}}));
  expectRefusal(OP(DynamicQuantV4), plain.with("dstTypeMax", 2.0), {"dstTypeMax"});
  expectRefusal(OP(DynamicQuantV3), plain.with("isSymmetrical", false), {"offsetOut"});
  expectRefusal(OP(DynamicQuantV2), plain.with("groupIndex", i32({2})), {"groupIndex", "smoothScales"});
}

}  // namespace
}  // namespace foothill::test
