#pragma once

#include <cstdint>

namespace foothill::runtime {

// The figures of the chip that Foothill stands in for. They have no bearing on how work is run.
struct Hardware {
  int32_t architecture;
  int32_t cubeCores;
  int32_t vectorCores;
  int32_t scalarCores;
  int64_t vectorBufferBytes;
  int64_t cacheBytes;
  uint64_t memoryGibibytes;
};

// A chip whose own figures are not known here has those of the largest of its family.
Hardware hardware();

}  // namespace foothill::runtime
