#include "backends/shadow/ranges.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "backends/host_memory.h"
#include "base/error.h"
#include "base/fork.h"
#include "base/immortal.h"

namespace foothill::backends::shadow {
namespace {

// Each protected stretch splits a mapping, and the system allows a process about 65,000.
constexpr size_t kMostClosedRanges = 8192;
constexpr size_t kMostProtectedGaps = 4096;
constexpr uint64_t kMostClosedBytes = uint64_t{64} << 30;
constexpr int kHostAccess = PROT_READ | PROT_WRITE;

uint64_t pageBytes() { return static_cast<uint64_t>(getpagesize()); }
uint64_t wholePages(uint64_t bytes) { return (bytes + pageBytes() - 1) / pageBytes() * pageBytes(); }

void remap(FoothillAddress address, uint64_t bytes) {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  static_cast<void>(mmap(hostPointer(address), bytes, PROT_NONE, kFlags, -1, 0));
}

struct Range {
  RangePool* pool;
  uint64_t bytes;  // whole pages, the gap included
  FoothillAddress inner;
  std::list<FoothillAddress> ticket;  // its place among the closed ones, made early so that closing cannot fail
  bool pinned = false;
  bool gapIsProtected = false;
  bool hasSubstitutes = false;
};

struct Ranges {
  RangePool allocations{{pageBytes(), 128 * kHugePage, PROT_NONE, false}};
  RangePool reservations{{kHugePage, kHugePage, PROT_NONE, false}};
  RangePool smallPinned{{pageBytes(), 32 * kHugePage, kHostAccess, false}};
  // Protecting small pages one by one takes as long as copying them.
  RangePool largePinned{{kHugePage, kHugePage, kHostAccess, true}};
  std::map<FoothillAddress, Range> byAddress;
  std::list<FoothillAddress> closed;
  uint64_t closedBytes = 0;
  size_t protectedGaps = 0;

  std::pair<const FoothillAddress, Range>* at(FoothillAddress address) {
    const auto after = byAddress.upper_bound(address);
    if (after == byAddress.begin()) return nullptr;
    auto& entry = *std::prev(after);
    return address - entry.first < entry.second.bytes ? &entry : nullptr;
  }

  std::pair<const FoothillAddress, Range>& open(RangePool& pool, uint64_t bytes, FoothillAddress inner) {
    if (bytes > INT64_MAX) fail(FOOTHILL_OUT_OF_MEMORY, "there is no address space for {} bytes", bytes);
    const uint64_t withGap = wholePages(bytes) + pageBytes();
    const FoothillAddress address = pool.take(withGap);
    try {
      return *byAddress.emplace(address, Range{&pool, withGap, inner, {address}}).first;
    } catch (...) {
      pool.giveBack(address);
      throw;
    }
  }

  void forgetOldest() {
    const auto oldest = byAddress.extract(closed.front());
    const Range& range = oldest.mapped();
    if (range.pinned) mprotect(hostPointer(oldest.key()), range.bytes, kHostAccess);
    if (!range.pinned && range.hasSubstitutes) remap(oldest.key(), range.bytes);
    range.pool->giveBack(oldest.key());
    closedBytes -= range.bytes;
    closed.pop_front();
  }
};

}  // namespace

void poisonOnHost(void* memory, uint64_t bytes) { std::fill_n(static_cast<uint16_t*>(memory), bytes / 2, kPoison); }

FoothillAddress openForAllocation(uint64_t bytes, FoothillAddress inner) {
  const PartLock lock(Part::kShadow);
  return immortal<Ranges>().open(immortal<Ranges>().allocations, bytes, inner).first;
}

FoothillAddress openForReservation(uint64_t bytes, FoothillAddress inner) {
  const PartLock lock(Part::kShadow);
  return immortal<Ranges>().open(immortal<Ranges>().reservations, bytes, inner).first;
}

FoothillAddress openPinned(uint64_t bytes) {
  const PartLock lock(Part::kShadow);
  auto& ranges = immortal<Ranges>();
  auto& [address, range] = ranges.open(bytes >= kHugePage ? ranges.largePinned : ranges.smallPinned, bytes, 0);
  range.inner = address;
  range.pinned = true;
  range.gapIsProtected = ranges.protectedGaps < kMostProtectedGaps &&
                         mprotect(hostPointer(address + wholePages(bytes)), pageBytes(), PROT_NONE) == 0;
  ranges.protectedGaps += range.gapIsProtected ? 1 : 0;
  return address;
}

FoothillAddress close(FoothillAddress address) {
  const PartLock lock(Part::kShadow);
  auto& ranges = immortal<Ranges>();
  Range& range = ranges.at(address)->second;
  const FoothillAddress inner = range.inner;
  if (range.pinned) {
    mprotect(hostPointer(address), range.bytes, PROT_NONE);
    madvise(hostPointer(address), range.bytes, MADV_DONTNEED);
    ranges.protectedGaps -= range.gapIsProtected ? 1 : 0;
  }
  ranges.closed.splice(ranges.closed.end(), range.ticket);
  ranges.closedBytes += range.bytes;
  while (ranges.closed.size() > kMostClosedRanges || ranges.closedBytes > kMostClosedBytes) ranges.forgetOldest();
  return inner;
}

FoothillAddress translate(FoothillAddress address) {
  const PartLock lock(Part::kShadow);
  const auto* entry = immortal<Ranges>().at(address);
  return entry != nullptr && !entry->second.ticket.empty() ? entry->second.inner + (address - entry->first) : address;
}

bool covers(FoothillAddress address) {
  const PartLock lock(Part::kShadow);
  return immortal<Ranges>().at(address) != nullptr;
}

bool openToHost(FoothillAddress address, uint64_t bytes) {
  const FoothillAddress inner = translate(address);
  return inner == address ||
         mremap(hostPointer(inner), 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, hostPointer(address)) != MAP_FAILED;
}

void closeToHost(FoothillAddress address, uint64_t bytes) {
  if (covers(address)) remap(address, bytes);
}

bool substitutePoisonedPage(FoothillAddress address) {
  const PartLock lock(Part::kShadow);
  auto* const entry = immortal<Ranges>().at(address);
  void* const page = hostPointer(address / pageBytes() * pageBytes());
  if (entry == nullptr || mprotect(page, pageBytes(), kHostAccess) != 0) return false;
  entry->second.hasSubstitutes = true;
  poisonOnHost(page, pageBytes());
  return true;
}

}  // namespace foothill::backends::shadow
