#pragma once

#include "math/pointwise.h"

// The complex cases of the functions of pointwise.h, over the parts. Their error is relative to the magnitude of the
// whole result, and infinite arguments may give NaN.
namespace foothill {

Value complexExp(Value z);
Value complexLog(Value z);
Value complexPow(Value base, Value exponent);
Value complexSinh(Value z);
Value complexCosh(Value z);
Value complexTanh(Value z);
Value complexAsinh(Value z);
Value complexAcosh(Value z);
Value complexAtanh(Value z);
// With the parts exchanged. An odd function of that, exchanged back, is the circular one for a hyperbolic one.
Value partsExchanged(Value z);

}  // namespace foothill
