#include "check/pinned_guards.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace foothill::check {
namespace {

// Each guard splits a mapping, and the system allows only so many.
constexpr size_t kMostGuards = 1024;

}  // namespace

std::string PinnedGuards::Guard::readEdges() const {
  if (use.access.writes) return {};
  const auto text = [](FoothillAddress begin, FoothillAddress end) {
    return begin < end ? std::string(std::bit_cast<const char*>(begin), end - begin) : std::string();
  };
  const Footprint& bytes = use.access.bytes;
  if (firstPage >= endPage) return text(bytes.begin, bytes.end);
  return text(bytes.begin, firstPage) + text(endPage, bytes.end);
}

void PinnedGuards::Guard::protect(int protection) const {
  if (firstPage < endPage) mprotect(std::bit_cast<void*>(firstPage), endPage - firstPage, protection);
}

void PinnedGuards::arm(const Use& use) {
  const Footprint& bytes = use.access.bytes;
  const Allocation* allocation = allocations_.at(bytes.begin);
  if (allocation == nullptr || !allocation->isPinned() || allocation->freedAt) return;
  const bool hasGaps = bytes.axes[1].last > 0 && bytes.axes[1].step > bytes.axes[0].last + 1;
  if (hasGaps || guards_.size() == kMostGuards) return;
  liftOver(bytes);

  const auto page = static_cast<uint64_t>(getpagesize());
  // The rest of an allocation's last page is nobody's.
  const bool toTheEnd = bytes.end == allocation->address + allocation->bytes;
  Guard guard{use, (bytes.begin + page - 1) / page * page, (bytes.end + (toTheEnd ? page - 1 : 0)) / page * page};
  guard.edges = guard.readEdges();
  guards_.push_back(std::move(guard));
  guards_.back().protect(use.access.writes ? PROT_NONE : PROT_READ);
}

void PinnedGuards::reportTouch(const Guard& guard, const Site& site, const char* deed) const {
  const Access& access = guard.use.access;
  report(MistakeKind::kMissingSynchronise, site,
         format("{} {}, which {} {} as {} on stream {}, before that was known to be over", deed,
                allocations_.place(access.bytes), guard.use.site->call, verbOf(access), access.name, guard.use.stream),
         {{"conflicts with", guard.use.site}});
}

template <class Chosen>
void PinnedGuards::lift(Chosen chosen) {
  guards_.remove_if([&](const Guard& guard) {
    if (!chosen(guard.use)) return false;
    guard.protect(PROT_READ | PROT_WRITE);
    if (guard.readEdges() != guard.edges) reportTouch(guard, here("host code before this call"), "changed");
    return true;
  });
}

void PinnedGuards::liftUpTo(int32_t stream, uint64_t position) {
  lift([&](const Use& use) { return use.stream == stream && use.position <= position; });
}

void PinnedGuards::liftOver(const Footprint& bytes) {
  lift([&](const Use& use) { return use.access.bytes.begin < bytes.end && bytes.begin < use.access.bytes.end; });
}

bool PinnedGuards::trip(FoothillAddress address, const Site& site) {
  const auto guard = std::find_if(guards_.begin(), guards_.end(),
                                  [&](const Guard& g) { return g.firstPage <= address && address < g.endPage; });
  if (guard == guards_.end()) return false;
  reportTouch(*guard, site, guard->use.access.writes ? "touches" : "changes");
  guard->protect(PROT_READ | PROT_WRITE);
  guards_.erase(guard);
  return true;
}

}  // namespace foothill::check
