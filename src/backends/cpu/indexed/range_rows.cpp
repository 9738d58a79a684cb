#include "backends/cpu/indexed/range_rows.h"

#include <algorithm>

#include "backends/cpu/indexed/ranges.h"
#include "backends/cpu/node_kernel.h"
#include "backends/cpu/tuning.h"
#include "backends/host_memory.h"
#include "kernels/cpu/cast_route.h"
#include "kernels/cpu/convert.h"

namespace foothill::backends::cpu {
namespace {

// Null for an argument or a constant.
const FoothillNode* makerOf(const FoothillGraph& graph, int32_t value) {
  if (graph.values[value].kind != FOOTHILL_VALUE_TEMPORARY) return nullptr;
  const FoothillNode* node = graph.nodes;
  while (node->outputs[0] != value) ++node;
  return node;
}

// Rows are read through their strides, so Contiguous has nothing to do.
const FoothillValue& behindContiguous(const FoothillGraph& graph, int32_t value) {
  const FoothillNode* maker = makerOf(graph, value);
  return graph.values[maker != nullptr && maker->op == FOOTHILL_OP_CONTIGUOUS ? maker->inputs[0] : value];
}

bool holdsRows(const FoothillValue& value) {
  return value.kind == FOOTHILL_VALUE_ARGUMENT && value.rank > 0 && value.strides[value.rank - 1] == 1;
}

bool writesOneArgument(const FoothillGraph& graph) {
  return std::ranges::count(nodesOf(graph), FOOTHILL_OP_VIEW_COPY, &FoothillNode::op) == 1;
}

// Calls write(to, from) with the offsets, in elements, of each row of the axes from `axis` on.
template <class Write>
void forEachRow(const FoothillValue& table, const FoothillValue& updates, int axis, int64_t to, int64_t from,
                const Write& write) {
  if (axis == updates.rank - 1) return write(to, from);
  for (int64_t turn = 0; turn < updates.shape[axis]; ++turn) {
    forEachRow(table, updates, axis + 1, to + turn * table.strides[axis], from + turn * updates.strides[axis], write);
  }
}

}  // namespace

RangeRows::Operand RangeRows::operandOf(const FoothillValue& value) { return {&value, spanOf({value, 0})}; }

bool RangeRows::adopt(const FoothillGraph& graph) {
  const FoothillNode& copy = graph.nodes[graph.nodeCount - 1];
  const FoothillNode* scatter = makerOf(graph, copy.inputs[0]);
  if (scatter == nullptr || scatter->op != FOOTHILL_OP_SCATTER_RANGES || !writesOneArgument(graph)) return false;
  const FoothillNode* maker = makerOf(graph, scatter->inputs[2]);
  const bool quantises = maker != nullptr && maker->op == FOOTHILL_OP_QUANTIZE;

  const FoothillValue& table = graph.values[copy.outputs[0]];
  const FoothillValue& self = behindContiguous(graph, scatter->inputs[0]);
  const FoothillValue& indices = behindContiguous(graph, scatter->inputs[1]);
  const FoothillValue& updates = behindContiguous(graph, quantises ? maker->inputs[0] : scatter->inputs[2]);
  if (!holdsRows(self) || !holdsRows(updates) || indices.kind != FOOTHILL_VALUE_ARGUMENT) return false;
  channels_ = updates.shape[updates.rank - 1];
  if (channels_ < kShortRow || elementCount(shapeOf(updates)) > kRangeRowsElements) return false;
  if (shapeOf(updates) != shapeOf(graph.values[scatter->inputs[2]])) return false;
  if (shapeOf(self) != shapeOf(table) || stridesOf(self) != stridesOf(table) || mayOverlapItself(table)) return false;

  kernel_ = quantises ? kernelOfNode(graph, *maker) : copyKernel(sizeOf(dtypeOf(table)));
  if (!kernel_) return false;
  for (int parameter = 0; parameter < parameterCount(); ++parameter) {
    if (!adoptParameter(graph, maker->inputs[parameter + 1], parameters_[parameter])) return false;
  }
  axis_ = static_cast<int32_t>(scatter->attributes[0]);
  selfArgument_ = self.argument;
  table_ = operandOf(table);
  indices_ = operandOf(indices);
  updates_ = operandOf(updates);
  return true;
}

bool RangeRows::adoptParameter(const FoothillGraph& graph, int32_t value, Parameter& parameter) const {
  const FoothillNode* maker = makerOf(graph, value);
  const bool isCast = maker != nullptr && maker->op == FOOTHILL_OP_CAST;
  const FoothillValue& source = graph.values[isCast ? maker->inputs[0] : value];
  parameter = {operandOf(source), {}};
  if (source.kind == FOOTHILL_VALUE_CONSTANT) return !isCast;
  if (!holdsRows(source) || source.rank != 1) return false;
  if (!isCast) return true;
  const CastRoute route(dtypeOf(source), DType::kF32);
  parameter.toF32 = *route.begin();
  return route.end() - route.begin() == 1 && channels_ <= kTileElements;
}

bool RangeRows::suits(const FoothillAddress* addresses) const {
  const FoothillAddress table = addresses[table_.value->argument];
  const auto isOutside = [&](const Operand& input) {
    if (input.value->argument < 0) return true;
    const FoothillAddress address = addresses[input.value->argument];
    return address + input.reach.end <= table + table_.reach.begin ||
           table + table_.reach.end <= address + input.reach.begin;
  };
  return addresses[selfArgument_] == table && isOutside(indices_) && isOutside(updates_) &&
         std::all_of(parameters_, parameters_ + parameterCount(),
                     [&](const Parameter& parameter) { return isOutside(parameter.source); });
}

void RangeRows::run(const FoothillAddress* addresses) const {
  const auto dataOf = [&](const Operand& operand) { return hostPointer(addresses[operand.value->argument]); };
  const FoothillValue& table = *table_.value;
  const FoothillValue& indices = *indices_.value;
  const FoothillValue& updates = *updates_.value;
  const Ranges ranges({dataOf(indices_), dtypeOf(indices), shapeOf(indices), stridesOf(indices)}, shapeOf(table), axis_,
                      updates.shape[axis_]);

  Row row{};
  const std::byte* perChannel[kMaxParameters] = {};
  alignas(kCacheLine) std::byte converted[kMaxParameters][kTileElements * sizeof(float)];
  for (int position = 0; position < parameterCount(); ++position) {
    const auto& [source, toF32] = parameters_[position];
    const std::byte*& input = perChannel[position];
    if (source.value->kind == FOOTHILL_VALUE_CONSTANT) {
      input = static_cast<const std::byte*>(source.value->constant);
      row.repeated |= 2 << position;
    } else if (toF32) {
      runRow(toF32, {.out = converted[position], .in = {dataOf(source)}, .count = channels_});
      input = converted[position];
    } else {
      input = dataOf(source);
    }
  }

  const auto write = [&, target = dataOf(table_), source = dataOf(updates_)](int64_t to, int64_t from) {
    row.out = target + to * kernel_.outSize;
    row.in[0] = source + from * kernel_.inSizes[0];
    row.in[1] = perChannel[0];
    row.in[2] = perChannel[1];
    row.count = channels_;
    runRow(kernel_, row);
  };
  int firstAxis = 1;
  while (updates.shape[firstAxis] == 1) ++firstAxis;
  for (int64_t range = 0; range < ranges.count(); ++range) {
    const int64_t place = ranges.batch(range) * table.strides[0] + ranges.start(range) * table.strides[axis_];
    forEachRow(table, updates, firstAxis, place, range * updates.strides[0], write);
  }
}

}  // namespace foothill::backends::cpu
