// Runs part of a test in a fresh process, since the library reads its settings once.
//
// The child is this program again. It runs the current test from the top, passes over the test's other children, runs
// the body and exits. So what comes before the call should be cheap and leave the library alone. The library is not
// started in the child: call openDevice(), or use any helper that needs the device.
//
// Under an emulator, set CONFORMANCE_EMULATOR to its command line.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace foothill::test {

// "NAME=value" sets a variable and "NAME" unsets it. All others are inherited.
using Settings = std::vector<std::string>;

struct ChildResult {
  int exitStatus;      // 128 plus the signal's number if one killed it
  std::string output;  // standard output
  std::string errors;  // standard error
};

// The body's failures, or its skip, become the test's.
void inChild(const Settings& settings, const std::function<void()>& body);
// For bodies that may end the process or print something. `inspect` runs in the parent only.
void inChild(const Settings& settings, const std::function<void()>& body,
             const std::function<void(const ChildResult&)>& inspect);

bool isChildProcess();

}  // namespace foothill::test
