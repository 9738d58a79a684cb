#include "abi/mspti/records.h"

#include <atomic>
#include <cstring>

#include "base/error.h"

namespace foothill::abi::mspti {
namespace {

struct [[gnu::packed]] alignas(8) KernelRecord {
  int32_t kind;
  int64_t startNanoseconds;
  int64_t endNanoseconds;
  int32_t device;
  int32_t stream;
  uint64_t number;
  const char* type;
  const char* name;
};
static_assert(sizeof(KernelRecord) == 56);

struct CorrelationRecord {
  int32_t kind;
  int32_t kindOfId;
  uint64_t id;
  uint64_t number;  // the kernel record's
};

constinit std::atomic<uint64_t> recordsMade = 0;

int64_t nanosecondsOf(backends::Activity::Clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

class Buffer {
 public:
  explicit Buffer(const Client& client) : client_(client) {}

  template <class Record>
  void put(const Record& record) {
    if (size_ - used_ < sizeof record || (mostRecords_ > 0 && records_ == mostRecords_)) {
      handOver();
      client_.request(&bytes_, &size_, &mostRecords_);
      if (bytes_ == nullptr || size_ < sizeof record) {
        handOver();
        fail(kInvalidParameter, "the client's buffer cannot hold a record of {} bytes", sizeof record);
      }
    }
    std::memcpy(bytes_ + used_, &record, sizeof record);
    used_ += sizeof record;
    ++records_;
  }

  void handOver() {
    if (bytes_ != nullptr) client_.completed(std::exchange(bytes_, nullptr), size_, used_);
    size_ = used_ = records_ = 0;
  }

 private:
  Client client_;
  uint8_t* bytes_ = nullptr;
  size_t size_ = 0, used_ = 0, records_ = 0, mostRecords_ = 0;
};

}  // namespace

void deliver(const Client& client, std::span<const backends::Activity> activities) {
  Buffer buffer(client);
  for (const backends::Activity& work : activities) {
    const uint64_t number = ++recordsMade;
    if (client.wantsCorrelations && work.cause != 0) {
      buffer.put(CorrelationRecord{kCorrelation, kCustomId, work.cause, number});
    }
    buffer.put(KernelRecord{kKernel, nanosecondsOf(work.start), nanosecondsOf(work.end), work.device, work.stream,
                            number, work.path.c_str(), work.name.c_str()});
  }
  buffer.handOver();
}

void* nextRecord(uint8_t* buffer, size_t validSize, void* previous) {
  size_t offset = 0;
  if (previous != nullptr) {
    int32_t kind = 0;
    std::memcpy(&kind, previous, sizeof kind);
    offset = static_cast<uint8_t*>(previous) - buffer;
    offset += kind == kKernel ? sizeof(KernelRecord) : sizeof(CorrelationRecord);
  }
  return offset < validSize ? buffer + offset : nullptr;
}

}  // namespace foothill::abi::mspti
