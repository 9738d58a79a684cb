#include "runtime/state/recording.h"

#include <array>

#include "base/fork.h"
#include "base/immortal.h"
#include "base/recent_errors.h"

namespace foothill::runtime::recording {
namespace {

struct Recording {
  bool isOn = false;
  std::vector<backends::Activity> activities;
};
using Recordings = std::array<Recording, static_cast<size_t>(Profiler::kCount)>;

Recording& recordingOf(const PartLock& /*lock*/, Profiler profiler) {
  return immortal<Recordings>()[static_cast<size_t>(profiler)];
}

// A child, such as a DataLoader's worker, never reads what it records.
constexpr ForkHandlers kStopInChild{.inChild = [] {
  for (Recording& recording : immortal<Recordings>()) recording.isOn = false;
  profilersOn = 0;
}};

}  // namespace

void turn(Profiler profiler, bool on) {
  atFork(Part::kTrace, kStopInChild);
  const PartLock lock(Part::kTrace);
  if (std::exchange(recordingOf(lock, profiler).isOn, on) != on) profilersOn += on ? 1 : -1;
}

bool isOn(Profiler profiler) { return recordingOf(PartLock(Part::kTrace), profiler).isOn; }

std::vector<backends::Activity> take(Profiler profiler) {
  const PartLock lock(Part::kTrace);
  return std::exchange(recordingOf(lock, profiler).activities, {});
}

void note(const char* name, const Label& label, backends::Activity::Clock::time_point start,
          FunctionRef<std::string()> path) noexcept {
  const auto end = backends::Activity::Clock::now();
  guarded("the profiler", [&] {
    const backends::Activity activity{name, path(), label.device, label.stream, label.cause, start, end};
    const PartLock lock(Part::kTrace);
    for (Recording& recording : immortal<Recordings>()) {
      if (recording.isOn) recording.activities.push_back(activity);
    }
  });
}

}  // namespace foothill::runtime::recording
