#include "tests/support/process.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace foothill::test {
namespace {

std::string lowerCaseSetting(const char* name) {
  const char* value = std::getenv(name);
  std::string text = value == nullptr ? "" : value;
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

aclrtStream& sharedStream() {
  static aclrtStream stream = nullptr;
  return stream;
}

[[noreturn]] void leaveTest() {
  throw testing::AssertionException(testing::TestPartResult(testing::TestPartResult::kSkip, "", 0, ""));
}

bool othersSleep() {
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    if (thread.path().filename() == std::to_string(gettid())) continue;
    std::string status;
    std::getline(std::ifstream(thread.path() / "stat"), status);
    if (status.find(") S ") == std::string::npos) return false;
  }
  return true;
}

}  // namespace

Chip chipProfile() {
  const std::string soc = lowerCaseSetting("FOOTHILL_SOC");
  if (soc.empty()) return Chip::kDefault;
  return soc.starts_with("ascend950") ? Chip::k950 : Chip::k910B;
}

bool isCheckingMode() {
  const std::string mode = lowerCaseSetting("FOOTHILL_CHECK");
  return !mode.empty() && mode != "0";
}

bool isReferenceBackend() { return lowerCaseSetting("FOOTHILL_BACKEND") == "reference"; }

bool isPlugInBackend() {
  const std::string backend = lowerCaseSetting("FOOTHILL_BACKEND");
  return !backend.empty() && backend != "cpu" && backend != "reference";
}

void openDevice() {
  if (sharedStream() != nullptr) return require(aclrtSetDevice(0), "aclrtSetDevice");
  const aclError status = aclInit(nullptr);
  if (status != ACL_ERROR_REPEAT_INITIALIZE) require(status, "aclInit");
  require(aclrtSetDevice(0), "aclrtSetDevice");
  require(aclrtCreateStream(&sharedStream()), "aclrtCreateStream");
}

void closeDevice() {
  if (sharedStream() == nullptr) return;
  openDevice();
  require(aclrtDestroyStream(sharedStream()), "aclrtDestroyStream");
  sharedStream() = nullptr;
  require(aclrtResetDeviceForce(0), "aclrtResetDeviceForce");
  require(aclFinalize(), "aclFinalize");
}

aclrtStream testStream() {
  if (sharedStream() == nullptr) openDevice();
  return sharedStream();
}

pid_t forkWhenIdle() {
  // One look could miss a thread that wakes another and then sleeps.
  for (int calmLooks = 0; calmLooks < 3; usleep(1000)) calmLooks = othersSleep() ? calmLooks + 1 : 0;
  return fork();
}

std::string recentError() {
  const char* text = aclGetRecentErrMsg();
  return text == nullptr ? "" : text;
}

void expectMentions(const std::string& text, const std::vector<std::string>& fragments) {
  for (const std::string& fragment : fragments) {
    if (text.find(fragment) == std::string::npos) ADD_FAILURE() << '"' << fragment << "\" is missing from: " << text;
  }
}

void failTest(const std::string& reason) {
  ADD_FAILURE() << reason;
  leaveTest();
}

void skipTest(const std::string& reason) {
  [&] { GTEST_SKIP() << reason; }();
  leaveTest();
}

void require(int status, const char* call) {
  if (status != 0) failTest(std::string(call) + " returned " + std::to_string(status) + ": " + recentError());
}

void makesAMistake() {
  if (isCheckingMode()) skipTest("This test makes a caller's mistake on purpose.");
}

}  // namespace foothill::test
