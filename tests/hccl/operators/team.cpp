#include "tests/hccl/operators/team.h"

#include <random>

namespace foothill::test {

std::string joinTeam(Rank& rank) {
  setenv("ASCEND_RT_VISIBLE_DEVICES", std::to_string(rank.id).c_str(), 1);
  rank.device = 0;
  openDevice();
  rank.join();
  char name[COMM_NAME_MAX_LENGTH];
  must(HcclGetCommName(rank.comm, name));
  return name;
}

void inTeamOf(uint32_t size, const std::function<void(const Member&)>& body) {
  for (const char* setting : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference", "FOOTHILL_CHECK=1"}) {
    SCOPED_TRACE(setting);
    onRanks(size, {setting, "HCCL_EXEC_TIMEOUT=20"}, [&](Rank& rank) {
      const std::string group = joinTeam(rank);
      body({rank.id, size, group.c_str()});
    });
  }
}

void expectOnce(const Op& op, const Named& named, Tolerance tolerance) {
  expectRowIn(kStrided, op, named.of(op), tolerance);
}

Table::Table(int64_t rows, int64_t columns, const Formula& formula) : rows(rows), columns(columns) {
  for (int64_t place = 0; place < rows * columns; ++place) values.push_back(formula(place / columns, place % columns));
}

Table Table::drawn(int64_t rows, int64_t columns, int64_t seed) {
  std::mt19937_64 bits(seed);
  return {rows, columns, [&](int64_t /*row*/, int64_t /*column*/) { return static_cast<double>(bits() % 7) - 3; }};
}

Table Table::operator*(const Table& right) const {
  return {rows, right.columns, [&](int64_t row, int64_t column) {
            double total = 0;
            for (int64_t term = 0; term < columns; ++term) total += (*this)(row, term) * right(term, column);
            return total;
          }};
}

HostTensor Table::as(aclDataType dtype, const Shape& shape) const {
  return tensorOf(dtype, {values.begin(), values.end()}, shape);
}

}  // namespace foothill::test
