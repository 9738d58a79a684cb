// The gradients of a formula that a test writes as loops.
#pragma once

#include <numeric>

#include "tests/support/reals.h"

namespace foothill::test {

// Multiples of 1/64 from -limit to limit, which every floating dtype holds exactly up to a limit of 4.
inline Reals exactReals(const Shape& shape, uint64_t seed, double limit = 1) {
  Generator generator(seed);
  const auto most = static_cast<int64_t>(64 * limit);
  Reals values(static_cast<size_t>(elementCount(shape)));
  for (double& value : values) value = static_cast<double>(generator.between(-most, most)) / 64;
  return values;
}

inline double dotOf(const Reals& a, const Reals& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// By central differences. `x` is one of the things that `loss` reads, and is left as it was.
inline Reals slopesOf(const std::function<double()>& loss, Reals& x) {
  constexpr double kStep = 1e-6;
  Reals slopes;
  for (double& element : x) {
    const double given = element;
    element = given + kStep;
    const double above = loss();
    element = given - kStep;
    slopes.push_back((above - loss()) / (2 * kStep));
    element = given;
  }
  return slopes;
}

}  // namespace foothill::test
