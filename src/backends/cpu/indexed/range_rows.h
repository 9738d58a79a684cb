#pragma once

#include "backends/cpu/view.h"
#include "graph/overlap.h"

namespace foothill::backends::cpu {

// The short cut for a decoding step: a small ScatterRanges in place, quantising or not, is one kernel call a row.
class RangeRows {
 public:
  static constexpr const char* kPath = "scatter range rows";

  RangeRows() {}  // not defaulted, which would clear every member

  // False if the graph is not of that kind.
  bool adopt(const FoothillGraph& graph);
  // False unless the update is in place, and the other inputs lie outside the table.
  bool suits(const FoothillAddress* addresses) const;
  void run(const FoothillAddress* addresses) const;

 private:
  static constexpr int kMaxParameters = 2;

  struct Operand {
    const FoothillValue* value;
    ByteSpan reach;  // from its address
  };
  // The quantiser's scales or zero points.
  struct Parameter {
    Operand source;
    Kernel toF32;  // none if the source is F32
  };

  static Operand operandOf(const FoothillValue& value);
  bool adoptParameter(const FoothillGraph& graph, int32_t value, Parameter& parameter) const;
  int parameterCount() const { return kernel_.inputCount - 1; }

  Kernel kernel_;
  int32_t axis_;
  int32_t selfArgument_;
  int64_t channels_;
  Operand table_;
  Operand indices_;
  Operand updates_;
  Parameter parameters_[kMaxParameters];
};

}  // namespace foothill::backends::cpu
