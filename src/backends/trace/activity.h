#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

namespace foothill::backends {

// A piece of a stream's work, as a profiler saw it.
struct Activity {
  using Clock = std::chrono::system_clock;

  std::string name;
  std::string path;
  int32_t device;
  int32_t stream;
  uint64_t cause;  // the client's number for what it was doing when it enqueued the work, or 0
  Clock::time_point start;
  Clock::time_point end;
};

// Writes a trace with a track for each stream. Throws an Error with the cause if the file cannot be written.
void writeActivities(const std::string& path, std::span<const Activity> activities);

}  // namespace foothill::backends
