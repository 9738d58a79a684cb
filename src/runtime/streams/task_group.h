#pragma once

#include "base/handle_table.h"
#include "runtime/state/task.h"

// Runs of captured tasks that the program replaces between replays, as when sequence lengths have grown.
namespace foothill::runtime {

using Revisions = std::vector<std::shared_ptr<Revision>>;
using TaskGroupTable = HandleTable<Revisions, 23>;

// What a stream collects between the two calls that make a group, or the two that update one.
struct GroupEdit {
  bool updates = false;
  Revisions revisions = {};
  std::vector<Task> replacements = {};

  // True if the task is not to run or to be captured.
  bool takes(const Lock& lock, Task& task);
};

void beginTaskGroup(aclrtStream stream);
aclrtTaskGrp endTaskGroup(aclrtStream stream);
void beginTaskUpdate(aclrtStream stream, aclrtTaskGrp group);
void endTaskUpdate(aclrtStream stream);

// The task that stands in the place of `task` now, if an update has replaced it.
std::optional<Task> replacementOf(const Task& task);

}  // namespace foothill::runtime
