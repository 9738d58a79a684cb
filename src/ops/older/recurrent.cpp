// One direction of one layer, with time first and with weights that are the transposes of PyTorch's.
#include "math/recurrence.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

struct Sequences {
  // `width` is the number of hidden units.
  Sequences(const Call& call, int64_t gateCount, int64_t width) : call(call), width(width), sums(gateCount * width) {
    require::notEmpty(call.input(0));
    require::within("the number of hidden units", width, 1);
    // A single step may come without its axis.
    x = call.input(0).rank() == 2 ? unsqueeze(call.floats(0), 0) : call.floatsOfRank(0, 3);

    // For a gradient the wheel lets this word decay to true.
    const auto cell = call.attributes.find("cell_type");
    if (cell != call.attributes.end() && cell->second != Attribute(int64_t{1})) call.choice("cell_type", {"LSTM"});
    call.choice("activation", {"tanh"});
    call.choice("recurrent_activation", {"sigmoid"});
    call.choice("merge_mode", {"concat"});
    call.attribute<std::string>("gate_order");  // its usual value is not PyTorch's order
    gateCount == 4 ? call.choice("gate_order", {"ifjo", "ifco"}) : call.choice("gate_order", {"rzh"});
    call.integer("cell_depth", 0, 1, 1);
    for (const char* name : {"use_peephole", "num_proj", "stateful"}) call.integer(name, 0, 0, 0);
    for (const char* name : {"time_major", "reset_after"}) call.integer(name, 1, 1, 1);
    if (std::abs(call.attribute<float>("keep_prob", 1)) != 1) refuse("keep_prob must be 1 or -1");
    if (call.attribute<float>("cell_clip", -1) != -1) refuse("cell_clip must be -1");
    if (call.attribute<float>("forget_bias", 0) != 0) refuse("forget_bias must be 0");
    layer.reversed = call.choice("direction", {"UNIDIRECTIONAL", "REDIRECTIONAL"}) == 1;
  }

  void takeWeights() {
    layer.inputWeight = transpose(call.floats(1, Shape{x.extent(2), sums}));
    layer.hiddenWeight = transpose(call.floats(2, Shape{width, sums}));
  }
  void takeJoinedWeights() {
    const Value both = transpose(call.floats(1, Shape{x.extent(2) + width, sums}));
    layer.inputWeight = slice(both, 1, 0, x.extent(2));
    layer.hiddenWeight = slice(both, 1, x.extent(2), width);
  }
  // The lengths, or a mask with the shape of the states. One floating number stands for neither.
  void takeLengths(size_t place) {
    if (!call.has(place)) return;
    if (kIntegers.contains(call.input(place).dtype())) {
      layer.active = unsqueeze(iota(call.g, x.extent(0)), 1) < call.integers(place, Shape{x.extent(1)});
    } else if (call.input(place).rank() > 1 || call.input(place).count() != 1) {
      layer.active = notEqual(pick(steps(place), 2, 0), 0);
    }
  }

  Value bias(size_t place) const { return call.optionalFloats(place, Shape{sums}); }
  Value steps(size_t place) const { return call.floats(place, Shape{x.extent(0), x.extent(1), width}); }
  Value state(size_t place) const {
    const Shape shape{x.extent(1), width};
    return call.has(place) ? call.floats(place, shape) : full(call.g, shape, 0, DType::kF32);
  }
  void giveAll(std::initializer_list<Value> results) const {
    size_t place = 0;
    for (const Value result : results) call.give(place++, result);
  }

  const Call& call;
  int64_t width;
  int64_t sums;
  Value x;
  RecurrentLayer layer;
};

Sequences sequencesOf(const Call& call, int64_t gateCount) {
  return {call, gateCount, call.floatsOfRank(1, 2).extent(1) / gateCount};
}

// The bias, the lengths, h and c follow one another from `first` on. The gates are written in training or not.
void runLstm(Sequences& given, size_t first) {
  given.layer.inputBias = given.bias(first);
  given.takeLengths(first + 1);
  given.layer.h = given.state(first + 2);
  given.layer.c = given.state(first + 3);
  const CellResults steps = runLayer(given.x, given.layer);
  const auto [i, f, g, o] = steps.gates;
  given.giveAll({given.layer.masked(steps.h), steps.h, steps.c, i, g, f, o, steps.tanhOfC});
}

// Both versions have these inputs in the same places. Those after them serve options that are refused.
LayerGradients lstmGradients(Sequences& given) {
  given.layer.h = given.state(4);
  given.layer.c = given.state(5);
  given.takeLengths(16);
  const CellResults steps{given.steps(6),
                          given.steps(7),
                          {given.steps(11), given.steps(13), given.steps(12), given.steps(14)},
                          given.steps(15)};
  return layerGradients(given.x, given.layer, steps, given.steps(8), given.state(9), given.state(10));
}

}  // namespace

void lstmOfJoinedWeights(const Call& call) {
  Sequences given = sequencesOf(call, 4);
  given.takeJoinedWeights();
  runLstm(given, 2);
}

void lstm(const Call& call) {
  Sequences given = sequencesOf(call, 4);
  given.takeWeights();
  runLstm(given, 3);
}

void lstmOfJoinedWeightsGradient(const Call& call) {
  Sequences given = sequencesOf(call, 4);
  given.takeJoinedWeights();
  const LayerGradients grads = lstmGradients(given);
  given.giveAll(
      {transpose(concat({grads.inputWeight, grads.hiddenWeight}, 1)), grads.inputBias, grads.x, grads.h, grads.c});
}

void lstmGradient(const Call& call) {
  Sequences given = sequencesOf(call, 4);
  given.takeWeights();
  const LayerGradients grads = lstmGradients(given);
  given.giveAll(
      {transpose(grads.inputWeight), transpose(grads.hiddenWeight), grads.inputBias, grads.x, grads.h, grads.c});
}

void gru(const Call& call) {
  Sequences given = sequencesOf(call, 3);
  given.takeWeights();
  given.layer.inputBias = given.bias(3);
  given.layer.hiddenBias = given.bias(4);
  given.takeLengths(5);
  given.layer.h = given.state(6);
  const CellResults steps = runLayer(given.x, given.layer);
  const auto [r, z, n, hiddenTerm] = steps.gates;
  given.giveAll({given.layer.masked(steps.h), steps.h, z, r, n, hiddenTerm});
}

void gruGradient(const Call& call) {
  // The wheel says no_bias, and yet takes the biases' gradients.
  call.choice("bias_type", {"double_bias", "no_bias"});
  Sequences given = sequencesOf(call, 3);
  given.takeWeights();
  given.layer.h = given.state(4);
  given.takeLengths(12);
  const CellResults steps{.h = given.steps(5),
                          .gates = {given.steps(9), given.steps(8), given.steps(10), given.steps(11)}};
  const LayerGradients grads = layerGradients(given.x, given.layer, steps, given.steps(6), given.state(7), {});
  given.giveAll({transpose(grads.inputWeight), transpose(grads.hiddenWeight), grads.inputBias, grads.hiddenBias,
                 grads.x, grads.h});
}

}  // namespace foothill::ops::older
