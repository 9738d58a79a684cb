#pragma once

#include <cstdint>

#if !defined(__x86_64__) && !defined(__aarch64__)
#include <cfenv>
#endif

namespace foothill {

// While it lives, this thread rounds to nearest even, keeps subnormals and traps nothing, whatever the caller set.
class StandardFloatMode {
 public:
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#if defined(__x86_64__) || defined(__aarch64__)
  // The control register is written only if it differs: that is many times slower than reading it.
  StandardFloatMode() : saved_(read()) {
    if (differs()) write(kStandard);
  }
  ~StandardFloatMode() {
    if (differs()) write(saved_);
  }

 private:
#if defined(__x86_64__)
  using Register = uint32_t;
  static constexpr Register kStandard = 0x1F80;
  static constexpr Register kStickyFlags = 0x3F;
  static Register read() {
    Register value = 0;
    asm volatile("stmxcsr %0" : "=m"(value));
    return value;
  }
  static void write(Register value) { asm volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#else
  using Register = uint64_t;
  static constexpr Register kStandard = 0;
  static constexpr Register kStickyFlags = 0;
  static Register read() {
    Register value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void write(Register value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#endif
  bool differs() const { return (saved_ & ~kStickyFlags) != kStandard; }

  Register saved_;
#else
  StandardFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace foothill
