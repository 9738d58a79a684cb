#pragma once

#include <string_view>

#include "math/pointwise.h"

// What the activations share with the gates.
namespace foothill::ops {

enum class GeluForm : uint8_t { kErf, kTanh };
// These refuse any other value.
GeluForm geluFormOf(int64_t approximate);
GeluForm geluFormOf(const char* name, std::string_view approximate);

inline Value geluIn(GeluForm form, Value x) { return form == GeluForm::kErf ? gelu(x) : geluTanh(x); }

// Derivatives, of F32 or F64.
Value geluSlope(Value x, GeluForm form);
Value siluSlope(Value x);

}  // namespace foothill::ops
