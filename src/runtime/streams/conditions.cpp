#include "runtime/streams/conditions.h"

#include "backends/select.h"
#include "runtime/memory/memory.h"
#include "runtime/state/lookup.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::runtime {
namespace {

struct ModelCondition {
  aclmdlRI model;
  FoothillAddress word;
};
constinit HandleTable<ModelCondition, 24> modelConditions;

ModelCondition findCondition(aclmdlRICondHandle handle) {
  return *findLive(modelConditions, "a condition", "handle", handle);
}

ModelTable::Ref modelUnderCapture(const Lock& /*lock*/, aclmdlRI model) {
  ModelTable::Ref found = findLive(models, "a model", "modelRI", model);
  if (found->complete) fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "modelRI is {}, but its capture has ended", model);
  return found;
}

}  // namespace

aclmdlRICondHandle createCondition(aclmdlRI model, std::optional<uint64_t> first) {
  const FoothillAddress word = allocateDevice(currentDevice(), sizeof(uint64_t), Spare::kNone);
  const Lock lock;
  ModelTable::Ref found;
  try {
    found = modelUnderCapture(lock, model);
    found->words.push_back(word);
  } catch (...) {
    removeBlock(lock, Block::Kind::kDevice, "the word", word);
    throw;
  }
  if (first) found->steps.emplace_front(Task{thisThread.call, WordWrite{word, *first}, {blockAt(lock, word)->lease}});
  const auto condition = modelConditions.create(ModelCondition{model, word});
  found->groups.push_back(leaseOf([condition] { condition.close(); }));
  return condition.open();
}

FoothillAddress wordOfCondition(aclmdlRICondHandle condition) { return findCondition(condition).word; }

aclmdlRI addBranch(aclmdlRICondHandle condition, aclrtStream stream) {
  Lock lock;
  const ModelCondition found = findCondition(condition);
  const StreamRef target = ownStream(lock, stream);
  if (!target->capture() || target->capture()->model.handle() != found.model || target->groupEdit() != nullptr) {
    fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "stream {} must be capturing the handle's model, outside any task group",
         target->id);
  }
  const ModelTable::Ref branch =
      models.create(Model{.context = target->contextHandle, .id = ++lock.state().modelsMade, .isBranch = true});
  target->capture()->store(*target, Branch{found.word, branch.handle()});
  return branch.open();
}

Task decidingTask(const Branch& branch, const std::shared_ptr<Decision>& decision) {
  const auto decide = [address = branch.word, decision] {
    uint64_t word = 0;
    const FoothillCopy read{FOOTHILL_COPY_DEVICE_TO_HOST, std::bit_cast<uint64_t>(&word), address, 8, 8, 8, 1};
    backends::Report report;
    requireBackendOk(backends::active().copy(backends::active().self, nullptr, &read, &report), report);
    decision->holds = word != 0;
  };
  return {"aclmdlRIAddCondTask", Exchange{{{"the condition", branch.word, sizeof(uint64_t), false}}, "", decide}};
}

}  // namespace foothill::runtime
