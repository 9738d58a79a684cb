#pragma once

#include <acl/acl_rt.h>

namespace foothill::runtime {

// Named after the call that creates each.
enum class EventKind { kPlain, kWithFlag, kEx };

aclrtEvent createEvent(EventKind kind, uint32_t flags);
void destroyEvent(aclrtEvent event);

// For other processes, which then see the event's records as it sees theirs.
aclrtIpcEventHandle shareEvent(aclrtEvent event);
aclrtEvent openSharedEvent(const aclrtIpcEventHandle& handle);

void recordEvent(aclrtEvent event, aclrtStream stream);
void resetEvent(aclrtEvent event, aclrtStream stream);
void waitForEvent(aclrtStream stream, aclrtEvent event);
// For the waits that are enqueued from now on; 0 for none.
void setWaitTimeout(uint32_t seconds);
void synchronizeEvent(aclrtEvent event, int32_t timeout);

// The older queries do not take an Ex event.
enum class EventQuery { kRecorded, kRecordedOlder, kWaitsOver };
bool queryEvent(aclrtEvent event, EventQuery query);

// Whether its only flag is ACL_EVENT_CAPTURE_STREAM_PROGRESS. False for a bad handle.
bool tracksOnlyProgress(aclrtEvent event) noexcept;

float millisecondsBetween(aclrtEvent start, aclrtEvent end);
uint64_t eventMicroseconds(aclrtEvent event);

}  // namespace foothill::runtime
