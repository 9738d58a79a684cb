#pragma once

#include <foothill/backend.h>

#include <bit>
#include <memory>

namespace foothill::runtime {

// A piece of memory that the runtime has handed out.
struct Block {
  enum class Kind { kDevice, kPinned, kMapping, kImported };

  Kind kind;
  int32_t device;
  FoothillAddress address;
  uint64_t bytes;  // as asked for
  uint64_t paddedBytes;
  // Gives the memory back when its last copy goes. Queued tasks hold copies, so freeing too early cannot crash them.
  std::shared_ptr<void> lease;
  bool onHost = kind == Kind::kPinned;
};

inline const void* asPointer(FoothillAddress address) { return std::bit_cast<const void*>(address); }

}  // namespace foothill::runtime
