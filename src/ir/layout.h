#pragma once

#include "ir/graph.h"

// Rearranging values. Axes count from the end if negative, and the caller has checked them and all bounds.
namespace foothill {

// ---- These only move strides: they copy nothing, and apply to a target too.

// Axis i of the result is axis order[i] of x.
Value permute(Value x, Dims order);
Value transpose(Value x, int a = -2, int b = -1);
Value moveAxis(Value x, int from, int to);
// `count` elements, from `start` on and `step` apart, which may be negative.
Value slice(Value x, int axis, int64_t start, int64_t count, int64_t step = 1);
// The slice at `index`, without the axis.
Value pick(Value x, int axis, int64_t index);
Value flip(Value x, int axis);
// A new axis of extent 1, which has the number `axis` in the result.
Value unsqueeze(Value x, int axis);
// With `count` more axes of extent 1 at the end.
Value withUnitAxes(Value x, int count);
// Rank 0 as shape [1], for operators that need an axis.
Dims atLeastRank1(Dims shape);
inline Value atLeastRank1(Value x) { return x.rank() == 0 ? unsqueeze(x, 0) : x; }
// The first `extents` elements along each axis.
Value cropped(Value x, Dims extents);
Value broadcastTo(Value x, Dims shape);
// `axis` counts windows that begin `step` apart, and a new last axis holds each one's `size` elements.
Value windows(Value x, int axis, int64_t size, int64_t step, int64_t dilation = 1);
// Without the axes a and b, and with a new last one for the elements at (i, i + offset) on them.
Value diagonal(Value x, int a, int b, int64_t offset = 0);
// `axis` as several, whose extents multiply to its own.
Value splitAxis(Value x, int axis, Dims extents);

// ---- These copy if strides cannot express them, so they do not apply to a target. Reshape the value instead: a store
// sees through that, and through a permutation, and writes in place.

Value reshape(Value x, Dims shape);
// The axes from `first` to `last` as one. Rank 0 gives [1].
Value flatten(Value x, int first = 0, int last = -1);

// ---- These make new values.

Value full(Graph& g, Dims shape, double number, DType dtype);
// 0 to count - 1.
Value iota(Graph& g, int64_t count, DType dtype = DType::kI64);
// The same along `axis` of `shape`, with extent 1 on the others.
Value iotaAlong(Graph& g, Dims shape, int axis, DType dtype = DType::kI64);
// The parts share their dtype, and their shape off the axis. There is at least one.
Value concat(List<Value> parts, int axis);
// With a count for each axis. A negative one cuts elements off.
Value pad(Value x, Dims before, Dims after, const Scalar& fill);
// With zeros, along one axis.
Value padAlong(Value x, int axis, int64_t before, int64_t after);

}  // namespace foothill
