// What torch.profiler asks of libmspti.so.
#include <acl/acl_tools.h>

#include <vector>

#include "abi/boundary.h"
#include "abi/mspti/records.h"
#include "base/fork.h"
#include "runtime/state/recording.h"

using namespace foothill;

namespace {

namespace mspti = abi::mspti;
constexpr auto kMspti = runtime::recording::Profiler::kMspti;

constinit mspti::Client msptiClient;  // under the trace's lock
constinit std::atomic<bool> isSubscribed = false;
thread_local std::vector<uint64_t> outerIds;

template <class Body>
int32_t msptiCall(const char* call, Body&& body) noexcept {
  constexpr int32_t kInnerError = 999;
  return abi::enter(call, {kInnerError, kInnerError}, body);
}

// A client asks for every kind that it knows, so one that is left out is no failure worth a line in the log.
int32_t turnKind(int32_t kind, bool on) {
  if (kind == mspti::kKernel) {
    runtime::recording::turn(kMspti, on);
  } else if (kind == mspti::kCorrelation) {
    const PartLock lock(Part::kTrace);
    msptiClient.wantsCorrelations = on;
  } else {
    return mspti::kInvalidParameter;
  }
  return mspti::kSuccess;
}

mspti::Client currentClient() {
  const PartLock lock(Part::kTrace);
  return msptiClient;
}

}  // namespace

// The callback is for domains that a subscriber enables, and no function here enables one.
int32_t msptiSubscribe(void** subscriber, void* /*callback*/, void* /*userData*/) {
  if (subscriber == nullptr) return mspti::kInvalidParameter;
  if (isSubscribed.exchange(true)) return mspti::kSecondSubscriber;
  *subscriber = &isSubscribed;
  return mspti::kSuccess;
}

int32_t msptiUnsubscribe(void* subscriber) {
  return subscriber == &isSubscribed && isSubscribed.exchange(false) ? mspti::kSuccess : mspti::kInvalidParameter;
}

int32_t msptiActivityRegisterCallbacks(FoothillBufferRequest request, FoothillBufferCompletion completed) {
  if (request == nullptr || completed == nullptr) return mspti::kInvalidParameter;
  const PartLock lock(Part::kTrace);
  msptiClient.request = request;
  msptiClient.completed = completed;
  return mspti::kSuccess;
}

int32_t msptiActivityEnable(int32_t kind) { return turnKind(kind, true); }

int32_t msptiActivityDisable(int32_t kind) { return turnKind(kind, false); }

bool msptiActivityIsEnabled(int32_t kind) {
  if (kind == mspti::kKernel) return runtime::recording::isOn(kMspti);
  return kind == mspti::kCorrelation && currentClient().wantsCorrelations;
}

// The flag asks for buffers that are not full too, and here all are handed over.
int32_t msptiActivityFlushAll(uint32_t /*flag*/) {
  return msptiCall(__func__, [] {
    const mspti::Client client = currentClient();
    if (client.request == nullptr) fail(mspti::kInvalidParameter, "msptiActivityRegisterCallbacks must come first");
    mspti::deliver(client, runtime::recording::take(kMspti));
  });
}

int32_t msptiActivityGetNextRecord(uint8_t* buffer, size_t validSize, void** record) {
  if (buffer == nullptr || record == nullptr) return mspti::kInvalidParameter;
  *record = mspti::nextRecord(buffer, validSize, *record);
  return *record != nullptr ? mspti::kSuccess : mspti::kNoMoreRecords;
}

int32_t msptiActivityPushExternalCorrelationId(int32_t kind, uint64_t id) {
  return msptiCall(__func__, [&] {
    if (kind != mspti::kCustomId) fail(mspti::kInvalidParameter, "kind is {}, but only CUSTOM0 is supported", kind);
    outerIds.push_back(runtime::recording::currentCause);
    runtime::recording::currentCause = id;
  });
}

int32_t msptiActivityPopExternalCorrelationId(int32_t kind, uint64_t* lastId) {
  if (kind != mspti::kCustomId || outerIds.empty()) return mspti::kNoneLeft;
  if (lastId != nullptr) *lastId = runtime::recording::currentCause;
  runtime::recording::currentCause = outerIds.back();
  outerIds.pop_back();
  return mspti::kSuccess;
}
