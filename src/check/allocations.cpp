#include "check/allocations.h"

#include <algorithm>

namespace foothill::check {
namespace {

namespace inquiry = runtime::inquiry;
using BlockKind = runtime::Block::Kind;

constexpr size_t kMostFreedRemembered = 8192;

bool admitUnknown(const runtime::Lock& lock, const Access& access, Site site) {
  const FoothillAddress first = access.bytes.begin;
  if (inquiry::isShadow(first) || inquiry::isShadow(access.pointer)) {
    report(MistakeKind::kOutOfBounds, site,
           format("{} points {}", access.name,
                  inquiry::isReserved(lock, first) ? "into reserved addresses that are not mapped"
                                                   : "beside device memory, but into no allocation"));
    return false;
  }
  if (!access.onDevice || inquiry::isSharedWithDevice(lock, first, access.bytes.span())) return true;
  return !report(MistakeKind::kHostPointer, site,
                 format("{} is ordinary host memory, but its {} bytes must come from aclrtMalloc", access.name,
                        access.bytes.span()));
}

const char* nameOfDirection(bool fromDevice, bool toDevice) {
  if (fromDevice) return toDevice ? "ACL_MEMCPY_DEVICE_TO_DEVICE" : "ACL_MEMCPY_DEVICE_TO_HOST";
  return toDevice ? "ACL_MEMCPY_HOST_TO_DEVICE" : "ACL_MEMCPY_HOST_TO_HOST";
}

}  // namespace

const char* Allocation::kindName() const {
  return kind == BlockKind::kMapping ? "mapping" : isPinned() ? "pinned allocation" : "device allocation";
}

std::string describe(const Allocation& allocation) { return format("{} {}", allocation.kindName(), allocation.number); }

void Allocations::add(const runtime::Block& block, Site site) {
  if (const Allocation* before = at(block.address)) byAddress_.erase(before->address);
  byAddress_.erase(byAddress_.lower_bound(block.address), byAddress_.lower_bound(block.address + block.paddedBytes));
  byAddress_.emplace(block.address, Allocation{block.kind, block.onHost, block.device, block.address, block.bytes,
                                               block.paddedBytes, ++made_, site});
}

void Allocations::remove(FoothillAddress address, Site site) {
  Allocation& allocation = byAddress_.at(address);
  freed_.emplace_back(address, allocation.number);
  allocation.freedAt = site;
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
  return holds && inquiry::isShadow(address) ? &allocation : nullptr;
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
    if (entry.second.freedAt == nullptr) result.push_back(&entry.second);
  }
  std::sort(result.begin(), result.end(), [](auto* a, auto* b) { return a->number < b->number; });
  return result;
}

bool Allocations::admit(const runtime::Lock& lock, const Access& access, Site site) const {
  // The caller's pointer says which allocation was meant, even if a wild offset lands in another.
  const Allocation* allocation = at(access.pointer);
  if (allocation == nullptr || allocation->kind == BlockKind::kMapping) allocation = at(access.bytes.begin);
  if (allocation == nullptr) return admitUnknown(lock, access, site);

  const auto reportAccess = [&](MistakeKind kind, const std::string& text) {
    return report(kind, site, format("{} {}", access.name, text), allocation->history());
  };
  if (allocation->freedAt != nullptr) {
    reportAccess(MistakeKind::kUseAfterFree,
                 format("points into {}, of {} bytes, which was freed", *allocation, allocation->bytes));
    return false;
  }
  if (access.onDevice && allocation->isPinned() && !suitsEitherSide(lock, access) &&
      reportAccess(MistakeKind::kHostPointer,
                   format("points into {}, which is host memory, but must come from aclrtMalloc", *allocation))) {
    return false;
  }
  const auto start = static_cast<int64_t>(access.bytes.begin - allocation->address);
  if (start < 0) {
    reportAccess(MistakeKind::kOutOfBounds, format("begins {} bytes before {}", -start, *allocation));
    return false;
  }
  const bool mapped = allocation->kind == BlockKind::kMapping;
  const uint64_t room = mapped ? inquiry::mappedFrom(lock, allocation->address) : allocation->bytes;
  const auto offset = static_cast<uint64_t>(start);
  if (offset <= room && access.bytes.span() <= room - offset) return true;
  const bool reported = reportAccess(
      access.name == std::string_view("workspace") ? MistakeKind::kShortWorkspace : MistakeKind::kOutOfBounds,
      format("leaves {}: {} bytes needed, {} {}", *allocation, offset + access.bytes.span(), room,
             mapped ? "mapped" : "allocated"));
  // An overrun that the user has suppressed runs as it would without checking, if it begins near its memory.
  return !reported && !mapped && at(access.bytes.begin) == allocation;
}

bool Allocations::admitAll(const runtime::Lock& lock, const std::vector<Access>& accesses, Site site) const {
  return std::all_of(accesses.begin(), accesses.end(), [&](const Access& access) { return admit(lock, access, site); });
}

bool Allocations::suitsEitherSide(const runtime::Lock& lock, const Access& access) const {
  const Allocation* allocation = at(access.pointer);
  return (allocation != nullptr && allocation->onHost && !allocation->isPinned()) ||
         inquiry::isSharedWithDevice(lock, access.bytes.begin, access.bytes.span());
}

bool Allocations::admitDirection(const runtime::Lock& lock, std::vector<Access> ends, aclrtMemcpyKind kind,
                                 Site site) const {
  const auto isDevice = [&](const Access& end) {
    const Allocation* allocation = at(end.pointer);
    return suitsEitherSide(lock, end) ? end.onDevice : allocation != nullptr && !allocation->onHost;
  };
  Access& from = ends[0];
  Access& to = ends[1];
  from.onDevice = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  to.onDevice = kind != ACL_MEMCPY_DEVICE_TO_HOST && kind != ACL_MEMCPY_HOST_TO_HOST;
  if (!isDevice(from) && !isDevice(to)) return admitAll(lock, ends, site);
  if (isDevice(from) != from.onDevice || isDevice(to) != to.onDevice) {
    report(MistakeKind::kWrongDirection, site,
           format("kind is {}, but dst and src call for {}", nameOfDirection(from.onDevice, to.onDevice),
                  nameOfDirection(isDevice(from), isDevice(to))));
  }
  return true;
}

void Allocations::checkDevice(const runtime::Lock& lock, const std::vector<Access>& accesses,
                              const runtime::StreamInfo& stream, Site site) const {
  for (const Access& access : accesses) {
    const Allocation* allocation = at(access.bytes.begin);
    if (allocation == nullptr || allocation->onHost || inquiry::arePeers(lock, stream.device, allocation->device))
      continue;
    report(
        MistakeKind::kWrongDevice, site,
        format(
            "{} points into {}, on device {}, but stream {} is on device {}; aclrtDeviceEnablePeerAccess comes first",
            access.name, *allocation, allocation->device, stream.id, stream.device),
        allocation->history());
    return;
  }
}

}  // namespace foothill::check
