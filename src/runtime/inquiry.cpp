#include "runtime/inquiry.h"

#include "backends/shadow/ranges.h"
#include "runtime/device/device.h"
#include "runtime/memory/registered_memory.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/stream.h"

namespace foothill::runtime::inquiry {

const char* currentCall() { return thisThread.call; }

bool isShadow(FoothillAddress address) { return backends::shadow::covers(address); }

bool substitutePoisonedPage(FoothillAddress address) { return backends::shadow::substitutePoisonedPage(address); }

bool isReserved(const Lock& lock, FoothillAddress address) { return runtime::isReserved(lock, address); }

uint64_t mappedFrom(const Lock& lock, FoothillAddress address) { return runtime::mappedFrom(lock, address); }

bool isSharedWithDevice(const Lock& lock, FoothillAddress address, uint64_t bytes) {
  return registrationOf(lock, address, bytes) == Registered::kMapped;
}

bool arePeers(const Lock& lock, int32_t device, int32_t other) { return runtime::arePeers(lock, device, other); }

std::vector<std::pair<int32_t, std::string>> uncollectedFaults(const Lock& lock) {
  std::vector<std::pair<int32_t, std::string>> faults;
  streams.forEachOpen([&](const StreamRef& stream) {
    if (const std::optional<Fault> fault = stream->takeFault(lock)) faults.emplace_back(stream->id, fault->text());
  });
  return faults;
}

void giveUpOn(const Lock& lock, Mark& mark) { reachMark(lock, mark); }

}  // namespace foothill::runtime::inquiry
