#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace foothill {

// Objects behind opaque handles. A handle names a slot and its generation, so a stale or wild one is recognised
// without being dereferenced. An object lives while its handle is open or a Ref holds it. No operation takes a lock,
// and slots are reused but never freed, so a table is meant to be a constant-initialised global. `kTag` (1 to 255)
// tells the handles of different tables apart.
template <class T, uint8_t kTag>
class HandleTable {
  struct Slot;

 public:
  // Shared ownership of one object.
  class Ref {
   public:
    Ref() = default;
    Ref(const Ref& other) : slot_(other.slot_) {
      if (slot_ != nullptr) slot_->state.fetch_add(1, std::memory_order_relaxed);
    }
    Ref(Ref&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
    Ref& operator=(Ref other) noexcept {
      std::swap(slot_, other.slot_);
      return *this;
    }
    ~Ref() {
      if (slot_ != nullptr) slot_->release();
    }

    explicit operator bool() const { return slot_ != nullptr; }
    T* get() const { return slot_ != nullptr ? slot_->object() : nullptr; }
    T& operator*() const { return *slot_->object(); }
    T* operator->() const { return slot_->object(); }

    void* handle() const { return handleOf(*slot_, slot_->index); }
    bool isOpen() const { return (slot_->state.load(std::memory_order_acquire) & kOpen) != 0; }
    // Makes `find` answer to the handle. Call it at most once.
    void* open() const {
      slot_->state.fetch_or(kOpen, std::memory_order_release);
      return handle();
    }
    // False if the handle was not open.
    bool close() const { return (slot_->state.fetch_and(~kOpen, std::memory_order_acq_rel) & kOpen) != 0; }

   private:
    friend HandleTable;
    explicit Ref(Slot* slot) : slot_(slot) {}
    Slot* slot_ = nullptr;
  };

  // A new object whose handle is not open yet. Throws std::bad_alloc past 2^24 live objects.
  template <class... Args>
  Ref create(Args&&... arguments) {
    Slot* slot = takeSlot();
    try {
      new (slot->storage) T(std::forward<Args>(arguments)...);
    } catch (...) {
      giveBack(slot);
      throw;
    }
    slot->state.store(slot->state.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    return Ref(slot);
  }

  // Empty unless the handle is open.
  [[gnu::always_inline]] Ref find(const void* handle) {
    const auto bits = std::bit_cast<uint64_t>(handle);
    const auto index = static_cast<uint32_t>(bits & (kMaxSlots - 1));
    if (!issued(handle) || index >= slotCount_.load(std::memory_order_acquire)) return {};
    Slot* slot = slotAt(index);
    const uint64_t wanted = ((bits >> kIndexBits) & UINT32_MAX) << kGenerationShift | kOpen;
    uint64_t state = slot->state.load(std::memory_order_relaxed);
    while ((state & ~kRefMask) == wanted) {
      if (slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire)) return Ref(slot);
    }
    return {};
  }

  // Whether this looks like a handle of this table, open or not: tells "destroyed" from "never was one".
  static bool issued(const void* handle) { return std::bit_cast<uint64_t>(handle) >> kTagShift == kTag; }

  // Calls visit(Ref) for each open handle.
  template <class Visit>
  void forEachOpen(Visit&& visit) {
    for (uint32_t index = 0; index < slotCount_.load(std::memory_order_acquire); ++index) {
      if (Ref ref = find(handleOf(*slotAt(index), index))) visit(std::move(ref));
    }
  }

 private:
  static constexpr int kIndexBits = 24;
  static constexpr int kTagShift = 56;
  static constexpr uint32_t kMaxSlots = uint32_t{1} << kIndexBits;
  // Slot::state is the generation, the open bit and the number of Refs.
  static constexpr int kGenerationShift = 32;
  static constexpr uint64_t kOpen = uint64_t{1} << 31;
  static constexpr uint64_t kRefMask = kOpen - 1;
  // Chunk k holds kFirstChunk << k slots.
  static constexpr uint32_t kFirstChunk = 8;

  struct alignas(64) Slot {
    std::atomic<uint64_t> state{0};
    std::atomic<uint32_t> nextFree{0};
    uint32_t index = 0;
    HandleTable* table = nullptr;
    alignas(T) std::byte storage[sizeof(T)];

    T* object() { return std::launder(reinterpret_cast<T*>(storage)); }
    void release() {
      const uint64_t now = state.fetch_sub(1, std::memory_order_acq_rel) - 1;
      if ((now & (kOpen | kRefMask)) == 0) retire(now);
    }
    [[gnu::noinline]] void retire(uint64_t now) {
      object()->~T();
      state.store(now + (uint64_t{1} << kGenerationShift), std::memory_order_relaxed);
      table->giveBack(this);
    }
  };

  static void* handleOf(const Slot& slot, uint32_t index) {
    const uint64_t generation = slot.state.load(std::memory_order_relaxed) >> kGenerationShift;
    return std::bit_cast<void*>(uint64_t{kTag} << kTagShift | generation << kIndexBits | index);
  }

  static int chunkOf(uint32_t index) { return __builtin_clz(kFirstChunk) - __builtin_clz(index + kFirstChunk); }
  Slot* slotAt(uint32_t index) {
    const int chunk = chunkOf(index);
    return chunks_[chunk].load(std::memory_order_acquire) + (index + kFirstChunk - (kFirstChunk << chunk));
  }

  // The free list's head is a change counter, against reuse between a load and its exchange, and an index plus one.
  static uint64_t nextHead(uint64_t head, uint32_t link) { return ((head >> 32) + 1) << 32 | link; }

  Slot* takeSlot() {
    uint64_t head = freeHead_.load(std::memory_order_acquire);
    while (static_cast<uint32_t>(head) != 0) {
      Slot* slot = slotAt(static_cast<uint32_t>(head) - 1);
      const uint64_t next = nextHead(head, slot->nextFree.load(std::memory_order_relaxed));
      if (freeHead_.compare_exchange_weak(head, next, std::memory_order_acquire)) return slot;
    }
    return takeFreshSlot();
  }

  [[gnu::noinline]] Slot* takeFreshSlot() {
    uint32_t index = slotCount_.load(std::memory_order_acquire);
    do {
      if (index == kMaxSlots) throw std::bad_alloc();
      ensureChunk(chunkOf(index));
    } while (!slotCount_.compare_exchange_weak(index, index + 1, std::memory_order_acq_rel));
    Slot* slot = slotAt(index);
    slot->index = index;
    slot->table = this;
    return slot;
  }

  void ensureChunk(int chunk) {
    if (chunks_[chunk].load(std::memory_order_acquire) != nullptr) return;
    auto* fresh = new Slot[size_t{kFirstChunk} << chunk];
    Slot* none = nullptr;
    if (!chunks_[chunk].compare_exchange_strong(none, fresh, std::memory_order_acq_rel)) delete[] fresh;
  }

  void giveBack(Slot* slot) {
    uint64_t head = freeHead_.load(std::memory_order_relaxed);
    do {
      slot->nextFree.store(static_cast<uint32_t>(head), std::memory_order_relaxed);
    } while (!freeHead_.compare_exchange_weak(head, nextHead(head, slot->index + 1), std::memory_order_release,
                                              std::memory_order_relaxed));
  }

  std::atomic<uint64_t> freeHead_{0};
  std::atomic<uint32_t> slotCount_{0};
  std::atomic<Slot*> chunks_[kIndexBits] = {};
};

}  // namespace foothill
