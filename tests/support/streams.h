// Small pieces for tests of the runtime, which care about order and lifetime rather than arithmetic.
#pragma once

#include <aclnnop/aclnn_mul.h>

#include <future>
#include <list>

#include "tests/support/harness.h"

namespace foothill::test {

inline constexpr aclrtMemMallocPolicy kAnyPages = ACL_MEM_MALLOC_HUGE_FIRST;
inline constexpr aclrtMemcpyKind kToDevice = ACL_MEMCPY_HOST_TO_DEVICE;
inline constexpr aclrtMemcpyKind kToHost = ACL_MEMCPY_DEVICE_TO_HOST;
inline constexpr size_t kGranule = size_t{2} << 20;
inline constexpr aclrtPhysicalMemProp kDeviceZeroMemory = {
    ACL_MEM_HANDLE_TYPE_NONE, ACL_MEM_ALLOCATION_TYPE_PINNED, ACL_HBM_MEM_HUGE, {0, ACL_MEM_LOCATION_TYPE_DEVICE}, 0};

// Ends the test unless the call succeeds.
#define MUST(call) ::foothill::test::require(call, #call)
// The call returns the status, and leaves a message that holds the fragments.
#define EXPECT_FAILS(call, status, ...) ::foothill::test::expectFailure(call, status, #call, {__VA_ARGS__})
void expectFailure(int actual, int expected, const std::string& call, const std::vector<std::string>& fragments);

using Values = std::vector<float>;

// A dense FLOAT descriptor of memory that lives elsewhere.
std::shared_ptr<aclTensor> floatsAt(void* data, int64_t count, int64_t offset = 0, int64_t stride = 1);
Values readFloats(const void* data, size_t count);
void writeFloats(void* data, const Values& values);

// A row of floats in an allocation of exactly its size.
class Floats {
 public:
  explicit Floats(const Values& values);
  Floats(std::initializer_list<float> values) : Floats(Values(values)) {}

  operator aclTensor*() const { return tensor_.get(); }
  [[nodiscard]] void* data() const { return buffer_.at(); }
  [[nodiscard]] size_t bytes() const { return count_ * sizeof(float); }
  // A blocking copy, which waits for no stream.
  [[nodiscard]] Values read() const { return readFloats(data(), count_); }

 private:
  size_t count_;
  DeviceBuffer buffer_;
  std::shared_ptr<aclTensor> tensor_;
};

// A stream with one workspace, which all its calls share. Declare it after the memory that its work uses.
class Lane {
 public:
  static constexpr size_t kWorkspaceBytes = 8192;

  Lane();
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  operator aclrtStream() const { return stream_; }
  [[nodiscard]] void* workspace() const { return workspace_.at(); }
  // Both phases of aclnnMul; returns the status of the second.
  aclnnStatus tryMul(const aclTensor* self, const aclTensor* other, aclTensor* out, aclrtStream stream) const;
  void mul(const aclTensor* self, const aclTensor* other, aclTensor* out) const;
  // Enqueues a Scatter with this index, which is out of range.
  void fault(int64_t index);
  void synchronize() const;
  [[nodiscard]] bool isDone() const;
  // For tests that end the stream themselves.
  aclrtStream release() { return std::exchange(stream_, nullptr); }

 private:
  DeviceBuffer workspace_;
  std::list<Call> faults_;
  aclrtStream stream_ = nullptr;
};

class Event {
 public:
  // From aclrtCreateEvent.
  Event();
  Event(aclError (*create)(aclrtEvent*, uint32_t), uint32_t flags);
  static Event withFlag(uint32_t flags = ACL_EVENT_SYNC) { return {aclrtCreateEventWithFlag, flags}; }
  static Event ex(uint32_t flags = ACL_EVENT_SYNC) { return {aclrtCreateEventExWithFlag, flags}; }

  operator aclrtEvent() const { return event_.get(); }
  [[nodiscard]] bool isComplete() const;

 private:
  std::shared_ptr<void> event_;
};

// Holds a stream up, with a host function, until it is opened or destroyed. Declare it after the stream.
class Gate {
 public:
  explicit Gate(aclrtStream stream);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  void open();
  void waitUntilEntered() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

size_t freeDeviceBytes();

// Pinned host memory.
std::shared_ptr<float> pinnedFloats(size_t count);

// A reservation of whole granules on device 0. Skips the test if the backend has no virtual memory.
class Reservation {
 public:
  explicit Reservation(size_t granules, uint64_t flags = 1);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  [[nodiscard]] char* at(size_t granule) const { return static_cast<char*>(address_) + granule * kGranule; }
  // Maps fresh memory, whose handle is freed at once, until the reservation ends.
  void map(size_t granule);

 private:
  void* address_ = nullptr;
  std::vector<size_t> mapped_;
};

// Polls, and ends the test if the condition never comes to hold.
void pollUntil(const std::function<bool()>& condition);
// Runs the body on a new thread, which has no context, and waits for it.
void onNewThread(const std::function<void()>& body);

// Foothill knows torch_npu's threads by their names. This one has device 0.
void onThreadNamed(const char* name, const std::function<void()>& body);

}  // namespace foothill::test
