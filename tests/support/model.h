// The rules for dtypes and conversions, restated in plain arithmetic as an oracle that shares nothing with the library.
#pragma once

#include "tests/support/host_tensor.h"

namespace foothill::test::model {

inline constexpr aclDataType kNone = ACL_DT_UNDEFINED;

// The common dtype of two tensors, or of a tensor and a scalar; kNone if they have none.
aclDataType promote(aclDataType first, aclDataType second);
aclDataType promoteWithScalar(aclDataType tensor, aclDataType scalar);
bool canCast(aclDataType from, aclDataType to);

// A tensor's element of dtype `from`, converted.
Number cast(Number value, aclDataType from, aclDataType to);
HostTensor cast(const HostTensor& tensor, aclDataType to);
// A scalar, converted. It differs from an element on the way to F16, BF16 and BOOL.
Number convertScalar(const HostScalar& scalar, aclDataType to);

// Of two values of `dtype`, rounded or wrapped to it.
Number product(aclDataType dtype, Number left, Number right);
Number sum(aclDataType dtype, Number left, Number right);

// Values of `dtype` at the limits of every dtype and at the ties of every rounding. Imaginary parts are 0.
const HostTensor& edgeValues(aclDataType dtype);

}  // namespace foothill::test::model
