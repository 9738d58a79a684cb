#include "backends/reference/nodes.h"
#include "base/error.h"

namespace foothill::backends {

void runReduce(const ReferenceJob& /*job*/) { fail(FOOTHILL_DECLINED, "it has no Reduce kernel"); }
void runArgReduce(const ReferenceJob& /*job*/) { fail(FOOTHILL_DECLINED, "it has no ArgReduce kernel"); }
void runScan(const ReferenceJob& /*job*/) { fail(FOOTHILL_DECLINED, "it has no Scan kernel"); }
void runSort(const ReferenceJob& /*job*/) { fail(FOOTHILL_DECLINED, "it has no Sort kernel"); }
void runCompact(const ReferenceJob& /*job*/) { fail(FOOTHILL_DECLINED, "it has no Compact kernel"); }

}  // namespace foothill::backends
