#include "kernels/reference/axis.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/reference/convert.h"

namespace foothill::reference {
namespace {

// A long double holds every real element exactly, 64-bit integers too.
long double realNumber(const Element& element) {
  if (isFloating(element.dtype)) return valueOf<double>(element);
  if (element.dtype == DType::kU64) return static_cast<long double>(valueOf<uint64_t>(element));
  return static_cast<long double>(valueOf<int64_t>(element));
}

// The elements so far, combined.
class Combination {
 public:
  Combination(FoothillReduction reduction, DType dtype) : reduction_(reduction), dtype_(dtype) {}

  void take(const Element& element) {
    if (isExtreme()) {
      if (empty_ || beats(realNumber(element), realNumber(extreme_))) extreme_ = element;
    } else if (isInteger(dtype_)) {
      accumulate(integer_, valueOf<uint64_t>(element));
    } else if (isComplex(dtype_)) {
      accumulate(complex_, std::complex<long double>(valueOf<std::complex<double>>(element)));
    } else {
      accumulate(real_, realNumber(element));
    }
    empty_ = false;
  }

  Element result() const {
    if (isExtreme()) return extreme_;
    if (isInteger(dtype_)) return elementOf(integer_, dtype_);
    if (isComplex(dtype_)) return elementOf(std::complex<double>(complex_), dtype_);
    return elementOf(static_cast<double>(real_), dtype_);
  }

 private:
  bool isExtreme() const { return reduction_ == FOOTHILL_REDUCTION_MAX || reduction_ == FOOTHILL_REDUCTION_MIN; }

  bool beats(long double a, long double b) const {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a);
    const bool greater = a == b ? std::signbit(b) : a > b;
    return greater == (reduction_ == FOOTHILL_REDUCTION_MAX);
  }

  template <class T>
  void accumulate(T& total, T term) const {
    if (empty_) {
      total = term;
    } else {
      total = reduction_ == FOOTHILL_REDUCTION_SUM ? total + term : total * term;
    }
  }

  FoothillReduction reduction_;
  DType dtype_;
  bool empty_ = true;
  Element extreme_;
  uint64_t integer_ = 0;
  long double real_ = 0;
  std::complex<long double> complex_;
};

Position placedAt(Position position, int axis, int64_t place) {
  position[axis] = place;
  return position;
}

// Orders each line along `axis` stably by `precedes`, and keeps as much of its start as the outputs hold.
template <class Precedes>
void orderLines(const Tensor& x, int axis, const Tensor& values, const Tensor& indices, Precedes precedes) {
  std::vector<long double> line(x.shape()[axis]);
  std::vector<int64_t> order(line.size());
  forEachPosition(reduced(x.shape(), Axes::only(axis), true), [&](const Position& start) {
    std::iota(order.begin(), order.end(), 0);
    for (const int64_t place : order) line[place] = realNumber(x.get(placedAt(start, axis, place)));
    std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) { return precedes(line[a], line[b]); });
    for (int64_t place = 0; place < values.shape()[axis]; ++place) {
      values.set(placedAt(start, axis, place), x.get(placedAt(start, axis, order[place])));
      indices.set(placedAt(start, axis, place), Element::of(DType::kI64, order[place]));
    }
  });
}

bool onlyFirstIsNaN(long double a, long double b) { return std::isnan(a) && !std::isnan(b); }

}  // namespace

void reduce(FoothillReduction reduction, const Tensor& x, Axes axes, const Tensor& out) {
  const Shape terms = reduced(x.shape(), Axes::all(x.shape().size()) - axes, true);
  forEachPosition(out.shape(), [&](const Position& start) {
    Combination combination(reduction, x.dtype());
    forEachPosition(terms, [&](Position position) {
      for (int axis = 0; axis < position.size(); ++axis) position[axis] += start[axis];
      combination.take(x.get(position));
    });
    out.set(start, combination.result());
  });
}

void scan(FoothillReduction reduction, const Tensor& x, int axis, const Tensor& out) {
  forEachPosition(reduced(x.shape(), Axes::only(axis), true), [&](const Position& start) {
    Combination combination(reduction, x.dtype());
    for (int64_t place = 0; place < x.shape()[axis]; ++place) {
      combination.take(x.get(placedAt(start, axis, place)));
      out.set(placedAt(start, axis, place), combination.result());
    }
  });
}

void argReduce(FoothillReduction reduction, const Tensor& x, int axis, const Tensor& values, const Tensor& indices) {
  orderLines(x, axis, values, indices, [&](long double a, long double b) {
    return onlyFirstIsNaN(a, b) || (reduction == FOOTHILL_REDUCTION_MAX ? a > b : a < b);
  });
}

void sort(const Tensor& x, int axis, bool descending, const Tensor& values, const Tensor& indices) {
  const auto greater = [](long double a, long double b) { return onlyFirstIsNaN(a, b) || a > b; };
  orderLines(x, axis, values, indices,
             [&](long double a, long double b) { return descending ? greater(a, b) : greater(b, a); });
}

void compact(const Tensor& mask, const Tensor& places, const Tensor& count) {
  int64_t found = 0;
  forEachPosition(mask.shape(), [&](const Position& position) {
    places.set(position, Element::of(DType::kI64, int64_t{0}));
    if (valueOf<bool>(mask.get(position))) places.set({found++}, Element::of(DType::kI64, position[0]));
  });
  count.set({}, Element::of(DType::kI64, found));
}

}  // namespace foothill::reference
