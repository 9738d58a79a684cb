#include "graph/graph.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace foothill {
namespace {

[[noreturn, gnu::cold]] void failForRoom(size_t most, const char* what) {
  fail(kStatusInternal, "the graph needs more than {} {}", most, what);
}

inline void requireRoom(size_t needed, size_t most, const char* what) {
  if (needed > most) failForRoom(most, what);
}

}  // namespace

Graph::Graph(const char* name, Chip chip)  // NOLINT(cppcoreguidelines-pro-type-member-init)
    : data_{sizeof data_, name, 0, 0, 0, arguments_, values_, nodes_}, chip_(chip) {}

[[gnu::always_inline]] inline Value Graph::addValue(FoothillValueKind kind, DType dtype, int rank) {
  requireRoom(static_cast<size_t>(data_.valueCount) + 1, kMaxValues, "values");
  requireRoom(static_cast<size_t>(rank), kMaxRank, "axes");
  const int32_t id = data_.valueCount++;
  values_[id] = {kind,   static_cast<int32_t>(dtype), rank, -1, valueStorage_[id].shape, valueStorage_[id].strides,
                 nullptr};
  return {id};
}

Value Graph::temporary(DType dtype, Dims shape) {
  const Value value = addValue(FOOTHILL_VALUE_TEMPORARY, dtype, shape.size());
  ValueStorage& storage = valueStorage_[value.id];
  int64_t count = 1;
  bool overflows = false;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    storage.shape[axis] = shape[axis];
    storage.strides[axis] = shape[axis] == 1 ? 0 : count;
    overflows |= __builtin_mul_overflow(count, shape[axis], &count);
  }
  overflows |= __builtin_mul_overflow(count, sizeOf(dtype), &count);
  if (overflows && !isEmpty(shape)) {
    refuse("a {} result of shape {} is too large: its size in bytes must fit in 63 bits", dtype, shape);
  }
  return value;
}

Value Graph::argument(const Operand& operand, int32_t access) {
  operand.checkRank();
  operand.checkAddressable();
  requireRoom(static_cast<size_t>(data_.argumentCount) + 1, kMaxArguments, "arguments");
  const Dims shape = operand.shape();
  const Dims strides = operand.strides();
  const bool empty = operand.empty();
  const Value value = addValue(FOOTHILL_VALUE_ARGUMENT, operand.dtype(), shape.size());
  ValueStorage& storage = valueStorage_[value.id];
  for (int axis = 0; axis < shape.size(); ++axis) {
    storage.shape[axis] = shape[axis];
    storage.strides[axis] = empty || shape[axis] == 1 ? 0 : strides[axis];
  }
  const int32_t index = data_.argumentCount++;
  values_[value.id].argument = index;
  arguments_[index] = {operand.name(), value.id, access};
  bindings_[index] = {operand.slot(), empty ? 0 : operand.view().offset * sizeOf(operand.dtype())};
  return value;
}

[[gnu::always_inline]] inline void Graph::addNode(FoothillOp op, std::initializer_list<Value> inputs, Value output,
                                                  std::initializer_list<int64_t> attributes) {
  requireRoom(static_cast<size_t>(data_.nodeCount) + 1, kMaxNodes, "nodes");
  requireRoom(inputs.size(), kMaxNodeInputs, "inputs to a node");
  requireRoom(attributes.size(), kMaxAttributes, "attributes on a node");
  const int32_t index = data_.nodeCount++;
  NodeStorage& storage = nodeStorage_[index];
  nodes_[index] = {op,
                   static_cast<int32_t>(inputs.size()),
                   1,
                   static_cast<int32_t>(attributes.size()),
                   storage.inputs,
                   &storage.output,
                   storage.attributes};
  storage.output = output.id;
  std::transform(inputs.begin(), inputs.end(), storage.inputs, [](Value input) { return input.id; });
  std::copy(attributes.begin(), attributes.end(), storage.attributes);
}

Value Graph::node(FoothillOp op, std::initializer_list<Value> inputs, DType result, Dims shape,
                  std::initializer_list<int64_t> attributes) {
  const Value output = temporary(result, shape);
  addNode(op, inputs, output, attributes);
  return output;
}

Value Graph::contiguous(const Operand& input) {
  const Value view = strided(input);
  if (input.contiguous()) return view;
  return node(FOOTHILL_OP_CONTIGUOUS, {view}, input.dtype(), input.shape());
}

Value Graph::flattened(const Operand& input) {
  if (input.rank() == 1) return contiguous(input);
  const Shape flat{input.count()};
  if (input.contiguous()) return strided(Rearranged(input, flat, Shape{1}));
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (input.shape()[axis] == flat[0]) return contiguous(Rearranged(input, flat, Shape{input.strides()[axis]}));
  }
  return node(FOOTHILL_OP_RESHAPE, {strided(input)}, input.dtype(), flat);
}

Value Graph::constant(const Scalar& scalar, DType dtype) {
  const Value value = addValue(FOOTHILL_VALUE_CONSTANT, dtype, 0);
  // Having no axes, a constant keeps its bytes where the extents would be.
  static_assert(sizeof(ValueStorage::shape) >= Scalar::kMaxBytes);
  values_[value.id].constant = std::memcpy(valueStorage_[value.id].shape, scalar.to(dtype).bytes(), Scalar::kMaxBytes);
  return value;
}

Value Graph::elementwise(FoothillOp op, std::initializer_list<Value> inputs, DType result,
                         std::initializer_list<int64_t> attributes) {
  Shape mixed;
  Dims common = shape(*inputs.begin());
  for (const Value input : std::span(inputs).subspan(1)) {
    if (broadcastsTo(shape(input), common)) continue;
    mixed = Shape(common);
    if (!broadcastInto(mixed, shape(input))) refuse("the shapes {} and {} do not broadcast", common, shape(input));
    common = mixed;
  }
  return node(op, inputs, result, common, attributes);
}

void Graph::viewCopy(Value value, const Operand& output) {
  const Value target = argument(output, FOOTHILL_ACCESS_WRITE);
  if (dtype(value) != output.dtype() || !broadcastsTo(shape(value), output.shape())) {
    fail(kStatusInternal, "a {} result of shape {} does not fit {}, which is {} of shape {}", dtype(value),
         shape(value), output.name(), output.dtype(), output.shape());
  }
  addNode(FOOTHILL_OP_VIEW_COPY, {value}, target, {});
}

}  // namespace foothill
