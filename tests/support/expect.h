// One-line checks of an operator. Arguments are those of phase one, less the last two. In a row, each output is
// written as the result that it should get:
//
//   expectRow(OP(Mul), {f32({1, 2}), f32({3, 4}), f32({3, 8})});
//   expectRow(OP(Sqrt), {f32({2}), f32({1.4142135})}, ulps(1));
//   expectRow(OP(InplaceMuls), {becomes(i8({100}), i8({-56})), 2}, "integers wrap");
//   expectRefusal(OP(Mul), {f32({1, 2}), f32({1, 2, 3}), any(kF32)}, kInvalid, {"[2]", "[3]"});
#pragma once

#include <functional>

#include "tests/support/call.h"

namespace foothill::test {

inline constexpr aclnnStatus kNull = ACLNN_ERR_PARAM_NULLPTR;
inline constexpr aclnnStatus kInvalid = ACLNN_ERR_PARAM_INVALID;

using DTypes = std::vector<aclDataType>;

DTypes numericExcept(const DTypes& excluded);
// A row of one element whose value does not matter.
HostTensor any(aclDataType dtype);

// An output that starts as `before`: one that is updated in place, or the room for one whose shape phase two sets.
Arg becomes(const HostTensor& before, const HostTensor& after);
// An output whose values the row does not state.
Arg unchecked(const HostTensor& before);

// Both phases and a synchronise, then the output. Any failure ends the test.
HostTensor run(const Op& op, const Args& args, Layout layout = kDense);

// The rest report a failure, or a graph that a plug-in declined, and return: one row does not hide the next.

// With the host tensors in each layout, in a mixture of layouts, and with each output on top of each input that has its
// dtype and shape.
void expectRow(const Op& op, const Args& args, const char* why = "");
void expectRow(const Op& op, const Args& args, Tolerance tolerance, const char* why = "");
// In one layout, for large tensors and long sweeps.
void expectRowIn(Layout layout, const Op& op, const Args& args, Tolerance tolerance = {}, const char* why = "");
// As expectRow, and again with the tensors repeated until they fill vector loops and leave a tail.
void expectElementwiseRow(const Op& op, const Args& args, const char* why = "");
void expectElementwiseRow(const Op& op, const Args& args, Tolerance tolerance, const char* why = "");

void expectEqual(const HostTensor& actual, const HostTensor& expected, const std::string& why = {});
void expectNear(const HostTensor& actual, const HostTensor& expected, Tolerance tolerance, const std::string& why = {});
// A row with one output, which starts as `args` has it.
void expectResult(const Op& op, const Args& args, const HostTensor& expected, const std::string& why = {});
void expectResultIn(Layout layout, const Op& op, const Args& args, const HostTensor& expected,
                    const std::string& why = {});

// Phase one succeeds.
void expectAccepted(const Op& op, const Args& args, const std::string& why = {});
// Phase one returns the status, and the message names the operator and holds every fragment.
void expectRefusal(const Op& op, const Args& args, aclnnStatus status, const std::vector<std::string>& fragments = {},
                   const std::string& why = {});
// Phase one takes `argsWith` each of the `accepted` dtypes, and refuses every other numeric one by name.
void expectOnly(const DTypes& accepted, const Op& op, const std::function<Args(aclDataType)>& argsWith);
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
