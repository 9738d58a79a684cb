// What the indexed operators compute, in plain loops over dense host tensors. Axes are not negative here.
#pragma once

#include "tests/support/host_tensor.h"

namespace foothill::test {

enum Reduce : int64_t { kReplace, kAdd, kMultiply, kMaximum, kMinimum, kMean };

HostTensor modelScatter(HostTensor self, size_t axis, const HostTensor& index, const HostTensor& src, int64_t reduce);
HostTensor modelGather(const HostTensor& self, size_t axis, const HostTensor& index);
HostTensor modelGatherSlices(const HostTensor& self, size_t axis, const HostTensor& index);
HostTensor modelScatterRanges(HostTensor self, const HostTensor& indices, const HostTensor& updates, size_t axis);
// Each element times `factor`, in the tensor's own type.
HostTensor modelScaled(HostTensor tensor, Number factor);

// A list, repeated along all axes of `shape` but one.
HostTensor spreadAlong(const HostTensor& list, const Shape& shape, size_t axis);

}  // namespace foothill::test
