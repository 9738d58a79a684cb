// Memory and events that two processes share. They need no communicator.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <thread>

#include "tests/hccl/ranks.h"
#include "tests/support/process.h"

namespace foothill::test {
namespace {

constexpr size_t kWords = 1 << 15;
constexpr size_t kBytes = kWords * sizeof(int32_t);
constexpr uint64_t kAnyProcess = ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION;
constexpr int kRefused = ACL_ERROR_RT_PARAM_INVALID;
using Words = std::vector<int32_t>;
using Key = std::array<char, 65>;

Key exported(void* memory, uint64_t flags = kAnyProcess, size_t bytes = kBytes) {
  Key key{};
  must(aclrtIpcMemGetExportKey(memory, bytes, key.data(), key.size(), flags));
  return key;
}

int32_t* imported(const Key& key) {
  void* memory = nullptr;
  must(aclrtIpcMemImportByKey(&memory, key.data(), ACL_RT_IPC_MEM_IMPORT_FLAG_ENABLE_PEER_ACCESS));
  return static_cast<int32_t*>(memory);
}

void expectNoImport(const Key& key, const char* reason) {
  void* memory = nullptr;
  expectFailure(aclrtIpcMemImportByKey(&memory, key.data(), 0), kRefused, {"key", reason});
}

// Rank 0's event, in either rank.
aclrtEvent sharedEvent(Rank& rank) {
  aclrtEvent event = nullptr;
  aclrtIpcEventHandle handle{};
  if (rank.id == 0) {
    must(aclrtCreateEventExWithFlag(&event, ACL_EVENT_IPC));
    must(aclrtIpcGetEventHandle(event, &handle));
  }
  handle = rank.fromFirst(handle);
  if (rank.id == 1) must(aclrtIpcOpenEventHandle(handle, &event));
  rank.meet();
  return event;
}

bool isComplete(aclrtEvent event) {
  aclrtEventRecordedStatus status{};
  must(aclrtQueryEventStatus(event, &status));
  return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
}

void holdUntil(std::atomic<bool>& open, aclrtStream stream) {
  const auto wait = [](void* flag) { static_cast<std::atomic<bool>*>(flag)->wait(false); };
  must(aclrtLaunchHostFunc(stream, wait, &open));
}

void letGo(std::atomic<bool>& open) {
  open = true;
  open.notify_all();
}

void onPairs(const RankBody& body) {
  for (const char* setting : {"FOOTHILL_CHECK=0", "FOOTHILL_CHECK=1"}) onRanks(2, {setting}, body);
}

TEST(SharedMemory, IsTheSameInBothAndOutlivesItsAllocation) {
  onPairs([](Rank& rank) {
    rank.openDevice();
    const auto openFiles = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
    const auto filesBefore = openFiles();
    void* own = nullptr;
    must(aclrtMalloc(&own, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    must(aclrtMemset(own, kBytes, 1, kBytes));
    const Key key = rank.fromFirst(rank.id == 0 ? exported(own) : Key{});
    auto* memory = rank.id == 0 ? static_cast<int32_t*>(own) : imported(key);
    if (rank.id == 1) must(aclrtMemset(memory + kWords - 1, 4, 2, 4));
    rank.meet();
    Words wanted(kWords, 0x01010101);
    wanted.back() = 0x02020202;
    EXPECT_EQ(rank.download(memory, kWords), wanted);
    rank.meet();

    // What takes the allocation's place is private.
    must(aclrtFree(own));
    rank.upload(Words(kWords, 7));
    rank.meet();
    if (rank.id == 1) {
      EXPECT_EQ(rank.download(memory, kWords), wanted);
      must(aclrtIpcMemClose(key.data()));
      expectNoImport(key, "still shares");
    }
    EXPECT_EQ(openFiles(), filesBefore);
    rank.meet();
  });
}

TEST(SharedMemory, AdmitsOnlyTheProcessesNamedWhileItsKeyIsOpen) {
  onRanks(2, {}, [](Rank& rank) {
    rank.openDevice();
    const Key key = rank.fromFirst(rank.id == 0 ? exported(rank.upload(Words(kWords, 5)), 0) : Key{});
    if (rank.id == 1) expectNoImport(key, "aclrtIpcMemSetImportPid");
    rank.meet();
    int32_t other = rank.processOf(1);
    if (rank.id == 0) must(aclrtIpcMemSetImportPid(key.data(), &other, 1));
    rank.meet();
    if (rank.id == 1) {
      int32_t* memory = imported(key);
      EXPECT_EQ(imported(key), memory);
      expectFailure(aclrtFree(memory), kRefused, {"aclrtIpcMemImportByKey"});
      must(aclrtIpcMemClose(key.data()));
      EXPECT_EQ(rank.download(memory, 1), Words{5});
      Key altered = key;
      altered[40] = altered[40] == '0' ? '1' : '0';
      expectNoImport(altered, "still shares");
    }
    rank.meet();
    must(aclrtIpcMemClose(key.data()));
    rank.meet();
    if (rank.id == 1) expectNoImport(key, "has closed it");
    rank.meet();
  });
}

TEST(SharedMemory, IsRefusedToAnotherUser) {
  if (geteuid() != 0) GTEST_SKIP() << "Only root can become another user.";
  onRanks(2, {}, [](Rank& rank) {
    constexpr uid_t kNobody = 65534;
    rank.openDevice();
    const Key key = rank.fromFirst(rank.id == 0 ? exported(rank.upload(Words(kWords))) : Key{});
    if (rank.id == 1 && seteuid(kNobody) == 0) {
      expectNoImport(key, "this user");
      must(seteuid(0));
    }
    rank.meet();
  });
}

TEST(SharedMemory, RefusesWhatItCannotShare) {
  onRanks(1, {}, [](Rank& rank) {
    rank.openDevice();
    int32_t* memory = rank.upload(Words(kWords));
    Key key{};
    const auto tryExport = [&](void* address, size_t bytes, size_t length) {
      return aclrtIpcMemGetExportKey(address, bytes, key.data(), length, 0);
    };
    expectFailure(tryExport(memory + 1, 4, key.size()), kRefused, {"devPtr"});
    expectFailure(tryExport(memory, 2 * kBytes, key.size()), kRefused, {"size"});
    expectFailure(tryExport(memory, kBytes, 8), kRefused, {"len"});
    expectFailure(tryExport(rank.upload(Words{1}), 4, key.size()), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, {"65536"});
    expectNoImport(Key{"nonsense"}, "aclrtIpcMemGetExportKey");
    expectNoImport(exported(memory), "another");
    expectFailure(aclrtIpcMemClose("nonsense"), kRefused, {"key"});
  });
}

TEST(SharedMemory, LeavesOtherAllocationsPrivateUnderFork) {
  onRanks(1, {}, [](Rank& rank) {
    rank.openDevice();
    int32_t* const memory[] = {rank.upload(Words(kWords)), rank.upload(Words(kWords)), rank.upload(Words(kWords))};
    exported(memory[1]);
    const pid_t child = forkWhenIdle();
    if (child == 0) {
      for (int32_t* each : memory) must(aclrtMemset(each, kBytes, 0xFF, kBytes));
      _exit(0);
    }
    waitpid(child, nullptr, 0);
    for (const int place : {0, 1, 2}) EXPECT_EQ(rank.download(memory[place], kWords), Words(kWords, -(place % 2)));
  });
}

TEST(SharedMemory, LosesNoWriteThatIsMadeDuringTheExport) {
  for (const bool blocking : {false, true}) {
    onRanks(1, {}, [&](Rank& rank) {
      constexpr size_t kPieces = 4096;
      rank.openDevice();
      int32_t* memory = rank.upload(Words(kPieces * 1024));
      std::atomic<size_t> done = 0;
      std::thread writer([&] {
        must(aclrtSetDevice(0));
        for (; done < kPieces; ++done) {
          int32_t* piece = memory + done * 1024;
          must(blocking ? aclrtMemset(piece, 4096, 0xFF, 4096)
                        : aclrtMemsetAsync(piece, 4096, 0xFF, 4096, rank.stream));
          if (done % 32 == 0) usleep(100);
        }
      });
      while (done < 64) std::this_thread::yield();
      exported(memory);
      writer.join();
      EXPECT_EQ(std::ranges::count(rank.download(memory, kPieces * 1024), 0), 0);
    });
  }
}

TEST(SharedEvents, OrderTheStreamsOfTwoProcessesInBothDirections) {
  onPairs([](Rank& rank) {
    rank.openDevice();
    int32_t* own = rank.upload(Words(kWords));
    const Key key = rank.fromFirst(rank.id == 0 ? exported(own) : Key{});
    int32_t* memory = rank.id == 0 ? own : imported(key);
    aclrtEvent event = sharedEvent(rank);
    EXPECT_TRUE(isComplete(event));
    rank.meet();
    for (const uint32_t recorder : {0, 1, 0}) {
      std::atomic<bool> open = false;
      if (rank.id == recorder) {
        holdUntil(open, rank.stream);
        must(aclrtMemsetAsync(memory, 4, static_cast<int32_t>(recorder + 1), 4, rank.stream));
        must(aclrtRecordEvent(event, rank.stream));
      }
      rank.meet();
      EXPECT_FALSE(isComplete(event));
      if (rank.id != recorder) {
        EXPECT_EQ(aclrtSynchronizeEventWithTimeout(event, 5), ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
        must(aclrtStreamWaitEvent(rank.stream, event));
        must(aclrtMemcpyAsync(memory + 1, 4, memory, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, rank.stream));
      }
      rank.meet();
      letGo(open);
      must(aclrtSynchronizeEvent(event));
      must(aclrtSynchronizeStream(rank.stream));
      rank.meet();
      EXPECT_EQ(rank.download(memory + 1, 1), Words{recorder == 0 ? 0x01010101 : 0x02020202});
      rank.meet();
    }
    must(aclrtDestroyEvent(event));
    must(aclrtIpcMemClose(key.data()));
  });
}

TEST(SharedEvents, TellOfARecordMadeBeforeTheHandleAndOfAProcessThatDies) {
  onRanks(2, {}, [](Rank& rank) {
    rank.openDevice();
    std::atomic<bool> open = false;
    aclrtEvent event = nullptr;
    aclrtIpcEventHandle handle{};
    if (rank.id == 0) {
      must(aclrtCreateEventExWithFlag(&event, ACL_EVENT_IPC));
      holdUntil(open, rank.stream);
      must(aclrtRecordEvent(event, rank.stream));
      must(aclrtIpcGetEventHandle(event, &handle));
    }
    handle = rank.fromFirst(handle);
    if (rank.id == 1) {
      must(aclrtIpcOpenEventHandle(handle, &event));
      must(aclrtStreamWaitEvent(rank.stream, event));
    }
    rank.meet();
    if (rank.id == 0) _exit(0);
    expectFailure(aclrtSynchronizeStream(rank.stream), ACL_ERROR_RT_AICPU_EXCEPTION, {"ended before"});
    expectFailure(aclrtSynchronizeEvent(event), ACL_ERROR_RT_AICPU_EXCEPTION, {"ended before"});
  });
}

TEST(SharedEvents, NeedTheFlagAndATrueHandle) {
  onRanks(1, {}, [](Rank& rank) {
    rank.openDevice();
    aclrtEvent event = nullptr;
    aclrtIpcEventHandle handle{};
    expectFailure(aclrtIpcOpenEventHandle(handle, &event), kRefused, {"handle"});
    must(aclrtCreateEvent(&event));
    expectFailure(aclrtIpcGetEventHandle(event, &handle), kRefused, {"ACL_EVENT_IPC"});
  });
}

}  // namespace
}  // namespace foothill::test
