// Linked with instrumented forwarders, this counts the time that one thread spends inside the C API.
#include <stdint.h>
#include <time.h>

int64_t foothillNanosecondsInside;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// What the two readings of the clock add to an interval.
static int64_t ownNanoseconds = INT64_MAX;

__attribute__((constructor)) static void measureOwnTime(void) {
  for (int turn = 0; turn < 1000; ++turn) {
    const int64_t start = now(), taken = now() - start;
    if (taken < ownNanoseconds) ownNanoseconds = taken;
  }
}

void __cyg_profile_func_enter(void* function, void* caller) {
  (void)function, (void)caller;
  foothillNanosecondsInside -= now();
}

void __cyg_profile_func_exit(void* function, void* caller) {
  (void)function, (void)caller;
  foothillNanosecondsInside += now() - ownNanoseconds;
}
