#include "runtime/streams/copy.h"

#include <unistd.h>

#include "base/recent_errors.h"
#include "runtime/device/device.h"
#include "runtime/memory/registered_memory.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/state/lookup.h"
#include "runtime/state/observer.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::runtime {
namespace {

// One end of a copy.
struct Place {
  enum Kind { kOrdinary, kPinned, kShared, kDevice };  // kShared is host memory that a device can use
  Kind kind = kOrdinary;
  int32_t device = 0;
};

// On a chip an overrun lands in a neighbour. Here it might leave the process's memory, so it is refused.
Place locate(const Lock& lock, const char* name, FoothillAddress address, uint64_t extent) {
  const Block* block = blockAt(lock, address);
  const Registered registered = registrationOf(lock, address, extent);
  if (registered == Registered::kMapped) return {Place::kShared};
  if (block == nullptr) {
    if (isReserved(lock, address)) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "{} is {}, which is reserved, but must be mapped too", name, asPointer(address));
    }
    return {registered == Registered::kPinned ? Place::kPinned : Place::kOrdinary};
  }
  const bool mapping = block->kind == Block::Kind::kMapping;
  const uint64_t room = roomFrom(lock, *block, address);
  if (extent > room) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "{} is {} and needs {} bytes, but its allocation ends after {}, padding included",
         name, asPointer(address), extent, room);
  }
  return {!block->onHost ? Place::kDevice : mapping ? Place::kShared : Place::kPinned, block->device};
}

uint64_t extentOf(const char* name, uint64_t pitch, const FoothillCopy& rows) {
  uint64_t extent = 0;
  if (__builtin_mul_overflow(pitch, rows.height - 1, &extent) || __builtin_add_overflow(extent, rows.width, &extent) ||
      extent > INT64_MAX) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "{} would span {} rows of {} bytes, {} apart, which is more than any memory", name,
         rows.height, rows.width, pitch);
  }
  return extent;
}

void requireKind(aclrtMemcpyKind kind) {
  if (kind < ACL_MEMCPY_HOST_TO_HOST || kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) {
    fail(ACL_ERROR_INVALID_PARAM, "kind is {}, but must be an aclrtMemcpyKind from 0 to 5", static_cast<int>(kind));
  }
}

void requireRoom(const char* name, uint64_t room, uint64_t count) {
  if (count > room) fail(ACL_ERROR_RT_PARAM_INVALID, "count is {}, but must not exceed {}, {}", count, name, room);
}

// Empty for a blocking call.
StreamRef laneOf(Lock& lock, OnStream stream) {
  if (stream) return ownStream(lock, *stream);
  requireBlockingAllowed(lock, currentContext(lock).handle());
  return {};
}

void runBlocking(Lock& lock, const Task& task) {
  if (!ask(&Observer::mayDispatch, lock, std::nullopt, task)) return;
  tell(&Observer::starting, lock, task);
  backends::Report report;
  State::Workers& workers = lock.state().workers;
  lock.waitUntil([&] { return workers.standstills == 0; });
  ++workers.blockingTasks;
  const FoothillStatus status = lock.without([&]() noexcept { return task.runOnBackend(nullptr, &report); });
  if (--workers.blockingTasks == 0 && workers.standstills > 0) lock.announce();
  requireBackendOk(status, report);
}

enum class Form { kBytes, kRows };

void refuseUnsupportedDirection(bool toHost, bool fromHost, Form form, bool blocking) {
  if (toHost && fromHost && (form == Form::kRows || !blocking)) {
    fail(form == Form::kRows ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "dst and src are both host memory, but one of them must be live device memory");
  }
  if (!toHost && !fromHost && form == Form::kRows && blocking) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "dst and src are both device memory, which only aclrtMemcpy2dAsync takes");
  }
}

void copyAnywhere(FoothillCopy rows, uint64_t room, aclrtMemcpyKind kind, Form form, OnStream stream) {
  Lock lock;
  const StreamRef lane = laneOf(lock, stream);
  const uint64_t toExtent = extentOf("dst", rows.toPitch, rows);
  const uint64_t fromExtent = extentOf("src", rows.fromPitch, rows);
  if (!ask(&Observer::mayCopy, lock, rows, room, kind)) return;
  const Place to = locate(lock, "dst", rows.to, toExtent);
  const Place from = locate(lock, "src", rows.from, fromExtent);
  const bool toHost = to.kind != Place::kDevice;
  const bool fromHost = from.kind != Place::kDevice;
  const bool shared = to.kind == Place::kShared || from.kind == Place::kShared;
  if (!shared) refuseUnsupportedDirection(toHost, fromHost, form, !lane);
  if (!toHost && !fromHost && !arePeers(lock, to.device, from.device)) {
    fail(ACL_ERROR_RT_PARAM_INVALID,
         "dst is on device {} and src on device {}; aclrtDeviceEnablePeerAccess comes first", to.device, from.device);
  }
  rows.kind = toHost && fromHost ? kCopyWithinHost
              : toHost           ? FOOTHILL_COPY_DEVICE_TO_HOST
              : fromHost         ? FOOTHILL_COPY_HOST_TO_DEVICE
                                 : FOOTHILL_COPY_DEVICE_TO_DEVICE;
  if (lane && to.kind != Place::kOrdinary && from.kind != Place::kOrdinary) {
    dispatch(lock, *lane, {thisThread.call, rows});
    return;
  }
  if (lane && (lane->capture() || lane->groupEdit() != nullptr)) {
    fail(ACL_ERROR_RT_PARAM_INVALID,
         "{} is ordinary host memory, but during a capture or an update must come from aclrtMallocHost",
         toHost ? "dst" : "src");
  }
  if (lane) synchronizeStream(lock, *lane, {});
  runBlocking(lock, {thisThread.call, rows});
}

FoothillAddress addressOf(const void* pointer) { return std::bit_cast<FoothillAddress>(pointer); }

}  // namespace

void copyBytes(void* to, uint64_t room, const void* from, uint64_t count, aclrtMemcpyKind kind, OnStream stream) {
  if (count == 0) return;
  requireGiven("dst", to);
  requireGiven("src", from);
  requireKind(kind);
  requireRoom("destMax", room, count);
  if (to == from) return;
  copyAnywhere({0, addressOf(to), addressOf(from), count, count, count, 1}, room, kind, Form::kBytes, stream);
  noteProgress();
}

void copyRows(const FoothillCopy& rows, aclrtMemcpyKind kind, OnStream stream) {
  if (rows.width == 0 || rows.height == 0) return;
  requireGiven("dst", asPointer(rows.to));
  requireGiven("src", asPointer(rows.from));
  requireKind(kind);
  if (rows.width > rows.toPitch || rows.width > rows.fromPitch) {
    fail(ACL_ERROR_INVALID_PARAM, "width is {}, but must not exceed dpitch, {}, or spitch, {}", rows.width,
         rows.toPitch, rows.fromPitch);
  }
  if (kind == ACL_MEMCPY_HOST_TO_HOST) {
    fail(ACL_ERROR_INVALID_PARAM, "kind is ACL_MEMCPY_HOST_TO_HOST, but one end must be device memory");
  }
  copyAnywhere(rows, 0, kind, Form::kRows, stream);
}

void requireWithinAllocation(const Lock& lock, const char* name, FoothillAddress address, uint64_t bytes) {
  if (locate(lock, name, address, bytes).kind != Place::kOrdinary) return;
  fail(ACL_ERROR_RT_PARAM_INVALID, "{} is {}, but must be live memory from aclrtMalloc or aclrtMallocHost", name,
       asPointer(address));
}

void fillBytes(void* to, uint64_t room, uint8_t byte, uint64_t count, OnStream stream) {
  if (count == 0) return;
  requireGiven("devPtr", to);
  requireRoom("maxCount", room, count);
  Lock lock;
  const StreamRef lane = laneOf(lock, stream);
  const Block* block = blockAt(lock, addressOf(to));
  const bool onHost = block != nullptr ? block->onHost : registrationOf(lock, addressOf(to), count) != Registered::kNo;
  const Fill fill{addressOf(to), count, byte, onHost};
  if (!ask(&Observer::mayFill, lock, fill, room)) return;
  requireWithinAllocation(lock, "devPtr", fill.address, count);
  Task task{thisThread.call, fill};
  if (lane) {
    dispatch(lock, *lane, std::move(task));
  } else {
    runBlocking(lock, task);
  }
}

aclrtPtrAttributes attributesOf(const void* pointer) {
  const Lock lock;
  const Block* block = blockAt(lock, addressOf(pointer));
  const auto hostPage = static_cast<uint32_t>(getpagesize());
  if (block == nullptr && registrationOf(lock, addressOf(pointer), 1) == Registered::kNo) {
    return {{0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}, hostPage};
  }
  if (block == nullptr || block->onHost) return {{0, ACL_MEM_LOCATION_TYPE_HOST}, hostPage};
  return {{static_cast<uint32_t>(block->device), ACL_MEM_LOCATION_TYPE_DEVICE},
          block->bytes >= kHugePageBytes ? static_cast<uint32_t>(kHugePageBytes) : hostPage};
}

}  // namespace foothill::runtime
