#pragma once

#include <vector>

#include "math/recurrence.h"
#include "ops/common/definition.h"

namespace foothill::ops {

// The layers of an LSTM or a GRU. A "run" is one direction of one layer; PyTorch's tensors list them layer by layer.
class Stack {
 public:
  struct Form {
    int gates;  // 4 for an LSTM, and 3 for a GRU
    Input input;
    InputList params;
    OptionalInput batchSizes;
    bool hasBias;
    int64_t numLayers;
    bool bidirectional;
    bool batchFirst;
  };
  // What training keeps of each run. A GRU has no c and no tanhOfC.
  struct Saved {
    std::array<const NamedArray<Operand>*, 4> gates;
    const NamedArray<Operand>* h;
    const NamedArray<Operand>* c = nullptr;
    const NamedArray<Operand>* tanhOfC = nullptr;
  };
  // Of the input or the output, and of the first or the last states. Absent ones are 0, or are not written.
  struct Ends {
    Operand steps;
    Operand h;
    Operand c = {};
  };

  Stack(Graph& g, const Form& form, OptionalInput h, OptionalInput c);

  // `saved` may be null.
  void forward(const Ends& out, const Saved* saved) const;
  // `gradParams` may be empty.
  void backward(const Saved& saved, const Ends& gradOut, const Ends& gradIn, std::span<const Operand> gradParams) const;

 private:
  void measureInput();
  void requireParams() const;
  void requireSaved(const Saved& saved) const;
  // As [T, B, width], whatever the tensor's layout.
  Shape stepsShape(Input steps, int64_t width) const;
  Value loadSteps(OptionalInput steps, int64_t width) const;
  void storeSteps(Value value, OptionalOutput steps) const;
  Value loadState(OptionalInput states, int run) const;
  void storeState(Value value, OptionalOutput states, int run) const;
  RecurrentLayer layerOf(int run) const;
  // The outputs of a layer's runs, side by side.
  Value outputOf(const std::vector<Value>& hs) const;

  Graph& g_;
  Form form_;
  Operand h_;
  Operand c_;
  int directions_;
  int paramsPerRun_;
  int runs_ = 0;
  int64_t steps_ = 0;
  int64_t batch_ = 0;
  int64_t width_ = 0;
  Value active_;
};

}  // namespace foothill::ops
