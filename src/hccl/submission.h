#pragma once

#include "hccl/communicator.h"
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
  // A chip does nothing for a count of 0. In checking mode the ranks still compare their calls.
  bool skips(uint64_t count) const { return count == 0 && !communicator->isChecked(); }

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
