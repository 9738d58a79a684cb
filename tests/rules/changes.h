// One argument of an accepted call, changed to lie just inside or just outside a rule.
#pragma once

#include "tests/rules/declared.h"
#include "tests/support/arg.h"

namespace foothill::test {

// Of a tensor, a scalar, a list's first member or an aclDataType. Undefined for anything else.
DType dtypeOfArgument(const Parameter& parameter, const Arg& arg);
// Leaves alone what has no dtype.
Arg withDType(const Parameter& parameter, const Arg& arg, DType dtype);

struct Sides {
  Args inside;
  Args outside;
};

// For a rule that is about no dtype. Both sides are empty if it does not bear on this argument.
Sides sidesOf(const ops::Rule& rule, const Parameter& parameter, const Arg& arg);

}  // namespace foothill::test
