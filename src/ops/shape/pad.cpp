#include <algorithm>
#include <vector>

#include "ir/overlap.h"
#include "math/indexed.h"
#include "ops/common/elements.h"
#include "ops/common/packed.h"
#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

// How the elements of a tensor continue past its ends.
enum class Border { kReflection, kReplication, kCircular };

template <int kAxes>
constexpr Rules kBordering{kExact,
                           {rule::sameDType("@inputs @outputs"), rule::ranks("self", kAxes + 1, kAxes + 2),
                            rule::length("padding", 2 * kAxes, 2 * kAxes)}};
template <int kAxes>
constexpr Rules kReflecting{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kCore, .ascend950 = kNumbers | kByteFloats}),
     rule::like(kBordering<kAxes>)}};
template <int kAxes>
constexpr Rules kReplicating{
    kExact,
    {rule::dtypes("self",
                  {.any = kMovable, .ascend910B = kCore - DTypeSet{DType::kBool}, .ascend950 = kNumbers | kByteFloats}),
     rule::like(kBordering<kAxes>)}};
template <int kAxes>
constexpr Rules kWrapping{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .chips = kSingleOrHalf | DTypeSet{DType::kI8, DType::kI32}}),
     rule::like(kBordering<kAxes>)}};
template <int kAxes>
constexpr Rules kBorderGradient{kExact,
                                {rule::dtypes("gradOutput", kFloats | kComplex), rule::like(kBordering<kAxes>)}};
template <int kAxes>
constexpr Rules kWrappingGradient{
    kExact,
    {rule::dtypes("gradOutput", {.any = kFloats | kComplex, .chips = kSingleOrHalf}), rule::like(kBordering<kAxes>)}};

// The counts come in pairs, the last axis first.
struct Margins {
  int axis;
  int64_t before;
  int64_t after;
};
Margins marginsOf(Input self, IntArray padding, int pair) {
  const size_t first = 2 * static_cast<size_t>(pair);
  return {self.rank() - 1 - pair, padding[first], padding[first + 1]};
}

Shape paddedShape(Input self, IntArray padding) {
  Shape shape(self.shape());
  for (int pair = 0; pair < padding.count() / 2; ++pair) {
    const auto [axis, before, after] = marginsOf(self, padding, pair);
    shape[axis] = extentSum(padding.name(), shape[axis], extentSum(padding.name(), before, after));
    if (shape[axis] < 0 || std::min(before, after) < -self.shape()[axis]) {
      refuse("{} is {}, which cuts more off self than its shape {} holds", padding.name(), padding.dims(),
             self.shape());
    }
  }
  return shape;
}

// Returns the padded shape.
Shape checkBorder(Border border, Input self, IntArray padding) {
  for (int entry = 0; entry < padding.count(); ++entry) {
    const int64_t extent = self.shape()[self.rank() - 1 - entry / 2];
    if (extent == 0) refuse("self has shape {}, but its padded axes must not be empty", self.shape());
    if (border == Border::kReflection) require::within("an entry of padding", padding[entry], -extent, extent - 1);
    if (border == Border::kCircular) require::within("an entry of padding", padding[entry], 0, extent);
  }
  return paddedShape(self, padding);
}

// The `count` slices that lie beyond one end.
Value beyond(Border kind, Value x, int axis, int64_t count, bool atStart) {
  const int64_t last = x.extent(axis) - 1;
  if (kind == Border::kReflection) return slice(x, axis, atStart ? count : last - 1, count, -1);
  if (kind == Border::kCircular) return slice(x, axis, atStart ? last + 1 - count : 0, count);
  return broadcastTo(slice(x, axis, atStart ? 0 : last, 1), withExtent(x.shape(), axis, count));
}

Value bordered(Border kind, Value x, const Margins& margins) {
  const auto [axis, before, after] = margins;
  const int64_t extent = x.extent(axis) + (before + after);
  std::vector<Value> parts{x};
  if (before > 0) parts.insert(parts.begin(), beyond(kind, x, axis, before, true));
  if (after > 0) parts.push_back(beyond(kind, x, axis, after, false));
  // A border is made of the whole axis, so a negative count cuts only afterwards.
  if (parts.size() > 1) x = concat(parts, axis);
  return before >= 0 && after >= 0 ? x : slice(x, axis, std::max<int64_t>(0, -before), extent);
}

// Each side, edge and corner is a view of x, and is stored by itself.
void storeBordered(Border kind, Value x, Input self, IntArray padding, int pair, Value target) {
  if (pair == padding.count() / 2) return x.graph->store(x, target);
  const auto [axis, before, after] = marginsOf(self, padding, pair);
  const auto store = [&, axis = axis](Value part, int64_t first) {
    storeBordered(kind, part, self, padding, pair + 1, slice(target, axis, first, part.extent(axis)));
  };
  store(x, before);
  if (before > 0) store(beyond(kind, x, axis, before, true), 0);
  if (after > 0) store(beyond(kind, x, axis, after, false), before + x.extent(axis));
}

bool cutsNothing(IntArray padding) {
  return std::ranges::all_of(padding, [](int64_t count) { return count >= 0; });
}

void padWithBorder(Graph& g, Border border, Input self, IntArray padding, Output out) {
  Value x = elementsOf(g, self);
  require::shapeIs(out, checkBorder(border, self, padding));
  if (cutsNothing(padding) && !mayOverlapItself(elementsTarget(g, out).data())) {
    return storeBordered(border, x, self, padding, 0, elementsTarget(g, out));
  }
  for (int pair = 0; pair < padding.count() / 2; ++pair) x = bordered(border, x, marginsOf(self, padding, pair));
  storeElements(g, x, out);
}

// Padding the positions themselves tells where each element came from.
void borderGradient(Graph& g, Border border, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  Value grad = wide(elementsOf(g, gradOutput));
  self.checkAddressable();
  require::shapeIs(gradOutput, checkBorder(border, self, padding));
  require::sameShape(gradInput, self);
  for (int pair = padding.count() / 2 - 1; pair >= 0; --pair) {
    const auto [axis, before, after] = marginsOf(self, padding, pair);
    const int64_t extent = self.shape()[axis];
    const Value origins = bordered(border, iota(g, extent), {0, before, after});
    if (!cutsNothing(padding)) {
      grad = sumInto(extent, axis, origins, grad);
      continue;
    }
    const auto borders = [&, before = before, after = after](Value x, int along) {
      return concat({slice(x, along, 0, before), slice(x, along, before + extent, after)}, along);
    };
    grad = updateAlong(slice(grad, axis, before, extent), axis, borders(origins, 0), borders(grad, axis),
                       FOOTHILL_REDUCE_ADD);
  }
  g.store(grad, gradInput);
}

Scalar padFill(ScalarInput value, Input self) {
  if (kNumbers.contains(self.dtype())) {
    require::dtypeIn(kNumbers, value);
    require::realUnlessComplex(value, self);
    return fillScalar(value, self.dtype());
  }
  if (kFloat4.contains(self.dtype())) {
    if (!kReals.contains(value.dtype()) || value.real() != 0) refuse("value must be 0 for a self of {}", self.dtype());
    return Scalar::ofInteger(0);
  }
  if (value.dtype() == self.dtype()) return {DType::kI8, value.bytes()};
  if (!kReals.contains(value.dtype()) || value.real() != 0) {
    refuse("value has dtype {}, but must be 0 or have the dtype of self, {}", value.dtype(), self.dtype());
  }
  return Scalar::ofInteger(0);
}

}  // namespace

extern constexpr Rules aclnnConstantPadNdRules{
    kExact,
    {rule::dtypes("self", {.any = kNumbers | kByteFloats | kFloat4, .ascend910B = kNumbers}),
     rule::sameDType("self out")}};
void aclnnConstantPadNd(Graph& g, Input self, IntArray pad, ScalarInput value, Output out) {
  const bool packed = kFloat4.contains(self.dtype());
  // A number is rounded to an 8-bit float by padding in F32, which holds every such element.
  const bool widens = kFloat8.contains(self.dtype()) && kReals.contains(value.dtype()) && value.real() != 0;
  Value x = packed ? loadPairs(g, self) : widens ? g.load(self, DType::kF32) : elementsOf(g, self);
  const Scalar fill = widens ? Scalar::ofDouble(value.real()) : padFill(value, self);
  if (g.chip() == Chip::k950 && !kNumbers.contains(self.dtype())) {
    for (const int64_t count : pad)
      require::within("an entry of pad, for floats of 8 bits or fewer,", count, 0, INT64_MAX);
  }
  if (pad.count() % 2 != 0 || pad.count() > 2 * self.rank()) {
    refuse("pad has {} entries, but must have two for each of up to {} axes", pad.count(), self.rank());
  }
  require::shapeIs(out, paddedShape(self, pad));

  Shape before = noMargins(self.rank());
  Shape after = before;
  for (int pair = 0; pair < pad.count() / 2; ++pair) {
    const Margins margins = marginsOf(self, pad, pair);
    before[margins.axis] = margins.before;
    after[margins.axis] = margins.after;
  }
  if (packed && !pad.empty()) {
    if (pad[0] % 2 != 0 || pad[1] % 2 != 0)
      refuse("pad is {}, but its first two entries must be even for {}", pad.dims(), self.dtype());
    before[self.rank() - 1] /= 2;
    after[self.rank() - 1] /= 2;
  }
  if (!pad.empty()) x = foothill::pad(x, before, after, fill);
  g.store(x, packed ? pairsTarget(g, out) : widens ? g.target(out) : elementsTarget(g, out));
}

extern constexpr Rules aclnnReflectionPad1dRules = kReflecting<1>;
void aclnnReflectionPad1d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kReflection, self, padding, out);
}

extern constexpr Rules aclnnReflectionPad1dBackwardRules = kBorderGradient<1>;
void aclnnReflectionPad1dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kReflection, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnReflectionPad2dRules = kReflecting<2>;
void aclnnReflectionPad2d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kReflection, self, padding, out);
}

extern constexpr Rules aclnnReflectionPad2dBackwardRules = kBorderGradient<2>;
void aclnnReflectionPad2dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kReflection, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnReflectionPad3dRules = kReflecting<3>;
void aclnnReflectionPad3d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kReflection, self, padding, out);
}

extern constexpr Rules aclnnReflectionPad3dBackwardRules = kBorderGradient<3>;
void aclnnReflectionPad3dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kReflection, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnReplicationPad1dRules = kReplicating<1>;
void aclnnReplicationPad1d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kReplication, self, padding, out);
}

extern constexpr Rules aclnnReplicationPad1dBackwardRules = kBorderGradient<1>;
void aclnnReplicationPad1dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kReplication, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnReplicationPad2dRules = kReplicating<2>;
void aclnnReplicationPad2d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kReplication, self, padding, out);
}

extern constexpr Rules aclnnReplicationPad2dBackwardRules = kBorderGradient<2>;
void aclnnReplicationPad2dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kReplication, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnReplicationPad3dRules = kReplicating<3>;
void aclnnReplicationPad3d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kReplication, self, padding, out);
}

extern constexpr Rules aclnnReplicationPad3dBackwardRules = kBorderGradient<3>;
void aclnnReplicationPad3dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kReplication, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnCircularPad2dRules = kWrapping<2>;
void aclnnCircularPad2d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kCircular, self, padding, out);
}

extern constexpr Rules aclnnCircularPad2dBackwardRules = kWrappingGradient<2>;
void aclnnCircularPad2dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kCircular, gradOutput, self, padding, gradInput);
}

extern constexpr Rules aclnnCircularPad3dRules = kWrapping<3>;
void aclnnCircularPad3d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, Border::kCircular, self, padding, out);
}

extern constexpr Rules aclnnCircularPad3dBackwardRules = kWrappingGradient<3>;
void aclnnCircularPad3dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, Border::kCircular, gradOutput, self, padding, gradInput);
}

}  // namespace foothill::ops
