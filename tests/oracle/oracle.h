// One call, made in Foothill and in PyTorch.
#pragma once

#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace foothill::test {

// Empty if PyTorch refuses the arguments, which must be host tensors, numbers, text or null.
std::optional<HostTensor> runInPyTorch(const Op& op, const Args& args);

// Real and imaginary parts may be so many units in the last place of max(1, |expected|) apart. With 0, bits are equal.
void expectWithin(double ulps, const HostTensor& actual, const HostTensor& expected);

// Compares the two, unless either refuses the call; then it returns false.
bool compareWithPyTorch(const Op& op, const Args& args, double ulps = 0);

// From `low` up to `high`, in steps of `step` if that is not 0. An unsigned dtype gets no negative values.
HostTensor uniform(Generator& random, aclDataType dtype, const Shape& shape, double low, double high, double step = 0);

}  // namespace foothill::test
