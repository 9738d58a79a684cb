#pragma once

#include "runtime/streams/stream.h"

// Host code in a stream's order: on the stream's worker, or on a thread of the program that subscribed to it.
namespace foothill::runtime {

void launchHostFunction(aclrtStream stream, HostFunction function);
void launchCallback(aclrtStream stream, Callback callback);
void subscribe(uint64_t thread, aclrtStream stream);
void unsubscribe(uint64_t thread, aclrtStream stream);
// Runs the calling thread's next due callback.
void processReport(int32_t timeout);

// Calls the program's function while `held`, which may be null, waits for it.
FoothillStatus callHolding(aclrtStream held, aclrtCallback function, void* argument, FoothillReport* report) noexcept;
// Makes the callback due, and waits for it if it blocks.
void handToSubscriber(Lock& lock, const Stream& stream, const Callback& callback);
// Ends the stream's subscription, and drops its callbacks that have not started.
void cancelCallbacks(const Lock& lock, Stream& stream);

}  // namespace foothill::runtime
