#pragma once

#include "runtime/streams/capture.h"

// Parts of a captured graph that a replay passes over, unless a word of device memory is then other than 0.
namespace foothill::runtime {

// For a model that is being captured. With `first`, each replay of it begins by setting the word to that.
aclmdlRICondHandle createCondition(aclmdlRI model, std::optional<uint64_t> first);
FoothillAddress wordOfCondition(aclmdlRICondHandle condition);
// Returns the model of the branch, which is yet to be captured.
aclmdlRI addBranch(aclmdlRICondHandle condition, aclrtStream stream);

// The task that reads the word and tells `decision`.
Task decidingTask(const Branch& branch, const std::shared_ptr<Decision>& decision);

}  // namespace foothill::runtime
