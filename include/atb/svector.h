#pragma once

#include <cstddef>
#include <initializer_list>
#include <stdexcept>

namespace atb {

constexpr size_t DEFAULT_SVECTOR_SIZE = 64;

// A short list that holds its items. Its layout is that of torch_npu's, whose lists may also lie on the heap.
template <class T>
class SVector {
 public:
  SVector() = default;
  SVector(std::initializer_list<T> items) { append(items); }
  SVector(const SVector& other) { append(other); }
  SVector& operator=(const SVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return heap_ != nullptr ? heap_ : items_; }
  const T* begin() const { return heap_ != nullptr ? heap_ : items_; }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  T& at(size_t place) { return begin()[checked(place)]; }
  const T& at(size_t place) const { return begin()[checked(place)]; }
  T& operator[](size_t place) { return at(place); }
  const T& operator[](size_t place) const { return at(place); }

  void clear() { size_ = 0; }
  void push_back(const T& item) {
    if (size_ == (heap_ != nullptr ? capacity_ : DEFAULT_SVECTOR_SIZE)) throw std::length_error("an SVector is full");
    begin()[size_++] = item;
  }
  void resize(size_t size) {
    while (size_ < size) push_back(T());
    size_ = size;
  }

 private:
  size_t checked(size_t place) const {
    if (place >= size_) throw std::out_of_range("an SVector has no such item");
    return place;
  }
  template <class Items>
  void append(const Items& items) {
    for (const T& item : items) push_back(item);
  }

  size_t capacity_ = 0;
  size_t size_ = 0;
  T items_[DEFAULT_SVECTOR_SIZE + 1] = {};
  T* heap_ = nullptr;
};

}  // namespace atb
