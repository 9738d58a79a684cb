#include "tests/conformance/attention/attending.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace foothill::test {
namespace {

// Storage for a Field. Copies share it.
class FieldTable {
 public:
  FieldTable(const Lengths& rows, int64_t heads, int64_t columns)
      : heads_(heads), rows_(std::ranges::max(rows)), columns_(columns) {
    numbers_->resize(rows.size() * static_cast<size_t>(heads * rows_ * columns));
  }
  double& operator()(int64_t n, int64_t h, int64_t i, int64_t j) const {
    return numbers_->at(static_cast<size_t>(((n * heads_ + h) * rows_ + i) * columns_ + j));
  }

 private:
  int64_t heads_;
  int64_t rows_;
  int64_t columns_;
  std::shared_ptr<std::vector<double>> numbers_ = std::make_shared<std::vector<double>>();
};

FieldTable tabulated(const Field& x, const Lengths& rows, int64_t heads, int64_t columns) {
  FieldTable table(rows, heads, columns);
  for (int64_t n = 0; n < std::ssize(rows); ++n) {
    for (int64_t at = 0; at < heads * rows[n] * columns; ++at) {
      const int64_t row = at / columns;
      table(n, row / rows[n], row % rows[n], at % columns) = x(n, row / rows[n], row % rows[n], at % columns);
    }
  }
  return table;
}

struct AttentionModel {
  const Attending& a;
  FieldTable q = tabulated(a.q, a.queries, a.heads, a.depth), dy = tabulated(a.dy, a.queries, a.heads, a.width);
  FieldTable k = tabulated(a.k, a.keys, a.groups, a.depth), v = tabulated(a.v, a.keys, a.groups, a.width);
  FieldTable out{a.queries, a.heads, a.width}, max{a.queries, a.heads, 1}, sum{a.queries, a.heads, 1};
  FieldTable dq{a.queries, a.heads, a.depth}, dk{a.keys, a.groups, a.depth}, dv{a.keys, a.groups, a.width};
  FieldTable ofScores{a.queries, a.heads, std::ranges::max(a.keys)};
  std::vector<Number> ofSinks = std::vector<Number>(static_cast<size_t>(a.heads), 0);

  static double dot(const double& x, const double& y, int64_t count) {
    return std::inner_product(&x, &x + count, &y, 0.0);
  }
  static void addTimes(double& to, double factor, const double& x, int64_t count) {
    for (int64_t d = 0; d < count; ++d) (&to)[d] += factor * (&x)[d];
  }

  void attend(int64_t n, int64_t h, int64_t i) {
    const int64_t g = h / (a.heads / a.groups);
    std::vector<std::pair<int64_t, double>> seen;
    double& greatest = max(n, h, i, 0) = a.sink(h);
    for (int64_t j = 0; j < a.keys[n]; ++j) {
      if (a.hidden(n, h, i, j) != 0) continue;
      seen.emplace_back(j, dot(q(n, h, i, 0), k(n, g, j, 0), a.depth) * a.scale + a.bias(n, h, i, j));
      greatest = std::max(greatest, seen.back().second);
    }
    if (greatest == -kInf) return;
    double& total = sum(n, h, i, 0) = std::exp(a.sink(h) - greatest);
    for (auto& [j, weight] : seen) total += weight = std::exp(weight - greatest);
    for (auto& [j, weight] : seen) {
      weight /= total;
      addTimes(out(n, h, i, 0), weight * a.dropout(n, h, i, j), v(n, g, j, 0), a.width);
    }
    const double common = dot(dy(n, h, i, 0), out(n, h, i, 0), a.width);
    ofSinks[h].re -= std::exp(a.sink(h) - greatest) / total * common;
    for (const auto& [j, weight] : seen) {
      const double kept = a.dropout(n, h, i, j);
      const double ofScore = ofScores(n, h, i, j) =
          weight * (kept * dot(dy(n, h, i, 0), v(n, g, j, 0), a.width) - common);
      addTimes(dq(n, h, i, 0), ofScore * a.scale, k(n, g, j, 0), a.depth);
      addTimes(dk(n, g, j, 0), ofScore * a.scale, q(n, h, i, 0), a.depth);
      addTimes(dv(n, g, j, 0), weight * kept, dy(n, h, i, 0), a.width);
    }
  }
};

int64_t roomFor(const std::string& layout, const Lengths& lengths, bool hasSpareRow) {
  const bool packs = layout.find('T') != std::string::npos;
  return (packs ? runningTotals(lengths).back() : std::ranges::max(lengths)) + (hasSpareRow ? 1 : 0);
}

}  // namespace

Field seededField(uint64_t seed) {
  return [seed](int64_t n, int64_t h, int64_t i, int64_t j) {
    uint64_t mixed = seed;
    for (const int64_t part : {n, h, i, j})
      mixed = (mixed ^ mixed >> 29 ^ static_cast<uint64_t>(part)) * 0x9E3779B97F4A7C15;
    return static_cast<double>((mixed >> 40) % 17) / 8 - 1;
  };
}

Field constantField(double number) {
  return [number](int64_t, int64_t, int64_t, int64_t) { return number; };
}

Field columnsFrom(const Field& x, int64_t first) {
  return [=](int64_t n, int64_t h, int64_t i, int64_t j) { return x(n, h, i, first + j); };
}

Attending Attending::banded(int64_t before, int64_t after, bool fromLast) const {
  Attending a = *this;
  a.hidden = [=, *this](int64_t n, int64_t h, int64_t i, int64_t j) {
    const int64_t ahead = j - i - (fromLast ? keys[n] - queries[n] : 0);
    return ahead < -before || ahead > after || hidden(n, h, i, j) != 0;
  };
  return a;
}

Tolerance Attending::tolerance() const {
  const double bound = dtype == kF32 ? 1e-5 : dtype == kF16 ? 2e-3 : 1e-2;
  return within(bound, bound);
}

HostTensor Attending::ofQueries(const std::string& layout, const Field& x, int64_t size, double unused) const {
  return laidOut(dtype, layout, queries, roomFor(layout, queries, hasSpareRow), heads, size, x, unused);
}

HostTensor Attending::ofKeys(const std::string& layout, const Field& x, int64_t size, double unused) const {
  return laidOut(dtype, layout, keys, roomFor(layout, keys, hasSpareRow), groups, size, x, unused);
}

Attended attended(const Attending& a) {
  AttentionModel m{a};
  for (int64_t n = 0; n < std::ssize(a.queries); ++n) {
    for (int64_t row = 0; row < a.heads * a.queries[n]; ++row) m.attend(n, row % a.heads, row / a.heads);
  }
  const auto repeated = [](const FieldTable& x) {
    return [x](int64_t n, int64_t h, int64_t i, int64_t) { return x(n, h, i, 0); };
  };
  const auto logSum = [max = m.max, sum = m.sum](int64_t n, int64_t h, int64_t i, int64_t) {
    return max(n, h, i, 0) + std::log(sum(n, h, i, 0));
  };
  return {m.out, repeated(m.max), repeated(m.sum), logSum, m.dq, m.dk, m.dv, m.ofScores, m.ofSinks};
}

HostTensor laidOut(aclDataType dtype, const std::string& layout, const Lengths& lengths, int64_t room, int64_t heads,
                   int64_t size, const Field& x, double unused) {
  Shape shape;
  for (const char axis : layout) {
    const int64_t extents[] = {std::ssize(lengths), heads, room, room, size, heads * size};
    shape.push_back(extents[std::string_view("BNSTDH").find(axis)]);
  }
  HostTensor tensor = full(dtype, shape, unused);
  for (int64_t n = 0, before = 0; n < std::ssize(lengths); before += lengths[n++]) {
    for (int64_t at = 0; at < lengths[n] * heads * size; ++at) {
      const int64_t i = at / (heads * size), h = at / size % heads, d = at % size;
      const int64_t places[] = {n, h, i, before + i, d, h * size + d};
      int64_t index = 0;
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        index = index * shape[axis] + places[std::string_view("BNSTDH").find(layout[axis])];
      }
      tensor.set(static_cast<size_t>(index), x(n, h, i, d));
    }
  }
  return tensor;
}

HostTensor tensorOfField(aclDataType dtype, const Shape& shape, const Field& x) {
  return laidOut(dtype, "BNSD", Lengths(static_cast<size_t>(shape[0]), shape[2]), shape[2], shape[1], shape[3], x);
}

Lengths runningTotals(const Lengths& lengths) {
  Lengths totals(lengths.size());
  std::partial_sum(lengths.begin(), lengths.end(), totals.begin());
  return totals;
}

DeviceTensor compressedMask(int64_t rows) {
  HostTensor mask{kBool, {rows, 2048}, std::vector<uint8_t>(static_cast<size_t>(rows * 2048), 1)};
  for (int64_t row = 0; row < rows; ++row) std::fill_n(&mask.bytes[row * 2048], row < 2048 ? row + 1 : 1024, 0);
  return upload(mask);
}

Entries operator+(Entries first, const Entries& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool hasEach(const Op& op, const Entries& entries) {
  return std::ranges::all_of(entries, [&](const Named::Entry& entry) {
    return entry.mayBeLacking || std::ranges::count(op.parameters(), entry.name, &Parameter::member) > 0;
  });
}

Args argsOf(const Op& op, const Entries& entries) {
  Named named{};
  for (const Named::Entry& entry : entries) named = named.with(Named{entry});
  return named.of(op);
}

}  // namespace foothill::test
