#include "backends/range_pool.h"

#include <sys/mman.h>

#include <bit>

#include "base/error.h"

namespace foothill::backends {
namespace {

constexpr uint64_t kSegmentMargin = 64 << 10;

uint64_t roundedUp(uint64_t bytes, uint64_t step) { return (bytes + step - 1) / step * step; }

void unmapRange(FoothillAddress begin, FoothillAddress end) {
  if (begin < end) munmap(std::bit_cast<void*>(begin), end - begin);
}

}  // namespace

FoothillAddress mapAligned(uint64_t bytes, uint64_t margin, int protection) {
  if (bytes > INT64_MAX) return 0;
  const uint64_t total = bytes + 2 * margin + kHugePage;
  const void* memory = mmap(nullptr, total, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return 0;
  const auto start = std::bit_cast<FoothillAddress>(memory);
  const FoothillAddress address = roundedUp(start + margin, kHugePage);
  unmapRange(start, address - margin);
  unmapRange(address + bytes + margin, start + total);
  return address;
}

RangePool::Runs::iterator RangePool::addRun(FoothillAddress address, Run run) {
  FreeRuns maker;
  run.ticket = maker.extract(maker.emplace().first);
  return runs_.emplace(address, std::move(run)).first;
}

void RangePool::listAsFree(Runs::iterator run) {
  run->second.ticket.value() = {run->second.bytes, run->first};
  free_.insert(std::exchange(run->second.ticket, {}));
}

RangePool::Runs::iterator RangePool::mapSegment(uint64_t bytes) {
  const uint64_t least = roundedUp(bytes, kSegmentMargin);
  // Under a limit on address space, a whole segment may be too much to ask for.
  for (const uint64_t size : {bytes > layout_.segmentBytes / 2 ? least : layout_.segmentBytes, least}) {
    const FoothillAddress address = mapAligned(size, kSegmentMargin, layout_.protection);
    if (address == 0) continue;
    // Huge pages spare tensors most of their page faults and TLB misses.
    if (layout_.hugePages) {
      madvise(std::bit_cast<void*>(address - kSegmentMargin), size + 2 * kSegmentMargin, MADV_HUGEPAGE);
    }
    try {
      return addRun(address, {size, address, size});
    } catch (...) {
      unmapRange(address - kSegmentMargin, address + size + kSegmentMargin);
      throw;
    }
  }
  fail(FOOTHILL_OUT_OF_MEMORY, "the system would not map {} bytes of memory", bytes);
}

void RangePool::unmapSegment(Runs::iterator whole) {
  unmapRange(whole->first - kSegmentMargin, whole->first + whole->second.bytes + kSegmentMargin);
  runs_.erase(whole);
}

FoothillAddress RangePool::take(uint64_t bytes) {
  if (bytes > INT64_MAX) fail(FOOTHILL_OUT_OF_MEMORY, "no memory has {} bytes", bytes);
  bytes = roundedUp(std::max<uint64_t>(bytes, 1), layout_.grain);
  const bool isLarge = bytes > layout_.segmentBytes / 2;
  const auto fit = isLarge ? free_.end() : free_.lower_bound({bytes, 0});
  const auto run = fit != free_.end() ? runs_.find(fit->second) : mapSegment(bytes);
  if (fit != free_.end()) run->second.ticket = free_.extract(fit);
  Run& taken = run->second;
  if (isLarge || taken.bytes == bytes) return run->first;
  try {
    listAsFree(addRun(run->first + bytes, {taken.bytes - bytes, taken.segment, taken.segmentBytes}));
  } catch (...) {
    giveBack(run->first);
    throw;
  }
  taken.bytes = bytes;
  return run->first;
}

bool RangePool::holds(FoothillAddress address, uint64_t bytes) const {
  const auto after = runs_.upper_bound(address);
  return after != runs_.begin() && address + bytes <= std::prev(after)->first + std::prev(after)->second.bytes;
}

void RangePool::giveBack(FoothillAddress address) noexcept {
  auto run = runs_.find(address);
  const auto claimIfFree = [&](Runs::iterator other) {
    if (other == runs_.end() || other->second.segment != run->second.segment || other->second.ticket) return false;
    other->second.ticket = free_.extract({other->second.bytes, other->first});
    return true;
  };
  const auto absorbNext = [&] {
    run->second.bytes += std::next(run)->second.bytes;
    runs_.erase(std::next(run));
  };
  if (claimIfFree(std::next(run))) absorbNext();
  if (run != runs_.begin() && claimIfFree(std::prev(run))) {
    --run;
    absorbNext();
  }
  if (run->second.bytes == run->second.segmentBytes) {
    const auto spare = runs_.find(spareSegment_);
    const bool hasSpare = spare != runs_.end() && !spare->second.ticket && spare->second.bytes == layout_.segmentBytes;
    if (hasSpare || run->second.bytes != layout_.segmentBytes) return unmapSegment(run);
    spareSegment_ = run->first;
  }
  listAsFree(run);
}

}  // namespace foothill::backends
