#include "runtime/memory.h"

#include <unistd.h>

#include <map>

#include "backends/select.h"
#include "base/immortal.h"
#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/lookup.h"
#include "runtime/mistake.h"
#include "runtime/observer.h"

namespace foothill::runtime {
namespace {

constexpr uint64_t kSizeStep = 32;
constexpr std::align_val_t kPinnedAlignment{64};

struct BlockTable : std::map<FoothillAddress, Block> {};

uint64_t paddedSize(uint64_t bytes, Spare spare) {
  if (bytes == 0 || bytes > UINT64_MAX - 2 * kSizeStep) {
    fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be above 0 and leave room for padding", bytes);
  }
  return (bytes + kSizeStep - 1) / kSizeStep * kSizeStep + (spare == Spare::k32Bytes ? kSizeStep : 0);
}

int32_t currentDevice() {
  Lock lock;
  return currentContext(lock)->device;
}

FoothillAddress enter(Block block) {
  const FoothillAddress address = block.address;
  Lock lock;
  addBlock(lock, std::move(block));
  return address;
}

const char* makerOf(Block::Kind kind) {
  if (kind == Block::Kind::kDevice) return "aclrtMalloc";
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

FoothillAddress allocateDevice(uint64_t bytes, Spare spare) {
  const uint64_t padded = paddedSize(bytes, spare);
  const int32_t device = currentDevice();
  const FoothillBackend* backend = &backends::active();
  FoothillAddress address = 0;
  backends::Report report;
  requireBackendOk(backend->allocate(backend->self, backendDevice(device), padded, &address, &report), report);
  return enter({Block::Kind::kDevice, device, address, bytes, padded,
                leaseOf([=] { backend->release(backend->self, backendDevice(device), address, padded); })});
}

FoothillAddress allocatePinned(uint64_t bytes) {
  const uint64_t padded = paddedSize(bytes, Spare::kNone);
  const int32_t device = currentDevice();
  const FoothillBackend* backend = &backends::active();
  void* pointer = nullptr;
  std::shared_ptr<void> lease;
  if (backend->allocateHost != nullptr) {
    backends::Report report;
    requireBackendOk(backend->allocateHost(backend->self, padded, &pointer, &report), report);
    lease = leaseOf([=] { backend->releaseHost(backend->self, pointer, padded); });
  } else {
    const auto hostBytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
    if (padded <= hostBytes) pointer = operator new(padded, kPinnedAlignment, std::nothrow);
    if (pointer == nullptr) fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "size is {}, but the host has not that much", bytes);
    lease = leaseOf([=] { operator delete(pointer, kPinnedAlignment); });
  }
  return enter({Block::Kind::kPinned, device, std::bit_cast<FoothillAddress>(pointer), bytes, padded, lease});
}

void freeBlock(Block::Kind kind, const char* name, FoothillAddress address) {
  requireGiven(name, asPointer(address));
  std::shared_ptr<void> lease;  // outlives the lock, since giving back much memory is slow
  const Lock lock;
  const Block* block = blockAt(lock, address);
  if (block == nullptr || block->address != address || block->kind != kind) refuseToFree(kind, name, address, block);
  if (!ask(&Observer::mayFree, lock, *block)) return;
  // A mapping must be gone before another thread can map its addresses again.
  if (kind != Block::Kind::kMapping) lease = block->lease;
  immortal<BlockTable>().erase(address);
}

MemoryInfo currentMemoryInfo() { return memoryInfoOf(currentDevice()); }

MemoryInfo memoryInfoOf(int32_t visibleDevice) {
  const int32_t device = backendDevice(visibleDevice);
  const FoothillBackend& backend = backends::active();
  MemoryInfo info;
  backends::Report report;
  requireBackendOk(backend.memoryInfo(backend.self, device, &info.free, &info.total, &report), report);
  return info;
}

void addBlock(Lock& lock, Block block) {
  tell(&Observer::allocated, lock, block);
  immortal<BlockTable>().emplace(block.address, std::move(block));
}

const Block* blockAt(const Lock& /*lock*/, FoothillAddress address) {
  const auto& table = immortal<BlockTable>();
  const auto after = table.upper_bound(address);
  if (after == table.begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  return address - block.address < block.paddedBytes ? &block : nullptr;
}

const Block* blockFrom(const Lock& /*lock*/, FoothillAddress address) {
  const auto& table = immortal<BlockTable>();
  const auto found = table.lower_bound(address);
  return found != table.end() ? &found->second : nullptr;
}

FoothillAddress reachOf(const Lock& lock, const Block& block) {
  FoothillAddress end = block.address + block.paddedBytes;
  while (block.kind == Block::Kind::kMapping) {
    const Block* next = blockAt(lock, end);
    if (next == nullptr || next->kind != Block::Kind::kMapping) break;
    end += next->paddedBytes;
  }
  return end;
}

}  // namespace foothill::runtime
