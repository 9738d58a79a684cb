#include <cstring>

#include "backends/cpu/nodes/traits.h"
#include "base/error.h"

namespace foothill::backends::cpu {
namespace {

[[noreturn]] void failRequirement(FoothillRequirement requirement, int64_t position) {
  switch (requirement) {
    case FOOTHILL_REQUIREMENT_PROBABILITY:
      fail(FOOTHILL_FAULT, "the probability at position {} is not from 0 to 1", position);
    case FOOTHILL_REQUIREMENT_WEIGHT:
      fail(FOOTHILL_FAULT, "the weight at position {} is NaN, infinite or negative", position);
    case FOOTHILL_REQUIREMENT_SOME_WEIGHT:
      fail(FOOTHILL_FAULT, "the weights of row {} are all 0, so nothing can be drawn", position);
    case FOOTHILL_REQUIREMENT_DEVIATION:
      fail(FOOTHILL_FAULT, "the standard deviation at position {} is NaN or negative", position);
    case FOOTHILL_REQUIREMENT_MARKS:
      fail(FOOTHILL_FAULT, "the routing map does not mark one expert for each row of token {}", position);
    case FOOTHILL_REQUIREMENT_SEQUENCE:
      fail(FOOTHILL_FAULT, "the length or a count of sequence {} does not fit the tokens", position);
    case FOOTHILL_REQUIREMENT_FINITE:
      break;
  }
  fail(FOOTHILL_FAULT, "the element at position {} is NaN or infinite, but must be finite", position);
}

const char* runCheck(const Job& job) {
  const View& holds = job.inputs[node::Check::holds];
  if (const void* found = std::memchr(holds.data, 0, static_cast<size_t>(holds.shape[0]))) {
    failRequirement(static_cast<FoothillRequirement>(job.attributes[node::Check::requirement]),
                    static_cast<const std::byte*>(found) - holds.data);
  }
  *job.outputs[0].data = std::byte{1};
  return "search";
}

bool holdsAreDense(const Job& job) { return isContiguous(job.inputs[0].shape, job.inputs[0].strides); }

}  // namespace

const NodeTraits traits::kCheck{.run = runCheck, .accepts = holdsAreDense};

}  // namespace foothill::backends::cpu
