#include "backends/host_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <memory>

#include "backends/range_pool.h"
#include "backends/report.h"
#include "base/fork.h"
#include "base/immortal.h"
#include "base/settings.h"

// Lets AddressSanitizer see a kernel's overruns.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes)
#endif

namespace foothill::backends {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

// Device memory lies apart from the host's heap, so an overrun that a chip survives does not corrupt the process.
struct DeviceMemory {
  // Clients lean on the 512 bytes to which a chip aligns.
  RangePool small{{.grain = 512, .segmentBytes = kHugePage, .protection = kReadWrite, .hugePages = false}};
  // Loads stall on earlier stores to nearly the same place in another page, so large tensors all begin on one.
  RangePool large{{.grain = 4096, .segmentBytes = 32 * kHugePage, .protection = kReadWrite, .hugePages = true}};
  // Each device is as large as the machine's memory, and counts its own use of it.
  std::atomic<uint64_t> bytesInUse[kMaxDevices] = {};

  RangePool& poolFor(uint64_t bytes) { return bytes < (64 << 10) ? small : large; }
};

std::atomic<uint64_t>& bytesInUse(int32_t device) { return immortal<DeviceMemory>().bytesInUse[device]; }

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
    uint64_t used = bytesInUse(device);
    do {
      if (bytes > deviceCapacity() - used) {
        fail(FOOTHILL_OUT_OF_MEMORY, "{} bytes were asked for, and {} are free", bytes, deviceCapacity() - used);
      }
    } while (!bytesInUse(device).compare_exchange_weak(used, used + bytes));
    try {
      obtain();
    } catch (...) {
      bytesInUse(device) -= bytes;
      throw;
    }
  });
}

FoothillStatus allocateOnHost(void* /*self*/, int32_t device, uint64_t bytes, FoothillAddress* address,
                              FoothillReport* report) {
  return charged(device, bytes, report, [&] {
    const PartLock lock(Part::kDeviceMemory);
    *address = immortal<DeviceMemory>().poolFor(bytes).take(bytes);
    ASAN_POISON_MEMORY_REGION(hostPointer(*address + bytes), -bytes % 512);
  });
}

void releaseOnHost(void* /*self*/, int32_t device, FoothillAddress address, uint64_t bytes) {
  const PartLock lock(Part::kDeviceMemory);
  ASAN_UNPOISON_MEMORY_REGION(hostPointer(address + bytes), -bytes % 512);
  immortal<DeviceMemory>().poolFor(bytes).giveBack(address);
  bytesInUse(device) -= bytes;
}

FoothillStatus hostMemoryInfo(void* /*self*/, int32_t device, uint64_t* freeBytes, uint64_t* totalBytes,
                              FoothillReport* /*report*/) {
  *totalBytes = deviceCapacity();
  *freeBytes = deviceCapacity() - bytesInUse(device);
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
    *address = mapAligned(bytes, 0, PROT_NONE);
    if (*address == 0) failForMemory("reserve", bytes);
  });
}

void unreserveOnHost(void* /*self*/, FoothillAddress address, uint64_t bytes) { munmap(hostPointer(address), bytes); }

// A block keeps its contents while unmapped and may be mapped twice, so it is shared memory. That is a file where the
// process's limits leave room for one. Else it is a mapping to duplicate, which Valgrind and QEMU cannot do.
struct SharedBlock {
  int32_t device;
  int file = -1;
  void* home = nullptr;
};

SharedBlock* blockOfPhysical(FoothillPhysical physical) { return std::bit_cast<SharedBlock*>(physical); }

// -1 past `ulimit -f`, where sizing it would raise a signal, or if the program should keep the descriptors left.
int fileInMemory(uint64_t bytes) {
  rlimit size = {};
  rlimit files = {};
  if (getrlimit(RLIMIT_FSIZE, &size) != 0 || getrlimit(RLIMIT_NOFILE, &files) != 0 || bytes > size.rlim_cur) return -1;
  const int file = memfd_create("foothill", MFD_CLOEXEC);
  if (file < 0) return -1;
  // select() takes no descriptor above 1023.
  const bool isSpare = static_cast<rlim_t>(file) < std::min<rlim_t>(files.rlim_cur, 1024) / 4;
  if (isSpare && ftruncate(file, static_cast<off_t>(bytes)) == 0) return file;
  close(file);
  return -1;
}

FoothillStatus createPhysicalOnHost(void* /*self*/, int32_t device, uint64_t bytes, FoothillPhysical* physical,
                                    FoothillReport* report) {
  return charged(device, bytes, report, [&] {
    auto block = std::make_unique<SharedBlock>(SharedBlock{device});
    block->file = fileInMemory(bytes);
    if (block->file < 0) block->home = mmap(nullptr, bytes, kReadWrite, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (block->home == MAP_FAILED) failForMemory("create a block of", bytes);
    *physical = std::bit_cast<FoothillPhysical>(block.release());
  });
}

void releasePhysicalOnHost(void* /*self*/, FoothillPhysical physical, uint64_t bytes) {
  const std::unique_ptr<SharedBlock> block(blockOfPhysical(physical));
  block->file >= 0 ? close(block->file) : munmap(block->home, bytes);
  bytesInUse(block->device) -= bytes;
}

FoothillStatus mapOnHost(void* /*self*/, FoothillAddress address, uint64_t bytes, FoothillPhysical physical,
                         FoothillReport* report) {
  return reported(report, [&] {
    const SharedBlock& block = *blockOfPhysical(physical);
    void* const place = hostPointer(address);
    const void* memory = block.file >= 0 ? mmap(place, bytes, kReadWrite, MAP_SHARED | MAP_FIXED, block.file, 0)
                                         : mremap(block.home, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, place);
    if (memory == MAP_FAILED) failForMemory("map", bytes);
  });
}

void unmapOnHost(void* /*self*/, FoothillAddress address, uint64_t bytes) {
  // Mapping over it, unlike munmap, keeps the range reserved.
  constexpr int kUncommitted = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  static_cast<void>(mmap(hostPointer(address), bytes, PROT_NONE, kUncommitted, -1, 0));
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
