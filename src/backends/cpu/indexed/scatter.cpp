#include "backends/cpu/indexed/scatter.h"

#include "backends/cpu/indexed/index_check.h"
#include "backends/cpu/indexed/scatter_job.h"
#include "backends/cpu/map.h"

namespace foothill::backends::cpu {

const char* scatterElements(const View& target, const View& self, const View& index, const View& updates, int axis,
                            FoothillReduce reduce, bool wrap) {
  checkIndices(index, IndexRange::into(target.shape[axis], wrap));
  if (!self.sameAs(target)) runProgram(Program(target, self));

  const ScatterJob job({target, index, updates, axis}, reduce);
  const int64_t updateStep = job.across.steps[ScatterJob::kValues];
  const bool byRows =
      reduce <= FOOTHILL_REDUCE_MUL && job.isRow(job.across) && (updateStep == 0 || updateStep == target.size());
  return byRows ? scatterRows(job) : scatterStrips(job);
}

}  // namespace foothill::backends::cpu
