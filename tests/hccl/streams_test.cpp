#include "tests/hccl/ranks.h"

namespace foothill::test {
namespace {

using Floats = std::vector<float>;

int sumInPlace(Rank& rank, float* data, uint64_t count, aclrtStream stream) {
  return HcclAllReduce(data, data, count, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM, rank.comm, stream);
}

TEST(Streams, ACollectiveReturnsAtOnceAndKeepsItsPlace) {
  onRanks(2, {}, [](Rank& rank) {
    rank.join();
    float* data = rank.upload(Floats{3, 0, 0});
    if (rank.id == 1) rank.meet();
    must(aclrtMemcpyAsync(data + 1, 4, data, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, rank.stream));
    must(sumInPlace(rank, data + 1, 1, rank.stream));
    must(aclrtMemcpyAsync(data + 2, 4, data + 1, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, rank.stream));
    if (rank.id == 0) rank.meet();
    EXPECT_EQ(rank.download(data, 3), (Floats{3, 6, 6}));
  });
}

TEST(Streams, ABarrierHoldsUntilAllHaveCome) {
  onRanks(2, {}, [](Rank& rank) {
    rank.join();
    if (rank.id == 0) {
      must(HcclBarrier(rank.comm, rank.stream));
      EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(rank.stream, 100), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    }
    rank.meet();
    if (rank.id == 1) must(HcclBarrier(rank.comm, rank.stream));
    must(aclrtSynchronizeStream(rank.stream));
  });
}

TEST(Streams, CallsPairUpInTheOrderMadeWhicheverStreamIsReadyFirst) {
  onRanks(2, {}, [](Rank& rank) {
    rank.join();
    float* data = rank.upload(Floats{1, 100});
    aclrtStream second = nullptr;
    must(aclrtCreateStream(&second));
    if (rank.id == 0)
      must(aclrtLaunchHostFunc(
          rank.stream, [](void* /*unused*/) { usleep(200000); }, nullptr));
    must(sumInPlace(rank, data, 1, rank.stream));
    must(sumInPlace(rank, data + 1, 1, rank.id == 0 ? second : rank.stream));
    must(aclrtDestroyStream(second));
    EXPECT_EQ(rank.download(data, 2), (Floats{2, 200}));
  });
}

TEST(Streams, ACapturedCollectiveRunsAtEachReplay) {
  for (const char* mode : {"FOOTHILL_CHECK=0", "FOOTHILL_CHECK=1"}) {
    onRanks(2, {mode}, [](Rank& rank) {
      rank.join();
      float* data = rank.upload(Floats{1});
      if (rank.id == 1) {
        for (int i = 0; i < 4; ++i) must(sumInPlace(rank, data, 1, rank.stream));
        EXPECT_EQ(rank.download(data, 1), Floats{16});
        return;
      }
      aclmdlRI model = nullptr;
      must(aclmdlRICaptureBegin(rank.stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
      must(sumInPlace(rank, data, 1, rank.stream));
      must(aclmdlRICaptureEnd(rank.stream, &model));
      EXPECT_EQ(rank.download(data, 1), Floats{1});
      for (int i = 0; i < 3; ++i) must(aclmdlRIExecuteAsync(model, rank.stream));
      must(sumInPlace(rank, data, 1, rank.stream));
      EXPECT_EQ(rank.download(data, 1), Floats{16});
      must(aclmdlRIDestroy(model));
    });
  }
}

TEST(Streams, TheTraceShowsEachRanksCall) {
  const ScratchFile trace;
  onRanks(2, {std::string("FOOTHILL_TRACE=") + trace.path()}, [](Rank& rank) {
    rank.join();
    must(sumInPlace(rank, rank.upload(Floats(5)), 5, rank.stream));
    must(aclrtSynchronizeStream(rank.stream));
  });
  expectHolds(trace.contents(),
              {R"("name":"HcclAllReduce")", "HcclAllReduce(count 5, FP32, SUM) as rank 0 of 2", "as rank 1 of 2"});
}

// Rank 1 holds the barrier up, so rank 0 touches its buffer before the copy has even begun.
TEST(Streams, CheckingModeSeesAnEarlyTouchWhileTheCopyStillWaits) {
  for (const bool reads : {true, false}) {
    const Ending ending = runRanks(2, {"FOOTHILL_CHECK=warn"}, [&](Rank& rank) {
      rank.join();
      float* data = rank.upload(Floats{5});
      void* pinned = nullptr;
      must(aclrtMallocHost(&pinned, 4));
      auto& value = *static_cast<volatile float*>(pinned);
      value = 1;
      if (rank.id == 1) rank.meet();
      must(HcclBarrier(rank.comm, rank.stream));
      must(reads ? aclrtMemcpyAsync(pinned, 4, data, 4, ACL_MEMCPY_DEVICE_TO_HOST, rank.stream)
                 : aclrtMemcpyAsync(data, 4, pinned, 4, ACL_MEMCPY_HOST_TO_DEVICE, rank.stream));
      if (rank.id == 0) {
        if (!reads) value = 2;
        EXPECT_NE(value, 5);
        rank.meet();
      }
      must(aclrtSynchronizeStream(rank.stream));
      must(aclrtFreeHost(pinned));
    })[0];
    EXPECT_EQ(ending.status, 0) << ending.output;
    expectHolds(ending.output, {"missing synchronise", reads ? "host code: touches" : "host code: changes"});
  }
}

TEST(Streams, CheckingModeLetsWaitingCopiesShareTheirPinnedMemory) {
  const auto body = [](Rank& rank) {
    constexpr size_t kBytes = 1 << 16;
    rank.join();
    float* data = rank.upload(Floats(kBytes / 4, 1));
    char* pinned = nullptr;
    must(aclrtMallocHost(reinterpret_cast<void**>(&pinned), kBytes + 64));
    for (int i = 0; i < 20; ++i) {
      must(sumInPlace(rank, data, 1, rank.stream));
      for (int again = 0; again < 10; ++again) {
        must(aclrtMemcpyAsync(pinned, kBytes, data, kBytes, ACL_MEMCPY_DEVICE_TO_HOST, rank.stream));
        must(aclrtMemcpyAsync(pinned + kBytes, 4, data, 4, ACL_MEMCPY_DEVICE_TO_HOST, rank.stream));
        must(aclrtMemcpyAsync(data, kBytes, pinned, kBytes, ACL_MEMCPY_HOST_TO_DEVICE, rank.stream));
      }
    }
    EXPECT_EQ(rank.download(data, 1), Floats{1 << 20});
    must(aclrtFreeHost(pinned));
  };
  onRanks(2, {"FOOTHILL_CHECK=1"}, body);
}

TEST(Streams, CheckingModeKnowsWhatACollectiveTouches) {
  const auto report = [](uint64_t count) {
    const Ending ending = runRanks(1, {"FOOTHILL_CHECK=1"}, [&](Rank& rank) {
      rank.join();
      float* data = rank.upload(Floats(4));
      float early = 0;
      sumInPlace(rank, data, count, rank.stream);
      aclrtMemcpy(&early, 4, data, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    })[0];
    EXPECT_EQ(ending.status, kCheckerStatus);
    return ending.output;
  };
  expectHolds(report(4), {"missing synchronise", "HcclAllReduce"});
  expectHolds(report(400), {"out of bounds", "HcclAllReduce"});
}

}  // namespace
}  // namespace foothill::test
