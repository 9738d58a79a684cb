#include "backends/reference/nodes.h"
#include "base/error.h"

namespace foothill::backends {

void runMatmul(const ReferenceJob& /*job*/) { fail(FOOTHILL_DECLINED, "it has no Matmul kernel"); }

}  // namespace foothill::backends
