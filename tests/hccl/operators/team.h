// Ranks that call operators, and matrices in F64 for their formulas.
#pragma once

#include <cmath>

#include "tests/hccl/ranks.h"
#include "tests/support/named.h"

namespace foothill::test {

struct Member {
  int64_t rank;
  int64_t size;
  const char* group;
};

// Runs the body on each rank: on the cpu backend, on the reference, and in checking mode.
void inTeamOf(uint32_t size, const std::function<void(const Member&)>& body);
// For runRanks and onRanks. Makes this rank's device the one that the harness uses, and returns the group's name.
std::string joinTeam(Rank& rank);
// One call, so that all ranks make as many.
void expectOnce(const Op& op, const Named& named, Tolerance tolerance = {});

struct Table {
  using Formula = std::function<double(int64_t row, int64_t column)>;

  Table(int64_t rows, int64_t columns, const Formula& formula);
  // Of whole numbers from -3 to 3, which every rank can draw alike.
  static Table drawn(int64_t rows, int64_t columns, int64_t seed);

  double operator()(int64_t row, int64_t column) const { return values[row * columns + column]; }
  Table operator*(const Table& right) const;
  [[nodiscard]] HostTensor as(aclDataType dtype) const { return as(dtype, {rows, columns}); }
  [[nodiscard]] HostTensor as(aclDataType dtype, const Shape& shape) const;
  [[nodiscard]] HostTensor flat(aclDataType dtype) const { return as(dtype, {rows * columns}); }

  int64_t rows;
  int64_t columns;
  std::vector<double> values;
};

}  // namespace foothill::test
