#include "hccl/operations/group.h"

#include <algorithm>

namespace foothill::hccl {
namespace {

struct Batch {
  Target target;
  std::vector<Transfer> transfers;
};

struct Group {
  int depth = 0;
  std::vector<std::function<void()>> waits;
  std::vector<Submission> collectives;
  std::vector<Batch> batches;
};

// A plain pointer, since programs call the library after their threads' destructors have run.
constinit thread_local Group* openGroup = nullptr;

}  // namespace

void startGroup() {
  if (openGroup == nullptr) openGroup = new Group;
  ++openGroup->depth;
}

void endGroup() {
  if (openGroup == nullptr) fail(HCCL_E_NOT_SUPPORT, "this thread has no group to end; HcclGroupStart comes first");
  if (--openGroup->depth > 0) return;
  const std::unique_ptr<Group> group(std::exchange(openGroup, nullptr));
  for (const auto& wait : group->waits) wait();
  for (Submission& collective : group->collectives) enqueue(std::move(collective));
  for (Batch& batch : group->batches) {
    const Call call = Call::current(format("{} sends and receives", batch.transfers.size()));
    enqueue(transferAll(batch.target, call, std::move(batch.transfers)));
  }
}

void submit(Submission collective) {
  if (openGroup == nullptr) return enqueue(std::move(collective));
  openGroup->collectives.push_back(std::move(collective));
}

void submit(const Target& target, const Call& call, std::vector<Transfer> transfers) {
  if (transfers.empty()) return;
  if (openGroup == nullptr) return enqueue(transferAll(target, call, std::move(transfers)));
  std::vector<Batch>& batches = openGroup->batches;
  auto batch = std::find_if(batches.begin(), batches.end(), [&](const Batch& other) {
    return other.target.communicator == target.communicator && other.target.stream.get() == target.stream.get();
  });
  if (batch == batches.end()) batch = batches.insert(batch, {target, {}});
  batch->transfers.insert(batch->transfers.end(), transfers.begin(), transfers.end());
}

void conclude(std::function<void()> wait) {
  if (openGroup == nullptr) return wait();
  openGroup->waits.push_back(std::move(wait));
}

}  // namespace foothill::hccl
