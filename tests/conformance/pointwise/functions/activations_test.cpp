#include "tests/conformance/pointwise/functions/rows.h"

namespace foothill::test {
namespace {

TEST(Rectifiers, Rows) {
  const HostTensor x = f32({-4, -3, 0, 0.5, 3});
  const HostTensor grad = full(kF32, {5}, 6);
  expectBothForms(BOTH_FORMS(Relu), {f16({-1, 2, kNaN}), f16({0, 2, kNaN})});
  expectBothForms(BOTH_FORMS(Threshold), {x, 0, 9, f32({9, 9, 9, 0.5, 3})});
  expectElementwiseRow(OP(ThresholdBackward), {grad, x, 0, f32({0, 0, 0, 6, 6})});
  expectBothForms(BOTH_FORMS(LeakyRelu), {x, 0.5, f32({-2, -1.5, 0, 0.5, 3})});
  expectRow(OP(LeakyReluBackward), {grad, x, 0.5, false, f32({3, 3, 3, 6, 6})});
  expectRow(OP(HardtanhBackward), {grad, x, -3, 3, f32({0, 0, 6, 6, 0})});
  expectBothForms(BOTH_FORMS(Hardsigmoid), {x, f32({0, 0, 0.5, 3.5 / 6, 1})});
  expectRow(OP(HardsigmoidBackward), {grad, x, f32({0, 0, 1, 1, 0})});
  expectBothForms(BOTH_FORMS(Hardswish), {x, f32({-0.0, -0.0, 0, 3.5 / 12, 3})});
  expectRow(OP(HardswishBackward), {grad, x, f32({0, -3, 3, 4, 9})}, ulps(1));
  expectRow(OP(HardswishBackwardV2), {grad, x, f32({0, 0, 3, 4, 6})}, ulps(1));
  expectRow(OP(Hardshrink), {x, 0.5, f32({-4, -3, 0, 0, 3})});
  expectRow(OP(HardshrinkBackward), {grad, x, 0.5, f32({6, 6, 0, 0, 6})});
  expectRow(OP(Softshrink), {x, 0.5, f32({-3.5, -2.5, 0, 0, 2.5})});
  expectRow(OP(SoftshrinkBackward), {grad, x, 3, f32({6, 0, 0, 0, 0})});
  expectRow(OP(Shrink), {x, 0.5, 1, f32({-3, -2, 0, 0, 2})});
  expectRow(OP(Heaviside), {x, f32({7}), f32({0, 0, 7, 1, 1})});
  expectRefusal(OP(Softshrink), {x, -1, x}, kInvalid, {"lambd", "-1"});
  expectRefusal(OP(LeakyReluBackward), {grad, x, -1, true, x}, kInvalid, {"negativeSlope", "-1"});
}

TEST(Prelu, WeighsAxisOne) {
  const HostTensor x = f32({-1, 2, -3, -4}, {1, 2, 2});
  const HostTensor weight = f32({2, 10});
  expectRow(OP(Prelu), {x, weight.reshaped({1, 2, 1}), f32({-2, 2, -30, -40}, x.shape)});
  expectRow(OP(PreluBackward), {full(kF32, x.shape, 1), x, weight, f32({2, 1, 10, 10}, x.shape), f32({-1, -7})});
  expectRefusal(OP(Prelu), {x, blank(kF32, {3}), x}, kInvalid, {"weight", "[3]", "2 channels"});
}

TEST(Activations, Rows) {
  const HostTensor x = f32({-1, 2});
  expectBothForms(BOTH_FORMS(Sigmoid), {x, f32({0.268941421, 0.880797078})}, ulps(6));
  expectElementwiseRow(OP(Silu), {x, f32({-0.268941421, 1.76159416})}, ulps(6));
  expectElementwiseRow(OP(Gelu), {x, f32({-0.158808009, 1.95459769})}, ulps(6));
  expectRow(OP(Gelu), {f32({-2.7}), f32({-0.008887595})}, within(2e-7), "with erf it would be -0.009361");
  expectElementwiseRow(OP(GeluV2), {x, 0, f32({-0.158655254, 1.95449974})}, ulps(6));
  expectElementwiseRow(OP(GeluV2), {x, 1, f32({-0.158808009, 1.95459769})}, ulps(6));
  expectElementwiseRow(OP(FastGelu), {x, f32({-0.154204234, 1.93565862})}, ulps(6));
  expectElementwiseRow(OP(Swish), {x, 2, f32({-0.119202922, 1.96402758})}, ulps(6));
  expectBothForms(BOTH_FORMS(Mish), {x, f32({-0.303401461, 1.94395896})}, ulps(6));
  expectElementwiseRow(OP(LogSigmoid), {x, f32({-1.31326169, -0.126928011})}, ulps(6));
  expectElementwiseRow(OP(Softplus), {x, 2, 3, f32({0.0634640055, 2})}, ulps(6));
  expectBothForms(BOTH_FORMS(Elu), {x, 2, 3, 0.5, f32({-2.36081604, 6})}, ulps(6));
  expectBothForms(BOTH_FORMS(Celu), {x, 2, f32({-0.786938681, 2})}, ulps(6));
  expectBothForms(BOTH_FORMS(Selu), {x, f32({-1.11133074, 2.10140197})}, ulps(6));
  expectRow(OP(LogSigmoidForward), {f32({-200}), f32({-200}), unchecked(blank(kF32, {0}))});
  expectRow(OP(LogSigmoidForward), {x, f32({-1.31326169, -0.126928011}), f32({0.367879441, 0.135335283})}, ulps(6));
  expectRefusal(OP(LogSigmoidForward), {x, x, blank(kF32, {3})}, kInvalid, {"buffer", "[3]"});
  expectRefusal(OP(LogSigmoidBackward), {x, x, blank(kF32, {3}), x}, kInvalid, {"buffer", "[3]"});
  expectRefusal(OP(GeluV2), {x, 2, x}, kInvalid, {"approximate", "2"});
  expectRefusal(OP(Celu), {x, 0, x}, kInvalid, {"alpha"});
}

TEST(Activations, Saturate) {
  const HostTensor x = f32({-3e38, -200, 200, 3e38, kInf, kNaN});
  const HostTensor rectified = f32({-0.0, -0.0, 200, 3e38, kInf, kNaN});
  expectElementwiseRow(OP(Sigmoid), {x, f32({0, 0, 1, 1, 1, kNaN})});
  expectElementwiseRow(OP(Silu), {x, rectified});
  expectElementwiseRow(OP(GeluV2), {x, 0, rectified});
  expectElementwiseRow(OP(GeluV2), {x, 1, rectified});
}

TEST(ActivationGradients, Rows) {
  const HostTensor x = f32({-1, 2});
  const HostTensor grad = f32({3, 3});
  expectRow(OP(SiluBackward), {grad, x, f32({0.216988464, 3.27235275})}, within(2e-6));
  expectRow(OP(GeluBackward), {grad, x, f32({-0.248892252, 3.25829777})}, within(2e-6));
  expectRow(OP(GeluBackwardV2), {grad, x, "none", f32({-0.249946412, 3.2556954})}, within(2e-6));
  expectRow(OP(GeluBackwardV2), {grad, x, "tanh", f32({-0.248892252, 3.25829777})}, within(2e-6));
  expectRow(OP(FastGeluBackward), {grad, x, f32({-0.20333882, 3.22144606})}, within(2e-6));
  expectRow(OP(SwishBackward), {grad, x, nullptr, f32({0.216988464, 3.27235275})}, within(2e-6));
  expectRow(OP(MishBackward), {grad, x, f32({0.177650268, 3.2079538})}, within(2e-6));
  expectRow(OP(LogSigmoidBackward), {grad, x, blank(kF32, {0}), f32({2.19317574, 0.357608766})}, within(2e-6));
  expectRow(OP(SoftplusBackward), {grad, x, 2, 3, f32({0.357608766, 3})}, within(2e-6));
  expectRow(OP(SeluBackward), {grad, x, f32({2.27429802, 3.15210296})}, within(2e-6));
  expectRow(OP(EluBackward), {grad, 2, 3, 0.5, true, x, f32({7.5, 9})});
  expectRow(OP(SigmoidBackward), {grad, f32({0.5, 0.25}), f32({0.75, 0.5625})});
  expectRow(OP(TanhBackward), {grad, f32({0.5, -1}), f32({2.25, 0})});
  expectRefusal(OP(GeluBackwardV2), {grad, x, "erf", x}, kInvalid, {"approximate", "erf"});
}

// At 100 every gate is open, and at 0 half open.
TEST(Gates, Rows) {
  const HostTensor x = f16({100, 0, 3, 4}, {2, 2});
  const HostTensor y = f16({3, 100, 4, 0}, {2, 2});
  const HostTensor grad = f16({2, 2}, {1, 2});
  expectRow(OP(SwiGlu), {x, 0, f16({300, 0}, {1, 2})});
  expectRow(OP(SwiGluGrad), {grad, x, 0, f16({6, 4, 200, 0}, {2, 2})});
  expectRow(OP(Glu), {y, -1, f16({3, 2}, {2, 1})});
  expectRow(OP(GluBackward), {grad.reshaped({2, 1}), y, 1, f16({2, 0, 1, 2}, {2, 2})});
  expectRow(OP(GeGluV3), {x, 0, 0, true, f16({300, 0}, {1, 2}), f16({100, 0}, {1, 2})});
  expectRow(OP(GeGluV3Backward), {grad, x, f16({100, 0}, {1, 2}), 0, 1, true, f16({6, 4, 200, 0}, {2, 2})});
  expectRow(OP(GeGlu), {y, 1, 1, f16({300, 0}, {2, 1}), f16({100, 0}, {2, 1})});
  expectRow(OP(GeGluBackward), {grad.reshaped({2, 1}), y, f16({100, 0}, {2, 1}), 1, 0, f16({200, 6, 0, 4}, {2, 2})});
  expectRow(OP(GeluMul), {f16({100, 3}), nullptr, f16({300})});
  expectRow(OP(GeluMul), {f32({-1, 2}, {1, 2}), "tanh", f32({-0.317616018}, {1, 1})}, ulps(6));
  expectRefusal(OP(SwiGlu), {blank(kF16, {3}), 0, any(kF16)}, kInvalid, {"[3]", "even"});
  expectRefusal(OP(SwiGlu), {x, 2, grad}, kInvalid, {"dim", "2"});
  expectRefusal(OP(Glu), {x, 1, grad}, kInvalid, {"[1, 2]", "[2, 1]"});
}

void expectGeluMulRowLimit() {
  const auto ofRows = [](int64_t rows) {
    return Args{Descriptor{kF16, {rows, 2}}, nullptr, Descriptor{kF16, {rows, 1}}};
  };
  expectAccepted(OP(GeluMul), ofRows(200000));
  expectRefusal(OP(GeluMul), ofRows(200001), kInvalid, {"input", "200000 rows"});
}
TEST(Chip910BGates, GeluMulLimitsItsRows) { expectGeluMulRowLimit(); }
TEST(Chip950Gates, GeluMulLimitsItsRows) { expectGeluMulRowLimit(); }

}  // namespace
}  // namespace foothill::test
