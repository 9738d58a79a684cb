#pragma once

#include "backends/cpu/view.h"
#include "graph/values.h"

namespace foothill::backends::cpu {

// The short cut for small calls: one elementwise node over dense views and single elements is one call of its kernel.
class SingleRow {
 public:
  static constexpr const char* kPath = "single row";

  SingleRow() {}  // not defaulted, which would clear every member

  // False if the graph is not of that kind.
  bool adopt(const FoothillGraph& graph);
  // False if an input overlaps the output, other than as the very same view.
  bool suits(const FoothillAddress* addresses) const;
  void run(const FoothillAddress* addresses) const;

 private:
  struct Span {
    int32_t argument;  // -1 for a constant
    uint32_t bytes;
  };

  Kernel kernel_;
  Row row_;  // has the addresses of the constants
  Span output_;
  Span inputs_[kMaxRowInputs];
};

}  // namespace foothill::backends::cpu
