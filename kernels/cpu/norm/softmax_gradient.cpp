#include "kernels/cpu/norm/softmax_gradient.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/norm/softmax_gradient.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/exp-inl.h"
#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

static_assert(kLanes <= kShortestSoftmaxGradient);

template <class Format, bool kLogarithm>
void gradientOfLine(const std::byte* grad, const std::byte* y, std::byte* out, int64_t length) {
  constexpr int64_t kRun = 256 * kLanes;
  const Floats d;
  const auto termAt = [&](int64_t at) HWY_ATTR {
    prefetchLine(Format::at(grad, at) + kFoldAheadBytes);
    prefetchLine(Format::at(y, at) + kFoldAheadBytes);
    return kLogarithm ? Format::load(d, grad, at) : hn::Mul(Format::load(d, grad, at), Format::load(d, y, at));
  };
  double total = 0;
  for (int64_t at = 0; at < length;) {
    const int64_t stop = std::min(length, at + kRun);
    Vector a = hn::Zero(d), b = a;
    for (; at + 2 * kLanes <= stop; at += 2 * kLanes) {
      a = hn::Add(a, termAt(at));
      b = hn::Add(b, termAt(at + kLanes));
    }
    for (; at < stop; at += kLanes) {
      const int64_t start = std::min(at, stop - kLanes);
      a = hn::Add(a, hn::IfThenZeroElse(hn::FirstN(d, static_cast<size_t>(at - start)), termAt(start)));
    }
    total += hn::GetLane(hn::SumOfLanes(d, hn::Add(a, b)));
  }
  const Vector sum = hn::Set(d, static_cast<float>(total));
  for (int64_t next = 0; next < length; next += kLanes) {
    const int64_t at = std::min(next, length - kLanes);
    const Vector own = Format::load(d, grad, at), result = Format::load(d, y, at);
    Format::store(kLogarithm ? hn::Sub(own, hn::Mul(exponential(result), sum)) : hn::Mul(result, hn::Sub(own, sum)),
                  out, at);
  }
}

SoftmaxGradientKernel findSoftmaxGradient(DType dtype, bool logarithm) {
  SoftmaxGradientKernel kernel = nullptr;
  withFloats(dtype, [&](auto format) HWY_ATTR {
    kernel = logarithm ? gradientOfLine<decltype(format), true> : gradientOfLine<decltype(format), false>;
  });
  return kernel;
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

SoftmaxGradientKernel softmaxGradientKernel(DType dtype, bool logarithm) {
  return FOOTHILL_DISPATCH(findSoftmaxGradient)(dtype, logarithm);
}

}  // namespace foothill::kernels::cpu
#endif
