#include "kernels/cpu/cast_route.h"

#include "kernels/cpu/convert.h"

namespace foothill::kernels::cpu {
namespace {

using enum DType;

// A type to pass through that changes nothing about the result, for a pair with no kernel of its own.
DType hubBetween(DType from, DType to) {
  if (from == kC32 || to == kC32) return kC64;
  if (isComplex(from)) return from == kC64 ? kF32 : kF64;
  if (isComplex(to)) return to == kC64 ? kF32 : kF64;
  constexpr DTypeSet kNarrowFloats = kHalves | kFloat8;
  if (kNarrowFloats.contains(from) || kNarrowFloats.contains(to)) return kF32;
  if (isFloating(from)) return to == kI8 || to == kI16 ? kI32 : kI64;
  return from == kU32 ? kI64 : kI32;
}

}  // namespace

CastRoute::CastRoute(DType from, DType to) { extend(from, to); }

void CastRoute::append(const Kernel& kernel) {
  exists_ = exists_ && count_ < kMaxSteps;
  if (exists_) steps_[count_++] = kernel;
}

void CastRoute::extend(DType from, DType to) {
  if (from == to || (isInteger(from) && isInteger(to) && sizeOf(from) == sizeOf(to))) return;
  if (const Kernel direct = castKernel(from, to)) return append(direct);
  if (from == kF64 && to == kBF16) {
    append(stickyFloatKernel());
    return extend(kF32, to);
  }
  const DType hub = hubBetween(from, to);
  exists_ = exists_ && hub != from && hub != to;
  if (!exists_) return;
  extend(from, hub);
  extend(hub, to);
}

}  // namespace foothill::kernels::cpu
