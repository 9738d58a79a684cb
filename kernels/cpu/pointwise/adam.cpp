#include "kernels/cpu/pointwise/adam.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise/adam.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"
#include "kernels/cpu/pointwise/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

template <class Format>
void updateVectors(const AdamUpdate& given, int64_t begin, int64_t end) {
  const AdamUpdate u = given;
  const Floats d;
  const auto all = [d](float number) HWY_ATTR { return hn::Set(d, number); };
  for (int64_t at = begin; at < end; at += kLanes) {
    const Vector slope = hn::Mul(Format::load(d, u.grad, at), all(u.sign));
    const Vector m = functors::Lerp::apply(Format::load(d, u.m, at), slope, all(u.share1));
    const Vector v =
        functors::Addcmul::apply(hn::Mul(Format::load(d, u.v, at), all(u.beta2)), slope, slope, all(u.share2));
    const Vector spread = hn::Add(hn::Sqrt(hn::Div(v, all(u.correction2))), all(u.eps));
    Format::store(functors::Addcdiv::apply(hn::Mul(Format::load(d, u.x, at), all(u.kept)), m, spread, all(u.rate)),
                  u.nextX, at);
    Format::store(m, u.nextM, at);
    Format::store(v, u.nextV, at);
  }
}

template <class Format>
void updateRange(AdamUpdate u, int64_t begin, int64_t end) {
  const int64_t whole = end - (end - begin) % kLanes, rest = (end - whole) * int64_t{sizeof(typename Format::Stored)};
  updateVectors<Format>(u, begin, whole);
  if (rest == 0) return;
  const auto padded = [&](const std::byte* data) { return PaddedBytes(Format::at(data, whole), rest); };
  PaddedBytes last[] = {padded(u.x), padded(u.m), padded(u.v), padded(u.grad)};
  std::byte* const results[] = {u.nextX, u.nextM, u.nextV};
  u.x = u.nextX = last[0].bytes;
  u.m = u.nextM = last[1].bytes;
  u.v = u.nextV = last[2].bytes;
  u.grad = last[3].bytes;
  updateVectors<Format>(u, 0, kLanes);
  for (int each = 0; each < 3; ++each)
    std::memcpy(Format::at(results[each], whole), last[each].bytes, static_cast<size_t>(rest));
}

void updateAny(const AdamUpdate& update, int64_t begin, int64_t end) {
  withFloats(update.dtype, [&](auto format) HWY_ATTR { updateRange<decltype(format)>(update, begin, end); });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void updateByAdam(const AdamUpdate& update, int64_t begin, int64_t end) {
  FOOTHILL_DISPATCH(updateAny)(update, begin, end);
}

}  // namespace foothill::kernels::cpu
#endif
