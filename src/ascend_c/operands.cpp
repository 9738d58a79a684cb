#include "ascend_c/operands.h"

#include "backends/shadow/ranges.h"
#include "base/settings.h"
#include "runtime/inquiry.h"

namespace foothill::ascend_c {

Operands::Room Operands::roomOf(const Pointer& pointer) {
  if (const auto known = rooms_.find(pointer.address); known != rooms_.end()) return known->second;
  const runtime::Lock lock;
  const runtime::Block* const block = runtime::blockAt(lock, pointer.address);
  if (block == nullptr) {
    fail(FOOTHILL_FAULT, "{} is {}, but must point into live device memory", pointer.name,
         runtime::asPointer(pointer.address));
  }
  const uint64_t bytes = block->kind == runtime::Block::Kind::kMapping
                             ? runtime::inquiry::mappedFrom(lock, pointer.address)
                             : block->bytes - std::min(block->bytes, pointer.address - block->address);
  return rooms_[pointer.address] = {std::bit_cast<std::byte*>(backends::shadow::translate(pointer.address)), bytes};
}

kernels::cpu::Matrix Operands::reach(const Pointer& pointer, const Rows& rows, bool writes) {
  const Room room = roomOf(pointer);
  const uint64_t size = sizeOf(pointer.dtype), held = room.bytes / size;
  if (pointer.address % size != 0) fail(FOOTHILL_FAULT, "{} is not aligned to its elements", pointer.name);
  // Each of the three has at most 32 bits.
  const uint64_t span = static_cast<uint64_t>(rows.count - 1) * rows.pitch + rows.width, first = rows.first;
  if (first > held || span > held - first) {
    fail(FOOTHILL_FAULT, "it needs {} elements of {} from offset {} on, but the allocation ends at offset {}", span,
         pointer.name, first, held);
  }
  if (settings().check != CheckMode::kOff) {
    touches_.push_back({pointer.name, pointer.address + first * size, rows.pitch * size, rows.width * size,
                        static_cast<uint64_t>(rows.count), writes});
  }
  return {room.real + first * size, pointer.dtype, rows.pitch, 1};
}

void Operands::tellTouches(const runtime::KernelTurn& turn) const {
  if (touches_.empty()) return;
  const runtime::Lock lock;
  runtime::tell(&runtime::Observer::kernelTouched, lock, turn, touches_);
}

}  // namespace foothill::ascend_c
