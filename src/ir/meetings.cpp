#include "ir/meetings.h"

#include <algorithm>

#include "ir/overlap.h"

namespace foothill {
namespace {

// An argument whose span takes in more outputs than this is not compared with each.
constexpr int kMostCompared = 16;

struct Written {
  ByteSpan span;
  FoothillAddress reach;  // the highest end of this span and of those that begin before it
  int32_t argument;
};

}  // namespace

std::span<const Meeting> findMeetings(Arena& arena, const FoothillGraph& graph, const FoothillAddress* addresses) {
  const auto placed = [&](int argument) {
    return Placed{graph.values[graph.arguments[argument].value], addresses[argument]};
  };
  const auto isWritten = [&](int argument) { return graph.arguments[argument].access == FOOTHILL_ACCESS_WRITE; };
  auto* const outputs = arena.allocate<Written>(graph.argumentCount);
  Written* end = outputs;
  for (int argument = 0; argument < graph.argumentCount; ++argument) {
    if (!isWritten(argument) || addresses[argument] == 0) continue;
    const ByteSpan span = spanOf(placed(argument));
    *end++ = {span, span.end, argument};
  }
  const bool several = end - outputs > 1;
  if (several) {
    std::sort(outputs, end, [](const Written& a, const Written& b) { return a.span.begin < b.span.begin; });
    for (Written* output = outputs + 1; output < end; ++output)
      output->reach = std::max(output->reach, output[-1].reach);
  }

  ArenaVector<Meeting> meetings(arena, 0);
  for (int argument = 0; argument < graph.argumentCount; ++argument) {
    if (addresses[argument] == 0 || (!several && isWritten(argument))) continue;
    const int32_t value = graph.arguments[argument].value;
    const ByteSpan span = spanOf(placed(argument));
    const Written* output =
        std::partition_point(outputs, end, [&](const Written& other) { return other.span.begin < span.end; });
    for (int compared = 0; output != outputs && (--output)->reach > span.begin; ++compared) {
      if (compared == kMostCompared) {
        meetings.push(value, Meeting::kTooManyToTell, false);
        break;
      }
      if (output->argument == argument) continue;
      const bool coincides = coincide(placed(argument), placed(output->argument));
      if (coincides || mayOverlap(placed(argument), placed(output->argument))) {
        meetings.push(value, graph.arguments[output->argument].value, coincides);
      }
    }
  }
  return {meetings.begin(), meetings.end()};
}

}  // namespace foothill
