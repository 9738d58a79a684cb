#pragma once

#include <cstddef>
#include <new>

namespace foothill {

// The process's one T. It is never destroyed, because programs call the library from their static destructors.
template <class T>
T& immortal() {
  alignas(T) static std::byte storage[sizeof(T)];
  static T* const kObject = new (storage) T;
  return *kObject;
}

}  // namespace foothill
