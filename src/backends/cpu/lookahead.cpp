#include "backends/cpu/lookahead.h"

#include <unistd.h>

namespace foothill::backends::cpu {
namespace {

// Measured on Zen 4, whose first-level cache has 32 KiB. Looking far pays only if nothing else fetches lines.
constexpr Lookahead kNear{.alone = 2048, .streaming = 512, .cached = 256, .secondLevel = 1024};
// Measured on Zen 5, which has 48 KiB and keeps more misses in flight.
constexpr Lookahead kFar{.alone = 4096, .streaming = 4096, .cached = 4096, .secondLevel = 0};
constexpr long kFarFromCacheBytes = 48 << 10;

}  // namespace

const Lookahead& lookahead() {
  static const Lookahead chosen = sysconf(_SC_LEVEL1_DCACHE_SIZE) >= kFarFromCacheBytes ? kFar : kNear;
  return chosen;
}

}  // namespace foothill::backends::cpu
