#pragma once

#include "hccl/joining/communicator.h"
#include "runtime/streams/stream.h"

namespace foothill::hccl {

// Where a call is to run.
struct Target {
  // Refuses a stream of another context or device, and a communicator that has failed.
  Target(std::shared_ptr<Communicator> communicator, aclrtStream stream);

  int rank() const { return communicator->rank(); }
  int size() const { return communicator->size(); }
  // The argument called `name`, if it is a rank of the communicator.
  int requireRank(const char* name, uint32_t rank) const;

  std::shared_ptr<Communicator> communicator;
  runtime::StreamRef stream;
};

// A call that is ready for its stream.
struct Submission {
  Target target;
  Call call;
  std::vector<int> lanes;  // see Turns
  std::vector<runtime::Exchange::Span> spans;
  std::function<void(Mesh&)> work;
};

void enqueue(Submission submission);

}  // namespace foothill::hccl
