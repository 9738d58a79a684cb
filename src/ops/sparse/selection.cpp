#include "ops/sparse/selection.h"

#include <algorithm>
#include <vector>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/products.h"

namespace foothill::ops {
namespace {

bool differsByGroup(const KeySelection& s) { return s.used.extent(1) > 1; }

std::vector<Value> indicesOf(const KeySelection& s) {
  std::vector<Value> indices{flatten(s.pages), flatten(s.slots)};
  const Dims shape = s.used.shape();
  if (differsByGroup(s)) indices.push_back(flatten(broadcastTo(iotaAlong(*s.used.graph, shape, 1), shape)));
  return indices;
}

// [r, G, g, D] as [G, r * g, D].
Value stackedByGroup(Value rows) { return flatten(transpose(rows, 0, 1), 1, 2); }

}  // namespace

Value KeySelection::read(Value cache) const {
  const Value rows = selectAt(cache, 0, indicesOf(*this), NegativeIndices::kFault);
  if (differsByGroup(*this)) return splitAxis(rows, 0, used.shape());
  return transpose(splitAxis(rows, 0, Shape{used.extent(0), keys()}), 1, 2);
}

Value KeySelection::added(Value total, Value gradient) const {
  const Value terms = cleaned(gradient);
  const Value rows = differsByGroup(*this) ? flatten(terms, 0, 2) : flatten(transpose(terms, 1, 2), 0, 1);
  return updateAt(total, 0, indicesOf(*this), rows, FOOTHILL_REDUCE_ADD, NegativeIndices::kFault);
}

Value KeySelection::times(Value rows, Value matrices) {
  if (matrices.extent(0) == rows.extent(0)) return matmul(rows, matrices, DType::kF32);
  const Value products = matmul(stackedByGroup(rows), pick(matrices, 0, 0), DType::kF32);
  return transpose(splitAxis(products, 1, Shape{rows.extent(0), rows.extent(2)}), 0, 1);
}

Value KeySelection::sumsForKeys(Value factors, Value rows) const {
  if (used.extent(0) == count) return matmul(transpose(factors), rows, DType::kF32);
  const Value real = where(amax(seen, 3), rows, 0);
  return unsqueeze(matmul(transpose(stackedByGroup(factors)), stackedByGroup(real), DType::kF32), 0);
}

int64_t rowsOfChunk(int64_t allRows, int64_t elementsOfRow, int64_t leastElements) {
  constexpr int64_t kChunkElements = int64_t{1} << 23;
  constexpr int64_t kMostChunks = 4096;
  return std::max(std::max(kChunkElements, leastElements) / std::max<int64_t>(elementsOfRow, 1),
                  allRows / kMostChunks + 1);
}

}  // namespace foothill::ops
