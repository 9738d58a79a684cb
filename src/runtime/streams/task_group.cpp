#include "runtime/streams/task_group.h"

#include "runtime/memory/memory.h"
#include "runtime/memory/task_memory.h"
#include "runtime/state/lookup.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::runtime {
namespace {

constinit TaskGroupTable taskGroups;

StreamRef streamToEdit(Lock& lock, aclrtStream stream, bool captured) {
  StreamRef found = ownStream(lock, stream);
  if (found->groupEdit() != nullptr) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "stream {} has begun a task group or an update, which must end first", found->id);
  }
  if ((found->capture() != nullptr) != captured) {
    fail(captured ? ACL_ERROR_RT_STREAM_NOT_CAPTURED : ACL_ERROR_RT_STREAM_CAPTURED,
         "stream {} is {}being captured, but a task group is made during a capture and updated outside one", found->id,
         captured ? "not " : "");
  }
  return found;
}

std::unique_ptr<GroupEdit> endEdit(const Lock& lock, Stream& stream, bool updates) {
  if (stream.groupEdit() == nullptr || stream.groupEdit()->updates != updates) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "stream {} has not begun {}", stream.id, updates ? "an update" : "a task group");
  }
  return stream.exchangeGroupEdit(lock, nullptr);
}

void applyUpdate(const Lock& /*lock*/, GroupEdit& update) {
  for (size_t index = 0; index < update.revisions.size(); ++index) {
    update.revisions[index]->replacement = std::move(update.replacements[index]);
  }
}

}  // namespace

bool GroupEdit::takes(const Lock& lock, Task& task) {
  const auto* launch = task.as<Launch>();
  if (launch != nullptr ? !launch->executor->resizes().empty()
                        : task.as<FoothillCopy>() == nullptr && task.as<Fill>() == nullptr) {
    fail(ACL_ERROR_RT_PARAM_INVALID,
         "a task group holds only copies, fills and operators with outputs of a fixed shape");
  }
  if (!updates) {
    task.revision = revisions.emplace_back(std::make_shared<Revision>());
    return false;
  }
  leaseMemory(lock, task);
  replacements.push_back(std::move(task));
  return true;
}

void beginTaskGroup(aclrtStream stream) {
  Lock lock;
  streamToEdit(lock, stream, true)->exchangeGroupEdit(lock, std::make_unique<GroupEdit>());
}

aclrtTaskGrp endTaskGroup(aclrtStream stream) {
  Lock lock;
  const StreamRef found = ownStream(lock, stream);
  const TaskGroupTable::Ref group = taskGroups.create(std::move(endEdit(lock, *found, false)->revisions));
  found->capture()->model->groups.push_back(leaseOf([group] { group.close(); }));
  return group.open();
}

void beginTaskUpdate(aclrtStream stream, aclrtTaskGrp group) {
  Lock lock;
  const TaskGroupTable::Ref found = findLive(taskGroups, "a task group", "handle", group);
  streamToEdit(lock, stream, false)->exchangeGroupEdit(lock, std::make_unique<GroupEdit>(GroupEdit{true, *found}));
}

void endTaskUpdate(aclrtStream stream) {
  Lock lock;
  const StreamRef found = ownStream(lock, stream);
  const std::shared_ptr<GroupEdit> update = endEdit(lock, *found, true);
  if (update->replacements.size() != update->revisions.size()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the update has {} tasks, but must have as many as its group, {}",
         update->replacements.size(), update->revisions.size());
  }
  if (found->isIdle(lock)) return applyUpdate(lock, *update);
  const auto inItsTurn = [](void* edit) { applyUpdate(Lock(), *static_cast<GroupEdit*>(edit)); };
  dispatch(lock, *found, {thisThread.call, HostFunction{inItsTurn, update.get()}, {update}});
}

std::optional<Task> replacementOf(const Task& task) {
  if (!task.revision || !task.revision->replacement) return {};
  Task latest = *task.revision->replacement;
  latest.position = task.position;
  latest.revision = task.revision;
  latest.label = task.label;
  return latest;
}

}  // namespace foothill::runtime
