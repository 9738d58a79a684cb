#include "ops/common/product_terms.h"

#include <vector>

namespace foothill::ops {

Value loadForColumns(Graph& g, Input term, int64_t columns) {
  if (!term) return {};
  const int64_t count = term.count() == 1 ? 1 : columns;
  require::shapeIs(term, term.rank() == 2 ? Shape{1, count} : Shape{count});
  return g.strided(term);
}

Value loadForRows(Graph& g, Input term, int64_t rows) {
  if (!term) return {};
  const int64_t count = term.count() == 1 ? 1 : rows;
  require::shapeIs(term, term.rank() == 2 ? Shape{count, 1} : Shape{count});
  return withUnitAxes(g.strided(term), 2 - term.rank());
}

Value loadForGroups(Graph& g, Input term, int64_t groups, int64_t columns) {
  if (!term) return {};
  const Value values = term.rank() == 1 ? unsqueeze(g.strided(term), 0) : g.strided(term);
  if (groups > 1 || values.count() != 1) {
    require::shapeIs(term, term.rank() == 1 && groups == 1 ? Shape{columns} : Shape{groups, columns});
  }
  return values;
}

Value wholeNumbers(Graph& g, std::span<const int64_t> numbers) {
  std::vector<Value> parts;
  for (const int64_t number : numbers)
    parts.push_back(unsqueeze(g.constant(Scalar::ofInteger(number), DType::kI64), 0));
  return concat(parts, 0);
}

}  // namespace foothill::ops
