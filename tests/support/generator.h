// Seeded test data, the same on every machine and in every process.
#pragma once

#include <map>

#include "tests/support/layout.h"

namespace foothill::test {

class Generator {
 public:
  explicit Generator(uint64_t seed) : state_(seed) {}

  uint64_t bits();
  // Both ends included.
  int64_t between(int64_t low, int64_t high);
  bool oneIn(int count) { return between(1, count) == 1; }
  // From `low` up to `high`.
  double real(double low, double high);

  template <class Choices>
  auto pick(const Choices& choices) {
    return choices[static_cast<size_t>(between(0, static_cast<int64_t>(std::size(choices)) - 1))];
  }

  // A mixture of edge values, ordinary numbers and arbitrary bit patterns.
  HostTensor tensor(aclDataType dtype, const Shape& shape);
  HostScalar scalar(aclDataType dtype);
  // Dense more often than not; otherwise with axes in any order and direction, gaps and an offset.
  View view(const Shape& shape);
  // A shape that broadcasts to this one.
  Shape broadcastable(Shape shape);

 private:
  const HostTensor& poolOf(aclDataType dtype);

  uint64_t state_;
  std::map<aclDataType, HostTensor> pools_;
};

}  // namespace foothill::test
