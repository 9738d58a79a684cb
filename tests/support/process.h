// The process under test: the settings it was started with, its device, and ways to end a test early.
#pragma once

#include <acl/acl.h>
#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace foothill::test {

enum class Chip : uint8_t { kDefault, k910B, k950 };

Chip chipProfile();
bool isCheckingMode();
bool isReferenceBackend();
bool isPlugInBackend();

// Starts the runtime if need be, and makes device 0 current on this thread.
void openDevice();
void closeDevice();
// The stream that the helpers launch on. The first use opens the device.
aclrtStream testStream();

// Forks once every other thread sleeps. One that runs may hold a sanitizer's allocator, which the child would then find
// locked for good.
pid_t forkWhenIdle();

// Reads and clears aclGetRecentErrMsg; empty when there is none.
std::string recentError();
// Fails the test unless the text holds every fragment.
void expectMentions(const std::string& text, const std::vector<std::string>& fragments);

// These leave the test's body by an exception that GoogleTest takes as already reported.
[[noreturn]] void failTest(const std::string& reason);
[[noreturn]] void skipTest(const std::string& reason);
// Fails and leaves the test unless the status is success.
void require(int status, const char* call);

// Begin a test with this if it breaks a rule on purpose: checking mode would rightly report it.
void makesAMistake();

}  // namespace foothill::test
