#include <algorithm>
#include <vector>

#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr auto kConstantPadTypes = dtypesOf(kNumbers | kByteFloats, kNumbers, kNumbers | kByteFloats);
constexpr DTypeSet kCircularOnChips = kSingleOrHalf | DTypeSet{DType::kI8, DType::kI32};

// How the elements of a tensor continue past its ends.
struct Border {
  enum Kind : uint8_t { kReflection, kReplication, kCircular } kind;
  PerChip<DTypeSet> dtypes;
  PerChip<DTypeSet> gradientTypes;
};
constexpr DTypeSet kInexact = kFloats | kComplex;
constexpr Border kReflected{Border::kReflection, dtypesOf(kMovable, kCore, kNumbers | kByteFloats),
                            dtypesOf(kInexact, kInexact)};
constexpr Border kReplicated{Border::kReplication,
                             dtypesOf(kMovable, kCore - DTypeSet{DType::kBool}, kNumbers | kByteFloats),
                             dtypesOf(kInexact, kInexact)};
constexpr Border kWrapped{Border::kCircular, dtypesOf(kMovable, kCircularOnChips), dtypesOf(kInexact, kSingleOrHalf)};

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
Shape checkBorder(const Border& border, int axes, Input self, IntArray padding) {
  require::rankIn(self, axes + 1, axes + 2);
  require::lengthIs(padding, 2 * axes);
  for (int entry = 0; entry < padding.count(); ++entry) {
    const int64_t extent = self.shape()[self.rank() - 1 - entry / 2];
    if (extent == 0) refuse("self has shape {}, but its padded axes must not be empty", self.shape());
    if (border.kind == Border::kReflection) require::within("an entry of padding", padding[entry], -extent, extent - 1);
    if (border.kind == Border::kCircular) require::within("an entry of padding", padding[entry], 0, extent);
  }
  return paddedShape(self, padding);
}

// The `count` slices that lie beyond one end.
Value beyond(Border::Kind kind, Value x, int axis, int64_t count, bool atStart) {
  const int64_t last = x.extent(axis) - 1;
  if (kind == Border::kReflection) return slice(x, axis, atStart ? count : last - 1, count, -1);
  if (kind == Border::kCircular) return slice(x, axis, atStart ? last + 1 - count : 0, count);
  return broadcastTo(slice(x, axis, atStart ? 0 : last, 1), withExtent(x.shape(), axis, count));
}

Value bordered(Border::Kind kind, Value x, const Margins& margins) {
  const auto [axis, before, after] = margins;
  const int64_t extent = x.extent(axis) + (before + after);
  std::vector<Value> parts{x};
  if (before > 0) parts.insert(parts.begin(), beyond(kind, x, axis, before, true));
  if (after > 0) parts.push_back(beyond(kind, x, axis, after, false));
  // A border is made of the whole axis, so a negative count cuts only afterwards.
  if (parts.size() > 1) x = concat(parts, axis);
  return before >= 0 && after >= 0 ? x : slice(x, axis, std::max<int64_t>(0, -before), extent);
}

void padWithBorder(Graph& g, const Border& border, int axes, Input self, IntArray padding, Output out) {
  Value x = elementsOf(g, border.dtypes, self, out);
  require::shapeIs(out, checkBorder(border, axes, self, padding));
  for (int pair = 0; pair < axes; ++pair) x = bordered(border.kind, x, marginsOf(self, padding, pair));
  storeElements(g, x, out);
}

// Padding the positions themselves tells where each element came from.
void borderGradient(Graph& g, const Border& border, int axes, Input gradOutput, Input self, IntArray padding,
                    Output gradInput) {
  Value grad = wide(elementsOf(g, border.gradientTypes, gradOutput, gradInput));
  require::sameDType(self, gradOutput);
  self.checkAddressable();
  require::shapeIs(gradOutput, checkBorder(border, axes, self, padding));
  require::sameShape(gradInput, self);
  for (int pair = axes - 1; pair >= 0; --pair) {
    const auto [axis, before, after] = marginsOf(self, padding, pair);
    const int64_t extent = self.shape()[axis];
    grad = sumInto(extent, axis, bordered(border.kind, iota(g, extent), {0, before, after}), grad);
  }
  g.store(grad, gradInput);
}

Scalar padFill(ScalarInput value, Input self) {
  if (kNumbers.contains(self.dtype())) {
    require::dtypeIn(kNumbers, value);
    require::realUnlessComplex(value, self);
    return value;
  }
  if (value.dtype() == self.dtype()) return {DType::kI8, value.bytes()};
  if (!kReals.contains(value.dtype()) || value.real() != 0) {
    refuse("value has dtype {}, but must be 0 or have the dtype of self, {}", value.dtype(), self.dtype());
  }
  return Scalar::ofInteger(0);
}

}  // namespace

void aclnnConstantPadNd(Graph& g, Input self, IntArray pad, ScalarInput value, Output out) {
  Value x = elementsOf(g, kConstantPadTypes, self, out);
  const Scalar fill = padFill(value, self);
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
  if (!pad.empty()) x = foothill::pad(x, before, after, fill);
  storeElements(g, x, out);
}

void aclnnReflectionPad1d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kReflected, 1, self, padding, out);
}

void aclnnReflectionPad1dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kReflected, 1, gradOutput, self, padding, gradInput);
}

void aclnnReflectionPad2d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kReflected, 2, self, padding, out);
}

void aclnnReflectionPad2dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kReflected, 2, gradOutput, self, padding, gradInput);
}

void aclnnReflectionPad3d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kReflected, 3, self, padding, out);
}

void aclnnReflectionPad3dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kReflected, 3, gradOutput, self, padding, gradInput);
}

void aclnnReplicationPad1d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kReplicated, 1, self, padding, out);
}

void aclnnReplicationPad1dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kReplicated, 1, gradOutput, self, padding, gradInput);
}

void aclnnReplicationPad2d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kReplicated, 2, self, padding, out);
}

void aclnnReplicationPad2dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kReplicated, 2, gradOutput, self, padding, gradInput);
}

void aclnnReplicationPad3d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kReplicated, 3, self, padding, out);
}

void aclnnReplicationPad3dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kReplicated, 3, gradOutput, self, padding, gradInput);
}

void aclnnCircularPad2d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kWrapped, 2, self, padding, out);
}

void aclnnCircularPad2dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kWrapped, 2, gradOutput, self, padding, gradInput);
}

void aclnnCircularPad3d(Graph& g, Input self, IntArray padding, Output out) {
  padWithBorder(g, kWrapped, 3, self, padding, out);
}

void aclnnCircularPad3dBackward(Graph& g, Input gradOutput, Input self, IntArray padding, Output gradInput) {
  borderGradient(g, kWrapped, 3, gradOutput, self, padding, gradInput);
}

}  // namespace foothill::ops
