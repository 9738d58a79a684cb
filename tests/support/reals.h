// Tensors as F64, for tests that work out a formula with plain loops.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/support/generator.h"

namespace foothill::test {

using Reals = std::vector<double>;

inline Reals realsFrom(int64_t count, const std::function<double(int64_t)>& element) {
  Reals values;
  for (int64_t i = 0; i < count; ++i) values.push_back(element(i));
  return values;
}

// A tensor repeats, as one that is broadcast along leading axes does.
inline double realAt(const HostTensor& tensor, int64_t i) {
  return static_cast<double>(tensor.get(static_cast<size_t>(i) % tensor.size()).re);
}

inline Reals realsOf(const HostTensor& tensor) {
  return realsFrom(elementCount(tensor.shape), [&](int64_t i) { return realAt(tensor, i); });
}

// I8 is rounded to even, and saturates.
inline HostTensor rounded(aclDataType dtype, const Shape& shape, const Reals& values) {
  HostTensor tensor = blank(dtype, shape);
  for (size_t i = 0; i < tensor.size(); ++i) {
    tensor.set(i, dtype == kI8 ? std::clamp(std::nearbyint(values.at(i)), -128.0, 127.0) : values.at(i));
  }
  return tensor;
}

inline HostTensor rounded(aclDataType dtype, const Shape& shape, const std::function<double(int64_t)>& element) {
  return rounded(dtype, shape, realsFrom(elementCount(shape), element));
}

inline HostTensor seeded(uint64_t seed, aclDataType dtype, const Shape& shape, double low = -2, double high = 2) {
  Generator generator(seed);
  return rounded(dtype, shape, [&](int64_t) { return generator.real(low, high); });
}

// Eighths from -1 to 1 in no simple order. Every floating type holds them, and F32 holds their short sums of products.
inline HostTensor eighths(aclDataType dtype, const Shape& shape, int64_t seed) {
  return rounded(dtype, shape,
                 [=](int64_t place) { return static_cast<double>((place + seed) * (place + 31) % 257 % 17 - 8) / 8; });
}

// term(0) + ... + term(count - 1), in F64.
double sumOver(int64_t count, const auto& term) {
  double total = 0;
  for (int64_t place = 0; place < count; ++place) total += term(place);
  return total;
}

// For each run of `width` values, 1 / sqrt(their mean square + epsilon).
inline Reals reciprocalRms(const Reals& x, int64_t width, double epsilon) {
  return realsFrom(std::ssize(x) / width, [&](int64_t row) {
    double squares = 0;
    for (int64_t i = row * width; i < (row + 1) * width; ++i) squares += x[i] * x[i];
    return 1 / std::sqrt(squares / static_cast<double>(width) + epsilon);
  });
}

inline Reals rmsNormalised(const Reals& x, const HostTensor& gamma, double epsilon) {
  const int64_t width = elementCount(gamma.shape);
  const Reals scales = reciprocalRms(x, width, epsilon);
  return realsFrom(std::ssize(x), [&](int64_t i) { return x[i] * scales[i / width] * realAt(gamma, i); });
}

// Symmetric I8 quantisation of each row.
struct RowCodes {
  RowCodes(const Reals& x, const Shape& shape) {
    const int64_t width = shape.back();
    Reals steps(x.size() / width);
    for (int64_t i = 0; i < std::ssize(x); ++i) steps[i / width] = std::max(steps[i / width], std::abs(x[i]) / 127);
    codes = rounded(kI8, shape, [&](int64_t i) { return x[i] == 0 ? 0 : x[i] / steps[i / width]; });
    scales = rounded(kF32, Shape(shape.begin(), shape.end() - 1), steps);
  }

  HostTensor codes;
  HostTensor scales;
};

}  // namespace foothill::test
