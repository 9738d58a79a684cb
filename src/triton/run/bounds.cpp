#include "triton/run/bounds.h"

#include "backends/shadow/ranges.h"
#include "runtime/inquiry.h"

namespace foothill::triton {
namespace {

void include(std::map<uint64_t, uint64_t>& stretches, uint64_t begin, uint64_t end) {
  auto next = stretches.upper_bound(begin);
  const auto own = next != stretches.begin() && std::prev(next)->second >= begin
                       ? std::prev(next)
                       : stretches.emplace_hint(next, begin, end);
  own->second = std::max(own->second, end);
  for (; next != stretches.end() && next->first <= own->second; next = stretches.erase(next)) {
    own->second = std::max(own->second, next->second);
  }
}

// Evenly spaced stretches of one length become one touch.
void addTouches(std::vector<runtime::KernelTouch>& touches, const std::map<uint64_t, uint64_t>& stretches,
                const char* name, bool writes) {
  const size_t first = touches.size();
  for (const auto& [begin, end] : stretches) {
    runtime::KernelTouch* const last = touches.size() > first ? &touches.back() : nullptr;
    if (last != nullptr && last->width == end - begin &&
        (last->height == 1 || begin == last->address + last->height * last->pitch)) {
      if (last->height++ == 1) last->pitch = begin - last->address;
    } else {
      touches.push_back({name, begin, end - begin, end - begin, 1, writes});
    }
  }
}

}  // namespace

void* Bounds::reach(const Access& access, FunctionRef<std::string()> place) {
  Origin& origin = byOrigin_[access.origin + 1];
  if (!origin.extent.holds(access)) {
    const std::optional<Extent> extent = admit(access, place);
    if (!extent) return nullptr;
    origin.extent = *extent;
  }
  // Atomics do not race with each other.
  include(access.kind == service::Access::kStore ? origin.written : origin.read, access.address,
          access.address + access.bytes);
  return std::bit_cast<void*>(origin.extent.real + (access.address - origin.extent.begin));
}

std::optional<Bounds::Extent> Bounds::admit(const Access& access, FunctionRef<std::string()> place) const {
  namespace inquiry = runtime::inquiry;
  using runtime::MistakeKind;
  const runtime::Lock lock;
  if (inquiry::isSharedWithDevice(lock, access.address, access.bytes)) {
    return Extent{access.address, access.address + access.bytes, access.address};
  }
  const auto extentOf = [&](const runtime::Block* block, bool withPadding) {
    if (block == nullptr) return Extent();
    const bool isMapping = block->kind == runtime::Block::Kind::kMapping;
    const uint64_t bytes = isMapping     ? inquiry::mappedFrom(lock, block->address)
                           : withPadding ? block->paddedBytes
                                         : block->bytes;
    return Extent{block->address, block->address + bytes, backends::shadow::translate(block->address)};
  };
  // The argument says which allocation was meant, even if a wild offset lands in another.
  const uint64_t pointer = access.origin < 0 ? access.address : arguments_.values[access.origin];
  const runtime::Block* const landing = runtime::blockAt(lock, access.address);
  const runtime::Block* meant = runtime::blockAt(lock, pointer);
  if (meant != nullptr && meant->kind == runtime::Block::Kind::kMapping && landing != nullptr &&
      landing->kind == meant->kind) {
    meant = landing;
  }
  const Extent extent = extentOf(meant, false);
  if (extent.holds(access)) return extent;

  const MistakeKind kind = meant != nullptr || access.origin < 0 || pointer == 0 ? MistakeKind::kOutOfBounds
                           : inquiry::isShadow(pointer)                          ? MistakeKind::kUseAfterFree
                                                                                 : MistakeKind::kHostPointer;
  const std::string text = format("{} {}", place(), complaint(access, extent));
  if (!runtime::ask(&runtime::Observer::mayStray, lock, turn_, kind, text)) return {};
  // What the user has suppressed runs as it would without checking.
  const Extent padded = extentOf(landing, true);
  if (!padded.holds(access)) fail(FOOTHILL_FAULT, "{}", text);
  return padded;
}

std::string Bounds::complaint(const Access& access, const Extent& extent) const {
  const char* const verb = access.kind == service::Access::kLoad    ? "loads"
                           : access.kind == service::Access::kStore ? "stores"
                                                                    : "updates";
  if (extent.begin == extent.end)
    return format("{} through {}, which points into no device memory", verb, nameOf(access.origin));
  const uint64_t pointer = access.origin < 0 ? extent.begin : arguments_.values[access.origin];
  const int64_t size = access.origin < 0 ? 1 : bytesOf(kernel_.program.parameters[access.origin].type.pointee);
  const auto elementAt = [&](uint64_t address) { return static_cast<int64_t>(address - pointer) / size; };
  const bool beginsInside = access.address >= extent.begin && access.address < extent.end;
  return format("{} {} at offset {}, but its allocation holds only the offsets {} to {}", verb, nameOf(access.origin),
                elementAt(beginsInside ? extent.end : access.address), elementAt(extent.begin),
                elementAt(extent.end) - 1);
}

void Bounds::tellTouches() const {
  std::vector<runtime::KernelTouch> touches;
  for (size_t index = 0; index < byOrigin_.size(); ++index) {
    const char* const name = nameOf(static_cast<int>(index) - 1);
    addTouches(touches, byOrigin_[index].read, name, false);
    addTouches(touches, byOrigin_[index].written, name, true);
  }
  const runtime::Lock lock;
  runtime::tell(&runtime::Observer::kernelTouched, lock, turn_, touches);
}

}  // namespace foothill::triton
