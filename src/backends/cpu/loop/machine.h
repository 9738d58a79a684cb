#pragma once

#include <cstdint>

// The choices that follow from what the processor reports. None of them changes a result.
namespace foothill::backends::cpu {

// How many bytes ahead the inputs of work that outgrows the caches are prefetched.
struct Lookahead {
  int64_t alone;      // one input, beside streaming stores
  int64_t streaming;  // several of them
  int64_t cached;     // beside ordinary stores
  // Several beside ordinary stores go to the second level instead, which leaves the first free. 0 if they do not.
  int64_t secondLevel;
  // A chain loads in bursts, which some hardware follows too late even from the cache.
  bool forChains;
};

struct Processor {
  int64_t firstLevelBytes;  // 0 if unknown
  int64_t secondLevelBytes;
  bool isAmd;
};

struct Machine {
  explicit Machine(const Processor& processor);

  Lookahead lookahead;
  // A smaller result is likely to be read again from the cache, and is written faster through it.
  int64_t streamingFromBytes;
  // What stays in the second-level cache while other data streams past, such as a product's packed block.
  int64_t residentBytes;
  // A transposed panel, which shares that room with the lines that it is made from.
  int64_t panelBytes;
};

const Machine& machine();

}  // namespace foothill::backends::cpu
