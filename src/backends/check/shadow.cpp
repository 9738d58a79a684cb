#include "backends/check/shadow.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <list>
#include <map>
#include <mutex>

#include "base/error.h"

namespace foothill::backends::shadow {
namespace {

constexpr size_t kMostClosedRanges = 8192;
constexpr uint64_t kMostClosedBytes = uint64_t{64} << 30;
constexpr int kAddressesOnly = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct Range {
  FoothillAddress address;  // the aligned start, which the program sees
  uint64_t mappedBytes;
  FoothillAddress inner;
  std::list<FoothillAddress> ticket;  // its place among the closed ones, made early so that closing cannot fail
};

struct Ranges {
  std::mutex mutex;
  std::map<FoothillAddress, Range> byStart;
  std::list<FoothillAddress> closed;
  uint64_t closedBytes = 0;

  Range* at(FoothillAddress address) {
    const auto after = byStart.upper_bound(address);
    if (after == byStart.begin()) return nullptr;
    auto& [start, range] = *std::prev(after);
    return address - start < range.mappedBytes ? &range : nullptr;
  }

  void forgetOldest() {
    const auto oldest = byStart.find(closed.front());
    munmap(std::bit_cast<void*>(oldest->first), oldest->second.mappedBytes);
    closedBytes -= oldest->second.mappedBytes;
    byStart.erase(oldest);
    closed.pop_front();
  }
};
std::atomic<Ranges*> allRanges = nullptr;

}  // namespace

void start() {
  allRanges = new Ranges;
  constexpr auto kUnlock = [] { allRanges.load()->mutex.unlock(); };
  pthread_atfork([] { allRanges.load()->mutex.lock(); }, kUnlock, kUnlock);
}

FoothillAddress open(uint64_t bytes, uint64_t alignment, FoothillAddress inner) {
  const uint64_t mappedBytes = bytes + alignment + getpagesize();
  void* memory = bytes <= INT64_MAX ? mmap(nullptr, mappedBytes, PROT_NONE, kAddressesOnly, -1, 0) : MAP_FAILED;
  if (memory == MAP_FAILED) fail(FOOTHILL_OUT_OF_MEMORY, "there is no address space for {} bytes", bytes);
  const auto start = std::bit_cast<FoothillAddress>(memory);
  const FoothillAddress address = start + (alignment > 0 ? -start % alignment : 0);
  try {
    Ranges& ranges = *allRanges;
    const std::lock_guard lock(ranges.mutex);
    ranges.byStart.emplace(start, Range{address, mappedBytes, inner != 0 ? inner : address, {start}});
  } catch (...) {
    munmap(memory, mappedBytes);
    throw;
  }
  return address;
}

FoothillAddress close(FoothillAddress address) {
  Ranges& ranges = *allRanges;
  const std::lock_guard lock(ranges.mutex);
  Range& range = *ranges.at(address);
  const FoothillAddress inner = range.inner;
  if (inner == address) {
    void* const start = std::bit_cast<void*>(range.ticket.front());
    static_cast<void>(mmap(start, range.mappedBytes, PROT_NONE, kAddressesOnly | MAP_FIXED, -1, 0));
  }
  ranges.closed.splice(ranges.closed.end(), range.ticket);
  ranges.closedBytes += range.mappedBytes;
  while (ranges.closed.size() > kMostClosedRanges || ranges.closedBytes > kMostClosedBytes) ranges.forgetOldest();
  return inner;
}

FoothillAddress translate(FoothillAddress address) {
  Ranges& ranges = *allRanges;
  const std::lock_guard lock(ranges.mutex);
  const Range* range = ranges.at(address);
  return range != nullptr && !range->ticket.empty() ? range->inner + (address - range->address) : address;
}

bool covers(FoothillAddress address) {
  Ranges* ranges = allRanges;
  if (ranges == nullptr) return false;
  const std::lock_guard lock(ranges->mutex);
  return ranges->at(address) != nullptr;
}

}  // namespace foothill::backends::shadow
