// Prints what a step costs among N of something and among 10 N. Each figure comes from a process of its own, since the
// library reads its settings once. An argument picks the cases whose names hold it.
#include <acl/acl.h>
#include <aclnnop/aclnn_foreach_add_list.h>
#include <aclnnop/aclnn_mul.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <functional>
#include <vector>

namespace {

constexpr size_t kGranule = size_t{2} << 20;
constexpr size_t kWorkspaceBytes = 1 << 20;
constexpr double kMostGrowth = 3;

void must(int status) {
  if (status != 0) _exit(1);
}

char* deviceBytes(size_t bytes) {
  void* memory = nullptr;
  must(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return static_cast<char*>(memory);
}

// Position `at` of a [4, positions, 8] cache of floats.
aclTensor* positionOf(void* cache, int64_t positions, int64_t at) {
  const int64_t shape[] = {4, 8};
  const int64_t strides[] = {8 * positions, 1};
  const int64_t storage = 32 * positions;
  return aclCreateTensor(shape, 2, ACL_FLOAT, strides, 8 * at, ACL_FORMAT_ND, &storage, 1, cache);
}

struct Lane {
  Lane() { must(aclrtCreateStream(&stream)); }

  void square(const aclTensor* in, aclTensor* out) const {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    must(aclnnMulGetWorkspaceSize(in, in, out, &size, &executor));
    must(aclnnMul(workspace, size, executor, stream));
  }

  aclrtStream stream = nullptr;
  void* workspace = deviceBytes(4096);
  aclTensor* own = positionOf(deviceBytes(128), 1, 0);
};

// Processor time, so that other programs matter little.
double nanosecondsPerStep(int64_t steps, const std::function<void(int64_t)>& step) {
  const std::clock_t start = std::clock();
  for (int64_t index = 0; index < steps; ++index) step(index);
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(steps);
}

double cachePositions(int64_t count, bool ordered) {
  void* const cache = deviceBytes(128 * count);
  const Lane writer;
  const Lane reader;
  aclrtEvent written = nullptr;
  must(aclrtCreateEvent(&written));
  return nanosecondsPerStep(count, [&](int64_t at) {
    aclTensor* const position = positionOf(cache, count, at);
    writer.square(writer.own, position);
    if (ordered) must(aclrtRecordEvent(written, writer.stream) | aclrtStreamWaitEvent(reader.stream, written));
    reader.square(position, reader.own);
    must(aclDestroyTensor(position));
  });
}

double adjacentMappings(int64_t count) {
  const aclrtPhysicalMemProp properties{
      ACL_MEM_HANDLE_TYPE_NONE, ACL_MEM_ALLOCATION_TYPE_PINNED, ACL_HBM_MEM_HUGE, {0, ACL_MEM_LOCATION_TYPE_DEVICE}, 0};
  void* base = nullptr;
  aclrtDrvMemHandle handle = nullptr;
  must(aclrtReserveMemAddress(&base, count * kGranule, 0, nullptr, 0));
  must(aclrtMallocPhysical(&handle, kGranule, &properties, 0));
  for (int64_t at = 0; at < count; ++at)
    must(aclrtMapMem(static_cast<char*>(base) + at * kGranule, kGranule, 0, handle, 0));
  return nanosecondsPerStep(20000, [&](int64_t at) { must(aclrtMemcpy(base, 8, &at, 8, ACL_MEMCPY_HOST_TO_DEVICE)); });
}

double liveAllocations(int64_t count) {
  for (int64_t made = 0; made < count; ++made) deviceBytes(64);
  return nanosecondsPerStep(10000, [](int64_t /*step*/) { must(aclrtFree(deviceBytes(64))); });
}

double pinnedCopies(int64_t count) {
  const Lane lane;
  void* const source = deviceBytes(64);
  std::vector<void*> targets(count);
  for (void*& target : targets) must(aclrtMallocHost(&target, 64));
  return nanosecondsPerStep(count, [&](int64_t at) {
    must(aclrtMemcpyAsync(targets[at], 64, source, 64, ACL_MEMCPY_DEVICE_TO_HOST, lane.stream));
  });
}

aclrtEvent holdUp(const Lane& lane) {
  aclrtEvent never = nullptr;
  must(aclrtCreateEventWithFlag(&never, ACL_EVENT_SYNC));
  must(aclrtStreamWaitEvent(lane.stream, never));
  return never;
}

double queuedCalls(int64_t count) {
  const Lane lane;
  holdUp(lane);
  return nanosecondsPerStep(count, [&](int64_t /*step*/) {
    lane.square(lane.own, lane.own);
    must(aclrtFree(deviceBytes(64)));
  });
}

double otherStreams(int64_t count, bool waiting) {
  for (const Lane& other : std::vector<Lane>(count)) {
    other.square(other.own, other.own);
    must(aclrtSynchronizeStream(other.stream));
    if (waiting) holdUp(other);
  }
  const Lane lane;
  aclrtEvent done = nullptr;
  must(aclrtCreateEvent(&done));
  return nanosecondsPerStep(5000, [&](int64_t /*step*/) {
    lane.square(lane.own, lane.own);
    must(aclrtRecordEvent(done, lane.stream));
  });
}

// All read one tensor, and each writes its own.
double unsynchronisedStreams(int64_t count) {
  const aclTensor* const shared = positionOf(deviceBytes(128), 1, 0);
  const std::vector<Lane> lanes(count);
  for (const Lane& lane : lanes) lane.square(shared, lane.own);
  return nanosecondsPerStep(5000, [&](int64_t step) {
    lanes[step % count].square(shared, lanes[step % count].own);
    must(aclrtFree(deviceBytes(64)));
  });
}

double foreachMembers(int64_t count) {
  const auto newList = [&] {
    std::vector<aclTensor*> members(count);
    for (aclTensor*& member : members) member = positionOf(deviceBytes(128), 1, 0);
    return aclCreateTensorList(members.data(), members.size());
  };
  aclTensorList* const lists[] = {newList(), newList(), newList()};
  const aclTensor* const alpha =
      aclCreateTensor(nullptr, 0, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, deviceBytes(4));
  void* const workspace = deviceBytes(kWorkspaceBytes);
  const auto launch = [&](int64_t /*step*/) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    must(aclnnForeachAddListGetWorkspaceSize(lists[0], lists[1], alpha, lists[2], &size, &executor));
    must(aclnnForeachAddList(workspace, std::min(size, kWorkspaceBytes), executor, nullptr));
  };
  return nanosecondsPerStep(20000 / count, launch) / static_cast<double>(count);
}

struct Case {
  const char* name;
  const char* setting;
  int64_t count;
  double (*measure)(int64_t count);
};

constexpr const char* kPlain = "FOOTHILL_CHECK=0";
constexpr const char* kChecked = "FOOTHILL_CHECK=1";
constexpr Case kCases[] = {
    {"cache positions on two streams", kChecked, 1000, [](int64_t n) { return cachePositions(n, true); }},
    {"repeats of a race", "FOOTHILL_CHECK=warn", 1000, [](int64_t n) { return cachePositions(n, false); }},
    {"adjacent mappings", kPlain, 200, adjacentMappings},
    {"adjacent mappings", kChecked, 200, adjacentMappings},
    {"live allocations", kPlain, 2000, liveAllocations},
    {"live allocations", kChecked, 2000, liveAllocations},
    {"unfinished pinned copies", kChecked, 400, pinnedCopies},
    {"queued calls", kPlain, 2000, queuedCalls},
    {"queued calls", kChecked, 2000, queuedCalls},
    {"waiting streams", kPlain, 40, [](int64_t n) { return otherStreams(n, true); }},
    {"waiting streams", kChecked, 40, [](int64_t n) { return otherStreams(n, true); }},
    {"unsynchronised streams", kChecked, 100, unsynchronisedStreams},
    {"idle streams", kChecked, 100, [](int64_t n) { return otherStreams(n, false); }},
    {"members of a foreach", kChecked, 200, foreachMembers},
    {"members of a foreach", "FOOTHILL_TRACE=growth_trace.json", 200, foreachMembers},
};

// 0 if the case failed.
double inOwnProcess(const Case& chosen, int64_t count) {
  static auto* const kResult =
      static_cast<double*>(mmap(nullptr, sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *kResult = 0;
  std::fflush(stdout);
  if (fork() == 0) {
    putenv(const_cast<char*>(chosen.setting));
    // The repeated race is reported on purpose.
    if (std::strstr(chosen.setting, "warn") != nullptr) close(STDERR_FILENO);
    must(aclrtSetDevice(0));
    *kResult = chosen.measure(count);
    _exit(0);
  }
  wait(nullptr);
  unlink("growth_trace.json");
  return *kResult;
}

}  // namespace

int main(int argc, char** argv) {
  std::puts("| N counts | Setting | N | ns a step at N | at 10 N | Ratio |\n|---|---|---|---|---|---|");
  bool allRan = true;
  for (const Case& next : kCases) {
    if (argc > 1 && std::strstr(next.name, argv[1]) == nullptr) continue;
    const double few = inOwnProcess(next, next.count);
    const double many = inOwnProcess(next, 10 * next.count);
    allRan = allRan && few > 0 && many > 0;
    std::printf("| %s | %s | %lld | %.0f | %.0f | %.2f%s |\n", next.name, next.setting,
                static_cast<long long>(next.count), few, many, many / few,
                many > kMostGrowth * few ? ", grows too fast" : "");
  }
  return allRan ? 0 : 1;
}
