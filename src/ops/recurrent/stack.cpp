#include "ops/recurrent/stack.h"

#include "math/indexed.h"

namespace foothill::ops {

Stack::Stack(Graph& g, const Form& form, OptionalInput h, OptionalInput c)
    : g_(g), form_(form), h_(h), c_(c), directions_(form.bidirectional ? 2 : 1), paramsPerRun_(form.hasBias ? 4 : 2) {
  runs_ = form.params.count() / paramsPerRun_;
  if (runs_ / directions_ != form.numLayers || form.params.count() % (directions_ * paramsPerRun_) != 0) {
    refuse("params has {} members, but must have {} for each of {} layers", form.params.size(),
           directions_ * paramsPerRun_, form.numLayers);
  }
  require::rankIs(form.params[1], 2);
  require::notEmpty(form.params[1]);
  width_ = g.strided(form.params[1]).extent(1);
  measureInput();
  requireParams();
}

void Stack::measureInput() {
  const Dims shape = form_.input.shape();
  const bool packed = form_.batchSizes && !form_.batchSizes.empty();
  if (!packed) require::rankIs(form_.input, 3);
  if (form_.input.rank() == 3) {
    steps_ = shape[form_.batchFirst ? 1 : 0];
    batch_ = shape[form_.batchFirst ? 0 : 1];
  } else {
    steps_ = form_.batchSizes.count();
    batch_ = h_ && h_.rank() == 3 ? h_.shape()[1] : shape[0] / steps_;
    if (shape[0] % steps_ != 0 || shape[0] / steps_ != batch_) {
      refuse("input has {} rows, but must have all {} of the batch for each of {} steps, padding included", shape[0],
             batch_, steps_);
    }
  }
  if (steps_ <= 0) refuse("input has shape {}, but must have at least one step", shape);
  if (!packed) return;
  require::shapeIs(form_.batchSizes, Shape{steps_});
  const Value members = iota(g_, batch_);
  active_ = members < unsqueeze(checkedIndex(g_.load(form_.batchSizes), batch_ + 1), 1);
}

void Stack::requireParams() const {
  const int64_t rows = form_.gates * width_;
  for (int place = 0; place < form_.params.count(); ++place) {
    const int64_t inputs =
        place / paramsPerRun_ < directions_ ? form_.input.shape()[form_.input.rank() - 1] : directions_ * width_;
    const int role = place % paramsPerRun_;
    require::shapeIs(form_.params[place], role < 2 ? Shape{rows, role == 0 ? inputs : width_} : Shape{rows});
  }
}

void Stack::requireSaved(const Saved& saved) const {
  for (const auto* list :
       {saved.gates[0], saved.gates[1], saved.gates[2], saved.gates[3], saved.h, saved.c, saved.tanhOfC}) {
    if (list == nullptr) continue;
    if (list->count() != runs_) {
      refuse("{} has {} members, but must have one for each direction of each layer, {}", list->name(), list->size(),
             runs_);
    }
    for (Input member : *list) require::shapeIs(member, Shape{steps_, batch_, width_});
  }
}

Shape Stack::stepsShape(Input steps, int64_t width) const {
  if (steps.rank() == 2 && form_.input.rank() == 2) return Shape{form_.input.shape()[0], width};
  return form_.batchFirst ? Shape{batch_, steps_, width} : Shape{steps_, batch_, width};
}

Value Stack::loadSteps(OptionalInput steps, int64_t width) const {
  const Shape shape{steps_, batch_, width};
  if (!steps) return full(g_, shape, 0, DType::kF32);
  require::shapeIs(steps, stepsShape(steps, width));
  const Value x = g_.loadWide(steps);
  return x.rank() == 3 && form_.batchFirst ? transpose(x, 0, 1) : reshape(x, shape);
}

void Stack::storeSteps(Value value, OptionalOutput steps) const {
  if (!steps) return;
  require::shapeIs(steps, stepsShape(steps, value.extent(2)));
  g_.store(steps.rank() == 3 && form_.batchFirst ? transpose(value, 0, 1) : reshape(value, steps.shape()), steps);
}

Value Stack::loadState(OptionalInput states, int run) const {
  if (!states) return full(g_, Shape{batch_, width_}, 0, DType::kF32);
  require::shapeIs(states, Shape{runs_, batch_, width_});
  return pick(g_.loadWide(states), 0, run);
}

void Stack::storeState(Value value, OptionalOutput states, int run) const {
  if (!states) return;
  require::shapeIs(states, Shape{runs_, batch_, width_});
  g_.store(value, pick(g_.target(states), 0, run));
}

RecurrentLayer Stack::layerOf(int run) const {
  const auto param = [&](int role) {
    return role < paramsPerRun_ ? g_.loadWide(form_.params[run * paramsPerRun_ + role]) : Value();
  };
  return {.inputWeight = param(0),
          .hiddenWeight = param(1),
          .inputBias = param(2),
          .hiddenBias = param(3),
          .h = loadState(h_, run),
          .c = form_.gates == 4 ? loadState(c_, run) : Value(),
          .active = active_,
          .reversed = run % directions_ == 1};
}

Value Stack::outputOf(const std::vector<Value>& hs) const {
  return RecurrentLayer{.active = active_}.masked(concat(hs, 2));
}

void Stack::forward(const Ends& out, const Saved* saved) const {
  if (saved != nullptr) requireSaved(*saved);
  Value x = loadSteps(form_.input, form_.params[0].shape()[1]);
  for (int first = 0; first < runs_; first += directions_) {
    std::vector<Value> hs;
    for (int run = first; run < first + directions_; ++run) {
      const RecurrentLayer layer = layerOf(run);
      const CellResults steps = runLayer(x, layer);
      hs.push_back(steps.h);
      storeState(layer.last(steps.h), out.h, run);
      if (layer.c) storeState(layer.last(steps.c), out.c, run);
      if (saved == nullptr) continue;
      for (int gate = 0; gate < 4; ++gate) g_.store(steps.gates[gate], (*saved->gates[gate])[run]);
      g_.store(steps.h, (*saved->h)[run]);
      if (!layer.c) continue;
      g_.store(steps.c, (*saved->c)[run]);
      g_.store(steps.tanhOfC, (*saved->tanhOfC)[run]);
    }
    x = outputOf(hs);
  }
  storeSteps(x, out.steps);
}

void Stack::backward(const Saved& saved, const Ends& gradOut, const Ends& gradIn,
                     std::span<const Operand> gradParams) const {
  requireSaved(saved);
  for (size_t place = 0; place < gradParams.size(); ++place) require::sameShape(gradParams[place], form_.params[place]);
  const auto load = [&](const NamedArray<Operand>* list, int run) {
    return list != nullptr ? g_.loadWide((*list)[run]) : Value();
  };
  Value grad = loadSteps(gradOut.steps, directions_ * width_);
  for (int first = runs_ - directions_; first >= 0; first -= directions_) {
    std::vector<Value> below;
    for (int run = first - directions_; run >= 0 && run < first; ++run) below.push_back(load(saved.h, run));
    const Value x = first == 0 ? loadSteps(form_.input, form_.params[0].shape()[1]) : concat(below, 2);
    Value gradX;
    for (int run = first; run < first + directions_; ++run) {
      const RecurrentLayer layer = layerOf(run);
      CellResults steps{.h = load(saved.h, run), .c = load(saved.c, run), .tanhOfC = load(saved.tanhOfC, run)};
      for (int gate = 0; gate < 4; ++gate) steps.gates[gate] = load(saved.gates[gate], run);
      const LayerGradients grads =
          layerGradients(x, layer, steps, partOf(grad, run - first, directions_), loadState(gradOut.h, run),
                         layer.c ? loadState(gradOut.c, run) : Value());
      gradX = gradX ? gradX + grads.x : grads.x;
      storeState(grads.h, gradIn.h, run);
      storeState(grads.c, gradIn.c, run);
      const Value byRole[] = {grads.inputWeight, grads.hiddenWeight, grads.inputBias, grads.hiddenBias};
      for (int role = 0; role < paramsPerRun_ && !gradParams.empty(); ++role) {
        g_.store(byRole[role], gradParams[run * paramsPerRun_ + role]);
      }
    }
    grad = gradX;
  }
  storeSteps(grad, gradIn.steps);
}

}  // namespace foothill::ops
