// One valid call of each operator. The conformance suite saves them from its own rows, for the tests that apply to all.
#pragma once

#include "tests/support/arg.h"

namespace foothill::test {

struct SampleCall {
  Op op;
  Args args;
};

// False for what lives in this process: device memory, and pointers other than null.
bool canBeSaved(const Arg& arg);
void writeSamples(const std::string& path, const std::vector<SampleCall>& samples);
std::vector<SampleCall> readSamples(const std::string& path);
// From the file that CONFORMANCE_SAMPLES names.
const std::vector<SampleCall>& sampleCalls();

}  // namespace foothill::test
