#pragma once

#include "backends/cpu/view.h"
#include "graph/values.h"

namespace foothill::backends::cpu {

// The short cut for small calls: one elementwise node over dense views and single elements is one call of its kernel.
class SingleRow {
 public:
  // False if the graph is not of that kind.
  bool adopt(const FoothillGraph& graph);
  // False if an input overlaps the output, other than as the very same view.
  bool suits(const FoothillGraph& graph, const FoothillAddress* addresses) const;
  void run(const FoothillGraph& graph, const FoothillAddress* addresses) const;

 private:
  Kernel kernel_;
  int64_t count_ = 0;
  uint8_t repeated_ = 0;
  uint8_t widened_ = 0;
};

}  // namespace foothill::backends::cpu
