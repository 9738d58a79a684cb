#include "ops/older/call.h"

#include "ops/common/definition.h"

namespace foothill::ops::older {
namespace {

Dims withoutLeadingUnits(Dims shape) {
  int first = 0;
  while (first < shape.size() && shape[first] == 1) ++first;
  return shape.part(first, shape.size());
}

void requireExtents(Input operand, Dims shape) {
  if (withoutLeadingUnits(operand.shape()) != withoutLeadingUnits(shape)) require::shapeIs(operand, shape);
}

}  // namespace

Input Call::input(size_t place) const {
  if (!has(place)) refuse("input {} is left out, but must be given", place);
  return inputs[place];
}

Value Call::floats(size_t place) const {
  require::dtypeIn(kSingleOrHalf, input(place));
  return g.loadWide(input(place));
}

Value Call::floats(size_t place, Dims shape) const {
  requireExtents(input(place), shape);
  return reshape(floats(place), shape);
}

Value Call::floatsOfRank(size_t place, int rank) const {
  require::rankIs(input(place), rank);
  return floats(place);
}

Value Call::integers(size_t place, Dims shape) const {
  require::dtypeIn(kIntegers | DTypeSet{DType::kBool}, input(place));
  requireExtents(input(place), shape);
  return reshape(g.load(input(place), DType::kI64), shape);
}

void Call::give(size_t place, Value result) const {
  Output out = outputs[place];
  require::dtypeIn(kReals, out);
  require::castable(result.dtype(), out);
  requireExtents(out, result.shape());
  g.store(reshape(result, out.shape()), out);
}

bool Call::flag(const char* name, bool usual) const { return attribute<int64_t>(name, usual ? 1 : 0) != 0; }

int64_t Call::integer(const char* name, int64_t least, int64_t most, std::optional<int64_t> usual) const {
  const auto value = attribute<int64_t>(name, usual);
  require::within(name, value, least, most);
  return value;
}

Integers Call::extents(const char* name, size_t count, int64_t least) const {
  auto values = attribute<Integers>(name);
  if (values.size() != count) refuse("{} has {} members, but must have {}", name, values.size(), count);
  for (const int64_t value : values) require::within(name, value, least, INT32_MAX);
  return values;
}

std::vector<float> Call::factors(const char* name, size_t count, float usual) const {
  auto values = attribute<std::vector<float>>(name, std::vector<float>(count, usual));
  if (values.size() != count) refuse("{} has {} members, but must have {}", name, values.size(), count);
  return values;
}

int Call::choice(const char* name, std::initializer_list<std::string_view> choices) const {
  const auto given = attribute<std::string>(name, std::string(*choices.begin()));
  const auto* const found = std::ranges::find(choices, given);
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  std::string all;
  for (const std::string_view word : choices) all.append(all.empty() ? "" : " or ").append(word);
  refuse("{} is {}, but must be {}", name, quoted(given), all);
}

}  // namespace foothill::ops::older
