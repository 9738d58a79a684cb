#include "ir/layout.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "ir/views.h"

namespace foothill {
namespace {

Shape inOrder(int rank) {
  Shape order;
  for (int axis = 0; axis < rank; ++axis) order.push(axis);
  return order;
}

Shape inserted(Dims dims, int axis, int64_t entry) {
  Shape result(dims.part(0, axis));
  result.push(entry);
  for (const int64_t later : dims.part(axis, dims.size())) result.push(later);
  return result;
}

// The stride of an axis that has a single element means nothing, and must not overflow.
int64_t strideOver(int64_t count, int64_t stride, int64_t step) { return count > 1 ? stride * step : 0; }

int64_t extentSum(int64_t a, int64_t b) {
  int64_t total = 0;
  if (__builtin_add_overflow(a, b, &total)) refuse("an extent of {} + {} is too large", a, b);
  return total;
}

}  // namespace

Value permute(Value x, Dims order) {
  Placement place(x, x.shape());
  Shape shape;
  Shape strides;
  for (const int64_t dim : order) {
    const int axis = fromEnd(static_cast<int>(dim), x.rank());
    shape.push(x.shape()[axis]);
    strides.push(place.strides[axis]);
  }
  place.strides = strides;
  return place.view(shape);
}

Value transpose(Value x, int a, int b) {
  Shape order = inOrder(x.rank());
  std::swap(order[fromEnd(a, x.rank())], order[fromEnd(b, x.rank())]);
  return permute(x, order);
}

Value moveAxis(Value x, int from, int to) {
  from = fromEnd(from, x.rank());
  return permute(x, inserted(spliced(inOrder(x.rank()), from, {}), fromEnd(to, x.rank()), from));
}

Value slice(Value x, int axis, int64_t start, int64_t count, int64_t step) {
  axis = fromEnd(axis, x.rank());
  const int64_t extent = x.extent(axis);
  if (start == 0 && count == extent && step == 1) return x;
  const __int128_t last = start + __int128_t{count - 1} * step;
  if (count < 0 || (count > 0 && (start < 0 || start >= extent || last < 0 || last >= extent))) {
    fail(kStatusInternal, "{} elements from {} on, {} apart, leave an axis of {}", count, start, step, extent);
  }
  Shape shape(x.shape());
  shape[axis] = count;
  Placement place(x, shape);
  if (count > 0) place.offset += start * place.strides[axis];
  place.strides[axis] = strideOver(count, place.strides[axis], step);
  return place.view(shape);
}

Value pick(Value x, int axis, int64_t index) {
  return reshape(slice(x, axis, index, 1), spliced(x.shape(), fromEnd(axis, x.rank()), {}));
}

Value flip(Value x, int axis) { return slice(x, axis, x.extent(axis) - 1, x.extent(axis), -1); }

Value unsqueeze(Value x, int axis) { return reshape(x, inserted(x.shape(), fromEnd(axis, x.rank() + 1), 1)); }

Value withUnitAxes(Value x, int count) {
  Shape shape(x.shape());
  for (int added = 0; added < count; ++added) shape.push(1);
  return reshape(x, shape);
}

Dims atLeastRank1(Dims shape) {
  static constexpr int64_t kOne = 1;
  return shape.size() == 0 ? Dims(&kOne, 1) : shape;
}

Value cropped(Value x, Dims extents) {
  for (int axis = 0; axis < extents.size(); ++axis) x = slice(x, axis, 0, extents[axis]);
  return x;
}

Value broadcastTo(Value x, Dims shape) {
  if (x.shape() == shape) return x;
  if (!broadcastsTo(x.shape(), shape)) refuse("the shape {} does not broadcast to {}", x.shape(), shape);
  Placement place(x, shape);
  while (place.strides.size() < shape.size()) place.strides = inserted(place.strides, 0, 0);
  return place.view(shape);
}

Value windows(Value x, int axis, int64_t size, int64_t step, int64_t dilation) {
  axis = fromEnd(axis, x.rank());
  const __int128_t room = x.extent(axis) - (size == 0 ? 0 : __int128_t{size - 1} * dilation + 1);
  Shape shape(x.shape());
  shape[axis] = room < 0 ? 0 : static_cast<int64_t>(room) / step + 1;
  shape.push(size);
  Placement place(x, shape);
  const int64_t stride = isEmpty(shape) ? 0 : place.strides[axis];
  place.strides[axis] = strideOver(shape[axis], stride, step);
  place.strides.push(strideOver(size, stride, dilation));
  return place.view(shape);
}

Value diagonal(Value x, int a, int b, int64_t offset) {
  a = fromEnd(a, x.rank());
  b = fromEnd(b, x.rank());
  offset = std::clamp(offset, -x.extent(a), x.extent(b));
  const int64_t firstRow = std::max<int64_t>(-offset, 0);
  const int64_t firstColumn = std::max<int64_t>(offset, 0);
  const Axes both = Axes::only(a) | Axes::only(b);
  Shape shape = reduced(x.shape(), both, false);
  shape.push(std::min(x.extent(a) - firstRow, x.extent(b) - firstColumn));
  Placement place(x, shape);
  place.offset += firstRow * place.strides[a] + firstColumn * place.strides[b];
  const int64_t step = place.strides[a] + place.strides[b];
  place.strides = reduced(place.strides, both, false);
  place.strides.push(step);
  return place.view(shape);
}

Value splitAxis(Value x, int axis, Dims extents) {
  return reshape(x, spliced(x.shape(), fromEnd(axis, x.rank()), extents));
}

Value reshape(Value x, Dims shape) {
  if (x.shape() == shape) return x;
  if (elementCount(shape) != x.count() || std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; })) {
    refuse("the shape {} does not hold the elements of {}", shape, x.shape());
  }
  Placement place(x, shape);
  if (place.reshape(x.shape(), shape)) return place.view(shape);
  return x.graph->node(FOOTHILL_OP_RESHAPE, {x}, x.dtype(), shape);
}

Value flatten(Value x, int first, int last) {
  if (x.rank() == 0) return atLeastRank1(x);
  first = fromEnd(first, x.rank());
  last = fromEnd(last, x.rank());
  const int64_t joined = elementCount(x.shape().part(first, last + 1));
  return reshape(x, inserted(reduced(x.shape(), Axes::range(first, last + 1), false), first, joined));
}

Value full(Graph& g, Dims shape, double number, DType dtype) { return broadcastTo(g.constant(number, dtype), shape); }

Value iota(Graph& g, int64_t count, DType dtype) {
  const bool narrow = dtype != DType::kI64 && count <= INT32_MAX;
  return cast(g.node(FOOTHILL_OP_IOTA, {}, narrow ? DType::kI32 : DType::kI64, Shape{count}), dtype);
}

Value iotaAlong(Graph& g, Dims shape, int axis, DType dtype) {
  axis = fromEnd(axis, shape.size());
  return reshape(iota(g, shape[axis], dtype), reduced(shape, Axes::all(shape.size()) - Axes::only(axis), true));
}

Value concat(List<Value> parts, int axis) {
  const Value model = parts[0];
  axis = fromEnd(axis, model.rank());
  Shape shape(model.shape());
  int64_t total = 0;
  std::vector<Value> filled;
  for (const Value part : parts) {
    if (part.rank() == model.rank()) shape[axis] = part.extent(axis);
    if (part.dtype() != model.dtype() || part.shape() != shape) {
      fail(kStatusInternal, "{} {} and {} {} do not join on axis {}", model.dtype(), model.shape(), part.dtype(),
           part.shape(), axis);
    }
    total = extentSum(total, shape[axis]);
    if (shape[axis] > 0) filled.push_back(part);
  }
  if (filled.size() <= 1) return filled.empty() ? model : filled[0];
  shape[axis] = total;
  return model.graph->node(FOOTHILL_OP_CONCAT, filled, model.dtype(), shape, {axis});
}

Value pad(Value x, Dims before, Dims after, const Scalar& fill) {
  Shape shape(x.shape());
  Shape shifts;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t extent = shape[axis];
    shape[axis] = extentSum(extentSum(extent, before[axis]), after[axis]);
    if (shape[axis] < 0)
      refuse("padding an extent of {} by {} and {} leaves less than nothing", extent, before[axis], after[axis]);
    const int64_t begin = -std::clamp<int64_t>(before[axis], -extent, 0);
    const int64_t end = extent + std::clamp<int64_t>(after[axis], -extent, 0);
    x = slice(x, axis, begin, std::max<int64_t>(end - begin, 0));
    shifts.push(std::max<int64_t>(before[axis], 0));
  }
  if (x.shape() == shape) return x;
  const Value filler = x.graph->constant(fill, x.dtype());
  if (x.count() == 0) return broadcastTo(filler, shape);
  return x.graph->node(FOOTHILL_OP_PAD, {x, filler}, x.dtype(), shape, {Dims(shifts).begin(), Dims(shifts).end()});
}

Value padAlong(Value x, int axis, int64_t before, int64_t after) {
  if (before == 0 && after == 0) return x;
  const auto onAxis = [&](int64_t count) {
    Shape counts;
    for (int other = 0; other < x.rank(); ++other) counts.push(other == fromEnd(axis, x.rank()) ? count : 0);
    return counts;
  };
  return pad(x, onAxis(before), onAxis(after), Scalar::ofInteger(0));
}

}  // namespace foothill
