// Rounding the members of a list, in a way that a number picks.
#include "math/indexed.h"
#include "ops/common/members.h"
#include "ops/foreach/rules.h"

namespace foothill::ops {
namespace {

enum RoundOffMode : uint8_t { kToEven = 1, kDown, kUp, kHalfAway, kTowardZero, kToOdd, kFraction };

constexpr Rules kRoundOff{kExact, {rule::dtypes("x", kSingleOrHalf | DTypeSet{DType::kI16}), rule::like(kAlikeLists)}};

Value roundedOff(Value x, int mode) {
  if (isInteger(x.dtype())) return mode == kFraction ? x * 0 : x;
  if (mode == kToEven) return round(x);
  if (mode == kDown) return floor(x);
  if (mode == kUp) return ceil(x);
  const Value whole = trunc(x);
  if (mode == kTowardZero) return whole;
  const Value fraction = x - whole;
  if (mode == kFraction) return fraction;
  const Value goesAway = mode == kHalfAway ? abs(fraction) >= 0.5 : (abs(fraction) > 0) & equal(whole % 2, 0);
  return where(goesAway, whole + sign(x), whole);
}

}  // namespace

extern constexpr Rules aclnnForeachRoundOffNumberRules = kRoundOff;
void aclnnForeachRoundOffNumber(Graph& g, InputList x, Input roundMode, OutputList out) {
  const Value given = loadNumber(g, roundMode, DType::kF64);
  // A mode that does not exist is a fault, as a bad index is.
  const Value index = cast(where((given >= 1) & equal(given, trunc(given)), given, -1), DType::kI64);
  const Value chosen = checkedIndex(index, kFraction + 1);
  forEach(g, {&x}, {}, out, [&](const Members& each) {
    Value result = roundedOff(each.x, kToEven);
    for (int mode = kDown; mode <= kFraction; ++mode)
      result = where(equal(chosen, mode), roundedOff(each.x, mode), result);
    return result;
  });
}

extern constexpr Rules aclnnForeachRoundOffNumberV2Rules{
    kExact,
    {rule::like(kRoundOff),
     rule::oneOf("roundMode", {kToEven, kDown, kUp, kHalfAway, kTowardZero, kToOdd, kFraction})}};
void aclnnForeachRoundOffNumberV2(Graph& g, InputList x, ScalarInput roundMode, OutputList out) {
  const auto mode = static_cast<int>(roundMode.real());
  forEach(g, {&x}, {}, out, [&](const Members& each) { return roundedOff(each.x, mode); });
}

}  // namespace foothill::ops
