#pragma once

#include <acl/acl_rt.h>
#include <foothill/backend.h>

#include <memory>

#include "runtime/state/block.h"
#include "runtime/state/lock.h"

// The table of all memory that the runtime has handed out.
namespace foothill::runtime {

inline constexpr uint64_t kHugePageBytes = uint64_t{2} << 20;

// An aclrtMalloc has 32 spare bytes, on which some programs lean.
enum class Spare { kNone, k32Bytes };

FoothillAddress allocateDevice(int32_t device, uint64_t bytes, Spare spare);
FoothillAddress allocatePinned(int32_t device, uint64_t bytes);
// For device and pinned memory. `name` is the argument's.
void freeBlock(Block::Kind kind, const char* name, FoothillAddress address);

// The device plays a card with HBM alone.
inline bool isDdr(aclrtMemAttr attr) {
  return attr == ACL_DDR_MEM || attr == ACL_DDR_MEM_HUGE || attr == ACL_DDR_MEM_NORMAL ||
         attr == ACL_DDR_MEM_P2P_HUGE || attr == ACL_DDR_MEM_P2P_NORMAL;
}

struct MemoryInfo {
  uint64_t free = 0;
  uint64_t total = 0;
};
MemoryInfo memoryInfoOf(int32_t visibleDevice);
// Holds any backend to the chip's memory and to FOOTHILL_DEVICE_MEMORY.
void requireRoomOn(int32_t device, uint64_t bytes);

void addBlock(Lock& lock, Block block);
// The block whose padded extent holds the address, or null.
const Block* blockAt(const Lock& lock, FoothillAddress address);
// The first block at or after the address, or null.
const Block* blockFrom(const Lock& lock, FoothillAddress address);
// Takes the block that `name` begins out of the table, and returns its lease.
std::shared_ptr<void> removeBlock(const Lock& lock, Block::Kind kind, const char* name, FoothillAddress address);

// Runs `giveBack` when the last copy of the result goes, or at once if making it fails.
template <class GiveBack>
std::shared_ptr<void> leaseOf(const GiveBack& giveBack) {
  return {nullptr, [giveBack](void* /*nothing*/) { giveBack(); }};
}

}  // namespace foothill::runtime
