#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/chip.h"
#include "base/log.h"

namespace foothill {

enum class BackendKind { kCpu, kReference, kPlugin };
// Each x86 set includes those before it.
enum class Isa { kScalar, kNeon, kSse4, kAvx2, kAvx512 };
enum class CheckMode { kOff, kStop, kWarn };

inline constexpr int kMaxDevices = 64;
inline constexpr int kMaxThreads = 1024;

struct Settings {
  BackendKind backend = BackendKind::kCpu;
  std::string pluginPath;
  Isa isaCap = Isa::kAvx512;
  int threads = 0;  // 0: one for each core that the process may use
  int deviceCount = 1;
  std::optional<uint64_t> deviceBytes;
  std::string visibleDevices;  // ASCEND_RT_VISIBLE_DEVICES
  CheckMode check = CheckMode::kOff;
  std::string suppressionsPath;
  Chip chip = Chip::kAny;
  std::string socName = "Ascend950PR_9599";
  std::string tracePath;
  std::string journalPath;
  size_t cacheLimit = 1024;  // ACLNN_CACHE_LIMIT
};

// Read from the environment by the first call that finds it valid. Until then, throws an Error that lists the valid
// values, with the status ACL_ERROR_INVALID_PARAM.
const Settings& settings();

struct LogSettings {
  LogLevel level = LogLevel::kError;
  bool toStdout = false;
};

// Apart from the others, because a bad setting must itself be logged.
const LogSettings& logSettings() noexcept;

const char* nameOf(Isa isa);

// The environment variable less surrounding white space; empty if it is not set.
std::string_view variable(const char* name);

}  // namespace foothill
