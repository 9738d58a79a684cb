#pragma once

#include "tests/support/harness.h"

namespace foothill::test {

// A row whose result has the dtype and shape of its first argument, for an operator and its in-place form.
inline void expectBothForms(const Op& op, const Op& inPlace, const Args& args, Tolerance tolerance = {}) {
  expectElementwiseRow(op, args, tolerance);
  Args updated(args.begin(), args.end() - 1);
  updated.front() = becomes(*args.front().hostTensor(), *args.back().hostTensor());
  expectRowIn(kDense, inPlace, updated, tolerance);
}

#define BOTH_FORMS(Name) OP(Name), OP(Inplace##Name)

}  // namespace foothill::test
