#include "tests/robustness/failing_allocator.h"

#include <malloc.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <new>

namespace foothill::test {
namespace {

thread_local AllocationFailure* activeFailure = nullptr;
std::atomic<int64_t> liveBlocks{0};

void* allocateUnlessRefused(size_t size, size_t alignment) {
  return activeFailure != nullptr && activeFailure->refuses() ? nullptr : memalign(alignment, size);
}

void* tryNew(size_t size, std::align_val_t alignment = std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__}) {
  void* block = allocateUnlessRefused(size, static_cast<size_t>(alignment));
  if (block != nullptr) ++liveBlocks;
  return block;
}

void* orThrow(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void deleteBlock(void* block) {
  if (block != nullptr) --liveBlocks;
  std::free(block);
}

}  // namespace

AllocationFailure::AllocationFailure(int allowed, bool staysFull) : allowed_(allowed), staysFull_(staysFull) {
  activeFailure = this;
}

AllocationFailure::~AllocationFailure() { activeFailure = nullptr; }

bool AllocationFailure::refuses() {
  const bool refused = allowed_-- == 0 || (staysFull_ && happened_);
  happened_ = happened_ || refused;
  return refused;
}

int64_t liveAllocations() { return liveBlocks; }

}  // namespace foothill::test

using foothill::test::deleteBlock;
using foothill::test::orThrow;
using foothill::test::tryNew;

// Every form is replaced, since a sanitizer's own do not call the basic ones.
void* operator new(size_t size) { return orThrow(tryNew(size)); }
void* operator new[](size_t size) { return orThrow(tryNew(size)); }
void* operator new(size_t size, std::align_val_t alignment) { return orThrow(tryNew(size, alignment)); }
void* operator new[](size_t size, std::align_val_t alignment) { return orThrow(tryNew(size, alignment)); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return tryNew(size); }
void* operator new[](size_t size, const std::nothrow_t& /*tag*/) noexcept { return tryNew(size); }
void operator delete(void* block) noexcept { deleteBlock(block); }
void operator delete[](void* block) noexcept { deleteBlock(block); }
void operator delete(void* block, size_t /*size*/) noexcept { deleteBlock(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { deleteBlock(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { deleteBlock(block); }
void operator delete[](void* block, std::align_val_t /*alignment*/) noexcept { deleteBlock(block); }
void operator delete(void* block, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { deleteBlock(block); }
void operator delete[](void* block, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { deleteBlock(block); }

// Device memory of the built-in backends.
[[gnu::visibility("default")]] int posix_memalign(void** memptr, size_t alignment, size_t size) noexcept {
  *memptr = foothill::test::allocateUnlessRefused(size, alignment);
  return *memptr != nullptr ? 0 : ENOMEM;
}
