#include <cstring>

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

const char* runCompact(const Job& job) {
  const View& mask = job.inputs[0];
  std::byte* places = job.outputs[0].data;
  int64_t found = 0;
  for (int64_t place = 0; place < mask.shape[0]; ++place) {
    // Every place is written, and the next overwrites a false one, so that there is no branch to mispredict.
    std::memcpy(places + found * sizeof(place), &place, sizeof(place));
    found += mask.data[place * mask.strides[0]] != std::byte{0} ? 1 : 0;
  }
  std::memset(places + found * sizeof(found), 0, (mask.shape[0] - found) * sizeof(found));
  std::memcpy(job.outputs[1].data, &found, sizeof(found));
  return "one pass";
}

}  // namespace

const NodeTraits traits::kScan{.run = runScan, .writesAnyView = true, .inPlaceInput = 0};
const NodeTraits traits::kCompact{.run = runCompact};

}  // namespace foothill::backends::cpu
