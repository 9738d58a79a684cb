#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "base/arena.h"
#include "base/chip.h"
#include "base/scalar.h"
#include "ir/operand.h"
#include "ir/values.h"

namespace foothill {

class Graph;

// A value of the graph that is being built. The default one stands for an absent input, and converts to false.
struct Value {
  Graph* graph = nullptr;
  int32_t id = -1;

  explicit operator bool() const { return graph != nullptr; }
  const FoothillValue& data() const;
  DType dtype() const { return dtypeOf(data()); }
  Dims shape() const { return shapeOf(data()); }
  int rank() const { return data().rank; }
  int64_t count() const { return elementCount(shape()); }
  // A negative axis counts from the end.
  int64_t extent(int axis) const { return shape()[axis < 0 ? axis + rank() : axis]; }
};

// The items of a braced list or of a container, for the length of a call.
template <class T>
class List : public std::span<const T> {
 public:
  using std::span<const T>::span;
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
};

// The dtype and shape of a node's output.
struct Result {
  DType dtype;
  Dims shape;
};

// The outputs of a node that has several.
struct Outputs {
  Value first;
  Value operator[](int position) const { return {first.graph, first.id + position}; }
};

// Builds a FoothillGraph in an arena, with copies of all that it needs. Whatever no store depends on is dropped, and
// a store to an empty tensor is no store, so a definition needs no special case for either.
class Graph {
 public:
  static constexpr int kMaxValues = 1 << 21;

  // Where an argument's address comes from: a descriptor of the call, and the view's offset from its base.
  struct Binding {
    static constexpr int kCounts = -1;  // no descriptor, but the counts that lie at the end of the workspace
    int slot;
    int64_t byteOffset;
  };

  // An output that phase two gives a dense `shape`, whose extent on `axis` is a count. Counts lie in this order.
  struct Resize {
    int slot;
    Dims shape;
    int axis;
  };

  Graph(Arena& arena, const char* name, Chip chip, const NodeKinds& expanded = {});
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Chip chip() const { return chip_; }
  // Such a graph never runs. It tells how much workspace the call could take with other lengths.
  void takeLongestSequences() { takesLongest_ = true; }
  bool takesLongestSequences() const { return takesLongest_; }

  // ---- Reading

  // The operand as it lies in memory, whatever its storage shape says. For nodes that read through strides, such as
  // a product's weights, and for views that a dense copy would inflate, such as an expanded index.
  Value strided(const Operand& input) { return argument(input.unbounded(), FOOTHILL_ACCESS_READ); }
  // As the vendor's Contiguous, this refuses a strided view that leaves its storage shape. It costs no copy.
  Value contiguous(const Operand& input);
  // Contiguous, then Cast.
  Value load(const Operand& input, DType dtype) { return cast(contiguous(input), dtype); }
  Value load(const Operand& input) { return contiguous(input); }
  // With F16 and BF16 as F32, so that a formula of several nodes rounds only once.
  Value loadWide(const Operand& input) { return load(input, widened(input.dtype())); }
  // Of rank 0, converted by the rules for scalars.
  Value constant(const Scalar& scalar, DType dtype);
  Value constant(double number, DType dtype) { return constant(Scalar::ofDouble(number), dtype); }

  // ---- Computing; src/math has a function for each kind of node

  // Adds no node for the same dtype.
  Value cast(Value value, DType to) {
    return value.dtype() == to ? value : node(FOOTHILL_OP_CAST, {value}, to, value.shape());
  }
  // Broadcasts the inputs.
  Value elementwise(FoothillOp op, List<Value> inputs, DType result, List<int64_t> attributes = {});
  // An optional input may be absent. The attribute `present` is added here.
  Value node(FoothillOp op, List<Value> inputs, DType result, Dims shape, List<int64_t> attributes = {}) {
    const Value output = temporary(result, shape);
    addNode(op, inputs, output.id, 1, attributes);
    return output;
  }
  Outputs node(FoothillOp op, List<Value> inputs, List<Result> results, List<int64_t> attributes = {});

  // Whether the backend may be offered this kind of composite.
  bool keeps(FoothillOp op) const { return !expanded_[op]; }

  // ---- Writing

  // An output, to be stored to. The functions of layout.h that only move strides give parts and arrangements of it.
  Value target(const Operand& output) { return argument(output, FOOTHILL_ACCESS_WRITE); }
  // Cast, then ViewCopy. `value` must broadcast to the output's shape. An absent output takes nothing.
  void store(Value value, const Operand& output) {
    if (output) store(value, target(output));
  }
  void store(Value value, Value target);
  // Phase two waits for the work, and then gives `output` this shape, dense, with `count` as its extent on `axis`.
  void resize(const Operand& output, Dims shape, int axis, Value count);
  // For checking mode, which reports the static `complaint` after a launch that finds the one BOOL true. It lies where
  // a count would, so a graph has at most one, and then resizes nothing.
  void expectFalse(Value mistaken, const char* complaint);

  // ---- For the functions that rearrange values

  // Null for an argument or a constant. It lasts until the next node is added.
  const FoothillNode* producer(Value value) const {
    return notes_[value.id].producer < 0 ? nullptr : &nodes_[notes_[value.id].producer];
  }
  // Other strides over an argument's memory or a value's elements, from `offset` elements on.
  Value view(Value base, Dims shape, Dims strides, int64_t offset);
  // An argument's memory as elements of another dtype. If their size differs, the elements lie side by side along
  // `axis`, whose extent changes, and the caller has checked that every stride and the offset still count whole ones.
  Value reinterpret(Value argument, DType dtype, int axis = -1);

  // ---- The finished graph

  void finish();
  // For names that do not last, as those of a list's members.
  void copyArgumentNames();
  const FoothillGraph& data() const { return data_; }
  const Binding& binding(int argument) const { return bindings_[argument]; }
  std::span<const Resize> resizes() const { return {resizes_.begin(), resizes_.end()}; }
  const char* complaint() const { return complaint_; }
  size_t countCount() const { return resizes().size() + (complaint_ != nullptr ? 1 : 0); }

 private:
  friend Value;

  struct Notes {
    int32_t producer;
    bool used;
  };

  Value addValue(FoothillValueKind kind, DType dtype, int rank, const int64_t* numbers);
  Value addArgument(const char* name, int32_t access, const Binding& binding, DType dtype, Dims shape, Dims strides);
  Value temporary(DType dtype, Dims shape);
  Value argument(const Operand& operand, int32_t access);
  void addNode(FoothillOp op, List<Value> inputs, int32_t firstOutput, int outputCount, List<int64_t> attributes);
  void use(int32_t value);
  void dropUnused();

  Arena& arena_;
  FoothillGraph data_;
  ArenaVector<FoothillArgument> arguments_;
  ArenaVector<Binding> bindings_;
  ArenaVector<FoothillValue> values_;
  ArenaVector<Notes> notes_;
  ArenaVector<FoothillNode> nodes_;
  ArenaVector<Resize> resizes_;
  int usedCount_ = 0;
  Chip chip_;
  NodeKinds expanded_;
  const char* complaint_ = nullptr;
  bool hasViews_ = false;
  bool takesLongest_ = false;
};

inline const FoothillValue& Value::data() const { return graph->values_[id]; }

// The node `op`, or for a backend that declines its kind the nodes of `formula`, which is its definition.
template <class Formula>
Value composite(FoothillOp op, List<Value> inputs, Result result, List<int64_t> attributes, const Formula& formula) {
  Graph& g = *inputs.front().graph;
  return g.keeps(op) ? g.node(op, inputs, result.dtype, result.shape, attributes) : formula();
}

// With several results, which `formula` gives as an array.
template <size_t kCount, class Formula>
std::array<Value, kCount> composite(FoothillOp op, List<Value> inputs, List<Result> results, List<int64_t> attributes,
                                    const Formula& formula) {
  Graph& g = *inputs.front().graph;
  if (!g.keeps(op)) return formula();
  const Outputs outputs = g.node(op, inputs, results, attributes);
  std::array<Value, kCount> values;
  for (size_t position = 0; position < results.size(); ++position) values[position] = outputs[position];
  return values;
}

inline Value cast(Value x, DType to) { return x.graph->cast(x, to); }
inline Value wide(Value x) { return cast(x, widened(x.dtype())); }

}  // namespace foothill
