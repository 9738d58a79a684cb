#pragma once

#include "base/arena.h"
#include "ir/values.h"

namespace foothill {

// An argument that may share memory with an output, both as positions in the graph's values.
struct Meeting {
  static constexpr int32_t kTooManyToTell = -1;

  int32_t value;
  int32_t output;
  bool coincides;  // element for element

  bool operator==(const Meeting&) const = default;
};

// All of them, in time that is nearly linear in the arguments. One with a null address meets nothing.
std::span<const Meeting> findMeetings(Arena& arena, const FoothillGraph& graph, const FoothillAddress* addresses);

}  // namespace foothill
