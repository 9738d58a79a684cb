#include "ops/moe/tokens.h"

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/packed.h"

namespace foothill::ops {

void storeResult(Graph& g, Value result, OptionalOutput out) {
  require::shapeIs(outputIf(true, out), result.shape());
  g.store(result, out);
}

Value loadMoved(Graph& g, Input x) { return kPacked.contains(x.dtype()) ? loadPairs(g, x) : elementsOf(g, x); }

void storeMoved(Graph& g, Value elements, OptionalOutput out) {
  if (!kPacked.contains(outputIf(true, out).dtype())) return storeElements(g, elements, out);
  require::shapeIs(out, withExtent(elements.shape(), elements.rank() - 1, 2 * elements.extent(-1)));
  g.store(elements, pairsTarget(g, out));
}

int64_t choicesPerToken(Input index, int64_t tokenCount) {
  const int64_t share = tokenCount > 0 ? index.count() / tokenCount : 0;
  if (tokenCount < 0 || share * tokenCount != index.count()) {
    refuse("{} has shape {}, but must have equally many members for each of {} tokens", index.name(), index.shape(),
           tokenCount);
  }
  return share;
}

Value loadRowOfChoice(Graph& g, Input index, int64_t rowCount) {
  const Value rows = g.load(index, DType::kI64);
  return rowCount >= index.count() ? rows : where((rows >= rowCount) & (rows < index.count()), kNowhere, rows);
}

Value gradientOfRows(Value gradient, Value rowOfChoice, Value weights, int64_t rowCount) {
  const Shape shape{rowOfChoice.extent(0), rowOfChoice.extent(1), gradient.extent(1)};
  Value terms = unsqueeze(gradient, 1);
  if (weights) terms = cast(wide(terms) * unsqueeze(wide(weights), 2), gradient.dtype());
  const Value sums = sumInto(extentSum("the gradient", rowCount, 1), 0, flatten(rowOfChoice) + 1,
                             flatten(broadcastTo(terms, shape), 0, 1));
  return slice(sums, 0, 1, rowCount);
}

Value gradientOfWeights(Value gradient, Value rowOfChoice, Value rows) {
  const Value chosen = splitAxis(rowsOrZeros(rows, flatten(rowOfChoice)), 0, rowOfChoice.shape());
  return pick(sum(wide(chosen) * wide(unsqueeze(gradient, 1)), 2), 2, 0);
}

void require::given(OptionalInput input, const char* reason) {
  if (!input) fail(kStatusNull, "{} is null, but is needed, since {}", input.name(), reason);
}

void require::notGiven(OptionalInput input, const char* reason) {
  if (input) refuse("{} is given, but must be null, since {}", input.name(), reason);
}

}  // namespace foothill::ops
