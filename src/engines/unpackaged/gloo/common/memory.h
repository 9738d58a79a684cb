#pragma once

#include <memory>

// Debian 12's libgloo-dev lacks this header, which the headers of Gloo's TCP transport include. They need no more of
// it than these sizes.
namespace gloo {

template <class T>
class NonOwningPtr;

template <class T>
class WeakNonOwningPtr {
  std::weak_ptr<T> target_;
};

}  // namespace gloo
