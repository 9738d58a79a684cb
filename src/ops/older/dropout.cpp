#include "math/axis.h"
#include "math/indexed.h"
#include "math/norms.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"
#include "ops/older/masks.h"

namespace foothill::ops::older {
namespace {

Value maskOfAtLeast(const Call& call, size_t place, int64_t bytes) {
  Input mask = call.input(place);
  require::dtypeIn({DType::kU8}, mask);
  if (mask.count() < bytes) refuse("{} has {} bytes, but must have at least {}", mask.name(), mask.count(), bytes);
  return slice(flatten(call.g.load(mask)), 0, 0, bytes);
}

Value keptBytes(const Call& call, size_t place, Dims shape) {
  return reshape(notEqual(maskOfAtLeast(call, place, elementCount(shape)), 0), shape);
}

int onlyAxis(const Call& call, const char* name) {
  const auto axes = call.attribute<Integers>(name, Integers{-1});
  if (axes.size() != 1) refuse("{} has {} members, but must have 1", name, axes.size());
  return require::axisOf(call.input(0), name, axes[0]);
}

}  // namespace

Seed seedOf(const Call& call) {
  const auto high = static_cast<uint64_t>(call.attribute<int64_t>("seed2", 0)) << 32U;
  const auto low = static_cast<uint64_t>(call.attribute<int64_t>("seed", 0));
  return {call.g, static_cast<int64_t>(high ^ low), call.draw};
}

float keepProbability(const Call& call, const char* name) {
  const auto probability = call.attribute<float>(name);
  if (!(probability >= 0 && probability <= 1)) refuse("{} is {}, but must be from 0 to 1", name, probability);
  return probability;
}

Value keptBits(const Call& call, size_t place, Dims shape) {
  return unpackMask(maskOfAtLeast(call, place, (elementCount(shape) + 7) / 8), shape);
}

Value softmaxGradient(Value grad, Value y, int axis) { return y * (grad - sum(grad * y, axis)); }

// In these two the first input is a shape, for which the result has room.
void drawByteMask(const Call& call) {
  call.give(0, uniform(seedOf(call), call.outputs[0].shape(), DType::kF32) < call.number(1));
}

void drawBitMask(const Call& call) {
  const Value low = call.integers(2, {}), offsets = call.integers(4, Shape{2});
  const Seed seed(low ^ (call.integers(3, {}) << 32), pick(offsets, 0, 1) ^ (pick(offsets, 0, 0) << 32));
  call.give(0, packMask(uniform(seed, Shape{call.outputs[0].count(), 8}, DType::kF32) < call.number(1)));
}

void dropByBytes(const Call& call) {
  const Value x = call.floats(0);
  call.give(0, dropped(x, keptBytes(call, 1, x.shape()), call.number(2)));
}

void dropByBits(const Call& call) {
  const Value x = call.floats(0);
  call.give(0, dropped(x, keptBits(call, 1, x.shape()), call.number(2)));
}

void softmaxAndDrop(const Call& call) {
  const Value x = call.floats(0);
  require::broadcastable(call.input(1), x.shape());
  const Value y = softmax(x + call.floats(1) * call.attribute<float>("alpha"), onlyAxis(call, "axis"));
  call.give(0, y);
  call.give(1, dropped(y, keptBytes(call, 2, y.shape()), keepProbability(call, "input_keep_prob")));
}

void softmaxAndDropGradient(const Call& call) {
  const Value grad = call.floats(0);
  const Value kept = dropped(grad, keptBytes(call, 1, grad.shape()), keepProbability(call, "input_keep_prob"));
  const Value ofSums = softmaxGradient(kept, call.floats(2, grad.shape()), onlyAxis(call, "axes"));
  call.give(0, ofSums * call.attribute<float>("alpha"));
}

// The coordinates of `count` true elements at random, or of all in their order if there are no more.
void chooseAmongTrue(const Call& call) {
  Input mask = call.input(0);
  require::dtypeIn({DType::kBool}, mask);
  require::rankIn(mask, 1);
  require::notEmpty(mask);
  const int64_t count = call.integer("count", 1, INT32_MAX), taken = std::min(count, mask.count());
  const Value isTrue = flatten(call.g.load(mask));
  const Value chance = uniform(seedOf(call), isTrue.shape(), DType::kF64);
  const Value order = where(sum(cast(isTrue, DType::kI64), 0) > count, chance, 0);
  const Ranked chosen = topK(where(isTrue, order, -1), 0, taken, true);
  const Value valid = padAlong(chosen.values >= 0, 0, 0, count - taken);
  const Value places = where(valid, padAlong(chosen.indices, 0, 0, count - taken), 0);
  std::vector<Value> coordinates;
  coordinates.reserve(mask.rank());
  for (int axis = 0; axis < mask.rank(); ++axis) {
    coordinates.push_back(unsqueeze(coordinateOf(places, mask.shape(), axis), 1));
  }
  call.give(0, concat(coordinates, 1));
  call.give(1, valid);
}

}  // namespace foothill::ops::older
