#include "backends/cpu/nodes/reduce/lines.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/reduce/fold.h"

namespace foothill::backends::cpu {
namespace {

const char* runScan(const Job& job) {
  const View& x = job.inputs[0];
  const auto running =
      foldKernels(static_cast<FoothillReduction>(job.attributes[node::Scan::reduction]), x.dtype).running;
  const int64_t length = x.shape[job.axis(node::Scan::axis)];
  return forLines(x, job.outputs, {.axis = job.axis(node::Scan::axis), .costPerElement = 32}, [&](const Lines& lines) {
    for (int64_t line = 0; line < lines.count; ++line) running(lines.at(0, line), lines.at(1, line), length);
  });
}

const char* runRunningExtreme(const Job& job) {
  using Node = node::RunningExtreme;
  const View& x = job.inputs[Node::x];
  const auto leading = foldKernels(static_cast<FoothillReduction>(job.attributes[Node::reduction]), x.dtype).leading;
  const int axis = job.axis(Node::axis);
  return forLines(x, job.outputs, {.axis = axis, .costPerElement = 32}, [&](const Lines& lines) {
    for (int64_t line = 0; line < lines.count; ++line) {
      leading(lines.at(0, line), lines.at(1, line), lines.at(2, line), x.shape[axis]);
    }
  });
}

}  // namespace

const NodeTraits traits::kRunningExtreme{.run = runRunningExtreme, .writesAnyView = true};
const NodeTraits traits::kScan{.run = runScan, .writesAnyView = true, .inPlaceInput = 0};

}  // namespace foothill::backends::cpu
