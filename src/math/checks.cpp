#include "math/checks.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Value checked(Value x, Value holds, FoothillRequirement requirement) {
  if (holds.count() == 0) return x;
  const Value line = flatten(holds);
  const Value passed = composite(FOOTHILL_OP_CHECK, {line}, {DType::kBool, {}}, {requirement}, [&] {
    return reshape(amin(equal(checkedIndex(cast(~line, DType::kI32), 1), 0), 0), {});
  });
  return where(passed, x, 0);
}

}  // namespace foothill
