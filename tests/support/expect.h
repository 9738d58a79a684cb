// One-line checks of an operator. Arguments are those of phase one, less the last two:
//
//   expectResult(OP(Mul), {f32({1, 2}), f32({3, 4}), blank(kF32, {2})}, f32({3, 8}));
//   expectResult(OP(InplaceMuls), {i8({100}), 2}, i8({-56}), "integers wrap");
//   expectRefusal(OP(Mul), {nullptr, f32({1}), f32({1})}, kNull, {"self"});
//
// The output is the first argument of an in-place form, and otherwise the last tensor.
#pragma once

#include "tests/support/call.h"

namespace foothill::test {

inline constexpr aclnnStatus kNull = ACLNN_ERR_PARAM_NULLPTR;
inline constexpr aclnnStatus kInvalid = ACLNN_ERR_PARAM_INVALID;

// Both phases and a synchronise, then the output. Any failure ends the test.
HostTensor run(const Op& op, const Args& args, Layout layout = kDense);

// The rest report a failure, or a graph that a plug-in declined, and return: one row does not hide the next.

void expectEqual(const HostTensor& actual, const HostTensor& expected, const std::string& why = {});
// With the host tensors in each layout, and in a mixture of layouts.
void expectResult(const Op& op, const Args& args, const HostTensor& expected, const std::string& why = {});
// In one layout, for large tensors and long sweeps.
void expectResultIn(Layout layout, const Op& op, const Args& args, const HostTensor& expected,
                    const std::string& why = {});

// Phase one succeeds.
void expectAccepted(const Op& op, const Args& args, const std::string& why = {});
// Phase one returns the status, and the message names the operator and holds every fragment.
void expectRefusal(const Op& op, const Args& args, aclnnStatus status, const std::vector<std::string>& fragments = {},
                   const std::string& why = {});
// Both phases succeed, the next synchronise returns 507018 with such a message, and the output is unchanged.
void expectFault(const Op& op, const Args& args, const std::vector<std::string>& fragments = {},
                 const std::string& why = {});

struct ResultRow {
  std::string why;
  Op op;
  Args args;
  HostTensor expected;
};

struct RefusalRow {
  std::string why;
  Op op;
  Args args;
  aclnnStatus status;
  std::vector<std::string> fragments;
};

void expectResults(const std::vector<ResultRow>& rows);
// Also with the rows repeated until they fill vector loops and leave a tail.
void expectElementwiseResults(const std::vector<ResultRow>& rows);
void expectRefusals(const std::vector<RefusalRow>& rows);

}  // namespace foothill::test
