#pragma once

#include "ops/common/definition.h"

// What the activations share with the gates.
namespace foothill::ops {

enum class GeluForm : uint8_t { kErf, kTanh };
inline constexpr Rule kGeluFormNumbers = rule::range("approximate", 0, 1);
inline constexpr Rule kGeluFormWords = rule::words("approximate", "none tanh");
inline GeluForm geluFormOf(int64_t approximate) { return static_cast<GeluForm>(approximate); }
GeluForm geluFormOf(OptionalText approximate);

inline Value geluIn(GeluForm form, Value x) { return form == GeluForm::kErf ? gelu(x) : geluTanh(x); }

// Derivatives, of F32 or F64.
Value geluSlope(Value x, GeluForm form);

}  // namespace foothill::ops
