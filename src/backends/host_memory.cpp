#include "backends/host_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <memory>

#include "backends/range_pool.h"
#include "backends/report.h"
#include "base/fork.h"
#include "base/immortal.h"
#include "base/machine.h"
#include "base/settings.h"
#include "ir/values.h"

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
  std::atomic<uint64_t> bytesInUse[kMaxDevices] = {};

  RangePool& poolFor(uint64_t bytes) { return bytes < (64 << 10) ? small : large; }
};

std::atomic<uint64_t>& bytesInUse(int32_t device) { return immortal<DeviceMemory>().bytesInUse[device]; }

// By default the devices share three quarters of the machine, and leave the rest to the program itself.
uint64_t deviceCapacity() {
  return settings().deviceBytes.value_or(usableMemory() / 4 * 3 / settings().deviceCount / kHugePage * kHugePage);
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
        fail(FOOTHILL_OUT_OF_MEMORY,
             "{} bytes were asked for, and {} of the device's {} are free (see FOOTHILL_DEVICE_MEMORY)", bytes,
             deviceCapacity() - used, deviceCapacity());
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

bool isResident(FoothillAddress page) {
  unsigned char state = 0;
  return mincore(hostPointer(page), 1, &state) != 0 || (state & 1) != 0;
}

bool isPooled(FoothillAddress address, uint64_t bytes) {
  const PartLock lock(Part::kDeviceMemory);
  return immortal<DeviceMemory>().large.holds(address, bytes);
}

// Zeroes a large range by giving its pages back to the system. False if it is better written, or has to be.
bool zeroWithoutPages(FoothillAddress address, uint64_t bytes) {
  constexpr uint64_t kLeastBytes = 2 * kHugePage;
  // Below this, pages that are in use are likely to be written again soon.
  constexpr uint64_t kAlwaysBytes = 128 * kHugePage;
  if (bytes < kLeastBytes) return false;
  const uint64_t page = getpagesize();
  const FoothillAddress first = (address + page - 1) / page * page;
  const FoothillAddress last = (address + bytes) / page * page;
  if (bytes < kAlwaysBytes && isResident((address + bytes / 2) / page * page)) return false;
  // The second advice is for shared memory alone. QEMU takes either and may do nothing, which the mark shows.
  const int advice = isPooled(address, bytes) ? MADV_DONTNEED : MADV_REMOVE;
  volatile std::byte& mark = *hostPointer(first);
  mark = std::byte{1};
  if (madvise(hostPointer(first), last - first, advice) != 0 || mark != std::byte{0}) return false;
  std::memset(hostPointer(address), 0, first - address);
  std::memset(hostPointer(last), 0, address + bytes - last);
  return true;
}

FoothillStatus fillOnHost(void* /*self*/, FoothillQueue /*queue*/, FoothillAddress address, uint8_t byte,
                          uint64_t count, FoothillReport* /*report*/) {
  if (byte != 0 || !zeroWithoutPages(address, count)) std::memset(hostPointer(address), byte, count);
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

bool ranWithoutPages(const FoothillLaunch& launch) {
  const FoothillGraph& graph = *launch.graph;
  if (graph.nodeCount != 1 || graph.nodes[0].op != FOOTHILL_OP_VIEW_COPY) return false;
  const FoothillValue& from = graph.values[graph.nodes[0].inputs[0]];
  const FoothillValue& to = graph.values[graph.nodes[0].outputs[0]];
  if (from.kind != FOOTHILL_VALUE_CONSTANT || elementCount(shapeOf(from)) != 1 ||
      !isContiguous(shapeOf(to), stridesOf(to)))
    return false;
  const auto* const bytes = static_cast<const unsigned char*>(from.constant);
  return std::all_of(bytes, bytes + denseBytes(from), [](unsigned char byte) { return byte == 0; }) &&
         zeroWithoutPages(launch.addresses[to.argument], denseBytes(to));
}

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
