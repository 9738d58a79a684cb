#pragma once

#include <atomic>
#include <vector>

#include "backends/trace/activity.h"
#include "base/function_ref.h"

// The times of the streams' work, for as long as a client's profiler asks for them. None of this needs the Lock.
namespace foothill::runtime::recording {

enum class Profiler { kMspti, kAclprof, kCount };

inline constinit std::atomic<int> profilersOn = 0;
inline bool isOn() { return profilersOn.load(std::memory_order_relaxed) != 0; }

void turn(Profiler profiler, bool on);
bool isOn(Profiler profiler);
// What has ended while it was on, since this was last called.
std::vector<backends::Activity> take(Profiler profiler);

// What is known of a task when it is enqueued.
struct Label {
  int32_t device;
  int32_t stream;
  uint64_t cause;
};
inline constinit thread_local uint64_t currentCause = 0;

// For work that ends now. Short of memory, it is left out.
void note(const char* name, const Label& label, backends::Activity::Clock::time_point start,
          FunctionRef<std::string()> path) noexcept;

}  // namespace foothill::runtime::recording
