#include "tests/conformance/index/scatter_gather/index_model.h"

#include <cmath>

#include "tests/support/model.h"

namespace foothill::test {
namespace {

constexpr size_t kEveryAxis = 99;

int64_t countAfter(const Shape& shape, size_t axis) {
  return elementCount(Shape(shape.begin() + static_cast<ptrdiff_t>(axis) + 1, shape.end()));
}

// Where each position of `walked` lies in a dense tensor of shape `within`, if its coordinate on `ignored` were 0.
std::vector<int64_t> placesOf(const Shape& walked, const Shape& within, size_t ignored) {
  std::vector<int64_t> places{0};
  for (size_t axis = 0; axis < walked.size(); ++axis) {
    const int64_t step = axis == ignored ? 0 : countAfter(within, axis);
    std::vector<int64_t> longer(places.size() * walked[axis]);
    int64_t* next = longer.data();
    for (const int64_t place : places) {
      for (int64_t i = 0, extent = walked[axis]; i < extent; ++i) *next++ = place + i * step;
    }
    places = std::move(longer);
  }
  return places;
}

int64_t integerAt(const HostTensor& tensor, size_t i) { return static_cast<int64_t>(tensor.get(i).re); }

int64_t wrappedAt(const HostTensor& index, size_t i, int64_t extent) { return (integerAt(index, i) + extent) % extent; }

std::vector<int64_t> indexedPlaces(const Shape& within, size_t axis, const HostTensor& index) {
  std::vector<int64_t> places = placesOf(index.shape, within, axis);
  const int64_t step = countAfter(within, axis);
  for (size_t i = 0; i < places.size(); ++i) places[i] += wrappedAt(index, i, within[axis]) * step;
  return places;
}

void copyElements(HostTensor& to, int64_t at, const HostTensor& from, int64_t start, int64_t count = 1) {
  const size_t size = sizeOf(to.dtype);
  std::memcpy(to.bytes.data() + at * size, from.bytes.data() + start * size, count * size);
}

Number combined(int64_t reduce, aclDataType dtype, Number t, Number u) {
  if (reduce == kMaximum) return t.re > u.re || std::isnan(t.re) ? t : u;
  if (reduce == kMinimum) return t.re < u.re || std::isnan(t.re) ? t : u;
  if (reduce == kMultiply) return model::product(dtype, t, u);
  return dtype == kBool ? Number(t.re != 0 || u.re != 0) : model::sum(dtype, t, u);
}

Number meanOf(aclDataType dtype, Number sum, int64_t terms) {
  if (dtype == kF32) return static_cast<float>(sum.re) / static_cast<float>(terms);
  if (dtype == kF64) return static_cast<double>(sum.re) / static_cast<double>(terms);
  const auto whole = static_cast<int64_t>(sum.re);
  return whole >= 0 ? whole / terms : -1 - (-1 - whole) / terms;
}

}  // namespace

HostTensor modelScatter(HostTensor self, size_t axis, const HostTensor& index, const HostTensor& src, int64_t reduce) {
  const std::vector<int64_t> targets = indexedPlaces(self.shape, axis, index);
  const std::vector<int64_t> sources = placesOf(index.shape, src.shape, kEveryAxis);
  if (reduce == kReplace) {
    for (size_t i = 0; i < targets.size(); ++i) copyElements(self, targets[i], src, sources[i]);
    return self;
  }
  HostTensor totals = blank(self.dtype == kF16 || self.dtype == kBF16 ? kF32 : self.dtype, self.shape);
  std::vector<int64_t> updates(self.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    const int64_t at = targets[i];
    const Number before = (updates[at]++ == 0 ? self : totals).get(at);
    totals.set(at, combined(reduce, totals.dtype, before, src.get(sources[i])));
  }
  for (size_t at = 0; at < updates.size(); ++at) {
    if (updates[at] == 0) continue;
    self.set(at, reduce == kMean ? meanOf(totals.dtype, totals.get(at), updates[at] + 1) : totals.get(at));
  }
  return self;
}

HostTensor modelGather(const HostTensor& self, size_t axis, const HostTensor& index) {
  HostTensor out = blank(self.dtype, index.shape);
  int64_t at = 0;
  for (const int64_t place : indexedPlaces(self.shape, axis, index)) copyElements(out, at++, self, place);
  return out;
}

HostTensor modelGatherSlices(const HostTensor& self, size_t axis, const HostTensor& index) {
  Shape shape = self.shape;
  shape.insert(shape.erase(shape.begin() + static_cast<ptrdiff_t>(axis)), index.shape.begin(), index.shape.end());
  HostTensor out = blank(self.dtype, shape);
  const int64_t inner = countAfter(self.shape, axis);
  const int64_t extent = self.shape[axis];
  const int64_t count = elementCount(index.shape);
  for (int64_t slice = 0, slices = elementCount(shape) / inner; slice < slices; ++slice) {
    const int64_t source = slice / count * extent + wrappedAt(index, slice % count, extent);
    copyElements(out, slice * inner, self, source * inner, inner);
  }
  return out;
}

HostTensor modelScatterRanges(HostTensor self, const HostTensor& indices, const HostTensor& updates, size_t axis) {
  const bool namesBatches = indices.shape.size() == 2;
  const int64_t inner = countAfter(self.shape, axis);
  const int64_t run = updates.shape[axis] * inner;
  const int64_t runsPerBatch = countAfter(updates.shape, 0) / run;
  for (int64_t i = 0; i < updates.shape[0]; ++i) {
    const int64_t batch = namesBatches ? integerAt(indices, 2 * i) : i;
    const int64_t start = integerAt(indices, namesBatches ? 2 * i + 1 : i);
    for (int64_t j = 0; j < runsPerBatch; ++j) {
      const int64_t at = ((batch * runsPerBatch + j) * self.shape[axis] + start) * inner;
      copyElements(self, at, updates, (i * runsPerBatch + j) * run, run);
    }
  }
  return self;
}

HostTensor modelScaled(HostTensor tensor, Number factor) {
  for (size_t i = 0, count = tensor.size(); i < count; ++i) {
    tensor.set(i, model::product(tensor.dtype, tensor.get(i), factor));
  }
  return tensor;
}

HostTensor spreadAlong(const HostTensor& list, const Shape& shape, size_t axis) {
  HostTensor spread = blank(list.dtype, shape);
  const int64_t inner = countAfter(shape, axis);
  for (int64_t i = 0, count = elementCount(shape); i < count; ++i)
    copyElements(spread, i, list, i / inner % shape[axis]);
  return spread;
}

}  // namespace foothill::test
