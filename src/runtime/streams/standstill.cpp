#include "runtime/streams/standstill.h"

#include "runtime/state/state.h"
#include "runtime/streams/stream.h"

namespace foothill::runtime {
namespace {

template <class Test>
bool holdsForAnyStream(Test test) {
  bool found = false;
  streams.forEachOpen([&](const StreamRef& stream) { found = found || test(*stream); });
  return found;
}

}  // namespace

Standstill::Standstill(Lock& lock, FoothillAddress address, uint64_t bytes) : lock_(lock) {
  const auto exchangesThem = [&](const Stream& stream) {
    const Exchange* exchange = stream.running(lock) != nullptr ? stream.running(lock)->as<Exchange>() : nullptr;
    return exchange != nullptr && !exchange->attempt &&
           std::ranges::any_of(exchange->spans, [&](const Exchange::Span& span) {
             return span.writes && span.address < address + bytes && address < span.address + span.bytes;
           });
  };
  // A collective may need other streams to move, so it is waited for before they stop.
  lock.waitUntil([&] { return !holdsForAnyStream(exchangesThem); });
  State::Workers& workers = lock.state().workers;
  ++workers.standstills;
  streams.forEachOpen([&](const StreamRef& stream) { stream->refreshState(lock); });
  lock.waitUntil([&] {
    return workers.blockingTasks == 0 &&
           !holdsForAnyStream([&](const Stream& stream) { return stream.computes(lock); });
  });
}

Standstill::~Standstill() {
  --lock_.state().workers.standstills;
  streams.forEachOpen([&](const StreamRef& stream) {
    stream->refreshState(lock_);
    stream->wakeWorker(lock_);
  });
  lock_.announce();
}

}  // namespace foothill::runtime
