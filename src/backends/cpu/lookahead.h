#pragma once

#include <cstdint>

namespace foothill::backends::cpu {

// How many bytes ahead the inputs of work that outgrows the caches are prefetched.
struct Lookahead {
  int64_t alone;      // one input, beside streaming stores
  int64_t streaming;  // several of them
  int64_t cached;     // beside ordinary stores
  // Several beside ordinary stores go to the second level instead, which leaves the first free. 0 if they do not.
  int64_t secondLevel;
};

// The distances that suit this processor.
const Lookahead& lookahead();

}  // namespace foothill::backends::cpu
