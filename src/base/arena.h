#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace foothill {

// Memory that is handed out in order and given back all at once. Nothing in it is destroyed, and nothing moves.
class Arena {
 public:
  Arena() = default;
  // Begins in the caller's memory, which is aligned to 16.
  explicit Arena(std::span<std::byte> first) : next_(first.data()), left_(first.size()) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    while (blocks_ != nullptr) ::operator delete(std::exchange(blocks_, blocks_->earlier));
  }

  // Uninitialised, and aligned to 16.
  template <class T>
  T* allocate(size_t count) {
    static_assert(alignof(T) <= kAlignment);
    const size_t bytes =
        (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);  // NOLINT(bugprone-sizeof-expression)
    if (bytes > left_) grow(bytes);
    left_ -= bytes;
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }

  template <class T>
  std::span<T> filled(size_t count, const T& value = {}) {
    T* const items = allocate<T>(count);
    std::uninitialized_fill_n(items, count, value);
    return {items, count};
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    T* const copies = allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copies);
    return {copies, items.size()};
  }

 private:
  static constexpr size_t kAlignment = 16;

  struct alignas(kAlignment) Block {
    Block* earlier;
    size_t bytes;
  };

  [[gnu::noinline]] void grow(size_t least) {
    constexpr size_t kFirstBytes = 3584;
    const size_t bytes = std::max(least, blocks_ == nullptr ? kFirstBytes : 2 * blocks_->bytes);
    blocks_ = new (::operator new(sizeof(Block) + bytes)) Block{blocks_, bytes};
    next_ = reinterpret_cast<std::byte*>(blocks_ + 1);
    left_ = bytes;
  }

  std::byte* next_ = nullptr;
  size_t left_ = 0;
  Block* blocks_ = nullptr;
};

// An array that grows within an arena. Growing moves its items.
template <class T>
class ArenaVector {
 public:
  ArenaVector(Arena& arena, int capacity) : arena_(arena), items_(arena.allocate<T>(capacity)), capacity_(capacity) {}
  ArenaVector(const ArenaVector&) = delete;
  ArenaVector& operator=(const ArenaVector&) = delete;

  template <class... Members>
  T& push(Members&&... members) {
    if (size_ == capacity_) grow();
    return *new (items_ + size_++) T{std::forward<Members>(members)...};
  }
  void shrinkTo(int size) { size_ = size; }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](int index) const { return items_[index]; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }

 private:
  [[gnu::noinline]] void grow() {
    const int capacity = 2 * capacity_ + 4;
    T* const larger = arena_.allocate<T>(capacity);
    std::uninitialized_move(begin(), end(), larger);
    items_ = larger;
    capacity_ = capacity;
  }

  Arena& arena_;
  T* items_;
  int size_ = 0;
  int capacity_;
};

}  // namespace foothill
