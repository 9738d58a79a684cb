// What a run has shown of each operator, and what the backend has declined.
//
// A decline is a failure, unless CONFORMANCE_CLAIMS lists what the backend serves and the call is not among it. A claim
// is an operator, "Mul", or an operator and the dtypes of its tensors, "Mul:FLOAT:FLOAT16". Commas or spaces part them.
#pragma once

#include "tests/support/samples.h"

namespace foothill::test {

// Both phases and a synchronise have succeeded.
void noteRun(const Op& op, const Args& args);
// Ends the test, as a failure or a skip.
[[noreturn]] void leaveDeclined(const Op& op, const Args& args, const std::string& reason);

// The fullest small call of each operator that has run on host tensors.
std::vector<SampleCall> samplesSoFar();
// Of the family, or of all if it is empty. Where there are claims, only those count.
void expectEveryOperatorRan(const std::string& family);
void printDeclines();

}  // namespace foothill::test
