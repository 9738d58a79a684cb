#include <string>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// The numbers as a list of an F32 tensor of rank 0, an empty one, and a row of the rest.
Arg threeMembers(const std::vector<Number>& numbers) {
  return listOf({f32({numbers[0]}, {}), blank(kF32, {2, 0}), f32({numbers.begin() + 1, numbers.end()})});
}

const Op& foreachOp(const std::string& name) { return findOp(("aclnnForeach" + name).c_str()); }

TEST(Foreach, Functions) {
  const struct {
    const char* name;
    std::vector<Number> x, want;
  } rows[] = {
      {"Abs", {-2, 3}, {2, 3}},
      {"Acos", {1, 0}, {0, 1.5707964}},
      {"Asin", {0, 1}, {0, 1.5707964}},
      {"Atan", {0, 1}, {0, 0.7853982}},
      {"Cos", {0, 1}, {1, 0.5403023}},
      {"Cosh", {0, 1}, {1, 1.5430806}},
      {"Erf", {0, 1}, {0, 0.8427008}},
      {"Erfc", {0, 1}, {1, 0.15729921}},
      {"Exp", {0, 1}, {1, 2.7182817}},
      {"Expm1", {0, 1}, {0, 1.7182819}},
      {"Log", {1, 2}, {0, 0.6931472}},
      {"Log10", {1, 100}, {0, 2}},
      {"Log1p", {0, 1}, {0, 0.6931472}},
      {"Log2", {1, 8}, {0, 3}},
      {"Neg", {1, -2}, {-1, 2}},
      {"Reciprocal", {4, -0.5}, {0.25, -2}},
      {"Sigmoid", {0, 1}, {0.5, 0.7310586}},
      {"Sign", {-3, 0, 2}, {-1, 0, 1}},
      {"Sin", {0, 1}, {0, 0.84147096}},
      {"Sinh", {0, 1}, {0, 1.1752012}},
      {"Sqrt", {4, 9}, {2, 3}},
      {"Tan", {0, 1}, {0, 1.5574077}},
      {"Tanh", {0, 1}, {0, 0.7615942}},
  };
  for (const auto& row : rows) expectRow(foreachOp(row.name), {threeMembers(row.x), threeMembers(row.want)}, ulps(2));
}

TEST(Foreach, ArithmeticWithEachFormOfScalar) {
  const struct {
    std::string name;
    std::vector<Number> withTwo, withTwoAndFour;
  } rows[] = {
      {"Add", {3, 5}, {3, 7}},  {"Sub", {-1, 1}, {-1, -1}},  {"Mul", {2, 6}, {2, 12}},    {"Div", {.5, 1.5}, {.5, .75}},
      {"Pow", {1, 9}, {1, 81}}, {"Maximum", {2, 3}, {2, 4}}, {"Minimum", {1, 2}, {1, 3}},
  };
  const Arg x = threeMembers({1, 3});
  for (const auto& row : rows) {
    expectRow(foreachOp(row.name + "Scalar"), {x, f32({2}), threeMembers(row.withTwo)}, ulps(1));
    expectRow(foreachOp(row.name + "ScalarV2"), {x, 2, threeMembers(row.withTwo)}, ulps(1));
    expectRow(foreachOp(row.name + "ScalarList"), {x, listOf({2, 9, 4.0}), threeMembers(row.withTwoAndFour)}, ulps(1));
    if (row.name == "Add" || row.name == "Sub") continue;
    expectRow(foreachOp(row.name + "List"), {x, threeMembers({2, 4}), threeMembers(row.withTwoAndFour)}, ulps(1));
  }
  expectRow(OP(ForeachPowScalarAndTensor), {2, x, threeMembers({2, 8})}, ulps(1));
}

TEST(Foreach, SumsOfMultiples) {
  const Arg x = threeMembers({1, 3});
  const Arg y = threeMembers({2, 4});
  const Arg z = threeMembers({4, 0.5});
  expectRow(OP(ForeachAddList), {x, y, f32({10}), threeMembers({21, 43})});
  expectRow(OP(ForeachAddListV2), {x, y, 10, threeMembers({21, 43})});
  expectRow(OP(ForeachSubList), {x, y, f32({10}), threeMembers({-19, -37})});
  expectRow(OP(ForeachSubListV2), {x, y, 10, threeMembers({-19, -37})});
  expectRow(OP(ForeachAddList), {listOf({i8({100})}), listOf({i8({50})}), i32({2}), listOf({i8({-56})})}, "wraps");
  expectRow(OP(ForeachAddList), {listOf({bf16({256})}), listOf({bf16({1})}), f32({1.001}), listOf({bf16({258})})},
            "alpha is not rounded to 16 bits");
  for (const std::string form : {"List", "ScalarList"}) {
    expectRow(foreachOp("Addcmul" + form), {x, y, z, f32({2, 9, 3}), threeMembers({17, 9})});
    expectRow(foreachOp("Addcdiv" + form), {x, y, z, f32({2, 9, 3}), threeMembers({2, 27})});
  }
  expectRow(OP(ForeachAddcmulScalar), {x, y, z, f32({2}), threeMembers({17, 7})});
  expectRow(OP(ForeachAddcmulScalarV2), {x, y, z, 2, threeMembers({17, 7})});
  expectRow(OP(ForeachAddcdivScalar), {x, y, z, f32({2}), threeMembers({2, 19})});
  expectRow(OP(ForeachAddcdivScalarV2), {x, y, z, 2, threeMembers({2, 19})});
  expectRow(OP(ForeachLerpList), {x, y, z, threeMembers({5, 3.5})});
  expectRow(OP(ForeachLerpScalar), {x, y, 0.25, threeMembers({1.25, 3.25})});
}

TEST(Foreach, Rounding) {
  const std::vector<Number> byMode[] = {{2, -4, 2}, {2, -4, 2}, {3, -3, 3},       {3, -4, 2},
                                        {2, -3, 2}, {3, -3, 3}, {0.5, -0.5, 0.25}};
  const Arg x = threeMembers({2.5, -3.5, 2.25});
  for (int mode = 1; mode <= 7; ++mode) {
    expectRow(OP(ForeachRoundOffNumber), {x, i8({mode}), threeMembers(byMode[mode - 1])});
    expectRow(OP(ForeachRoundOffNumberV2), {x, mode, threeMembers(byMode[mode - 1])});
  }
}

TEST(Foreach, RoundingHasSevenModes) {
  const Arg x = listOf({f32({2.5})});
  for (const double mode : {0.0, 8.0, 1.5}) {
    expectRefusal(OP(ForeachRoundOffNumberV2), {x, mode, x}, kInvalid, {"roundMode"});
    expectFault(OP(ForeachRoundOffNumber), {x, f32({mode}), x});
  }
  expectRow(OP(ForeachRoundOffNumberV2), {listOf({i16({3})}), 7, listOf({i16({0})})}, "an integer has no fraction");
}

TEST(Foreach, AScalarBesideIntegersKeepsItsValue) {
  const Arg x = listOf({i8({100, 2})});
  expectRow(OP(ForeachAddScalarV2), {x, 300.0, listOf({i8({-112, 46})})}, "the sum wraps");
  expectRow(OP(ForeachPowScalarV2), {x, 256, listOf({i8({0, 0})})});
  expectRow(OP(ForeachMinimumScalar), {x, i32({300}), x});
  expectRefusal(OP(ForeachMaximumScalarV2), {x, 300, x}, kInvalid, {"scalar", "300", "INT8"});
  expectRefusal(OP(ForeachMinimumScalarList), {x, listOf({-300}), x}, kInvalid, {"scalars[0]", "INT8"});
  expectRefusal(OP(ForeachMulScalarV2), {x, 0.5, x}, kInvalid, {"scalar", "whole number"});
  expectRefusal(OP(ForeachMulScalar), {x, f32({0.5}), x}, kInvalid, {"scalar", "FLOAT"});
}

TEST(Foreach, NoOutputIsLeftUnwritten) {
  expectRow(OP(ForeachCopy), {listOf({f32({1, 2}, {2, 1})}), listOf({f16({1, 1, 2, 2}, {2, 2})})}, "a copy broadcasts");
  expectRefusal(OP(ForeachCopy), {listOf({f32({1, 2})}), listOf({blank(kF16, {3})})}, kInvalid, {"x[0]", "[2]"});
  for (const Op& op : {OP(ForeachNeg), OP(ForeachCopy)}) {
    expectRefusal(op, {listOf({blank(kF32, {0})}), listOf({blank(kF32, {7})})}, kInvalid, {"[7]"});
  }
}

TEST(Foreach, NormsAndMoves) {
  expectRow(OP(ForeachNorm), {threeMembers({-2, 3, 4}), 2, listOf({f32({2}), f32({0}), f32({5}, {})})});
  expectRow(OP(ForeachNorm), {listOf({f16({300, -400})}), 2, listOf({f16({500})})}, "squares do not overflow");
  expectRow(OP(ForeachCopy), {listOf({f32({1, 2}), i64({3})}), listOf({f16({1, 2}), i64({3})})});
  expectRow(OP(ForeachZeroInplace), {listOf({becomes(f32({kNaN, 2}), f32({0, 0}))})});
  expectRow(OP(ForeachNeg), {listOf({f32({1})}), listOf({becomes(f32({7, 8}), f32({-1, 8}))})});
}

TEST(Foreach, EveryInputIsReadBeforeAnyOutputIsWritten) {
  const DeviceTensor first = upload(f32({1, 2}));
  const DeviceTensor second = upload(f32({3, 4}));
  Call(OP(ForeachAddList), {listOf({first, second}), listOf({first, first}), f32({10}), listOf({second, first})}).run();
  expectEqual(second.download(), f32({11, 22}));
  expectEqual(first.download(), f32({13, 24}));
}

// Columns of one matrix, so that every member's span takes in every other's.
TEST(Foreach, TwoThousandMembersInPlace) {
  constexpr int64_t kMembers = 2000;
  const DeviceTensor matrix = upload(counting(kF32, {2, kMembers}));
  Args columns;
  for (int64_t column = 0; column < kMembers; ++column) columns.emplace_back(matrix.view({{2}, {kMembers}, column}));
  Call(OP(ForeachAddList), {listOf(columns), listOf(columns), f32({2}), listOf(columns)}).run();
  HostTensor tripled = counting(kF32, {2, kMembers});
  for (size_t index = 0; index < tripled.size(); ++index) tripled.set(index, 3 * index);
  expectEqual(matrix.download(), tripled);
}

TEST(Foreach, Refusals) {
  const Arg one = listOf({any(kF32)});
  const Arg two = listOf({any(kF32), any(kF32)});
  expectRefusal(OP(ForeachAddList), {two, one, any(kF32), two}, kInvalid, {"x2 has 1 members", "2"});
  expectRefusal(OP(ForeachAddList), {two, listOf({any(kF32), any(kF16)}), any(kF32), two}, kInvalid,
                {"x2[1]", "FLOAT16"});
  expectRefusal(OP(ForeachAddList), {one, listOf({f32({1, 2})}), any(kF32), one}, kInvalid, {"x2[0]", "[2]"});
  expectRefusal(OP(ForeachAddList), {one, one, f32({1, 2}), one}, kInvalid, {"alpha", "one element"});
  expectRefusal(OP(ForeachNeg), {listOf({f32({1, 2})}), one}, kInvalid, {"out[0]"});
  expectRefusal(OP(ForeachMulScalarList), {two, listOf({1}), two}, kInvalid, {"scalars has 1"});
  const Arg tooMany = listOf(Args(65537, upload(any(kF32))));
  expectRefusal(OP(ForeachNeg), {tooMany, one}, kInvalid, {"65537", "65536"});
}

TEST(Chip950Foreach, ANormHasOneOfThreeOrders) {
  const Arg x = listOf({f32({3, -4})});
  expectRow(OP(ForeachNorm), {x, kInf, listOf({f32({4})})});
  expectRefusal(OP(ForeachNorm), {x, 3, listOf({any(kF32)})}, kInvalid, {"scalar is 3"});
}

// 3 * 683 is 2049, which F16 rounds to 2048.
void expectLeftOfStepsInF16(double left) {
  const Arg x = listOf({f16({-2048})}), y = listOf({f16({683})}), one = listOf({f16({1})}),
            want = listOf({f16({left})});
  expectRow(OP(ForeachAddListV2), {x, y, 3, want});
  expectRow(OP(ForeachSubListV2), {x, y, -3, want});
  expectRow(OP(ForeachAddcmulScalarV2), {x, y, listOf({f16({3})}), 1, want});
  expectRow(OP(ForeachAddcdivScalarV2), {x, y, one, 3, want});
}
TEST(Foreach, RoundsF16Once) { expectLeftOfStepsInF16(1); }
TEST(Chip910BForeach, RoundsF16AfterEachStep) { expectLeftOfStepsInF16(0); }

TEST(Chip910BForeach, ACopyConvertsOnlyBetweenF32AndHalves) {
  expectAccepted(OP(ForeachCopy), {listOf({any(kF32)}), listOf({any(kBF16)})});
  expectRefusal(OP(ForeachCopy), {listOf({any(kF32)}), listOf({any(kI32)})}, kInvalid, {"out[0]", "INT32"});
}

}  // namespace
}  // namespace foothill::test
