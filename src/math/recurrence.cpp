#include "math/recurrence.h"

#include <vector>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"
#include "math/products.h"

namespace foothill {
namespace {

// As the node Recurrence has them.
struct Step {
  Value h;
  Value gates;
  Value c;
};

Value sigmoidSlope(Value y) { return y * (1 - y); }

Step gruStep(Value terms, Value product, Value h) {
  const Value r = sigmoid(partOf(terms, 0, 3) + partOf(product, 0, 3));
  const Value z = sigmoid(partOf(terms, 1, 3) + partOf(product, 1, 3));
  const Value hiddenTerm = partOf(product, 2, 3), n = tanh(partOf(terms, 2, 3) + r * hiddenTerm);
  return {n + z * (h - n), concat({r, z, n, hiddenTerm}, -1)};
}

Value lstmGradientTerms(const CellResults& results, Value cBefore, Value gradSteps) {
  const auto [i, f, g, o] = results.gates;
  return concat({gradSteps, o * (1 - square(results.tanhOfC)), f, g * sigmoidSlope(i), cBefore * sigmoidSlope(f),
                 i * (1 - square(g)), results.tanhOfC * sigmoidSlope(o)},
                -1);
}

CellGradients lstmGradientStep(Value terms, Value h, Value c) {
  const auto term = [&](int part) { return partOf(terms, part, 7); };
  const Value a = h + term(0), b = c + term(1) * a;
  return {concat({term(3) * b, term(4) * b, term(5) * b, term(6) * a}, -1), term(2) * b};
}

Step stepOf(FoothillCell cell, Value terms, Value weight, Value bias, const Step& state) {
  if (cell == FOOTHILL_CELL_LSTM_GRADIENT) {
    const CellGradients grads = lstmGradientStep(terms, state.h, state.c);
    return {matmul(grads.sums, weight, DType::kF32), grads.sums, grads.c};
  }
  if (cell == FOOTHILL_CELL_GRU_GRADIENT) {
    const auto scaled = [&, a = state.h + partOf(terms, 0, 5)](int part) { return partOf(terms, part, 5) * a; };
    const Value gates = concat({scaled(2), scaled(3), scaled(4)}, -1);
    return {matmul(gates, weight, DType::kF32) + scaled(1), gates};
  }
  const Value product = matmul(state.h, weight, DType::kF32, bias);
  if (cell == FOOTHILL_CELL_GRU) return gruStep(terms, product, state.h);
  const CellResults results = lstmCell(terms + product, state.c);
  return {results.h, concat(results.gates, -1), results.c};
}

Step recurrence(FoothillCell cell, Value terms, Value weight, Value bias, Step state, Value active, bool reversed) {
  const int64_t count = terms.extent(0), batch = terms.extent(1), width = state.h.extent(1);
  const Shape states{count, batch, width}, none{0};
  const Shape gates{count, batch, (cell == FOOTHILL_CELL_GRU_GRADIENT ? 3 : 4) * width};
  const auto unrolled = [&] {
    std::vector<Value> hs, allGates, cs;
    for (int64_t done = 0; done < count; ++done) {
      const int64_t t = reversed ? count - 1 - done : done;
      const auto ifActive = [&](Value next, const Term& otherwise) {
        return active && next ? where(unsqueeze(pick(active, 0, t), 1), next, otherwise) : next;
      };
      const Step next = stepOf(cell, pick(terms, 0, t), weight, bias, state);
      state = {ifActive(next.h, state.h), ifActive(next.gates, 0), ifActive(next.c, state.c)};
      hs.push_back(state.h);
      allGates.push_back(state.gates);
      cs.push_back(state.c);
    }
    const auto stacked = [&](const std::vector<Value>& steps, Dims shape) {
      if (!steps[0]) return Value();
      const Value all = reshape(concat(steps, 0), shape);
      return reversed ? flip(all, 0) : all;
    };
    return std::array{stacked(hs, states), stacked(allGates, gates), stacked(cs, states)};
  };
  const auto [h, allGates, c] =
      composite<3>(FOOTHILL_OP_RECURRENCE, {terms, weight, state.h, state.c, bias, active},
                   {{DType::kF32, states}, {DType::kF32, gates}, {DType::kF32, state.c ? states : none}},
                   {cell, reversed}, unrolled);
  return {h, allGates, state.c ? c : Value()};
}

// The state that each step began with.
Value statesBefore(Value states, Value initial, bool reversed) {
  const Value first = unsqueeze(initial, 0), rest = slice(states, 0, reversed ? 1 : 0, states.extent(0) - 1);
  return reversed ? concat({rest, first}, 0) : concat({first, rest}, 0);
}

// [T, B, I] by [I, O], as one product.
Value eachStepTimes(Value steps, Value weight, Value bias = {}) {
  return splitAxis(matmul(flatten(steps, 0, 1), weight, DType::kF32, bias), 0, steps.shape().part(0, 2));
}

}  // namespace

Value partOf(Value x, int part, int parts) {
  const int64_t width = x.extent(-1) / parts;
  return slice(x, -1, part * width, width);
}

CellResults lstmCell(Value sums, Value c) {
  const Value i = sigmoid(partOf(sums, 0, 4)), f = sigmoid(partOf(sums, 1, 4));
  const Value g = tanh(partOf(sums, 2, 4)), o = sigmoid(partOf(sums, 3, 4));
  const Value next = f * c + i * g, squashed = tanh(next);
  return {o * squashed, next, {i, f, g, o}, squashed};
}

CellGradients lstmCellGradients(const CellResults& results, Value cBefore, Value gradH, Value gradC) {
  return lstmGradientStep(lstmGradientTerms(results, cBefore, gradH), gradH.graph->constant(0, DType::kF32), gradC);
}

Value RecurrentLayer::last(Value states) const { return pick(states, 0, reversed ? 0 : states.extent(0) - 1); }

Value RecurrentLayer::masked(Value steps) const { return active ? where(unsqueeze(active, 2), steps, 0) : steps; }

CellResults runLayer(Value x, const RecurrentLayer& layer) {
  const Value terms = eachStepTimes(x, transpose(layer.inputWeight), layer.inputBias);
  const Step steps = recurrence(layer.c ? FOOTHILL_CELL_LSTM : FOOTHILL_CELL_GRU, terms, transpose(layer.hiddenWeight),
                                layer.hiddenBias, {.h = layer.h, .c = layer.c}, layer.active, layer.reversed);
  const auto gate = [&](int part) { return partOf(steps.gates, part, 4); };
  return {steps.h, steps.c, {gate(0), gate(1), gate(2), gate(3)}, steps.c ? tanh(steps.c) : Value()};
}

LayerGradients layerGradients(Value x, const RecurrentLayer& layer, const CellResults& steps, Value gradSteps,
                              Value gradH, Value gradC) {
  const Value hBefore = statesBefore(steps.h, layer.h, layer.reversed);
  const auto backwards = [&](FoothillCell cell, Value terms) {
    return recurrence(cell, terms, layer.hiddenWeight, {}, {.h = gradH, .c = gradC}, layer.active, !layer.reversed);
  };
  Step grads;
  Value inputSums;
  if (layer.c) {
    const Value cBefore = statesBefore(steps.c, layer.c, layer.reversed);
    grads = backwards(FOOTHILL_CELL_LSTM_GRADIENT, lstmGradientTerms(steps, cBefore, gradSteps));
    inputSums = grads.gates;
  } else {
    const auto [r, z, n, hiddenTerm] = steps.gates;
    const Value slope = (1 - z) * (1 - square(n));
    grads = backwards(
        FOOTHILL_CELL_GRU_GRADIENT,
        concat({gradSteps, z, slope * hiddenTerm * sigmoidSlope(r), (hBefore - n) * sigmoidSlope(z), slope * r}, -1));
    // The input's term of n does not pass through r.
    const Value total = gradSteps + statesBefore(grads.h, gradH, !layer.reversed);
    inputSums = concat({slice(grads.gates, -1, 0, 2 * n.extent(-1)), layer.masked(total * slope)}, -1);
  }
  const auto ofWeight = [](Value sums, Value factor) {
    return matmul(transpose(flatten(sums, 0, 1)), flatten(factor, 0, 1), DType::kF32);
  };
  const auto ofBias = [](Value sums) { return flatten(sum(sums, Axes::range(0, 2))); };
  const auto ofInitial = [&](Value carried) { return pick(carried, 0, layer.reversed ? x.extent(0) - 1 : 0); };
  const Value inputBias = ofBias(inputSums);
  return {eachStepTimes(inputSums, layer.inputWeight),
          ofWeight(inputSums, layer.masked(x)),
          ofWeight(grads.gates, hBefore),
          inputBias,
          layer.c ? inputBias : ofBias(grads.gates),
          ofInitial(grads.h),
          layer.c ? ofInitial(grads.c) : Value()};
}

}  // namespace foothill
