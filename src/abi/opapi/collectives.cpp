#include "abi/opapi/collectives.h"

#include "abi/hccl/entry.h"
#include "hccl/operations/collectives.h"
#include "runtime/streams/stream_calls.h"
#include "runtime/streams/submit.h"

namespace foothill::abi {
namespace {

hccl::Submission submissionOf(const hccl::Target& target, const runtime::StagedPlan& plan, int number,
                              FoothillAddress workspace) {
  using enum Collective::Kind;
  const Collective& collective = plan.collectives[number];
  if (collective.kind == kBarrier) return hccl::barrier(target, hccl::Call::current("Barrier"), "fused Barrier");

  // Only sums look at the code.
  const hccl::ElementType type{HCCL_DATA_TYPE_FP32, nameOf(collective.dtype),
                               static_cast<size_t>(sizeOf(collective.dtype))};
  const hccl::Combine add = hccl::reductionOf(HCCL_REDUCE_SUM, type).combine;
  const auto buffer = [&](int slot, const hccl::Buffer::Counts& counts) {
    return hccl::Buffer("workspace", runtime::asPointer(plan.addressIn(workspace, slot)), type, counts);
  };
  const hccl::Buffer from = buffer(Collective::sentSlot(number), collective.sends);
  const hccl::Buffer to = buffer(Collective::receivedSlot(number), collective.receives);

  // Ranks may call different versions of an operator, so the terms leave its name out.
  constexpr const char* kNames[] = {"Barrier", "AllReduce", "ReduceScatter", "AllGather", "AlltoAll"};
  const Dims shape = collective.shape;
  const auto described = [&](Dims extents) {
    return format("{} of {} {}", kNames[static_cast<int>(collective.kind)], type.name, extents);
  };
  const std::string terms = described(shape);
  const hccl::Call call = hccl::Call::current(terms);
  if (collective.kind == kAllReduce) return hccl::allReduce(target, call, terms, from, to, type, add);
  if (collective.kind == kReduceScatter) return hccl::reduceScatter(target, call, terms, from, to, type, add);
  if (collective.kind == kAllGather) return hccl::allGather(target, call, terms, from, to);
  return hccl::allToAll(target, call, described(shape.part(1, shape.size())), from, to);
}

std::vector<hccl::Submission> submissionsOf(aclrtStream stream, const runtime::StagedPlan& plan,
                                            FoothillAddress workspace) {
  if (stream == nullptr) {
    runtime::Lock lock;
    stream = runtime::ownStream(lock, stream)->handle;
  }
  const hccl::Target target(communicatorNamed("group", plan.group), stream);
  if (target.rank() != plan.rank || target.size() != plan.size) {
    refuse("group is {}, in which the caller is now rank {} of {}, but the first phase saw rank {} of {}",
           quoted(plan.group), target.rank(), target.size(), plan.rank, plan.size);
  }
  std::vector<hccl::Submission> submissions;
  submissions.reserve(plan.collectives.size());
  for (int number = 0; number < std::ssize(plan.collectives); ++number) {
    submissions.push_back(submissionOf(target, plan, number, workspace));
  }
  return submissions;
}

}  // namespace

Ranks ranksOf(const char* name, const char* group, std::vector<Collective>& made) {
  if (std::string_view(group) == kOwnGroup) return {group, 0, 1, made};
  const std::shared_ptr<hccl::Communicator> communicator = communicatorNamed(name, group);
  return {group, communicator->rank(), communicator->size(), made};
}

std::vector<DeviceBytes> windowsOf(const std::string& group) {
  const std::shared_ptr<hccl::Communicator> communicator = communicatorNamed("group", group);
  communicator->requireUsable();
  std::vector<DeviceBytes> windows(communicator->size());
  for (const auto& [rank, window] : communicator->windows())
    windows[rank] = {"the window", window.address, window.bytes};
  return windows;
}

void submitInStages(aclrtStream stream, runtime::Launch launch) {
  runtime::thisThread.call = launch.executor->graph().name;
  try {
    // All are made first, so that a call which is refused leaves nothing for the other ranks to pair with.
    for (hccl::Submission& next : submissionsOf(stream, *launch.executor->planned().staged(), launch.workspace)) {
      runtime::submit(stream, launch);
      hccl::enqueue(std::move(next));
      ++launch.stage;
    }
  } catch (const runtime::Mistake& mistake) {
    throw runtime::Mistake(mistake.kind, kStatusRuntime, mistake.what());
  } catch (const Error& error) {
    throw Error(kStatusRuntime, error.what());
  }
  runtime::submit(stream, launch);
}

}  // namespace foothill::abi
