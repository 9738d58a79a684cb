#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(RotaryPositionEmbedding, EachModeHasItsPairs) {
  const auto row = [](const std::vector<Number>& values) { return f32(values, {1, 1, 1, 4}); };
  const HostTensor x = row({1, 2, 3, 4});
  const HostTensor cos = row({10, 10, 10, 10});
  const HostTensor sin = row({1, 1, 1, 1});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 0, row({7, 16, 31, 42})});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 1, row({8, 21, 26, 43})});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 2, row({8, 21, 26, 43})});
  expectRow(OP(RotaryPositionEmbedding), {x, cos, sin, 3, row({8, 26, 21, 43})});
  expectRow(OP(RotaryPositionEmbeddingGrad),
            {x, cos, sin, x, 0, row({13, 24, 29, 38}), row({1, 4, 9, 16}), row({-3, -8, 3, 8})});
  expectRefusal(OP(RotaryPositionEmbedding), {any(kF32), any(kF32), any(kF32), 0, any(kF32)}, kInvalid,
                {"multiple of 2"});
  expectRefusal(OP(RotaryPositionEmbedding), {x, cos, sin, 4, x}, kInvalid, {"mode"});
}

struct Inference {
  Arg query, key, value, out;
  Arg bias = nullptr;
  Arg mask = nullptr;
  int sparseMode = 0;
  int heads = 1;
  const char* layout = "BSND";
  Arg blockTable = nullptr;

  [[nodiscard]] Args args() const {
    Args all{query, listOf({key}), listOf({value}), bias, mask};
    all.resize(14, nullptr);
    all.push_back(blockTable);
    all.resize(24, nullptr);
    all.insert(all.end(), {heads, 0.5, 65535, 65535, layout, 1, sparseMode, 0, 0, 0, false, 0, 0, out, nullptr});
    return all;
  }
};

HostTensor tokens(const std::vector<Number>& values) {
  return f16(values, {1, static_cast<int64_t>(values.size()), 1, 1});
}

TEST(FusedInferAttentionScore, Rows) {
  const Op op = OP(FusedInferAttentionScoreV2);
  const HostTensor zeros = tokens({0, 0});
  const HostTensor keys = tokens({1, 2, 3});
  const HostTensor values = tokens({2, 4, 9});
  const HostTensor triangle = bools({0, 1, 0, 0}, {2, 2});
  expectRow(op, Inference{zeros, keys, values, tokens({5, 5})}.args(), "equal scores give the mean");
  expectRow(op, Inference{tokens({6e4, -6e4}), keys, values, tokens({9, 2})}.args(), "scores past the range of F16");
  expectRow(op, Inference{zeros, keys, values, tokens({2, 3}), nullptr, triangle, 2}.args(), "causal from the first");
  expectRow(op, Inference{zeros, keys, values, tokens({3, 5}), nullptr, triangle, 3}.args(), "causal from the last");
  const HostTensor bias = f16({-1, -kInf, -3, -kInf, -kInf, -kInf}, {1, 1, 2, 3});
  expectRow(op, Inference{tokens({2, 2}), keys, values, tokens({5.5, 0}), bias}.args(),
            "the bias comes after the scale, and a query that sees nothing gets zeros");
  expectRow(
      op, Inference{tokens({0}), tokens({1, kNaN, 3}), values, tokens({5.5}), nullptr, bools({0, 1, 0}, {1, 3})}.args(),
      "a hidden key may hold anything");
}

TEST(FusedInferAttentionScore, Refusals) {
  const Op op = OP(FusedInferAttentionScoreV2);
  const HostTensor x = tokens({0, 0});
  expectRefusal(op, Inference{.query = x, .key = x, .value = x, .out = x, .layout = "TND"}.args(), kInvalid, {"TND"});
  expectRefusal(op, Inference{.query = x, .key = x, .value = x, .out = x, .heads = 2}.args(), kInvalid, {"2 heads"});
  expectRefusal(op, Inference{.query = x, .key = x, .value = x, .out = x, .blockTable = any(kI32)}.args(), kInvalid,
                {"blockTable"});
  expectRefusal(op, Inference{x, x, tokens({0}), x}.args(), kInvalid, {"value"});
  expectRefusal(op, Inference{x, x, x, x, blank(kF16, {1, 2, 2, 2})}.args(), kInvalid, {"pseShift", "[1, 2, 2, 2]"});
}

}  // namespace
}  // namespace foothill::test
