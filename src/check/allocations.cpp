#include "check/allocations.h"

#include "backends/check/shadow.h"
#include "runtime/virtual_memory.h"

namespace foothill::check {
namespace {

using BlockKind = runtime::Block::Kind;

constexpr size_t kMostFreedRemembered = 8192;

bool admitUnknown(const runtime::Lock& lock, const Access& access, const Site& site) {
  const FoothillAddress first = access.bytes.begin;
  if (backends::shadow::covers(first) || backends::shadow::covers(access.pointer)) {
    report(MistakeKind::kOutOfBounds, site,
           format("{} points {}", access.name,
                  runtime::isReserved(lock, first) ? "into reserved addresses that are not mapped"
                                                   : "beside device memory, but into no allocation"));
    return false;
  }
  if (!access.onDevice) return true;
  report(MistakeKind::kHostPointer, site,
         format("{} is ordinary host memory, but its {} bytes must come from aclrtMalloc", access.name,
                access.bytes.span()));
  return false;
}

}  // namespace

std::string describe(const Allocation& allocation) {
  const char* kind = allocation.kind == BlockKind::kMapping ? "mapping"
                     : allocation.isPinned()                ? "pinned allocation"
                                                            : "device allocation";
  return format("{} {}", kind, allocation.number);
}

void Allocations::add(const runtime::Block& block, Site site) {
  if (const Allocation* before = at(block.address)) byAddress_.erase(before->address);
  byAddress_.erase(byAddress_.lower_bound(block.address), byAddress_.lower_bound(block.address + block.paddedBytes));
  byAddress_.emplace(block.address,
                     Allocation{block.kind, block.address, block.bytes, block.paddedBytes, ++made_, std::move(site)});
}

void Allocations::remove(FoothillAddress address, Site site) {
  Allocation& allocation = byAddress_.at(address);
  freed_.emplace_back(address, allocation.number);
  allocation.freedAt = std::move(site);
  if (freed_.size() <= kMostFreedRemembered) return;
  const auto oldest = byAddress_.find(freed_.front().first);
  if (oldest != byAddress_.end() && oldest->second.number == freed_.front().second) byAddress_.erase(oldest);
  freed_.pop_front();
}

const Allocation* Allocations::at(FoothillAddress address) const {
  const auto after = byAddress_.upper_bound(address);
  if (after == byAddress_.begin()) return nullptr;
  const Allocation& allocation = std::prev(after)->second;
  // Once its shadow is gone, a freed address may be anything.
  const bool holds = address - allocation.address < allocation.paddedBytes;
  return holds && backends::shadow::covers(address) ? &allocation : nullptr;
}

std::string Allocations::place(const Footprint& bytes) const {
  const Allocation* allocation = at(bytes.begin);
  if (allocation == nullptr) return format("{} bytes", bytes.span());
  return format("bytes {} to {} of {}", bytes.begin - allocation->address, bytes.end - allocation->address,
                *allocation);
}

std::vector<const Allocation*> Allocations::live() const {
  std::vector<const Allocation*> result;
  for (const auto& entry : byAddress_) {
    if (!entry.second.freedAt) result.push_back(&entry.second);
  }
  return result;
}

bool Allocations::admit(const runtime::Lock& lock, const Access& access, const Site& site) const {
  // The caller's pointer says which allocation was meant, even if a wild offset lands in another.
  const Allocation* allocation = at(access.pointer);
  if (allocation == nullptr || allocation->kind == BlockKind::kMapping) allocation = at(access.bytes.begin);
  if (allocation == nullptr) return admitUnknown(lock, access, site);

  const auto refuseAccess = [&](MistakeKind kind, const std::string& text) {
    report(kind, site, format("{} {}", access.name, text), allocation->history());
    return false;
  };
  if (allocation->freedAt) {
    return refuseAccess(MistakeKind::kUseAfterFree,
                        format("points into {}, of {} bytes, which was freed", *allocation, allocation->bytes));
  }
  if (access.onDevice && allocation->isPinned()) {
    return refuseAccess(MistakeKind::kHostPointer,
                        format("points into {}, which is host memory, but must come from aclrtMalloc", *allocation));
  }
  const auto start = static_cast<int64_t>(access.bytes.begin - allocation->address);
  if (start < 0) {
    return refuseAccess(MistakeKind::kOutOfBounds, format("begins {} bytes before {}", -start, *allocation));
  }
  const bool mapped = allocation->kind == BlockKind::kMapping;
  const uint64_t room =
      mapped ? reachOf(lock, *runtime::blockAt(lock, allocation->address)) - allocation->address : allocation->bytes;
  const auto offset = static_cast<uint64_t>(start);
  if (offset <= room && access.bytes.span() <= room - offset) return true;
  return refuseAccess(
      access.name == std::string_view("workspace") ? MistakeKind::kShortWorkspace : MistakeKind::kOutOfBounds,
      format("leaves {}: {} bytes needed, {} {}", *allocation, offset + access.bytes.span(), room,
             mapped ? "mapped" : "allocated"));
}

}  // namespace foothill::check
