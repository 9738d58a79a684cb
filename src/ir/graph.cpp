#include "ir/graph.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "ir/views.h"

namespace foothill {
namespace {

int bitsOf(DType dtype) {
  return DTypeSet{DType::kI4, DType::kE2M1, DType::kE1M2}.contains(dtype) ? 4 : 8 * sizeOf(dtype);
}

int64_t presenceBits(const NodeKind& kind, List<Value> inputs) {
  int64_t bits = 0;
  for (int place = 0; place + 1 < kind.optionalInputs; ++place) {
    bits |= int64_t{inputs[kind.requiredInputs + place] ? 1 : 0} << place;
  }
  return bits;
}

}  // namespace

Graph::Graph(Arena& arena, const char* name, Chip chip, const NodeKinds& expanded)
    : arena_(arena),
      data_{sizeof data_, name},
      arguments_(arena, 6),
      bindings_(arena, 6),
      values_(arena, 12),
      notes_(arena, 12),
      nodes_(arena, 6),
      resizes_(arena, 0),
      chip_(chip),
      expanded_(expanded) {}

// `numbers` holds the extents and then the strides.
[[gnu::always_inline]] inline Value Graph::addValue(FoothillValueKind kind, DType dtype, int rank,
                                                    const int64_t* numbers) {
  if (values_.size() == kMaxValues) refuse("the call needs a graph of more than {} values, the most", kMaxValues);
  values_.push(kind, static_cast<int32_t>(dtype), rank, -1, numbers, numbers + rank, nullptr);
  notes_.push(-1, false);
  return {this, values_.size() - 1};
}

Value Graph::temporary(DType dtype, Dims shape) {
  const int rank = shape.size();
  if (rank > kMaxRank) refuse("a result of shape {} has more than {} axes", shape, kMaxRank);
  auto* const numbers = arena_.allocate<int64_t>(2 * static_cast<size_t>(rank));
  int64_t count = 1;
  int64_t signs = 0;
  bool overflows = false;
  for (int axis = rank - 1; axis >= 0; --axis) {
    signs |= numbers[axis] = shape[axis];
    numbers[rank + axis] = shape[axis] == 1 ? 0 : count;
    overflows |= __builtin_mul_overflow(count, shape[axis], &count);
  }
  overflows |= __builtin_mul_overflow(count, sizeOf(dtype), &count);
  if (signs < 0) refuse("a result would have shape {}, but an extent must not be negative", shape);
  if (overflows && !isEmpty(shape)) {
    refuse("a {} result of shape {} is too large: its size in bytes must fit in 63 bits", dtype, shape);
  }
  if (count == 0) std::fill_n(numbers + rank, rank, 0);
  return addValue(FOOTHILL_VALUE_TEMPORARY, dtype, rank, numbers);
}

[[gnu::always_inline]] inline Value Graph::addArgument(const char* name, int32_t access, const Binding& binding,
                                                       DType dtype, Dims shape, Dims strides) {
  const int rank = shape.size();
  const bool empty = isEmpty(shape);
  auto* const numbers = arena_.allocate<int64_t>(2 * static_cast<size_t>(rank));
  for (int axis = 0; axis < rank; ++axis) {
    numbers[axis] = shape[axis];
    numbers[rank + axis] = empty || shape[axis] == 1 ? 0 : strides[axis];
  }
  const Value value = addValue(FOOTHILL_VALUE_ARGUMENT, dtype, rank, numbers);
  values_[value.id].argument = arguments_.size();
  arguments_.push(name, value.id, access);
  bindings_.push(binding);
  return value;
}

Value Graph::argument(const Operand& operand, int32_t access) {
  operand.checkRank();
  operand.checkAddressable();
  const int64_t byteOffset = operand.empty() ? 0 : operand.view().offset * sizeOf(operand.dtype());
  return addArgument(operand.name(), access, {operand.slot(), byteOffset}, operand.dtype(), operand.shape(),
                     operand.strides());
}

Value Graph::view(Value base, Dims shape, Dims strides, int64_t offset) {
  const bool empty = isEmpty(shape);
  if (empty) offset = 0;
  if (const int32_t index = base.data().argument; index >= 0) {
    if (elementCount(shape) > INT64_MAX / int64_t{Scalar::kMaxBytes}) refuse("a view of shape {} is too large", shape);
    const Binding binding{bindings_[index].slot, bindings_[index].byteOffset + offset * sizeOf(base.dtype())};
    return addArgument(arguments_[index].name, arguments_[index].access, binding, base.dtype(), shape, strides);
  }
  hasViews_ = true;
  int64_t attributes[1 + kMaxRank] = {offset};
  for (int axis = 0; axis < shape.size(); ++axis) attributes[1 + axis] = empty || shape[axis] == 1 ? 0 : strides[axis];
  return node(FOOTHILL_OP_VIEW, {base}, base.dtype(), shape, {attributes, attributes + 1 + shape.size()});
}

Value Graph::reinterpret(Value argument, DType dtype, int axis) {
  const int32_t index = argument.data().argument;
  if (index < 0) fail(kStatusInternal, "only an argument can be read as {}", dtype);
  Binding binding = bindings_[index];
  Shape shape(argument.shape());
  Shape strides(stridesOf(argument.data()));
  if (const int from = bitsOf(argument.dtype()), to = bitsOf(dtype); from != to) {
    const auto recounted = [&](int64_t elements) {
      return from > to ? elements * (from / to) : elements / (to / from);
    };
    axis = fromEnd(axis, shape.size());
    for (int other = 0; other < shape.size(); ++other) strides[other] = other == axis ? 1 : recounted(strides[other]);
    shape[axis] = recounted(shape[axis]);
    // An argument's offset gave each 4-bit element a byte.
    if (from == 4) binding.byteOffset /= 2;
  }
  return addArgument(arguments_[index].name, arguments_[index].access, binding, dtype, shape, strides);
}

[[gnu::always_inline]] inline void Graph::use(int32_t value) {
  usedCount_ += std::exchange(notes_[value].used, true) ? 0 : 1;
}

void Graph::addNode(FoothillOp op, List<Value> inputs, int32_t firstOutput, int outputCount, List<int64_t> attributes) {
  auto* const ids = arena_.allocate<int32_t>(inputs.size() + outputCount);
  int32_t* outputs = ids;
  for (const Value input : inputs) {
    if (input) use(*outputs++ = input.id);
  }
  for (int position = 0; position < outputCount; ++position) {
    outputs[position] = firstOutput + position;
    notes_[firstOutput + position].producer = nodes_.size();
  }
  const NodeKind& kind = kNodeKinds[op];
  const size_t attributeCount = attributes.size() + (kind.endsInPresent ? 1 : 0);
  int64_t* const numbers = attributeCount == 0 ? nullptr : arena_.allocate<int64_t>(attributeCount);
  std::copy(attributes.begin(), attributes.end(), numbers);
  if (kind.endsInPresent) numbers[attributes.size()] = presenceBits(kind, inputs);
  nodes_.push(op, static_cast<int32_t>(outputs - ids), outputCount, static_cast<int32_t>(attributeCount), ids, outputs,
              numbers);
}

Outputs Graph::node(FoothillOp op, List<Value> inputs, List<Result> results, List<int64_t> attributes) {
  const Value first{this, values_.size()};
  for (const Result& result : results) temporary(result.dtype, result.shape);
  addNode(op, inputs, first.id, static_cast<int>(results.size()), attributes);
  return {first};
}

Value Graph::contiguous(const Operand& input) {
  const Value view = argument(input, FOOTHILL_ACCESS_READ);
  return input.contiguous() ? view : node(FOOTHILL_OP_CONTIGUOUS, {view}, input.dtype(), input.shape());
}

Value Graph::constant(const Scalar& scalar, DType dtype) {
  // Having no axes, a constant keeps its bytes where the extents would be.
  auto* const bytes = arena_.allocate<int64_t>(Scalar::kMaxBytes / sizeof(int64_t));
  const Value value = addValue(FOOTHILL_VALUE_CONSTANT, dtype, 0, bytes);
  values_[value.id].constant = std::memcpy(bytes, scalar.to(dtype).bytes(), Scalar::kMaxBytes);
  return value;
}

Value Graph::elementwise(FoothillOp op, List<Value> inputs, DType result, List<int64_t> attributes) {
  Dims common = inputs[0].shape();
  for (const Value input : inputs.subspan(1)) {
    if (broadcastsTo(input.shape(), common)) continue;
    Shape mixed(common);
    if (!broadcastInto(mixed, input.shape())) refuse("the shapes {} and {} do not broadcast", common, input.shape());
    common = {arena_.copy<int64_t>({Dims(mixed).begin(), Dims(mixed).end()}).data(), mixed.size()};
  }
  return node(op, inputs, result, common, attributes);
}

void Graph::store(Value value, Value target) {
  const FoothillValue& output = target.data();
  if (output.kind != FOOTHILL_VALUE_ARGUMENT || !broadcastsTo(value.shape(), target.shape())) {
    fail(kStatusInternal, "a result of shape {} does not fit {} of shape {}", value.shape(),
         output.argument < 0 ? "a temporary" : arguments_[output.argument].name, target.shape());
  }
  if (isEmpty(target.shape()) && (producer(value) == nullptr || !scattersSomething(*producer(value), values_.begin())))
    return;
  if (hasViews_) undoView(value, target);
  addNode(FOOTHILL_OP_VIEW_COPY, {cast(value, target.dtype())}, target.id, 1, {});
  notes_[target.id].producer = -1;
  use(target.id);
}

void Graph::resize(const Operand& output, Dims shape, int axis, Value count) {
  const int64_t byteOffset = resizes_.size() * int64_t{sizeof(int64_t)};
  store(count, addArgument("count", FOOTHILL_ACCESS_WRITE, {Binding::kCounts, byteOffset}, DType::kI64, {}, {}));
  resizes_.push(output.slot(), Dims(arena_.copy<int64_t>({shape.begin(), shape.end()}).data(), shape.size()), axis);
}

void Graph::expectFalse(Value mistaken, const char* complaint) {
  store(mistaken, addArgument("count", FOOTHILL_ACCESS_WRITE, {Binding::kCounts, 0}, DType::kI64, mistaken.shape(),
                              stridesOf(mistaken.data())));
  complaint_ = complaint;
}

void Graph::finish() {
  if (usedCount_ < values_.size()) dropUnused();
  data_ = {sizeof data_,  data_.name,         arguments_.size(), values_.size(),
           nodes_.size(), arguments_.begin(), values_.begin(),   nodes_.begin()};
}

void Graph::copyArgumentNames() {
  for (FoothillArgument& argument : arguments_) {
    argument.name = arena_.copy<char>({argument.name, std::strlen(argument.name) + 1}).data();
  }
}

void Graph::dropUnused() {
  constexpr int32_t kDropped = -1;
  const std::span<int32_t> newIds = arena_.filled<int32_t>(values_.size(), kDropped);
  const auto isNeeded = [&](const FoothillNode& node) {
    return node.op == FOOTHILL_OP_VIEW_COPY ||
           std::ranges::any_of(outputsOf(node), [&](int32_t output) { return newIds[output] != kDropped; });
  };
  for (int index = nodes_.size() - 1; index >= 0; --index) {
    if (!isNeeded(nodes_[index])) continue;
    for (const int32_t input : inputsOf(nodes_[index])) newIds[input] = 0;
    for (const int32_t output : outputsOf(nodes_[index])) newIds[output] = 0;
  }

  int valueCount = 0;
  int argumentCount = 0;
  for (int id = 0; id < values_.size(); ++id) {
    if (newIds[id] == kDropped) continue;
    newIds[id] = valueCount;
    FoothillValue& value = values_[valueCount++] = values_[id];
    if (value.argument < 0) continue;
    bindings_[argumentCount] = bindings_[value.argument];
    arguments_[argumentCount] = arguments_[value.argument];
    arguments_[argumentCount].value = newIds[id];
    value.argument = argumentCount++;
  }
  int nodeCount = 0;
  for (const FoothillNode& node : nodes_) {
    if (!isNeeded(node)) continue;
    // The outputs follow the inputs in one array of this graph's.
    for (int32_t& id : std::span(const_cast<int32_t*>(node.inputs), node.inputCount + node.outputCount))
      id = newIds[id];
    nodes_[nodeCount++] = node;
  }
  values_.shrinkTo(valueCount);
  arguments_.shrinkTo(argumentCount);
  bindings_.shrinkTo(argumentCount);
  nodes_.shrinkTo(nodeCount);
}

}  // namespace foothill
