#include "runtime/memory/memory.h"

#include <unistd.h>

#include "backends/select.h"
#include "base/machine.h"
#include "base/recent_errors.h"
#include "runtime/device/device.h"
#include "runtime/device/hardware.h"
#include "runtime/state/fault.h"
#include "runtime/state/lookup.h"
#include "runtime/state/mistake.h"
#include "runtime/state/observer.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

constexpr uint64_t kSizeStep = 32;

// The most that a device holds, whatever the backend has.
uint64_t deviceCeiling() {
  const uint64_t ofChip = settings().chip == Chip::kAny ? UINT64_MAX : hardware().memoryGibibytes << 30;
  return std::min(ofChip, settings().deviceBytes.value_or(UINT64_MAX));
}

uint64_t paddedSize(uint64_t bytes, Spare spare) {
  if (bytes == 0 || bytes > UINT64_MAX - 2 * kSizeStep) {
    fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be above 0 and leave room for padding", bytes);
  }
  return (bytes + kSizeStep - 1) / kSizeStep * kSizeStep + (spare == Spare::k32Bytes ? kSizeStep : 0);
}

FoothillAddress enter(Block block) {
  const FoothillAddress address = block.address;
  Lock lock;
  addBlock(lock, std::move(block));
  noteProgress();
  return address;
}

const char* makerOf(Block::Kind kind) {
  if (kind == Block::Kind::kDevice) return "aclrtMalloc";
  if (kind == Block::Kind::kImported) return "aclrtIpcMemImportByKey";
  return kind == Block::Kind::kPinned ? "aclrtMallocHost" : "aclrtMapMem";
}

[[noreturn]] void refuseToFree(Block::Kind kind, const char* name, FoothillAddress address, const Block* around) {
  const std::string found =
      around == nullptr ? "is not live: it was given back already, or never came from the runtime"
                        : format("lies {} bytes into memory from {}", address - around->address, makerOf(around->kind));
  throw Mistake(
      MistakeKind::kBadFree, ACL_ERROR_RT_PARAM_INVALID,
      format("{} is {}, which {}, but must be an address from {}", name, asPointer(address), found, makerOf(kind)),
      asPointer(address));
}

}  // namespace

FoothillAddress allocateDevice(int32_t device, uint64_t bytes, Spare spare) {
  const uint64_t padded = paddedSize(bytes, spare);
  requireRoomOn(device, padded);
  const FoothillBackend* backend = &backends::active();
  FoothillAddress address = 0;
  backends::Report report;
  requireBackendOk(backend->allocate(backend->self, backendDevice(device), padded, &address, &report), report);
  return enter({Block::Kind::kDevice, device, address, bytes, padded,
                leaseOf([=] { backend->release(backend->self, backendDevice(device), address, padded); })});
}

FoothillAddress allocatePinned(int32_t device, uint64_t bytes) {
  const uint64_t padded = paddedSize(bytes, Spare::kNone);
  const FoothillBackend* backend = &backends::active();
  void* pointer = nullptr;
  std::shared_ptr<void> lease;
  const bool fits = padded <= usableMemory();
  if (fits && backend->allocateHost != nullptr) {
    backends::Report report;
    requireBackendOk(backend->allocateHost(backend->self, padded, &pointer, &report), report);
    lease = leaseOf([=] { backend->releaseHost(backend->self, pointer, padded); });
  } else {
    // torch_npu rounds the address of a block of whole pages up to a page, and then uses its full size.
    const uint64_t page = getpagesize();
    const std::align_val_t alignment{padded >= page ? page : 64};
    if (fits) pointer = operator new(padded, alignment, std::nothrow);
    if (pointer == nullptr) fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "size is {}, but the host has not that much", bytes);
    lease = leaseOf([=] { operator delete(pointer, alignment); });
  }
  return enter({Block::Kind::kPinned, device, std::bit_cast<FoothillAddress>(pointer), bytes, padded, lease});
}

void freeBlock(Block::Kind kind, const char* name, FoothillAddress address) {
  requireGiven(name, asPointer(address));
  // Outlives the lock, since giving back much memory is slow.
  const std::shared_ptr<void> lease = removeBlock(Lock(), kind, name, address);
}

std::shared_ptr<void> removeBlock(const Lock& lock, Block::Kind kind, const char* name, FoothillAddress address) {
  const Block* block = blockAt(lock, address);
  if (block == nullptr || block->address != address || block->kind != kind) refuseToFree(kind, name, address, block);
  tell(&Observer::freeing, lock, *block);
  State& state = lock.state();
  state.registrations.erase(state.registrations.lower_bound(address),
                            state.registrations.lower_bound(address + block->paddedBytes));
  state.exports.erase(address);
  return std::move(state.blocks.extract(address).mapped().lease);
}

MemoryInfo memoryInfoOf(int32_t visibleDevice) {
  const int32_t device = backendDevice(visibleDevice);
  const FoothillBackend& backend = backends::active();
  MemoryInfo info;
  backends::Report report;
  requireBackendOk(backend.memoryInfo(backend.self, device, &info.free, &info.total, &report), report);
  const uint64_t total = std::min(info.total, deviceCeiling());
  return {total - std::min(total, info.total - info.free), total};
}

void requireRoomOn(int32_t device, uint64_t bytes) {
  if (deviceCeiling() == UINT64_MAX) return;
  if (const MemoryInfo info = memoryInfoOf(device); bytes > info.free) {
    fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes were asked for, and {} of the device's {} are free", bytes,
         info.free, info.total);
  }
}

void addBlock(Lock& lock, Block block) {
  tell(&Observer::allocated, lock, block);
  lock.state().blocks.emplace(block.address, std::move(block));
}

const Block* blockAt(const Lock& lock, FoothillAddress address) {
  const auto& table = lock.state().blocks;
  const auto after = table.upper_bound(address);
  if (after == table.begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  return address - block.address < block.paddedBytes ? &block : nullptr;
}

const Block* blockFrom(const Lock& lock, FoothillAddress address) {
  const auto& table = lock.state().blocks;
  const auto found = table.lower_bound(address);
  return found != table.end() ? &found->second : nullptr;
}

}  // namespace foothill::runtime
