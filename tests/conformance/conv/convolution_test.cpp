#include "tests/support/harness.h"

namespace foothill::test {
namespace {

Args convolving(const HostTensor& x, const HostTensor& w, int64_t stride, int64_t padding, bool transposed,
                int64_t groups, const HostTensor& y) {
  return {x, w, nullptr, ints({stride}), ints({padding}), ints({1}), transposed, ints({0}), groups, y, 0};
}

TEST(Convolution, Rows) {
  const HostTensor x = f32({1, 2, 3}, {1, 1, 3}), w = f32({10, 1}, {1, 1, 2});
  expectRow(OP(Convolution), convolving(x, w, 1, 1, false, 1, f32({1, 12, 23, 30}, {1, 1, 4})), "padded");
  expectRow(OP(Convolution), convolving(x, w, 3, 0, true, 1, f32({10, 1, 0, 20, 2, 0, 30, 3}, {1, 1, 8})),
            "transposed, with gaps");
  expectRow(OP(Convolution),
            convolving(f32({1, 2, 10, 20}, {1, 2, 2, 1, 1}), f32({1, 1, 1, -1}, {2, 1, 2, 1, 1}), 1, 0, false, 2,
                       f32({3, -10}, {1, 2, 1, 1, 1})),
            "a grouped 3-D convolution keeps its groups apart");
  expectRow(
      OP(Convolution),
      {x, w, f32({0.5}), ints({1}), ints({0, 1}), ints({2}), false, ints({0}), 1, f32({13.5, 20.5}, {1, 1, 2}), 0},
      "dilated, padded at the end only, with a bias");
  expectRow(OP(ConvDepthwise2d), {f32({1, 2, 3, 4}, {1, 2, 1, 2}), f32({1, 1, 1, -1}, {2, 1, 1, 2}), ints({1, 2}),
                                  f32({0, 5}), ints({1, 1}), ints({0, 0}), ints({1, 1}), f32({3, 4}, {1, 2, 1, 1}), 0});
  expectRow(OP(ConvTbc),
            {f32({1, 2, 3}, {3, 1, 1}), f32({10, 1}, {2, 1, 1}), f32({1}), 0, f32({13, 24}, {2, 1, 1}), 0});
}

TEST(Convolution, SumsHalvesInSinglePrecision) {
  for (const int64_t filters : {1, 5}) {
    expectRowIn(kDense, OP(Convolution),
                convolving(full(kF16, {1, 2048, 3}, 1), full(kF16, {filters, 2048, 2}, 1), 1, 0, false, 1,
                           full(kF16, {1, filters, 2}, 4096)));
  }
}

Args timesOneWithHf32Allowed(double x, double want) {
  Args args = convolving(f32({x}, {1, 1, 1}), f32({1}, {1, 1, 1}), 1, 0, false, 1, f32({want}, {1, 1, 1}));
  args.back() = 3;
  return args;
}

TEST(Convolution, KeepsSinglePrecision) { expectRow(OP(Convolution), timesOneWithHf32Allowed(65537, 65537)); }

TEST(Chip910BConvolution, RoundsToHf32) { expectRow(OP(Convolution), timesOneWithHf32Allowed(65537, 65536)); }

TEST(Chip910BConvolution, KeepsSinglePrecisionForLongFrames) {
  Args args = convolving(full(kF32, {1, 1, 64}, 65537), full(kF32, {1, 1, 64}, 1), 64, 0, false, 1,
                         f32({64 * 65537}, {1, 1, 1}));
  args.back() = 3;
  expectRow(OP(Convolution), args);
}

Args overSquare(int64_t size, int64_t stride, int64_t padding, int64_t dilation) {
  const int64_t count = (600 + 2 * padding - (size - 1) * dilation - 1) / stride + 1;
  return {blank(kF16, {1, 1, 600, 600}),
          blank(kF16, {1, 1, size, size}),
          nullptr,
          ints({stride}),
          ints({padding}),
          ints({dilation}),
          false,
          nullptr,
          1,
          blank(kF16, {1, 1, count, count}),
          0};
}

TEST(Convolution, TakesLargeWindows) { expectAccepted(OP(Convolution), overSquare(256, 64, 256, 2)); }

TEST(Chip910BConvolution, LimitsAWindowOnTwoAxes) {
  expectAccepted(OP(Convolution), overSquare(255, 63, 255, 1));
  expectAccepted(OP(Convolution), overSquare(2, 1, 0, 255));
  expectAccepted(OP(Convolution), overSquare(64, 64, 0, 1), "windows that tile the image");
  expectAccepted(OP(Convolution), convolving(blank(kF32, {1, 1, 560}), blank(kF32, {1, 1, 400}), 160, 0, false, 1,
                                             blank(kF32, {1, 1, 2})));
  expectRefusal(OP(Convolution), overSquare(256, 1, 0, 1), kInvalid, {"size of the window is 256"});
  expectRefusal(OP(Convolution), overSquare(3, 64, 0, 1), kInvalid, {"stride is 64"});
  expectRefusal(OP(Convolution), overSquare(3, 1, 256, 1), kInvalid, {"padding is 256"});
  expectRefusal(OP(Convolution), overSquare(2, 1, 0, 256), kInvalid, {"dilation is 256"});
}

TEST(Convolution, TakesEightBitFloats) {
  expectRow(OP(Convolution),
            convolving(e4m3({0x38, 0x40, 0x44}, {1, 1, 3}), e4m3({0x40, 0x38}, {1, 1, 2}), 1, 0, false, 1,
                       e4m3({0x48, 0x4E}, {1, 1, 2})),
            "the codes of {1, 2, 3} and {2, 1} give those of {4, 7}");
}

TEST(Convolution, Gradients) {
  expectRow(OP(ConvolutionBackward),
            {f32({1, 2}, {1, 1, 2}), f32({1, 2, 3}, {1, 1, 3}), f32({10, 1}, {1, 1, 2}), ints({1}), ints({1}),
             ints({0}), ints({1}), false, ints({0}), 1, flags({true, true, true}), 0, f32({10, 21, 2}, {1, 1, 3}),
             f32({5, 8}, {1, 1, 2}), f32({3})});
  expectRow(OP(ConvTbcBackward), {f32({1, 2}, {2, 1, 1}), f32({1, 2, 3}, {3, 1, 1}), f32({10, 1}, {2, 1, 1}), f32({0}),
                                  0, 0, f32({10, 21, 2}, {3, 1, 1}), f32({5, 8}, {2, 1, 1}), f32({3})});
}

TEST(Convolution, KeepsAnInfinityToItsWindowsWithHf32Allowed) {
  HostTensor x = full(kF32, {1, 16, 26, 26}, 1), want = full(kF32, {1, 16, 24, 24}, 144);
  const HostTensor w = full(kF32, {16, 16, 3, 3}, 1);
  const auto expectConvolved = [&] {
    Args args = convolving(x, w, 1, 0, false, 1, want);
    args.back() = 3;
    expectRowIn(kDense, OP(Convolution), args, within(144 * 0x1p-16, 0));
  };
  expectConvolved();
  x.set(0, kInf);
  for (size_t filter = 0; filter < 16; ++filter) want.set(filter * 24 * 24, kInf);
  expectConvolved();
}

TEST(Convolution, DepthwiseGradientSpreadsAnInfiniteWeightNoFurther) {
  HostTensor w = full(kF32, {9, 1, 2}, 1), want = full(kF32, {1, 9, 2}, 1);
  w.set(0, kInf);
  want.set(0, kInf);
  expectRow(OP(ConvolutionBackward),
            {full(kF32, {1, 9, 1}, 1), full(kF32, {1, 9, 2}, 1), w, nullptr, ints({1}), ints({0}), ints({1}), false,
             nullptr, 9, flags({true, false, false}), 0, want, nullptr, nullptr},
            within(0, 0));
}

// The results that a feature or a weight does not reach get no term from it, so its infinity stays out of them.
TEST(Convolution, TransposedSpreadsAnInfinityNoFurther) {
  for (const int64_t filters : {1, 5}) {
    HostTensor grad = full(kF32, {1, filters, 3, 3}, 0), want = full(kF32, {1, 1, 7, 7}, 0);
    grad.set(4, kInf);
    for (const size_t place : {16, 17, 18, 23, 24, 25, 30, 31, 32}) want.set(place, kInf);
    expectRow(OP(ConvolutionBackward),
              {grad, full(kF32, {1, 1, 7, 7}, 1), full(kF32, {filters, 1, 3, 3}, 1), nullptr, ints({2}), ints({0}),
               ints({1}), false, nullptr, 1, flags({true, false, false}), 0, want, nullptr, nullptr},
              within(0, 0));
  }
  const auto spreading = [](const HostTensor& x, const HostTensor& w, int64_t stride, int64_t dilation,
                            const HostTensor& y) {
    return Args{x, w, nullptr, ints({stride}), ints({0}), ints({dilation}), true, ints({0}), 1, y, 0};
  };
  expectRow(
      OP(Convolution),
      spreading(f32({kNaN, 1}, {1, 1, 2}), f32({2, 3}, {1, 1, 2}), 2, 3, f32({kNaN, 0, 2, kNaN, 0, 3}, {1, 1, 6})),
      "between dilated taps");
  expectRow(OP(Convolution),
            spreading(f32({1, 2}, {1, 1, 2}), f32({kInf, 3, 5, kNaN}, {1, 2, 2}), 1, 1,
                      f32({kInf, kInf, 6, 5, kNaN, kNaN}, {1, 2, 3})),
            "a weight, past the ends of the features");
}

TEST(ConvTbc, PassesOverItsPadding) {
  const auto inTime = [](const std::vector<Number>& values) { return f32(values, {std::ssize(values), 1, 1}); };
  expectRow(OP(ConvTbc), {inTime({1, 2}), inTime({kInf, 3}), f32({1}), 2, inTime({1, 4, kInf, kInf, 1}), 0});
  expectRow(OP(ConvTbc), {inTime({}), inTime({kInf, 3}), f32({1}), 1, inTime({1}), 0});
  expectRow(OP(ConvTbcBackward), {inTime({kInf, 1, 1}), inTime({1, 2}), inTime({1, 1}), f32({0}), 1, 0,
                                  inTime({kInf, 2}), inTime({3, kInf}), f32({kInf})});
}

TEST(Convolution, Refusals) {
  const HostTensor x = blank(kF32, {1, 4, 5}), w = blank(kF32, {2, 4, 3}), y = blank(kF32, {1, 2, 3});
  expectRefusal(OP(Convolution), convolving(x, w, 0, 0, false, 1, y), kInvalid, {"stride"});
  expectRefusal(OP(Convolution), convolving(x, w, 1, -1, false, 1, y), kInvalid, {"padding"});
  expectRefusal(OP(Convolution), convolving(x, w, 1, 0, false, 2, y), kInvalid, {"needs 8 channels"});
  expectRefusal(OP(Convolution), convolving(x, w, 1, 1, false, 1, y), kInvalid, {"output", "[1, 2, 5]"});
  expectRefusal(OP(Convolution), convolving(x, blank(kF32, {2, 4, 6}), 1, 0, false, 1, y), kInvalid, {"spans 6"});
  expectRefusal(OP(Convolution), {x, w, nullptr, ints({1}), ints({0}), ints({1}), false, ints({-1}), 1, y, 0}, kInvalid,
                {"outputPadding holds -1"});
  expectRefusal(OP(ConvolutionBackward),
                {y, x, w, ints({3}), ints({1}), ints({0}), ints({1}), false, ints({0}), 1, flags({false, false, true}),
                 0, nullptr, nullptr, blank(kF32, {2})},
                kInvalid, {"biasSizes is [3]", "[2]"});
}

TEST(Im2col, Rows) {
  const Arg size = ints({1, 2}), ones = ints({1, 1}), padding = ints({0, 1});
  expectRow(OP(Im2col), {f32({1, 2}, {1, 1, 2}), size, ones, padding, ones, f32({0, 1, 2, 1, 2, 0}, {2, 3})});
  expectRow(OP(Im2col), {fromBits<uint32_t>(ACL_COMPLEX32, {1, 2}).reshaped({1, 1, 2}), size, ones, padding, ones,
                         fromBits<uint32_t>(ACL_COMPLEX32, {0, 1, 2, 1, 2, 0}).reshaped({2, 3})});
  expectRow(OP(Im2colBackward),
            {f32({1, 2, 3, 10, 20, 30}, {2, 3}), ints({1, 2}), size, ones, padding, ones, f32({12, 23}, {1, 1, 2})});
}

}  // namespace
}  // namespace foothill::test
