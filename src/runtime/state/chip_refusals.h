#pragma once

#include <atomic>
#include <string>

#include "base/settings.h"
#include "runtime/state/this_thread.h"

// What a chip refuses, but the default profile accepts.
namespace foothill::runtime {

inline constexpr Chip kProfiledChips[] = {Chip::k910B, Chip::k950};

// Set at most once, if the user has asked what each chip would refuse.
using RefusalListener = void (*)(const char* call, Chip chip, const std::string& why);
inline constinit std::atomic<RefusalListener> refusalListener = nullptr;

// Whether the chosen chip `refuses` the call that this thread is in. The listener hears of every chip that would.
template <class Refuses, class Why>
bool chosenChipRefuses(Refuses refuses, Why why) {
  if (const RefusalListener listener = refusalListener.load(std::memory_order_relaxed)) {
    for (const Chip chip : kProfiledChips) {
      if (refuses(chip)) listener(thisThread.call, chip, why());
    }
  }
  return settings().chip != Chip::kAny && refuses(settings().chip);
}

inline bool everyChip(Chip /*chip*/) { return true; }

}  // namespace foothill::runtime
