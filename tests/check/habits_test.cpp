#include <atomic>

#include "tests/check/findings.h"

namespace foothill::test {
namespace {

TEST(Habits, OfGgmlAndTorch) {
  expectNoFinding([] {
    // Tensors carved from one pool, whose descriptors die right after phase two, with one workspace for all calls.
    const Floats pool(Values(64));
    const Lane lane;
    const auto part = [&](int64_t index) { return floatsAt(pool.data(), 8, 8 * index); };
    Values host(8, 2);
    MUST(aclrtMemcpyAsync(pool.data(), 32, host.data(), 32, kToDevice, lane));
    host.assign(8, 0);
    lane.mul(part(0).get(), part(0).get(), part(1).get());
    lane.mul(part(1).get(), part(0).get(), part(1).get());
    // Neither another part of the pool nor an input is out of bounds to the host meanwhile.
    writeFloats(static_cast<float*>(pool.data()) + 16, {1});
    EXPECT_EQ(readFloats(pool.data(), 8), Values(8, 2));
    MUST(aclrtMemcpyAsync(host.data(), 32, static_cast<float*>(pool.data()) + 8, 32, kToHost, lane));
    EXPECT_EQ(host, Values(8, 8));
  });
}

TEST(Habits, ADeclaredStorageShapeLargerThanTheAllocation) {
  expectNoFinding([] {
    const Floats x{2, 3};
    const auto tensor = createTensor({.shape = {2}, .storage = {1000}, .data = x.data()});
    Lane().mul(tensor.get(), tensor.get(), tensor.get());
    EXPECT_EQ(x.read(), (Values{4, 9}));
  });
}

TEST(Habits, EveryWayOfLearningThatWorkIsOver) {
  expectNoFinding([] {
    const Floats x{1};
    const Floats two{2};
    const Lane lane;
    const Lane other;
    const Event event;
    const auto record = [&] { MUST(aclrtRecordEvent(event, lane)); };
    std::atomic<bool> told = false;
    const Program ways[] = {[&] { pollUntil([&] { return lane.isDone(); }); },
                            [&] { MUST(aclrtSynchronizeDevice()); },
                            [&] { onNewThread([&] { openDevice(), lane.synchronize(); }); },
                            [&] { record(), pollUntil([&] { return event.isComplete(); }); },
                            [&] { record(), MUST(aclrtSynchronizeEvent(event)); },
                            [&] { record(), MUST(aclrtStreamWaitEvent(other, event)), other.synchronize(); },
                            [&] {
                              record();
                              float ms = 0;
                              pollUntil([&] { return aclrtEventElapsedTime(&ms, event, event) == 0; });
                            },
                            [&] {
                              MUST(aclrtRecordEvent(event, other));
                              MUST(aclrtStreamWaitEvent(lane, event));
                              aclrtEventWaitStatus status = ACL_EVENT_WAIT_STATUS_NOT_READY;
                              while (status != ACL_EVENT_WAIT_STATUS_COMPLETE)
                                MUST(aclrtQueryEventWaitStatus(event, &status));
                            },
                            [&] {
                              MUST(aclrtLaunchHostFunc(
                                  lane, [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &told));
                              pollUntil([&] { return told.load(); });
                            }};
    float expected = 1;
    for (const Program& learn : ways) {
      lane.mul(x, two, x);
      learn();
      EXPECT_EQ(x.read(), Values{expected *= 2});
    }
  });
}

TEST(Habits, FillingAnInputWhileACallbackHoldsItsReaderBack) {
  expectNoFinding([] {
    const Floats x{0};
    const Lane lane;
    Gate gate(lane);
    lane.mul(x, x, x);
    writeFloats(x.data(), {3});
    gate.open();
    lane.synchronize();
    EXPECT_EQ(x.read(), Values{9});
  });
}

TEST(Habits, TwoHalvesOfOnePinnedBufferInTurn) {
  expectNoFinding([] {
    constexpr size_t kHalf = 3000;  // not a whole number of pages
    const Floats sink{Values(kHalf)};
    const auto staging = pinnedFloats(2 * kHalf);
    const Event sent[2];
    const Lane lane;
    for (int round = 0; round < 6; ++round) {
      float* half = staging.get() + round % 2 * kHalf;
      MUST(aclrtSynchronizeEvent(sent[round % 2]));
      std::fill_n(half, kHalf, round);
      MUST(aclrtMemcpyAsync(sink.data(), sink.bytes(), half, sink.bytes(), kToDevice, lane));
      MUST(aclrtRecordEvent(sent[round % 2], lane));
      EXPECT_EQ(half[kHalf / 2], round);
    }
    MUST(aclrtMemcpyAsync(staging.get(), sink.bytes(), sink.data(), sink.bytes(), kToHost, lane));
    MUST(aclrtMemcpyAsync(sink.data(), sink.bytes(), staging.get(), sink.bytes(), kToDevice, lane));
    lane.synchronize();
    EXPECT_EQ(*staging, 5);
  });
}

TEST(Habits, ACallbackReadsAPinnedResultThatWasHeldBack) {
  expectNoFinding([] {
    const Floats x{2};
    const auto pinned = pinnedFloats(1);
    const Lane lane;
    std::pair<const float*, std::atomic<float>> seen(pinned.get(), 0);
    const auto look = [](void* argument) {
      auto& own = *static_cast<decltype(seen)*>(argument);
      own.second = *own.first;
    };
    {
      const Event releasedByItsEnd = Event::withFlag();
      MUST(aclrtStreamWaitEvent(lane, releasedByItsEnd));
      MUST(aclrtMemcpyAsync(pinned.get(), 4, x.data(), 4, kToHost, lane));
      MUST(aclrtLaunchHostFunc(lane, look, &seen));
    }
    pollUntil([&] { return seen.second == 2; });
  });
}

TEST(Habits, FreeingFromAStaticDestructorIsNoLeak) {
  inChild(
      {"FOOTHILL_CHECK=1"},
      [] {
        static std::unique_ptr<void, aclError (*)(void*)> owner(nullptr, aclrtFree);
        openDevice();
        void* memory = nullptr;
        MUST(aclrtMalloc(&memory, 8, kAnyPages));
        owner.reset(memory);
        closeDevice();
      },
      [](const ChildResult& result) {
        EXPECT_EQ(std::pair(result.exitStatus, result.errors), std::pair(0, std::string()));
      });
}

}  // namespace
}  // namespace foothill::test
