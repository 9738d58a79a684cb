#pragma once

#include <utility>

namespace foothill {

inline constexpr const char* kInterrupted = "a signal handler made this call while the thread was inside another";

// Marks the thread as holding something of the library's, such as a lock or a stream. Code that finds the mark already
// there was entered from a signal handler, as when Ctrl-C calls exit, and must wait for nothing.
class Busy {
 public:
  explicit Busy(bool busy = true) : was_(std::exchange(mark_, busy)) {}
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { mark_ = was_; }

  static bool isSet() { return mark_; }
  bool wasSet() const { return was_; }

 private:
  static inline constinit thread_local bool mark_ = false;
  bool was_;
};

}  // namespace foothill
