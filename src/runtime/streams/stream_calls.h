#pragma once

#include "runtime/streams/stream.h"

// ACL's rules around a stream: who may use it, what becomes of its tasks and faults, and how it ends.
namespace foothill::runtime {

// Null is the current context's default stream. Both need a current context.
StreamRef anyStream(Lock& lock, aclrtStream stream);
StreamRef ownStream(Lock& lock, aclrtStream stream);
// This one needs a context only for null.
StreamRef streamToRead(Lock& lock, aclrtStream stream);

// Gives the task to the stream, or to the capture that the stream is part of.
void dispatch(Lock& lock, Stream& stream, Task task);

// Lets go of the lock, so whatever stands for the mark must be up to date before this.
void enqueueMark(Lock& lock, Stream& stream, const std::shared_ptr<Mark>& mark);

aclrtStream createStream(Stream::Traits traits);
void destroyStream(aclrtStream stream, bool force);
void setFailureMode(aclrtStream stream, uint64_t mode);

void synchronizeStream(aclrtStream stream, int32_t timeout);
void synchronizeStream(Lock& lock, Stream& stream, Deadline deadline);
// Waits as those do, but leaves a fault for them to report.
void awaitStream(aclrtStream stream);
void synchronizeContext(int32_t timeout);
bool isStreamDone(aclrtStream stream);

// Waits for the mark, and then throws the fault of the work before it, if there is one. False on timeout.
bool awaitMark(Lock& lock, const Mark& mark, Deadline deadline);
void requireNotStopped(const Context& context);
// Those whose fault the program has been told of.
void resumeStoppedContexts(const Lock& lock);
void requireRunsWork(const Stream& stream);
void requireRoomForStream(const Lock& lock, int32_t device);

aclrtStream openStream(Lock& lock, const ContextRef& context, Stream::Traits traits);
void closeStreamsOf(Lock& lock, const ContextRef& context);

}  // namespace foothill::runtime
