#include <unistd.h>

#include <array>
#include <random>
#include <set>
#include <thread>

#include "tests/check/findings.h"

namespace foothill::test {
namespace {

constexpr const char* kUnsynchronised = "missing synchronise";
constexpr const char* kRace = "race between streams";

// Keeps the compiler from dropping an access.
volatile float& touch(float* place) { return *place; }

struct Squaring {
  Floats in{2, 3};
  Floats out{0, 0};
  Lane lane;

  void launch() const { lane.mul(in, in, out); }
};

TEST(Ordering, ReadingAResultEarly) {
  expectFinding(kUnsynchronised,
                {"aclrtMemcpy: reads bytes 0 to 8 of device allocation 2 as src", "aclnnMul writes", "as out",
                 "conflicts with aclnnMul"},
                [] {
                  const Squaring job;
                  job.launch();
                  static_cast<void>(job.out.read());
                });
}

TEST(Ordering, OverwritingAnInputEarly) {
  expectFinding(kUnsynchronised, {"aclrtMemcpy: writes", "aclnnMul reads"}, [] {
    const Squaring job;
    job.launch();
    writeFloats(job.in.data(), {1});
  });
  expectFinding(kUnsynchronised, {"aclrtMemset: writes bytes 7 to 8"}, [] {
    const Squaring job;
    job.launch();
    aclrtMemset(static_cast<char*>(job.in.data()) + 7, 1, 0, 1);
  });
}

TEST(Ordering, SynchronisingTheWrongThing) {
  const std::function<void(const Squaring&)> inPlaceOfASynchronise[] = {
      [](const Squaring& job) {
        job.launch();
        MUST(aclrtSynchronizeStream(nullptr));
      },
      [](const Squaring& job) {
        const Event tooEarly;
        MUST(aclrtRecordEvent(tooEarly, job.lane));
        job.launch();
        MUST(aclrtSynchronizeEvent(tooEarly));
      },
      [](const Squaring& job) {
        job.launch();
        usleep(20000);
      },
      [](const Squaring& job) {
        MUST(aclrtLaunchHostFunc(
            job.lane, [](void*) { usleep(5000); }, nullptr));
        job.launch();
      }};
  for (const auto& attempt : inPlaceOfASynchronise) {
    expectFinding(kUnsynchronised, {"aclnnMul writes"}, [&] {
      const Squaring job;
      attempt(job);
      static_cast<void>(job.out.read());
    });
  }
}

TEST(Ordering, FreeingEarly) {
  expectFinding("freed while in use", {"aclrtFree", "aclnnMul reads as self", "conflicts with aclnnMul"}, [] {
    const Squaring job;
    job.lane.mul(Floats{1, 1}, job.in, job.out);
  });
  expectFinding("freed while in use", {"as workspace"}, [] {
    const Squaring job;
    job.launch();
    aclrtFree(job.lane.workspace());
  });
  expectFinding("freed while in use", {"as out"}, [] {
    const Squaring job;
    const Event notYet = Event::withFlag();
    MUST(aclrtStreamWaitEvent(job.lane, notYet));
    job.launch();
    aclrtFree(job.out.data());
  });
  expectFinding("freed while in use", {"aclrtFreeHost", "pinned allocation"}, [] {
    const Squaring job;
    MUST(aclrtMemcpyAsync(job.in.data(), 8, pinnedFloats(2).get(), 8, kToDevice, job.lane));
  });
  expectFinding("freed while in use", {"aclrtUnmapMem", "mapping 1"}, [] {
    Reservation pool(1);
    pool.map(0);
    MUST(aclrtMemsetAsync(pool.at(0), 8, 0, 8, nullptr));
  });
}

TEST(Ordering, TouchingAPinnedBufferEarly) {
  expectFinding(kUnsynchronised, {"host code: changes bytes 0 to 8 of pinned", "aclrtMemcpyAsync reads as src"}, [] {
    const Squaring job;
    const auto pinned = pinnedFloats(2);
    MUST(aclrtMemcpyAsync(job.in.data(), 8, pinned.get(), 8, kToDevice, job.lane));
    touch(pinned.get() + 1) = 1;
    _exit(0);
  });
  expectFinding(kUnsynchronised, {"changed bytes 4 to 12 of pinned"}, [] {
    const Squaring job;
    const auto pinned = pinnedFloats(8);
    MUST(aclrtMemcpyAsync(job.in.data(), 8, pinned.get() + 1, 8, kToDevice, job.lane));
    touch(pinned.get() + 2) = 1;
    job.lane.synchronize();
  });
  expectFinding(kUnsynchronised, {"host code: touches", "aclrtMemcpyAsync writes as dst"}, [] {
    const Squaring job;
    const auto pinned = pinnedFloats(2);
    MUST(aclrtMemcpyAsync(pinned.get(), 8, job.in.data(), 8, kToHost, job.lane));
    _exit(touch(pinned.get()) == 2 ? 0 : 1);
  });
}

TEST(Ordering, APinnedBufferMayBeUsedByACallbackThatComesBeforeItsCopy) {
  expectNoFinding([] {
    const auto pinned = pinnedFloats(2);
    const Squaring job;
    Gate gate(job.lane);
    for (const aclrtMemcpyKind kind : {kToHost, kToDevice, kToHost}) {
      MUST(aclrtLaunchHostFunc(
          job.lane, [](void* buffer) { touch(static_cast<float*>(buffer)) = 1; }, pinned.get()));
      MUST(kind == kToHost ? aclrtMemcpyAsync(pinned.get(), 8, job.in.data(), 8, kind, job.lane)
                           : aclrtMemcpyAsync(job.in.data(), 8, pinned.get(), 8, kind, job.lane));
    }
    gate.open();
    job.lane.synchronize();
  });
}

TEST(Ordering, ReadingAPinnedResultThatFillsPartOfItsBlock) {
  // The floats of the block, and the first and the number of those that are copied.
  for (const auto& row : {std::array{4, 0, 3}, std::array{8, 0, 6}, std::array{8, 2, 3}, std::array{2000, 100, 1500}}) {
    for (const int at : {row[1] - 1, row[1], row[1] + row[2] - 1, row[1] + row[2]}) {
      if (at < 0) continue;
      const Program program = [&] {
        const Floats x{Values(row[2])};
        const auto pinned = pinnedFloats(row[0]);
        const Lane lane;
        MUST(aclrtMemcpyAsync(pinned.get() + row[1], x.bytes(), x.data(), x.bytes(), kToHost, lane));
        [[maybe_unused]] const float seen = touch(pinned.get() + at);
      };
      const bool inCopy = at >= row[1] && at < row[1] + row[2];
      inCopy ? expectFinding(kUnsynchronised, {"host code: touches"}, program) : expectNoFinding(program);
    }
  }
}

TEST(Ordering, ARaceWithOneOfManyPositionsOfACache) {
  for (const bool races : {false, true}) {
    const Program program = [&] {
      const Floats cache(Values(3200));
      const Floats out(Values(32));
      const auto position = [&](int64_t at) {
        return createTensor(
            {.shape = {4, 8}, .strides = {800, 1}, .offset = 8 * at, .storage = {3200}, .data = cache.data()});
      };
      const auto result = createTensor({.shape = {4, 8}, .data = out.data()});
      const Lane writer;
      const Lane reader;
      const Event written;
      for (int64_t at = 0; at < 100; ++at) {
        const auto slot = position(races && at == 99 ? 7 : at);
        writer.mul(slot.get(), slot.get(), slot.get());
        MUST(aclrtRecordEvent(written, writer));
        MUST(aclrtStreamWaitEvent(reader, written));
        reader.mul(slot.get(), slot.get(), result.get());
      }
    };
    races ? expectFinding(kRace, {"writes bytes 224 to"}, program) : expectNoFinding(program);
  }
}

TEST(Ordering, AmongManyBusyStreams) {
  // Each stream squares ten elements of its own in one allocation, and reads one tensor that all share.
  const auto crowded =
      [](const std::function<void(const Floats& all, const Floats& shared, const Lane& seventh)>& then) {
        return [=] {
          const Floats all(Values(240));
          const Floats shared(Values(10));
          const std::array<Lane, 24> lanes;
          for (int64_t at = 0; at < 24; ++at) {
            const auto own = createTensor({.shape = {10}, .offset = 10 * at, .storage = {240}, .data = all.data()});
            const auto factor = createTensor({.shape = {10}, .data = shared.data()});
            lanes[at].mul(factor.get(), own.get(), own.get());
          }
          then(all, shared, lanes[7]);
        };
      };
  const auto fill = [](const Floats& floats, size_t first, size_t count, const Lane& lane) {
    MUST(aclrtMemsetAsync(static_cast<char*>(floats.data()) + first, count, 0, count, lane));
  };
  expectNoFinding(crowded([&](auto& all, auto& /*shared*/, auto& lane) { fill(all, 280, 40, lane); }));
  for (const size_t first : {0, 279, 320, 959}) {
    expectFinding(kRace, {"aclnnMul"},
                  crowded([&](auto& all, auto& /*shared*/, auto& lane) { fill(all, first, 1, lane); }));
  }
  expectFinding(kRace, {"aclnnMul reads"},
                crowded([&](auto& /*all*/, auto& shared, auto& lane) { fill(shared, 39, 1, lane); }));
  expectFinding(kUnsynchronised, {"aclnnMul writes"},
                crowded([](auto& all, auto& /*shared*/, auto& /*lane*/) { static_cast<void>(all.read()); }));
  expectFinding("freed while in use", {"aclnnMul"}, [] {
    const std::array<Squaring, 24> jobs;
    for (const Squaring& job : jobs) job.launch();
    aclrtFree(jobs[11].in.data());
  });
}

TEST(Ordering, TwoStreamsWithNoEventBetween) {
  expectFinding(kRace, {"as self on stream 3", "as out on stream 2", "conflicts with aclnnMul"}, [] {
    const Squaring first;
    const Squaring second;
    first.launch();
    second.lane.mul(first.out, second.in, second.out);
  });
  expectFinding(kRace, {"aclrtMemsetAsync: writes", "on stream 0"}, [] {
    const Squaring job;
    job.launch();
    MUST(aclrtMemsetAsync(job.in.data(), 8, 0, 8, nullptr));
  });
  expectFinding(kRace, {"as workspace on stream 0"}, [] {
    const Squaring job;
    const Floats other{1};
    job.launch();
    job.lane.tryMul(other, other, other, nullptr);
  });
}

TEST(Ordering, AnEventThatIsRecordedTooEarly) {
  for (const bool waitsFirst : {false, true}) {
    expectFinding(kRace, {"as out on stream 2"}, [&] {
      const Squaring first;
      const Squaring second;
      const Event event = Event::withFlag();
      const auto consume = [&] {
        MUST(aclrtStreamWaitEvent(second.lane, event));
        second.lane.mul(first.out, second.in, second.out);
      };
      if (waitsFirst) consume();
      MUST(aclrtRecordEvent(event, first.lane));
      first.launch();
      if (!waitsFirst) consume();
    });
  }
}

TEST(Ordering, InsideACaptureAndAfterItsReplay) {
  expectFinding(kRace, {"as out on stream 2"}, [] {
    const Squaring first;
    const Squaring second;
    const Event fork = Event::ex();
    MUST(aclmdlRICaptureBegin(first.lane, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
    MUST(aclrtRecordEvent(fork, first.lane));
    MUST(aclrtStreamWaitEvent(second.lane, fork));
    first.launch();
    second.lane.mul(first.out, second.in, second.out);
  });
  for (const bool frees : {false, true}) {
    expectFinding(frees ? "use after free" : kUnsynchronised, {"aclnnMul"}, [&] {
      const Squaring job;
      aclmdlRI model = nullptr;
      MUST(aclmdlRICaptureBegin(job.lane, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
      job.launch();
      MUST(aclmdlRICaptureEnd(job.lane, &model));
      if (frees) MUST(aclrtFree(job.in.data()));
      MUST(aclmdlRIExecuteAsync(model, job.lane));
      static_cast<void>(job.out.read());
    });
  }
}

// The oracle lists each view's elements.
TEST(Ordering, StridedViewsRaceExactlyWhenTheyShareAnElement) {
  std::mt19937 random(7);
  const auto pick = [&](int64_t choices) { return static_cast<int64_t>(random() % choices); };
  for (int round = 0; round < 24; ++round) {
    Descriptor views[2];
    std::set<int64_t> elements;
    size_t listed = 0;
    for (Descriptor& view : views) {
      const int64_t inner = 2 + pick(4);
      view = {.shape = {2, 3}, .strides = {3 * inner + pick(5), inner}, .offset = pick(6), .storage = {64}};
      for (int64_t i = 0; i < 6; ++i, ++listed) {
        elements.insert(view.offset + i / 3 * view.strides[0] + i % 3 * view.strides[1]);
      }
    }
    const Program program = [&] {
      const Floats pool(Values(64));
      const Lane lanes[2];
      for (int side = 0; side < 2; ++side) {
        views[side].data = pool.data();
        const auto tensor = createTensor(views[side]);
        lanes[side].mul(tensor.get(), tensor.get(), tensor.get());
      }
    };
    if (elements.size() == listed) {
      expectNoFinding(program);
    } else {
      expectFinding(kRace, {}, program);
    }
  }
}

TEST(Ordering, WaitingForAnEventThatIsNeverRecorded) {
  expectFinding("event never recorded", {"aclrtStreamWaitEvent"}, [] { aclrtStreamWaitEvent(nullptr, Event()); });
  expectFinding("event never recorded", {"aclrtSynchronizeStream: stream 0", "the wait is from aclrtStreamWaitEvent"},
                [] {
                  alarm(60);
                  const Event never = Event::withFlag();
                  MUST(aclrtStreamWaitEvent(nullptr, never));
                  aclrtSynchronizeStream(nullptr);
                });
  expectWarning("event not recorded yet", {"another thread"}, [] {
    const Event late = Event::withFlag();
    MUST(aclrtStreamWaitEvent(nullptr, late));
    auto recorder = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(std::chrono::seconds(3));
      openDevice();
      MUST(aclrtRecordEvent(late, testStream()));
    });
    MUST(aclrtSynchronizeStream(nullptr));
  });
}

TEST(Ordering, NoContextOnANewThread) {
  expectFinding("no context", {"aclnnMul: this thread has no current context"}, [] {
    const Squaring job;
    onNewThread([&] { job.launch(); });
  });
}

TEST(Ordering, AFaultThatNoSynchroniseCollects) {
  expectFinding("lost fault", {"aclrtDestroyStream", "aclnnInplaceScatter", "71"}, [] { Lane().fault(71); });
}

}  // namespace
}  // namespace foothill::test
