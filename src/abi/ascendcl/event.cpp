#include "runtime/streams/event.h"

#include "abi/ascendcl/entry.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;
using runtime::EventKind;
using runtime::EventQuery;

namespace {

// torch_npu's allocators watch events that only track progress. They read no result, and do not survive an error.
template <class Body>
aclError awaitingEvent(const char* call, aclrtEvent event, Body&& body) noexcept {
  return runtime::tracksOnlyProgress(event) ? runtimeCall(call, body) : abi::awaitingCall(call, body);
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return runtimeQuery(__func__, "event", event,
                      [] { return runtime::createEvent(EventKind::kPlain, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return runtimeQuery(__func__, "event", event, [&] { return runtime::createEvent(EventKind::kWithFlag, flag); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return runtimeQuery(__func__, "event", event, [&] { return runtime::createEvent(EventKind::kEx, flag); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return runtimeCall(__func__, [&] { runtime::destroyEvent(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] { runtime::recordEvent(event, stream); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] { runtime::resetEvent(event, stream); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return abi::enqueuingCall(__func__, [&] { runtime::waitForEvent(stream, event); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return awaitingEvent(__func__, event, [&] { runtime::synchronizeEvent(event, -1); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return awaitingEvent(__func__, event, [&] { runtime::synchronizeEvent(event, timeout); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return awaitingEvent(__func__, event, [&] {
    runtime::requireGiven("status", status);
    *status = runtime::queryEvent(event, EventQuery::kRecorded) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                                : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return abi::awaitingQuery(__func__, "status", status, [&] {
    return runtime::queryEvent(event, EventQuery::kRecordedOlder) ? ACL_EVENT_STATUS_COMPLETE
                                                                  : ACL_EVENT_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return runtimeQuery(__func__, "status", status, [&] {
    return runtime::queryEvent(event, EventQuery::kWaitsOver) ? ACL_EVENT_WAIT_STATUS_COMPLETE
                                                              : ACL_EVENT_WAIT_STATUS_NOT_READY;
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return runtimeQuery(__func__, "ms", ms, [&] { return runtime::millisecondsBetween(startEvent, endEvent); });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return runtimeQuery(__func__, "timestamp", timestamp, [&] { return runtime::eventMicroseconds(event); });
}
