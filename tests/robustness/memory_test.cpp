// Running out of memory is a status, and no call keeps memory.
#include <aclnnop/aclnn_mul.h>
#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "tests/robustness/failing_allocator.h"
#include "tests/support/samples.h"
#include "tests/support/small_floats.h"
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// How a call is made. Each way reaches other allocations.
enum class Way : uint8_t { kAtOnce, kQueued, kCaptured };

// A call whose phases allocate nothing on the test's side.
class FallibleCall {
 public:
  FallibleCall(const SampleCall& sample, Layout layout) : op_(sample.op), call_(sample.op, sample.args, {layout}) {
    require(aclrtCreateEventWithFlag(&gate_, ACL_EVENT_SYNC), "aclrtCreateEventWithFlag");
  }
  FallibleCall(const FallibleCall&) = delete;
  FallibleCall& operator=(const FallibleCall&) = delete;
  ~FallibleCall() { aclrtDestroyEvent(gate_); }

  struct Outcome {
    int status;
    bool starved;
  };

  Outcome run(Way way, int allowed, bool staysFull) {
    aclrtStream stream = testStream();
    if (way == Way::kQueued) require(aclrtStreamWaitEvent(stream, gate_), "aclrtStreamWaitEvent");
    if (way == Way::kCaptured) require(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_RELAXED), "CaptureBegin");
    Outcome outcome{};
    {
      // Phase one never sees the stream, so one way covers its allocations.
      std::optional<AllocationFailure> failure;
      if (way == Way::kAtOnce) failure.emplace(allowed, staysFull);
      uint64_t size = 0;
      aclOpExecutor* executor = nullptr;
      outcome.status = op_.phaseOne(call_.rawArgs(), &size, &executor);
      if (!failure) failure.emplace(allowed, staysFull);
      if (outcome.status == 0) outcome.status = op_.phaseTwo(workspace_.at(), size, executor, stream);
      outcome.starved = failure->happened();
    }
    if (way == Way::kQueued) require(aclrtRecordEvent(gate_, nullptr), "aclrtRecordEvent");
    aclmdlRI captured = nullptr;
    if (way == Way::kCaptured && aclmdlRICaptureEnd(stream, &captured) == 0) {
      require(aclmdlRIExecuteAsync(captured, stream), "aclmdlRIExecuteAsync");
    }
    const aclError late = aclrtSynchronizeStream(stream);
    if (captured != nullptr) require(aclmdlRIDestroy(captured), "aclmdlRIDestroy");
    if (outcome.status == 0) outcome.status = late;
    return outcome;
  }

  [[nodiscard]] std::vector<HostTensor> results() const { return call_.results(); }

 private:
  Op op_;
  Call call_;
  DeviceBuffer workspace_{1 << 20};
  aclrtEvent gate_ = nullptr;
};

// Returns how many allocations the call made.
int failEachAllocation(const SampleCall& sample, Layout layout, Way way, bool staysFull,
                       const std::vector<HostTensor>& want) {
  for (int allowed = 0;; ++allowed) {
    FallibleCall call(sample, layout);
    const auto [status, starved] = call.run(way, allowed, staysFull);
    const std::string message = recentError();
    if (status == 0) {
      EXPECT_EQ(call.results(), want) << "allocation " << allowed;
    } else {
      EXPECT_TRUE(starved) << message;
      expectMentions(message, {"memory"});
    }
    if (!starved) return allowed;
  }
}

bool setsAShape(const SampleCall& sample) {
  const std::string_view name = sample.op.name;
  return std::ranges::any_of(std::array{"Nonzero", "Unique", "MaskedSelect"},
                             [&](const char* part) { return name.find(part) != name.npos; });
}

// Such a tensor cannot be strided along every axis.
bool packsCodes(const SampleCall& sample) {
  return std::ranges::any_of(listOf(sample.args).flattened(), [](const Arg& arg) {
    return arg.upload() != nullptr && hasFourBits(arg.upload()->values.dtype);
  });
}

int starveEveryOperator() {
  int failures = 0;
  for (const SampleCall& sample : sampleCalls()) {
    SCOPED_TRACE(sample.op.name);
    // An operator that sets its output's shape waits for the work, which a gate or a capture would hold up for ever.
    const bool waits = setsAShape(sample);
    const Layout layout = waits || packsCodes(sample) ? kDense : kStrided;
    Call call(sample.op, sample.args, {layout});
    call.run();
    const std::vector<HostTensor> want = call.results();
    for (const Way way : {Way::kAtOnce, Way::kQueued, Way::kCaptured}) {
      if (waits && way != Way::kAtOnce) continue;
      for (const bool staysFull : {false, true}) {
        failures += failEachAllocation(sample, layout, way, staysFull, want);
      }
    }
  }
  return failures;
}

TEST(OutOfMemory, IsAStatusFromEveryOperatorAndLeaksNothing) {
  for (const char* backend : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference"}) {
    // A call that found its plan in the cache would allocate almost nothing.
    inChild({backend, "ASCEND_GLOBAL_LOG_LEVEL=4", "ACLNN_CACHE_LIMIT=0"}, [] {
      // The first round fills the library's pools.
      EXPECT_GE(starveEveryOperator(), sampleCalls().size());
      const int64_t blocks = liveAllocations();
      const size_t deviceBytes = freeDeviceBytes();
      starveEveryOperator();
      // A stream's worker may still hold its last task, and a queue keeps a spare block or not.
      EXPECT_NEAR(liveAllocations(), blocks, 4);
      EXPECT_EQ(freeDeviceBytes(), deviceBytes);
    });
  }
}

// Each gives twos.
std::vector<SampleCall> largeCalls(const Shape& square) {
  const HostTensor ones = full(kF16, square, 1);
  const HostTensor positions = counting(kI32, {square[0]});
  const HostTensor columns = positions.repeated(positions.size()).reshaped(square);
  const HostTensor rows = readThrough({square, {1, 0}}, kI32, positions.bytes.data());
  return {
      {OP(InplaceScatter), {ones, 1, columns, ones, 1}},
      {OP(InplaceScatter), {ones, 0, rows, ones, 1}},
      {OP(InplaceScatter), {ones, 0, rows, full(kF16, square, 3), 5}},
      {OP(IndexAdd), {ones, 0, positions, ones, 1, blank(kF16, square)}},
      {OP(InplaceMul), {ones, full(kF16, square, 2)}},
  };
}

// Large calls start the threads, and keep scratch memory of their own.
TEST(OutOfMemory, IsAStatusFromLargeCalls) {
  for (const bool threadsHaveStarted : {false, true}) {
    inChild({"FOOTHILL_BACKEND=cpu", "FOOTHILL_NUM_THREADS=3", "ASCEND_GLOBAL_LOG_LEVEL=4"}, [&] {
      const HostTensor twos = full(kF16, {512, 512}, 2);
      const std::vector<SampleCall> calls = largeCalls(twos.shape);
      if (threadsHaveStarted) run(calls[0].op, calls[0].args);
      for (const SampleCall& call : calls) {
        SCOPED_TRACE(toString(call.op, call.args));
        failEachAllocation(call, kDense, Way::kAtOnce, false, {twos});
      }
    });
  }
}

size_t mappedBytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<size_t>(getpagesize());
}

// As under `ulimit -v`, or in a container that allows no more threads.
TEST(OutOfMemory, ForAThreadsStackIsAtWorstAStatus) {
  if (dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr) GTEST_SKIP() << "A sanitizer would abort first.";
  for (const size_t spare : {0, 1 << 20, 6 << 20}) {
    inChild({"FOOTHILL_BACKEND=cpu", "FOOTHILL_NUM_THREADS=3", "ASCEND_GLOBAL_LOG_LEVEL=4"}, [&] {
      const Shape shape{1 << 21};
      Call call(OP(Muls), {full(kF32, shape, 1), 2, blank(kF32, shape)});
      require(call.prepare(), "Phase one");
      call.makeRepeatable();
      static_cast<void>(call.workspace());
      rlimit loose{};
      ASSERT_EQ(getrlimit(RLIMIT_AS, &loose), 0);
      const rlimit tight{mappedBytes() + spare, loose.rlim_max};
      ASSERT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
      const aclnnStatus launched = call.launch();
      const aclError finished = aclrtSynchronizeStream(testStream());
      ASSERT_EQ(setrlimit(RLIMIT_AS, &loose), 0);
      if (launched != 0 || finished != 0) expectMentions(recentError(), {"aclnnMuls"});
      require(call.launch(), "Phase two");
      require(aclrtSynchronizeStream(testStream()), "aclrtSynchronizeStream");
      expectEqual(call.result(), full(kF32, shape, 2));
    });
  }
}

// Executors come from a pool, which allocates only when it grows.
TEST(OutOfMemory, IsAStatusFromPhaseOneOfEveryOperator) {
  inChild({"ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
    std::vector<aclOpExecutor*> held(1 << 12);
    auto next = held.begin();
    for (const SampleCall& sample : sampleCalls()) {
      const Call call(sample.op, sample.args);
      aclnnStatus status = 0;
      {
        const AllocationFailure failure(0, true);
        uint64_t size = 0;
        while (next != held.end() && (status = sample.op.phaseOne(call.rawArgs(), &size, &*next)) == 0) ++next;
      }
      EXPECT_EQ(status, ACLNN_ERR_INNER_CREATE_EXECUTOR) << sample.op.name;
      expectMentions(recentError(), {sample.op.name, "memory"});
    }
    while (next != held.begin()) EXPECT_EQ(aclDestroyAclOpExecutor(*--next), 0);
    expectResult(OP(InplaceMuls), {f32({2}), 3}, f32({6}));
  });
}

TEST(OutOfMemory, WhileARefusalIsWordedStillGivesAStatusAndAMessage) {
  for (int allowed = 0, starved = 1; starved != 0; ++allowed) {
    Call call(OP(Mul), {f32({1, 2}), f32({1, 2, 3}), f32({1})});
    aclnnStatus status = 0;
    {
      const AllocationFailure failure(allowed, true);
      status = call.prepare();
      starved = static_cast<int>(failure.happened());
    }
    EXPECT_NE(status, 0);
    expectMentions(recentError(), {"aclnnMul"});
  }
}

TEST(OutOfMemory, ForAnOverlapThatRebindingMadeLeavesTheOutputAlone) {
  const DeviceTensor x = upload(counting(kI32, {5001}));
  const DeviceTensor out = upload(blank(kI32, {5000}));
  Call call(OP(Muls), {x.view({{5000}, {1}}), 1, out});
  require(call.prepare(), "Phase one");
  call.makeRepeatable();
  static_cast<void>(call.workspace());
  require(aclSetRawTensorAddr(out.get(), static_cast<int32_t*>(x.data()) + 1), "aclSetRawTensorAddr");
  for (int allowed = 0;; ++allowed) {
    int status = 0;
    {
      const AllocationFailure failure(allowed, true);
      status = call.launch();
    }
    if (status == 0) status = aclrtSynchronizeStream(testStream());
    if (status == 0) break;
    expectMentions(recentError(), {"memory"});
    expectEqual(x.download(), counting(kI32, {5001}));
  }
  expectEqual(x.view({{5000}, {1}, 1}).download(), counting(kI32, {5000}));
}

TEST(OutOfMemory, GivesNullDescriptors) {
  const Shape shape(20, 1);
  float one = 1;
  std::vector<aclTensor*> tensors(1 << 12);
  std::vector<aclScalar*> scalars(1 << 12);
  {
    const AllocationFailure failure(0, true);
    for (aclTensor*& tensor : tensors) {
      tensor = aclCreateTensor(shape.data(), shape.size(), kF32, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr);
      if (tensor == nullptr) break;
    }
  }
  expectMentions(recentError(), {"aclCreateTensor", "memory"});
  {
    const AllocationFailure failure(0, true);
    for (aclScalar*& scalar : scalars) {
      scalar = aclCreateScalar(&one, kF32);
      if (scalar == nullptr) break;
    }
  }
  expectMentions(recentError(), {"aclCreateScalar", "memory"});
  for (const aclTensor* tensor : tensors) EXPECT_EQ(aclDestroyTensor(tensor), 0);
  for (const aclScalar* scalar : scalars) EXPECT_EQ(aclDestroyScalar(scalar), 0);
}

// As clients do it: new descriptors for each call, and now and then a refusal that nobody reads.
void callRepeatedly(int count, const DeviceTensor& x, const DeviceBuffer& workspace) {
  aclrtStream stream = testStream();
  const int64_t extent = 1;
  int32_t factor = -1;
  for (int i = 0; i < count; ++i) {
    aclTensor* tensor = aclCreateTensor(&extent, 1, kI32, nullptr, 0, ACL_FORMAT_ND, &extent, 1, x.data());
    aclScalar* scalar = aclCreateScalar(&factor, kI32);
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    if (i % 100 == 0) aclnnInplaceMulsGetWorkspaceSize(tensor, nullptr, &size, &executor);
    require(aclnnInplaceMulsGetWorkspaceSize(tensor, scalar, &size, &executor), "Phase one");
    require(aclnnInplaceMuls(workspace.at(), size, executor, stream), "Phase two");
    aclDestroyTensor(tensor);
    aclDestroyScalar(scalar);
  }
  require(aclrtSynchronizeStream(stream), "aclrtSynchronizeStream");
}

TEST(Memory, StaysFlatOverAMillionCalls) {
  inChild({"ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
    const DeviceTensor x = upload(i32({7}));
    const DeviceBuffer workspace(1 << 12);
    callRepeatedly(20'001, x, workspace);
    const int64_t blocks = liveAllocations();
    const auto heapBytes = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    const double bytes = heapBytes();
    callRepeatedly(1'000'000, x, workspace);
    EXPECT_EQ(liveAllocations(), blocks);
    EXPECT_NEAR(heapBytes(), bytes, 1 << 14);
    expectEqual(x.download(), i32({-7}));
  });
}

}  // namespace
}  // namespace foothill::test
