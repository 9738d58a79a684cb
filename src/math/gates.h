#pragma once

#include <optional>

#include "ir/graph.h"

// SwiGLU within one tensor, as the operators that fuse it have it.
namespace foothill {

// How the axes from one on, taken together, fall into the part that is activated and the part that is not.
enum class GateSide : uint8_t { kLeft, kRight, kEven };
inline GateSide sideOf(bool activateLeft) { return activateLeft ? GateSide::kLeft : GateSide::kRight; }

// For min(a, limit) * sigmoid(alpha * that) * (clamp(b, -limit, limit) + bias).
struct GateLimits {
  double limit;
  double alpha = 1;
  double bias = 0;
};

// In F32. Refuses an odd extent.
Value swiglu(Value x, int axis, GateSide side, const std::optional<GateLimits>& limits = {});
// For the halves of the last axis, both held to `limit` if that is positive.
Value swigluGradient(Value gradient, Value x, bool activateLeft, double limit = 0);

Value siluSlope(Value x);

}  // namespace foothill
