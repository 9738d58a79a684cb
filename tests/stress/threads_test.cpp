#include <atomic>
#include <barrier>
#include <random>
#include <thread>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

constexpr int kThreads = 8;
constexpr int kSharedStreams = 3;
constexpr int kSteps = 400;
constexpr size_t kCount = 16;

// One thread's random walk. It keeps flipping signs in its own tensor, on streams that it shares with the others.
class Walker {
 public:
  Walker(uint32_t seed, const std::array<Lane, kSharedStreams>& shared, std::atomic<int>& hostCalls)
      : random_(seed), shared_(shared), hostCalls_(hostCalls), stream_(own_) {}

  // Returns how many host functions it enqueued.
  int walk() {
    constexpr void (Walker::*kMoves[])() = {&Walker::flip,         &Walker::flip,          &Walker::switchStream,
                                            &Walker::switchStream, &Walker::callHost,      &Walker::bounce,
                                            &Walker::check,        &Walker::replayCapture, &Walker::visitContext};
    for (int step = 0; step < kSteps; ++step) (this->*kMoves[pick(std::size(kMoves))])();
    check();
    return enqueuedHostCalls_;
  }

 private:
  size_t pick(size_t choices) { return random_() % choices; }

  void flip() {
    MUST(own_.tryMul(data_, minusOne_, data_, stream_));
    expected_ = -expected_;
  }

  void switchStream() {
    aclrtStream next = pick(3) == 0 ? aclrtStream{own_} : aclrtStream{shared_[pick(kSharedStreams)]};
    const size_t kind = pick(3);
    const Event event = kind == 0 ? Event() : kind == 1 ? Event::ex() : Event::withFlag();
    // On a shared stream, a wait that came before its record could close a circle with another thread's.
    const bool waitsFirst = kind == 2 && next == own_ && next != stream_;
    if (waitsFirst) MUST(aclrtStreamWaitEvent(next, event));
    MUST(aclrtRecordEvent(event, stream_));
    if (!waitsFirst) MUST(aclrtStreamWaitEvent(next, event));
    stream_ = next;
  }

  void callHost() {
    const auto count = [](void* calls) {
      std::this_thread::yield();
      ++*static_cast<std::atomic<int>*>(calls);
    };
    MUST(aclrtLaunchHostFunc(stream_, count, &hostCalls_));
    ++enqueuedHostCalls_;
  }

  // Out to fresh memory and back.
  void bounce() {
    const auto pinned = pinnedFloats(kCount);
    const DeviceBuffer device(data_.bytes());
    void* middle = pick(2) == 0 ? device.at() : pinned.get();
    const size_t bytes = data_.bytes();
    MUST(aclrtMemcpyAsync(middle, bytes, data_.data(), bytes, ACL_MEMCPY_DEFAULT, stream_));
    MUST(aclrtMemsetAsync(data_.data(), bytes, 0, bytes, stream_));
    MUST(aclrtMemcpyAsync(data_.data(), bytes, middle, bytes, ACL_MEMCPY_DEFAULT, stream_));
    finish();
  }

  void finish() {
    const size_t way = pick(3);
    if (way == 0) return MUST(aclrtSynchronizeStream(stream_));
    const Event event;
    MUST(aclrtRecordEvent(event, stream_));
    if (way == 1) return MUST(aclrtSynchronizeEvent(event));
    pollUntil([&] { return event.isComplete(); });
  }

  void check() {
    finish();
    EXPECT_EQ(data_.read(), Values(kCount, expected_));
  }

  void replayCapture() {
    const Lane capturing;
    aclmdlRI model = nullptr;
    MUST(aclmdlRICaptureBegin(capturing, ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL));
    MUST(own_.tryMul(data_, minusOne_, data_, capturing));
    MUST(aclmdlRICaptureEnd(capturing, &model));
    MUST(aclmdlRIExecuteAsync(model, stream_));
    MUST(aclmdlRIDestroy(model));
    expected_ = -expected_;
  }

  void visitContext() {
    aclrtContext context = nullptr;
    MUST(aclrtCreateContext(&context, 0));
    MUST(aclrtLaunchHostFunc(
        nullptr, [](void*) {}, nullptr));
    MUST(aclrtDestroyContext(context));
    MUST(aclrtSetDevice(0));
    MUST(aclrtResetDevice(0));
  }

  std::mt19937 random_;
  const std::array<Lane, kSharedStreams>& shared_;
  std::atomic<int>& hostCalls_;
  float expected_ = 3;
  Floats data_{Values(kCount, expected_)};
  Floats minusOne_{-1};
  Lane own_;
  aclrtStream stream_;
  int enqueuedHostCalls_ = 0;
};

template <class Body>
void onEveryThread(Body body) {
  std::barrier start(kThreads);
  std::vector<std::future<void>> threads(kThreads);
  for (int index = 0; index < kThreads; ++index) {
    threads[index] = std::async(std::launch::async, [&, index] {
      start.arrive_and_wait();
      MUST(aclrtSetDevice(0));
      body(index);
    });
  }
  for (auto& thread : threads) thread.get();
}

void walkOnEveryThread() {
  openDevice();
  const std::array<Lane, kSharedStreams> shared;
  std::atomic<int> hostCalls = 0;
  std::atomic<int> enqueued = 0;
  onEveryThread([&](int index) { enqueued += Walker(2025 + index, shared, hostCalls).walk(); });
  EXPECT_GT(enqueued, 0);
  EXPECT_EQ(hostCalls, enqueued);
}

TEST(Stress, EverythingAtOnce) { walkOnEveryThread(); }

TEST(Stress, EverythingAtOnceRaisesNoFalseAlarm) { inChild({"FOOTHILL_CHECK=1"}, walkOnEveryThread); }

// Nothing else is enqueued, so the threads meet on the path that takes no lock.
TEST(Stress, OneStreamLosesNoLaunch) {
  openDevice();
  const Floats x{1};
  const Floats two{2};
  const Floats half{0.5};
  const Lane lane;
  onEveryThread([&](int /*index*/) {
    lane.mul(x, two, x);
    for (int round = 0; round < kSteps; ++round) {
      lane.mul(x, two, x);
      lane.mul(x, half, x);
      if (round % 8 == 0) lane.synchronize();
    }
  });
  lane.synchronize();
  EXPECT_EQ(x.read(), Values{1 << kThreads});
}

TEST(Stress, TheFirstCallsAndTheLastResetMayComeTogether) {
  inChild({}, [] {
    onEveryThread([](int /*index*/) {
      for (int round = 0; round < 50; ++round) {
        MUST(aclrtLaunchHostFunc(
            nullptr, [](void*) {}, nullptr));
        MUST(aclrtResetDevice(0));
        MUST(aclrtSetDevice(0));
      }
      MUST(aclrtResetDevice(0));
    });
    EXPECT_FAILS(aclrtResetDevice(0), ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "not set");
  });
}

}  // namespace
}  // namespace foothill::test
