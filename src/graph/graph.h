#pragma once

#include <initializer_list>

#include "base/chip.h"
#include "base/scalar.h"
#include "graph/operand.h"
#include "graph/values.h"

namespace foothill {

// A value of the graph that is being built.
struct Value {
  int32_t id;
};

// Builds a FoothillGraph in place, with copies of all that it needs and no allocation.
class Graph {
 public:
  // Where an argument's address comes from: a descriptor of the call, and the view's offset from its base.
  struct Binding {
    int slot;
    int64_t byteOffset;
  };

  Graph(const char* name, Chip chip);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Chip chip() const { return chip_; }
  const FoothillGraph& data() const { return data_; }
  const Binding& binding(int argument) const { return bindings_[argument]; }
  DType dtype(Value value) const { return dtypeOf(values_[value.id]); }
  Dims shape(Value value) const { return shapeOf(values_[value.id]); }

  // The operand as it lies in memory. For views that a dense copy would inflate, such as an expanded index.
  Value strided(const Operand& input) { return argument(input, FOOTHILL_ACCESS_READ); }
  // Adds no node for a dense view.
  Value contiguous(const Operand& input);
  // The elements in row-major order, with rank 1.
  Value flattened(const Operand& input);
  // Converted by the rules for scalars.
  Value constant(const Scalar& scalar, DType dtype);
  // Adds no node for the same dtype.
  Value cast(Value value, DType to) {
    return dtype(value) == to ? value : node(FOOTHILL_OP_CAST, {value}, to, shape(value));
  }

  // Broadcasts the inputs. The result has the dtype of the first, or `result`.
  Value elementwise(FoothillOp op, std::initializer_list<Value> inputs) {
    return elementwise(op, inputs, dtype(*inputs.begin()));
  }
  Value elementwise(FoothillOp op, std::initializer_list<Value> inputs, DType result,
                    std::initializer_list<int64_t> attributes = {});
  // Any other node.
  Value node(FoothillOp op, std::initializer_list<Value> inputs, DType result, Dims shape,
             std::initializer_list<int64_t> attributes = {});

  // `value` must have the output's dtype, and broadcast to its shape.
  void viewCopy(Value value, const Operand& output);

 private:
  static constexpr int kMaxAttributes = 4;

  struct ValueStorage {
    int64_t shape[kMaxRank];
    int64_t strides[kMaxRank];
  };
  struct NodeStorage {
    int32_t inputs[kMaxNodeInputs];
    int32_t output;
    int64_t attributes[kMaxAttributes];
  };

  Value addValue(FoothillValueKind kind, DType dtype, int rank);
  Value temporary(DType dtype, Dims shape);
  Value argument(const Operand& operand, int32_t access);
  void addNode(FoothillOp op, std::initializer_list<Value> inputs, Value output,
               std::initializer_list<int64_t> attributes);

  // The arrays are left uninitialised: clearing them would cost a small call more than its work.
  FoothillGraph data_;
  Chip chip_;
  FoothillArgument arguments_[kMaxArguments];
  Binding bindings_[kMaxArguments];
  FoothillValue values_[kMaxValues];
  FoothillNode nodes_[kMaxNodes];
  ValueStorage valueStorage_[kMaxValues];
  NodeStorage nodeStorage_[kMaxNodes];
};

}  // namespace foothill
