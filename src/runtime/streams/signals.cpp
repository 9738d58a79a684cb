#include "runtime/streams/signals.h"

#include <deque>

#include "runtime/state/lookup.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::runtime {
namespace {

// Each record lets one wait through. They pair up in the order of their calls, whichever of the two comes first.
struct Notify {
  std::deque<std::shared_ptr<Mark>> records;
  std::deque<std::shared_ptr<Mark>> waits;
};
using NotifyTable = HandleTable<Notify, 22>;
constinit NotifyTable notifies;

NotifyTable::Ref findNotify(aclrtNotify notify) { return findLive(notifies, "a notify", "notify", notify); }

// The oldest mark that the other side has left without a partner, or else a new one that is left for it.
std::shared_ptr<Mark> pairUp(std::deque<std::shared_ptr<Mark>>& theirs, std::deque<std::shared_ptr<Mark>>& ours) {
  if (theirs.empty()) return ours.emplace_back(std::make_shared<Mark>());
  std::shared_ptr<Mark> mark = std::move(theirs.front());
  theirs.pop_front();
  return mark;
}

void requireDeviceWord(const Lock& lock, FoothillAddress address) {
  const Block* block = blockAt(lock, address);
  if (block == nullptr || block->onHost || address % sizeof(uint64_t) != 0) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "devAddr is {}, but must be live device memory on a multiple of 8 bytes",
         asPointer(address));
  }
}

}  // namespace

aclrtNotify createNotify() {
  Lock lock;
  currentContext(lock);
  return notifies.create().open();
}

void destroyNotify(aclrtNotify notify) {
  const Lock lock;
  const NotifyTable::Ref found = findNotify(notify);
  found.close();
  // No record can come now, so the waits for one are let through.
  for (const std::shared_ptr<Mark>& mark : found->waits) reachMark(lock, *mark);
}

void recordNotify(aclrtNotify notify, aclrtStream stream) {
  Lock lock;
  const NotifyTable::Ref found = findNotify(notify);
  callOrStore(lock, *ownStream(lock, stream), [found](Lock& held, Stream& target) {
    requireRunsWork(target);
    // A wait that timed out or was dropped must not swallow the record.
    while (!found->waits.empty() && found->waits.front().use_count() == 1) found->waits.pop_front();
    enqueueMark(held, target, pairUp(found->waits, found->records));
  });
}

void waitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t seconds) {
  Lock lock;
  const NotifyTable::Ref found = findNotify(notify);
  callOrStore(lock, *ownStream(lock, stream), [found, seconds](Lock& held, Stream& target) {
    requireRunsWork(target);
    if (!found.isOpen()) return;
    dispatch(held, target, {thisThread.call, Wait{.mark = pairUp(found->records, found->waits), .seconds = seconds}});
  });
}

void writeValue(const WordWrite& write, aclrtStream stream) {
  Lock lock;
  requireDeviceWord(lock, write.address);
  dispatch(lock, *ownStream(lock, stream), {thisThread.call, write});
}

void waitForValue(const WordCondition& condition, aclrtStream stream) {
  Lock lock;
  requireDeviceWord(lock, condition.address);
  callOrStore(lock, *ownStream(lock, stream), [condition](Lock& held, Stream& target) {
    requireDeviceWord(held, condition.address);
    dispatch(held, target, {thisThread.call, Wait{.mark = std::make_shared<Mark>(), .word = condition}});
  });
}

}  // namespace foothill::runtime
