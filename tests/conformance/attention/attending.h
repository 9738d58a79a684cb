// Attention by its formula in F64, and its operands in each layout. A test describes a call by what each sequence holds
// and sees, which is the same whatever the layout, the pages or the version.
#pragma once

#include <functional>

#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {

// A number for each sequence, head, row and column.
using Field = std::function<double(int64_t n, int64_t h, int64_t i, int64_t j)>;
using Lengths = std::vector<int64_t>;
using Entries = std::vector<Named::Entry>;

// Multiples of 1/8 from -1 to 1, which every floating dtype holds.
Field seededField(uint64_t seed);
Field constantField(double number);
// The columns of x from `first` on.
Field columnsFrom(const Field& x, int64_t first);

struct Attending {
  Lengths queries;
  Lengths keys;
  int64_t heads = 4;
  int64_t groups = 2;
  int64_t depth = 8;
  int64_t width = depth;
  // The chips infer only in 16 bits.
  aclDataType dtype = chipProfile() == Chip::kDefault ? kF32 : kF16;
  double scale = 0.25;
  Field q = seededField(1);
  Field k = seededField(2);
  Field v = seededField(3);
  Field dy = seededField(4);
  Field bias = constantField(0);  // added after the scale
  Field hidden = constantField(0);
  Field dropout = constantField(1);
  std::function<double(int64_t h)> sink = [](int64_t) { return -kInf; };

  // Hides the keys for which j - i, less the difference of the lengths if `fromLast`, is outside the band.
  [[nodiscard]] Attending banded(int64_t before, int64_t after, bool fromLast = true) const;
  [[nodiscard]] Attending causal() const { return banded(INT32_MAX, 0); }
  [[nodiscard]] Tolerance tolerance() const;

  // With the queries' rows or the keys', and one more that belongs to no sequence and holds `unused`.
  [[nodiscard]] HostTensor ofQueries(const std::string& layout, const Field& x, int64_t size, double unused) const;
  [[nodiscard]] HostTensor ofKeys(const std::string& layout, const Field& x, int64_t size, double unused) const;
  // Whether that row exists.
  bool hasSpareRow = true;
};

// Each has a row for each query, or for dk and dv each key.
struct Attended {
  Field out, max, sum, logSum;
  Field dq, dk, dv, ofScores;
  std::vector<Number> ofSinks;
};
Attended attended(const Attending& a);

// x as [B, N, S, D] in any order of those letters, H and T. Rows past a length hold `unused`.
HostTensor laidOut(aclDataType dtype, const std::string& layout, const Lengths& lengths, int64_t room, int64_t heads,
                   int64_t size, const Field& x, double unused = 0);
HostTensor tensorOfField(aclDataType dtype, const Shape& shape, const Field& x);
Lengths runningTotals(const Lengths& lengths);

// The mask that stands for sparseMode 2 to 4, or with 3072 rows for mode 6.
DeviceTensor compressedMask(int64_t rows = 2048);

Entries operator+(Entries first, const Entries& second);
bool hasEach(const Op& op, const Entries& entries);
Args argsOf(const Op& op, const Entries& entries);

}  // namespace foothill::test
