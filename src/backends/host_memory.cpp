#include "backends/host_memory.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "backends/report.h"
#include "base/settings.h"

namespace foothill::backends {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kAllocationAlignment = 64;
constexpr int kUncommitted = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// Each device is as large as the machine's memory, and counts its own use of it.
std::atomic<uint64_t> bytesInUse[kMaxDevices];

uint64_t deviceCapacity() {
  static const uint64_t kCapacity = [] {
    struct sysinfo info = {};
    sysinfo(&info);
    return uint64_t{info.totalram} * info.mem_unit / kHugePage * kHugePage;
  }();
  return kCapacity;
}

[[noreturn]] void failForMemory(const char* action, uint64_t bytes) {
  fail(FOOTHILL_OUT_OF_MEMORY, "the system would not {} {} bytes: {}", action, bytes, std::strerror(errno));
}

// Counts `bytes` against the device, unless `obtain` throws.
template <class Obtain>
FoothillStatus charged(int32_t device, uint64_t bytes, FoothillReport* report, Obtain obtain) {
  return reported(report, [&] {
    uint64_t used = bytesInUse[device];
    do {
      if (bytes > deviceCapacity() - used) {
        fail(FOOTHILL_OUT_OF_MEMORY, "{} bytes were asked for, and {} are free", bytes, deviceCapacity() - used);
      }
    } while (!bytesInUse[device].compare_exchange_weak(used, used + bytes));
    try {
      obtain();
    } catch (...) {
      bytesInUse[device] -= bytes;
      throw;
    }
  });
}

FoothillStatus allocateOnHost(void* /*self*/, int32_t device, uint64_t bytes, FoothillAddress* address,
                              FoothillReport* report) {
  return charged(device, bytes, report, [&] {
    const bool huge = bytes >= kHugePage;
    void* memory = nullptr;
    // Loads stall on earlier stores to nearly the same place in another page, so large tensors all begin on one.
    const uint64_t alignment = bytes >= 16 * kPage ? kPage : kAllocationAlignment;
    errno = posix_memalign(&memory, huge ? kHugePage : alignment, bytes);
    if (errno != 0) failForMemory("allocate", bytes);
    // Huge pages spare large tensors most of their page faults and TLB misses.
    if (huge) madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
    *address = std::bit_cast<FoothillAddress>(memory);
  });
}

void releaseOnHost(void* /*self*/, int32_t device, FoothillAddress address, uint64_t bytes) {
  std::free(hostPointer(address));
  bytesInUse[device] -= bytes;
}

FoothillStatus hostMemoryInfo(void* /*self*/, int32_t device, uint64_t* freeBytes, uint64_t* totalBytes,
                              FoothillReport* /*report*/) {
  *totalBytes = deviceCapacity();
  *freeBytes = deviceCapacity() - bytesInUse[device];
  return FOOTHILL_OK;
}

FoothillStatus copyOnHost(void* /*self*/, FoothillQueue /*queue*/, const FoothillCopy* copy,
                          FoothillReport* /*report*/) {
  for (uint64_t row = 0; row < copy->height; ++row) {
    std::memmove(hostPointer(copy->to + row * copy->toPitch), hostPointer(copy->from + row * copy->fromPitch),
                 copy->width);
  }
  return FOOTHILL_OK;
}

FoothillStatus fillOnHost(void* /*self*/, FoothillQueue /*queue*/, FoothillAddress address, uint8_t byte,
                          uint64_t count, FoothillReport* /*report*/) {
  std::memset(hostPointer(address), byte, count);
  return FOOTHILL_OK;
}

FoothillStatus reserveOnHost(void* /*self*/, uint64_t bytes, FoothillAddress* address, FoothillReport* report) {
  return reported(report, [&] {
    errno = ENOMEM;
    void* memory = bytes <= INT64_MAX ? mmap(nullptr, bytes + kHugePage, PROT_NONE, kUncommitted, -1, 0) : MAP_FAILED;
    if (memory == MAP_FAILED) failForMemory("reserve", bytes);
    const auto start = std::bit_cast<FoothillAddress>(memory);
    const uint64_t lead = -start % kHugePage;
    if (lead > 0) munmap(memory, lead);
    munmap(hostPointer(start + lead + bytes), kHugePage - lead);
    *address = start + lead;
  });
}

void unreserveOnHost(void* /*self*/, FoothillAddress address, uint64_t bytes) { munmap(hostPointer(address), bytes); }

// A block keeps its contents while unmapped and may be mapped twice, so it is a file in memory. The handle holds the
// device above the file descriptor.
constexpr int kPhysicalDeviceShift = 32;
int fileOfPhysical(FoothillPhysical physical) { return static_cast<int>(physical & UINT32_MAX); }

FoothillStatus createPhysicalOnHost(void* /*self*/, int32_t device, uint64_t bytes, FoothillPhysical* physical,
                                    FoothillReport* report) {
  return charged(device, bytes, report, [&] {
    const int file = memfd_create("foothill", MFD_CLOEXEC);
    if (file < 0) failForMemory("create a block of", bytes);
    if (ftruncate(file, static_cast<off_t>(bytes)) != 0) {
      close(file);
      failForMemory("create a block of", bytes);
    }
    *physical = static_cast<uint64_t>(device) << kPhysicalDeviceShift | static_cast<uint64_t>(file);
  });
}

void releasePhysicalOnHost(void* /*self*/, FoothillPhysical physical, uint64_t bytes) {
  close(fileOfPhysical(physical));
  bytesInUse[physical >> kPhysicalDeviceShift] -= bytes;
}

FoothillStatus mapOnHost(void* /*self*/, FoothillAddress address, uint64_t bytes, FoothillPhysical physical,
                         FoothillReport* report) {
  return reported(report, [&] {
    const void* memory =
        mmap(hostPointer(address), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fileOfPhysical(physical), 0);
    if (memory == MAP_FAILED) failForMemory("map", bytes);
  });
}

void unmapOnHost(void* /*self*/, FoothillAddress address, uint64_t bytes) {
  // Mapping over it, unlike munmap, keeps the range reserved.
  static_cast<void>(mmap(hostPointer(address), bytes, PROT_NONE, kUncommitted | MAP_FIXED, -1, 0));
}

}  // namespace

FoothillBackend hostMemoryBackend(const char* name) {
  FoothillBackend table = {};
  table.size = sizeof table;
  table.version = FOOTHILL_BACKEND_VERSION;
  table.name = name;
  table.allocate = allocateOnHost;
  table.release = releaseOnHost;
  table.memoryInfo = hostMemoryInfo;
  table.copy = copyOnHost;
  table.fill = fillOnHost;
  table.reserve = reserveOnHost;
  table.unreserve = unreserveOnHost;
  table.createPhysical = createPhysicalOnHost;
  table.releasePhysical = releasePhysicalOnHost;
  table.map = mapOnHost;
  table.unmap = unmapOnHost;
  return table;
}

}  // namespace foothill::backends
