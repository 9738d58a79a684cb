#include "check/leaks.h"

#include <algorithm>

#include "runtime/stream.h"

namespace foothill::check {
namespace {

Site atExit() { return std::make_shared<CallSite>(CallSite{"at exit"}); }

template <class... Tables>
size_t countOpen(Tables&... tables) {
  size_t count = 0;
  (tables.forEachOpen([&](const auto& /*object*/) { ++count; }), ...);
  return count;
}

void warnOfMemory(const std::vector<const Allocation*>& live) {
  if (live.empty()) return;
  uint64_t bytes = 0;
  for (const Allocation* allocation : live) bytes += allocation->bytes;
  const Allocation& first =
      **std::min_element(live.begin(), live.end(), [](auto* a, auto* b) { return a->number < b->number; });
  warn("leaked memory", first.madeAt,
       format("{}, of {} bytes, was never freed; in all, {} left with {} bytes", first, first.bytes, live.size(),
              bytes));
}

}  // namespace

void warnOfLeaks(const runtime::Lock& lock, const Allocations& allocations) {
  using namespace runtime;
  warnOfMemory(allocations.live());
  if (const size_t count = countOpen(tensors, scalars, intArrays, floatArrays, boolArrays, tensorLists, scalarLists)) {
    warn("leaked descriptor", atExit(), format("{} never destroyed", count));
  }
  executors.forEachOpen([](const ExecutorTable::Ref& executor) {
    warn("leaked executor", atExit(),
         format("one from {}GetWorkspaceSize was {}; in all, {} left", executor->graph().name,
                executor->repeatable() ? "never destroyed" : "neither launched nor destroyed", countOpen(executors)));
  });
  streams.forEachOpen([&](const StreamRef& stream) {
    if (const std::optional<Fault> fault = stream->takeFault(lock)) {
      warn("lost fault", atExit(), format("no synchronise of stream {} collected this: {}", stream->id, fault->text()));
    }
  });
}

}  // namespace foothill::check
