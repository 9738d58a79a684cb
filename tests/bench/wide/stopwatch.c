// Linked with instrumented forwarders, this counts the time that one thread spends inside the C API.
#include <stdint.h>
#include <time.h>

int64_t foothillNanosecondsInside;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler chose these names
void __cyg_profile_func_enter(void* function, void* caller) {
  (void)function, (void)caller;
  foothillNanosecondsInside -= now();
}

void __cyg_profile_func_exit(void* function, void* caller) {
  (void)function, (void)caller;
  foothillNanosecondsInside += now();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
