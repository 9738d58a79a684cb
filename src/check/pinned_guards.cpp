#include "check/pinned_guards.h"

#include <sys/mman.h>
#include <unistd.h>

namespace foothill::check {
namespace {

// Each guard splits a mapping, and the system allows only so many.
constexpr size_t kMostGuards = 4096;
constexpr int kOpenPage = PROT_READ | PROT_WRITE;

uint64_t pageSize() { return static_cast<uint64_t>(getpagesize()); }
FoothillAddress pageDown(FoothillAddress address) { return address / pageSize() * pageSize(); }
FoothillAddress pageUp(FoothillAddress address) { return pageDown(address + pageSize() - 1); }

void protect(FoothillAddress begin, FoothillAddress end, int protection) {
  if (begin < end) mprotect(std::bit_cast<void*>(pageDown(begin)), pageUp(end) - pageDown(begin), protection);
}

}  // namespace

PinnedGuards::Guards::iterator PinnedGuards::firstEndingAfter(FoothillAddress address) {
  const auto after = guards_.upper_bound(address);
  const bool within = after != guards_.begin() && std::prev(after)->second.use.access.bytes.end > address;
  return within ? std::prev(after) : after;
}

void PinnedGuards::restorePage(FoothillAddress page) {
  for (auto entry = firstEndingAfter(page); entry != guards_.end() && entry->first < page + pageSize(); ++entry) {
    const Guard& guard = entry->second;
    if (guard.use.access.writes && guard.firstPage <= page && page < guard.endPage) {
      return protect(page, page + 1, PROT_NONE);
    }
  }
}

std::string PinnedGuards::unprotectedBytesOf(const Guard& guard) {
  if (guard.use.access.writes) return {};
  const auto read = [&](FoothillAddress begin, FoothillAddress end) {
    if (begin >= end) return std::string();
    // A neighbour may have protected these pages.
    protect(begin, end, kOpenPage);
    std::string text(std::bit_cast<const char*>(begin), end - begin);
    for (FoothillAddress page = pageDown(begin); page < end; page += pageSize()) restorePage(page);
    return text;
  };
  const Footprint& bytes = guard.use.access.bytes;
  if (guard.firstPage >= guard.endPage) return read(bytes.begin, bytes.end);
  return read(bytes.begin, guard.firstPage) + read(guard.endPage, bytes.end);
}

void PinnedGuards::arm(const Use& use) {
  const Footprint& bytes = use.access.bytes;
  const Allocation* allocation = allocations_.at(bytes.begin);
  if (allocation == nullptr || !allocation->isPinned() || allocation->freedAt != nullptr) return;
  const FoothillAddress allocationEnd = allocation->address + allocation->bytes;
  const bool hasGaps = bytes.axes[1].last > 0 && bytes.axes[1].step > bytes.axes[0].last + 1;
  if (hasGaps || bytes.end > allocationEnd || guards_.size() == kMostGuards) return;
  liftOver(bytes);

  // A system call fails on a protected page, so large neighbours, as in double buffering, keep a shared page open.
  const auto takesPageFrom = [&](uint64_t neighbourBytes) {
    return neighbourBytes == 0 || (use.access.writes && std::min(neighbourBytes, bytes.span()) < pageSize());
  };
  Guard guard{use, takesPageFrom(bytes.begin - allocation->address) ? pageDown(bytes.begin) : pageUp(bytes.begin),
              takesPageFrom(allocationEnd - bytes.end) ? pageUp(bytes.end) : pageDown(bytes.end)};
  guard.snapshot = unprotectedBytesOf(guard);
  inOrder_.emplace(use.stream, use.position, bytes.begin);
  const Guard& armed = guards_.emplace(bytes.begin, std::move(guard)).first->second;
  protect(armed.firstPage, armed.endPage, use.access.writes ? PROT_NONE : PROT_READ);
}

void PinnedGuards::reportTouch(const Guard& guard, const char* call, const char* deed) const {
  const Access& access = guard.use.access;
  report(MistakeKind::kMissingSynchronise, here(call),
         format("{} {}, which {} {} as {} on stream {}, before that was known to be over", deed,
                allocations_.place(access.bytes), guard.use.site->call, verbOf(access), access.name, guard.use.stream),
         {{"conflicts with", guard.use.site}});
}

void PinnedGuards::remove(Guards::iterator guard) {
  const Guard gone = std::move(guards_.extract(guard).mapped());
  inOrder_.erase({gone.use.stream, gone.use.position, gone.use.access.bytes.begin});
  if (gone.firstPage >= gone.endPage) return;
  protect(gone.firstPage, gone.endPage, kOpenPage);
  restorePage(gone.firstPage);
  restorePage(gone.endPage - pageSize());
}

void PinnedGuards::lift(Guards::iterator guard) {
  if (unprotectedBytesOf(guard->second) != guard->second.snapshot) {
    reportTouch(guard->second, "host code before this call", "changed");
  }
  remove(guard);
}

void PinnedGuards::liftUpTo(int32_t stream, uint64_t position) {
  const auto end = inOrder_.upper_bound({stream, position, UINT64_MAX});
  for (auto entry = inOrder_.lower_bound({stream, 0, 0}); entry != end;) {
    const auto guard = guards_.find(std::get<2>(*entry));
    entry = inOrder_.erase(entry);
    if (guard != guards_.end()) lift(guard);
  }
}

void PinnedGuards::liftOver(const Footprint& bytes) {
  for (auto entry = firstEndingAfter(bytes.begin); entry != guards_.end() && entry->first < bytes.end;) lift(entry++);
  for (const FoothillAddress page : {pageDown(bytes.begin), pageDown(bytes.end - 1)}) {
    const auto neighbour = firstEndingAfter(page);
    if (neighbour != guards_.end() && neighbour->first < page + pageSize()) protect(page, page + 1, kOpenPage);
  }
}

void PinnedGuards::trip(FoothillAddress address) {
  if (const auto entry = firstEndingAfter(address); entry != guards_.end() && entry->first <= address) {
    const Guard& guard = entry->second;
    if (guard.firstPage <= address && address < guard.endPage) {
      reportTouch(guard, kHostCode, guard.use.access.writes ? "touches" : "changes");
      remove(entry);
    }
  }
  protect(address, address + 1, kOpenPage);
}

}  // namespace foothill::check
