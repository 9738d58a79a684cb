#include "tests/support/streams.h"

#include <sys/prctl.h>

#include <aclnnop/aclnn_scatter.h>

#include <chrono>
#include <thread>

namespace foothill::test {

void expectFailure(int actual, int expected, const std::string& call, const std::vector<std::string>& fragments) {
  const std::string message = recentError();
  EXPECT_EQ(actual, expected) << call << ": " << message;
  if (call.starts_with("acl")) expectMentions(message, {call.substr(0, call.find('(')) + ": "});
  expectMentions(message, fragments);
}

std::shared_ptr<aclTensor> floatsAt(void* data, int64_t count, int64_t offset, int64_t stride) {
  return createTensor({.shape = {count},
                       .strides = {stride},
                       .offset = offset,
                       .storage = {offset + count * std::max<int64_t>(stride, 1)},
                       .data = data});
}

Values readFloats(const void* data, size_t count) {
  Values values(count);
  MUST(aclrtMemcpy(values.data(), count * sizeof(float), data, count * sizeof(float), ACL_MEMCPY_DEVICE_TO_HOST));
  return values;
}

void writeFloats(void* data, const Values& values) {
  const size_t bytes = values.size() * sizeof(float);
  MUST(aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
}

Floats::Floats(const Values& values)
    : count_(values.size()), buffer_(bytes()), tensor_(floatsAt(data(), static_cast<int64_t>(count_))) {
  writeFloats(data(), values);
}

Lane::Lane() : workspace_(kWorkspaceBytes) { MUST(aclrtCreateStream(&stream_)); }

Lane::~Lane() {
  if (stream_ == nullptr) return;
  EXPECT_EQ(aclrtDestroyStream(stream_), 0) << recentError();
}

aclnnStatus Lane::tryMul(const aclTensor* self, const aclTensor* other, aclTensor* out, aclrtStream stream) const {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  MUST(aclnnMulGetWorkspaceSize(self, other, out, &size, &executor));
  if (size > kWorkspaceBytes) failTest("The tensors are too large for a Lane's workspace");
  return aclnnMul(workspace(), size, executor, stream);
}

void Lane::mul(const aclTensor* self, const aclTensor* other, aclTensor* out) const {
  MUST(tryMul(self, other, out, stream_));
}

void Lane::fault(int64_t index) {
  Call& call = faults_.emplace_back(OP(InplaceScatter), Args{f32({1, 2}), 0, i64({index}), f32({3}), 0});
  MUST(call.prepare());
  MUST(call.launch(stream_));
}

void Lane::synchronize() const { MUST(aclrtSynchronizeStream(stream_)); }

bool Lane::isDone() const {
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  MUST(aclrtStreamQuery(stream_, &status));
  EXPECT_NE(status, ACL_STREAM_STATUS_RESERVED);
  return status == ACL_STREAM_STATUS_COMPLETE;
}

Event::Event() : Event([](aclrtEvent* event, uint32_t /*flags*/) { return aclrtCreateEvent(event); }, 0) {}

Event::Event(aclError (*create)(aclrtEvent*, uint32_t), uint32_t flags) {
  aclrtEvent event = nullptr;
  MUST(create(&event, flags));
  event_.reset(event, [](aclrtEvent own) { EXPECT_EQ(aclrtDestroyEvent(own), 0) << recentError(); });
}

bool Event::isComplete() const {
  aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  MUST(aclrtQueryEventStatus(*this, &status));
  return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
}

struct Gate::State {
  std::atomic<bool> entered = false;
  std::atomic<bool> opened = false;
  std::shared_ptr<State> self;  // the host function's share
};

Gate::Gate(aclrtStream stream) : state_(std::make_shared<State>()) {
  state_->self = state_;
  const auto hold = [](void* argument) {
    const std::shared_ptr<State> state = std::move(static_cast<State*>(argument)->self);
    state->entered = true;
    state->opened.wait(false);
  };
  MUST(aclrtLaunchHostFunc(stream, hold, state_.get()));
}

void Gate::open() {
  state_->opened = true;
  state_->opened.notify_all();
}

void Gate::waitUntilEntered() const {
  pollUntil([&] { return state_->entered.load(); });
}

size_t freeDeviceBytes() {
  size_t free = 0;
  size_t total = 0;
  MUST(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  EXPECT_LE(free, total);
  return free;
}

std::shared_ptr<float> pinnedFloats(size_t count) {
  void* memory = nullptr;
  MUST(aclrtMallocHost(&memory, count * sizeof(float)));
  return {static_cast<float*>(memory), [](float* own) { EXPECT_EQ(aclrtFreeHost(own), 0) << recentError(); }};
}

Reservation::Reservation(size_t granules, uint64_t flags) {
  const aclError status = aclrtReserveMemAddress(&address_, granules * kGranule, 0, nullptr, flags);
  if (status == ACL_ERROR_RT_FEATURE_NOT_SUPPORT && isPlugInBackend()) skipTest(recentError());
  require(status, "aclrtReserveMemAddress");
}

Reservation::~Reservation() {
  for (const size_t granule : mapped_) EXPECT_EQ(aclrtUnmapMem(at(granule)), 0) << recentError();
  EXPECT_EQ(aclrtReleaseMemAddress(address_), 0) << recentError();
}

void Reservation::map(size_t granule) {
  aclrtDrvMemHandle handle = nullptr;
  MUST(aclrtMallocPhysical(&handle, kGranule, &kDeviceZeroMemory, 0));
  MUST(aclrtMapMem(at(granule), kGranule, 0, handle, 0));
  mapped_.push_back(granule);
  MUST(aclrtFreePhysical(handle));
}

void pollUntil(const std::function<bool()>& condition) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) failTest("The condition that was polled for never held");
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void onNewThread(const std::function<void()>& body) { std::async(std::launch::async, body).get(); }

void onThreadNamed(const char* name, const std::function<void()>& body) {
  onNewThread([&] {
    prctl(PR_SET_NAME, name);
    MUST(aclrtSetDevice(0));
    body();
  });
}

}  // namespace foothill::test
