#include "backends/cpu/loop/machine.h"

#include <unistd.h>

#include <algorithm>

namespace foothill::backends::cpu {
namespace {

// With one or two dozen misses in flight, looking far pays only if nothing else fetches lines.
constexpr Lookahead kFewMisses{.alone = 2048, .streaming = 512, .cached = 256, .secondLevel = 1024, .forChains = true};
constexpr Lookahead kManyMisses{.alone = 4096, .streaming = 4096, .cached = 4096, .secondLevel = 0, .forChains = false};

// No processor reports that number. AMD's went past a hundred when their first level grew to 48 KiB; Intel's and Arm's
// with as large a cache stay below two dozen.
bool keepsManyMisses(const Processor& processor) { return processor.isAmd && processor.firstLevelBytes >= 48 << 10; }

Processor thisProcessor() {
  Processor processor{sysconf(_SC_LEVEL1_DCACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), false};
#if defined(__x86_64__)
  processor.isAmd = __builtin_cpu_is("amd");
#endif
  return processor;
}

}  // namespace

Machine::Machine(const Processor& processor)
    : lookahead(keepsManyMisses(processor) ? kManyMisses : kFewMisses),
      // Those processors also give each core a quick third level of 32 MiB.
      streamingFromBytes(keepsManyMisses(processor) ? 11 << 20 : 8 << 20),
      residentBytes(std::clamp<int64_t>(processor.secondLevelBytes, 256 << 10, 2 << 20) / 2),
      panelBytes(residentBytes / 2) {}

const Machine& machine() {
  static const Machine kThis(thisProcessor());
  return kThis;
}

}  // namespace foothill::backends::cpu
