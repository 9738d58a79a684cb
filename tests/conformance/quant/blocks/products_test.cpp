#include <numbers>

#include "tests/support/harness.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

// The transpose of a dense tensor of 4-bit codes, as a view.
DeviceTensor downColumns(const HostTensor& codes) {
  const DeviceTensor bytes = upload(packedCodes(turned(codes)));
  return bytes.describedBy(
      {codes.dtype, codes.shape, {1, codes.shape[0]}, 0, {elementCount(codes.shape)}, ACL_FORMAT_ND, bytes.data()});
}

// For rows whose operands are not all uploaded by the call.
void expectDense(const Op& op, const Named& call) { expectRowIn(kDense, op, call.of(op)); }

TEST(QuantMatmul, MxScales) {
  for (const Op& op : {OP(QuantMatmulV5), OP(QuantMatmulWeightNz)}) {
    for (const aclDataType dtype : {kE4M3, kE2M1, kE1M2}) {
      const MxTensor x = MxTensor::drawn(dtype, {2, 70}, 1, 1);
      const MxTensor w = MxTensor::drawn(dtype, {70, 8}, 0, 2);
      const Reals sums = productOf(x.values(), w.values(), 70, 8);
      const Named call{{"x1", given(x.codes)}, {"x2", given(w.codes)},       {"x1Scale", x.scales},
                       {"x2Scale", w.scales},  {"groupSize", 0x1'0001'0020}, {"out", rounded(kF32, {2, 8}, sums)}};
      expectRow(op, call);
      expectRefusal(op, call.with("groupSize", 64), {"x1Scale", "group size"});
      expectDense(op, call.with({{"transposeX1", true},
                                 {"x1", given(turned(x.codes))},
                                 {"x1Scale", turned(x.scales, 1)},
                                 {"transposeX2", true},
                                 {"x2", given(turned(w.codes))},
                                 {"x2Scale", turned(w.scales, 1)}}));
      expectDense(op, call.with({{"x1", given(x.codes.reshaped({1, 2, 70}))},
                                 {"x1Scale", x.scales.reshaped({2, 4})},
                                 {"bias", full(kF32, {8}, 3)},
                                 {"out", rounded(kBF16, {1, 2, 8}, [&](int64_t i) { return sums[i] + 3; })}}));
      if (dtype != kE2M1) continue;
      expectDense(op, call.with({{"x1", downColumns(x.codes)}, {"x2", downColumns(w.codes)}}));
      expectDense(op, call.with({{"x1", codesFor(kE4M3, {2, 70}, valuesOf(x.codes))},
                                 {"x2", inWords(kF32, w.codes)},
                                 {"yScale", full(kI64, {1, 8}, 0x4000'0000)},
                                 {"out", rounded(kF32, {2, 8}, [&](int64_t i) { return sums[i] * 2; })}}));
    }
  }
}

TEST(QuantMatmul, ScalesForBlocks) {
  for (const aclDataType dtype : {kE5M2, kHiF8, kI8}) {
    const auto expect = [&](int64_t depth, const Shape& left, const Shape& right, const Shape& sizes,
                            int64_t groupSize) {
      const HostTensor x = fewCodes(dtype, {3, depth}, 1);
      const HostTensor w = fewCodes(dtype, {depth, 4}, 2);
      const HostTensor ofX = eighths(kF32, left, 3);
      const HostTensor ofW = eighths(kF32, right, 4);
      const Reals sums =
          productOf(timesBlocks(x, ofX, sizes[0], sizes[2]), timesBlocks(w, ofW, sizes[2], sizes[1]), depth, 4);
      expectRow(OP(QuantMatmulV5),
                Named{{"x1", x},
                      {"x2", w},
                      {"x1Scale", ofX},
                      {"x2Scale", ofW},
                      {"groupSize", groupSize},
                      {"out", rounded(kF32, {3, 4}, sums)}},
                within(1e-9));
    };
    expect(7, {2, 2}, {2, 2}, {2, 3, 4}, 0x2'0003'0004);
    expect(6, {3, 2}, {2, 2}, {1, 2, 3}, 0);
    expect(131, {3, 2}, {2, 1}, {1, 128, 128}, 0);
  }
}

TEST(WeightQuantBatchMatmul, FloatingCodes) {
  const HostTensor x = eighths(kF16, {2, 40}, 1);
  for (const Op& op : {OP(WeightQuantBatchMatmulV2), OP(WeightQuantBatchMatmulV3), OP(WeightQuantBatchMatmulNz)}) {
    const auto expect = [&](const Arg& weight, const HostTensor& scale, int group, const Reals& values) {
      expectRow(op, Named{{"x", x},
                          {"weight", weight},
                          {"antiquantScale", scale},
                          {"antiquantGroupSize", group},
                          {"y", rounded(kF16, {2, 8}, productOf(realsOf(x), values, 40, 8))}});
    };
    const HostTensor scales = eighths(kF16, {2, 8}, 2);
    for (const aclDataType dtype : {kI8, kHiF8, kE2M1}) {
      const HostTensor w = fewCodes(dtype, {40, 8}, 3);
      expect(given(w), scales, 32, timesBlocks(w, scales, 32, 1));
    }
    const HostTensor whole = fewCodes(ACL_INT4, {40, 8}, 5);
    expect(inWords(kI32, whole), scales, 32, timesBlocks(whole, scales, 32, 1));
    const MxTensor w = MxTensor::drawn(kE2M1, {40, 8}, 0, 4);
    expect(inWords(kF32, w.codes), w.scales, 32, w.values());
  }
}

TEST(WeightQuantBatchMatmul, NzTakesEveryTerm) {
  const Named call{{"x", f16({1, 2}, {1, 2})},   {"weight", i8({3, 4}, {2, 1})},
                   {"antiquantScale", f16({2})}, {"antiquantOffset", f16({1})},
                   {"bias", f16({2})},           {"quantScale", f32({0.5})},
                   {"quantOffset", f32({1})},    {"y", i8({16}, {1, 1})}};
  expectRow(OP(WeightQuantBatchMatmulNz), call);
  expectRow(OP(WeightQuantBatchMatmulNz),
            call.with({{"antiquantScale", i64({0x4000'0000})}, {"antiquantOffset", i32({1})}}));
  expectRefusal(OP(WeightQuantBatchMatmulNz), call.with("weight", blank(kE4M3, {2, 1})), {"antiquantOffset"});
}

TEST(WeightQuantPreprocess, Copies) {
  const MxTensor w = MxTensor::drawn(kE2M1, {4, 2}, 0, 1);
  const Named call{{"weight", given(w.codes)},
                   {"weightScale", w.scales},
                   {"weightOffset", f16({1, 2})},
                   {"bias", f16({3, 4})},
                   {"xDtype", kE4M3},
                   {"xScaleDtype", kE8M0},
                   {"outWeightScale", w.scales},
                   {"outWeightOffset", f16({1, 2})},
                   {"outBias", f16({3, 4})}};
  const Op& op = OP(WeightQuantPreprocess);
  expectCodes(op, call, {{"weight", w.codes}, {"outWeight", w.codes}});
  const DeviceTensor bytes = upload(blank(kU8, {4}));
  const Descriptor down{.dtype = kE2M1, .shape = {4, 2}, .strides = {1, 4}, .data = bytes.data()};
  Call(op, call.with({{"weight", downColumns(w.codes)}, {"outWeight", down}}).of(op)).run();
  expectEqual(bytes.download(), packedCodes(turned(w.codes)));
  expectRefusal(op, call.with("outWeight", down), {"same axis"});
}

TEST(FusedQuantMatmul, BothFormsOfGelu) {
  const Named call{{"x1", i8({1, 2, 3, 4}, {2, 2})},
                   {"x2", i8({5, -6, 7, -8}, {2, 2})},
                   {"bias", i32({1, 2})},
                   {"x1Scale", f32({1, 0.5})},
                   {"x2Scale", f32({0.0625, 0.125})}};
  const Reals sums{1.25, -2.5, 1.375, -3};
  const auto withErf = [&](int64_t i) { return sums[i] * std::erfc(-sums[i] / std::numbers::sqrt2) / 2; };
  const auto withTanh = [&](int64_t i) {
    const double y = sums[i];
    return y * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (y + 0.044715 * y * y * y))) / 2;
  };
  for (const Op& op : {OP(FusedQuantMatmul), OP(FusedQuantMatmulWeightNz)}) {
    const Named exact = call.with({{"fusedOpType", "gelu_erf"}, {"out", rounded(kF16, {2, 2}, withErf)}});
    expectRow(op, exact, ulps(1));
    expectRow(op, call.with({{"fusedOpType", "gelu_tanh"}, {"out", rounded(kBF16, {2, 2}, withTanh)}}), ulps(1));
    const Named words{
        {"x1", inWords(kI32, codesFor(ACL_INT4, {2, 8}, {1, 2, 0, 0, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0, 0, 0}))},
        {"x2", upload(i32({0x75, 0x8A}, {2, 1})).view({{1, 2}, {1, 1}})}};
    expectRowIn(kDense, op, exact.with(words).of(op), ulps(1));
    expectRefusal(op, exact.with("fusedOpType", ""), {"fusedOpType"});
  }
}

TEST(QuantBatchMatmulInplaceAdd, AddsTheProduct) {
  const MxTensor x = MxTensor::drawn(kE4M3, {2, 40}, 1, 1);
  const MxTensor w = MxTensor::drawn(kE5M2, {40, 3}, 0, 2);
  const HostTensor before = counting(kF32, {2, 3}, 1);
  const auto after = [&](const Reals& sums, double scale) {
    return becomes(before, rounded(kF32, {2, 3}, [&](int64_t i) { return realAt(before, i) + sums[i] * scale; }));
  };
  const Op& op = OP(QuantBatchMatmulInplaceAdd);
  expectRow(
      op, {x.codes, w.codes, x.scales, w.scales, after(productOf(x.values(), w.values(), 40, 3), 1), false, false, 32});
  expectRow(op, {turned(x.codes), w.codes, f32({3}), f32({0.5}),
                 after(productOf(valuesOf(x.codes), valuesOf(w.codes), 40, 3), 1.5), true, false, 0});
}

TEST(QuantMatmulReduceSum, SumsTheBatch) {
  const Named call{{"x1", i8({1, 2, 3, 4}, {2, 1, 2})},
                   {"x2", counting(kI8, {2, 2, 2}, 1)},
                   {"x1Scale", f32({1, 2}, {2, 1})},
                   {"x2Scale", bf16({1, 0.5})},
                   {"groupSize", -1},
                   {"dims", ints({0})}};
  const Op& op = OP(QuantMatmulReduceSumWeightNz);
  expectRow(op, call.with("out", bf16({7 + 2 * 43, 5 + 50}, {1, 2})));
  expectRow(op,
            call.with({{"transposeX2", true}, {"keepDims", true}, {"out", f32({5 + 2 * 39, 5.5 + 53}, {1, 1, 2})}}));
}

TEST(TransposeQuantBatchMatMul, PermutesEverySide) {
  const MxTensor x = MxTensor::drawn(kE4M3, {3, 2, 40}, 2, 1);
  const MxTensor w = MxTensor::drawn(kE4M3, {2, 40, 2}, 1, 2);
  const Shape batches{0, 1, 0, 1, 0, 1};
  const Named call{{"x1", x.codes},
                   {"x2", w.codes},
                   {"x1Scale", x.scales},
                   {"x2Scale", w.scales},
                   {"dtype", kBF16},
                   {"groupSize", 32},
                   {"permX1", ints({1, 0, 2})},
                   {"permX2", ints({0, 1, 2})},
                   {"permY", ints({1, 0, 2})},
                   {"batchSplitFactor", 1},
                   {"out", rounded(kBF16, {3, 2, 2}, productOf(x.values(), w.values(), 40, 2, batches))}};
  const HostTensor ofRows = f32({1, 2, 3});
  const HostTensor ofColumns = f32({0.5, 4});
  const Reals sums = productOf(valuesOf(x.codes), valuesOf(w.codes), 40, 2, batches);
  const Reals scaled = realsFrom(12, [&](int64_t i) { return sums[i] * realAt(ofRows, i / 4) * realAt(ofColumns, i); });
  const Named lines = call.with({{"x1Scale", ofRows}, {"x2Scale", ofColumns}, {"groupSize", 0}});
  for (const Op& op : {OP(TransposeQuantBatchMatMul), OP(TransposeQuantBatchMatMulWeightNz)}) {
    expectRow(op, call);
    expectRow(op, call.with({{"x2", turned(w.codes)}, {"x2Scale", turned(w.scales, 2)}, {"permX2", ints({0, 2, 1})}}));
    expectRow(op, lines.with({{"dtype", kF16}, {"out", rounded(kF16, {3, 2, 2}, scaled)}}));
    expectRow(op, lines.with({{"dtype", kHiF8}, {"out", codesFor(kHiF8, {3, 2, 2}, scaled)}}));
    expectRefusal(op, call.with("permX1", ints({1, 1, 2})), {"permX1"});
    expectRefusal(op, lines.with("groupSize", 32), {"groupSize"});
  }
}

TEST(DualLevelQuantMatmul, TakesBothScalesOfEachSide) {
  const MxTensor x = MxTensor::drawn(kE2M1, {2, 70}, 1, 1);
  const MxTensor w = MxTensor::drawn(kE2M1, {70, 4}, 0, 2);
  const HostTensor ofX = eighths(kF32, {2, 2}, 3);
  const HostTensor ofW = eighths(kF32, {2, 4}, 4);
  Reals left = x.values();
  Reals right = w.values();
  for (int64_t i = 0; i < 140; ++i) left[i] *= realAt(ofX, i / 70 * 2 + i % 70 / 64);
  for (int64_t i = 0; i < 280; ++i) right[i] *= realAt(ofW, i / 4 / 64 * 4 + i % 4);
  const Reals sums = productOf(left, right, 70, 4);
  const Named call{{"x1", given(x.codes)},
                   {"x2", given(w.codes)},
                   {"x1Level0Scale", ofX},
                   {"x2Level0Scale", ofW},
                   {"x1Level1Scale", x.scales},
                   {"x2Level1Scale", w.scales},
                   {"optionalBias", full(kF32, {4}, 1)},
                   {"level0GroupSize", 64},
                   {"level1GroupSize", 32},
                   {"out", rounded(kF16, {2, 4}, [&](int64_t i) { return sums[i] + 1; })}};
  const Op& op = OP(DualLevelQuantMatmulWeightNz);
  expectCodes(op, call, {{"x1", x.codes}, {"x2", w.codes}});
  expectRow(op, call.with({{"transposeX2", true},
                           {"x2", packedCodes(turned(w.codes)).reshaped({4, 35})},
                           {"x2Level1Scale", turned(w.scales, 1)}}));
}

TEST(QuantConvolution, ScalesEachChannel) {
  for (const aclDataType dtype : {kI8, kE4M3, kHiF8}) {
    const HostTensor x = fewCodes(dtype, {1, 2, 3, 4}, 1);
    const HostTensor w = fewCodes(dtype, {2, 1, 2, 2}, 2);
    const Reals image = valuesOf(x);
    const Reals taps = valuesOf(w);
    // Each channel is a group. Rows are padded by 1 and strided by 2, and columns are dilated by 2.
    const Reals y = realsFrom(8, [&](int64_t i) {
      const double total = sumOver(4, [&](int64_t tap) {
        const int64_t row = i / 2 % 2 * 2 + tap / 2 - 1;
        return row < 0 ? 0 : image[i / 4 * 12 + row * 4 + i % 2 + tap % 2 * 2] * taps[i / 4 * 4 + tap];
      });
      return i < 4 ? (total + 1) * 0.5 : (total - 2) * 3;
    });
    const Named call{{"input", x},
                     {"weight", w},
                     {"bias", tensorOf(dtype == kI8 ? kI32 : kF32, {1, -2})},
                     {"scale", i64({0x3F00'0000, 0x4040'0000})},
                     {"stride", ints({2, 1})},
                     {"padding", ints({1, 0})},
                     {"dilation", ints({1, 2})},
                     {"groups", 2},
                     {"output", dtype == kI8 ? rounded(kF16, {1, 2, 2, 2}, y) : codesFor(dtype, {1, 2, 2, 2}, y)}};
    expectRow(OP(QuantConvolution), call);
    expectRefusal(OP(QuantConvolution), call.with("groups", 1), {"groups"});
  }
}

}  // namespace
}  // namespace foothill::test
