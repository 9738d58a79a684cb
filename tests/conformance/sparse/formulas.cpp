#include "tests/conformance/sparse/formulas.h"

namespace foothill::test {

Reals Choosing::products(int64_t line) const {
  const int64_t group = line % heads / (heads / groups);
  Reals all;
  for (const int64_t key : keysOf(line)) {
    all.push_back(
        sumOver(depth, [&](int64_t d) { return q[line * depth + d] * k[(key * groups + group) * depth + d]; }));
  }
  return all;
}

double Choosing::max(int64_t line) const {
  double greatest = sinks.empty() ? -kInf : sinks[line % heads];
  for (const double product : products(line)) greatest = std::max(greatest, product * scale);
  return greatest;
}

double Choosing::sum(int64_t line) const {
  const double greatest = max(line);
  double total = sinks.empty() ? 0 : std::exp(sinks[line % heads] - greatest);
  for (const double product : products(line)) total += std::exp(product * scale - greatest);
  return total;
}

Reals Choosing::shares(int64_t line) const {
  const double logSum = max(line) + std::log(sum(line));
  Reals all = products(line);
  for (double& product : all) product = std::exp(product * scale - logSum);
  return all;
}

Reals Choosing::out() const {
  Reals all;
  for (int64_t line = 0; line < rows * heads; ++line) {
    const Reals own = shares(line);
    const int64_t group = line % heads / (heads / groups);
    for (int64_t d = 0; d < width; ++d) {
      all.push_back(sumOver(std::ssize(own),
                            [&](int64_t n) { return own[n] * v[(keysOf(line)[n] * groups + group) * width + d]; }));
    }
  }
  return all;
}

Reals Choosing::maxima(int64_t copies) const {
  return realsFrom(rows * heads * copies, [&](int64_t i) { return max(i / copies); });
}

Reals Choosing::sums(int64_t copies) const {
  return realsFrom(rows * heads * copies, [&](int64_t i) { return sum(i / copies); });
}

Reals Choosing::slopes(Reals& x) {
  return slopesOf([&] { return dotOf(out(), dy); }, x);
}

Reals Choosing::indexScores(int64_t choice) const {
  Reals scores(chosen[choice].size());
  for (int64_t line = choice * (heads / groups); line < (choice + 1) * (heads / groups); ++line) {
    const Reals own = products(line);
    for (size_t n = 0; n < own.size(); ++n) scores[n] += weights[line] * std::max(own[n], 0.0);
  }
  return scores;
}

Reals Choosing::amidUnusedKeys(Reals x) const {
  const int64_t size = std::ssize(x) / keyRows;
  for (int64_t key = 0; key < keyRows; ++key) {
    const auto reads = [&](const KeyRows& own) { return std::ranges::count(own, key) > 0; };
    if (std::ranges::none_of(chosen, reads)) std::fill_n(x.begin() + key * size, size, kNaN);
  }
  return x;
}

Reals Choosing::amidIdleQueries(Reals x) const {
  const int64_t size = std::ssize(x) / std::ssize(chosen);
  for (int64_t choice = 0; choice < std::ssize(chosen); ++choice) {
    if (chosen[choice].empty()) std::fill_n(x.begin() + choice * size, size, kNaN);
  }
  return x;
}

HostTensor columnsOf(const Reals& x, Shape shape, int64_t first, int64_t count) {
  const int64_t all = std::ssize(x) / elementCount(shape);
  shape.push_back(count);
  return rounded(kF32, shape, [&](int64_t i) { return x[i / count * all + first + i % count]; });
}

Reals groupsFirst(const Reals& x, int64_t tokens, int64_t groups, int64_t inner) {
  return realsFrom(std::ssize(x), [&](int64_t i) {
    const int64_t token = i / inner % tokens;
    const int64_t group = i / inner / tokens % groups;
    return x[((i / inner / tokens / groups * tokens + token) * groups + group) * inner + i % inner];
  });
}

Named blanksOf(aclDataType dtype, const Shape& shape, std::initializer_list<const char*> names) {
  Named all{};
  for (const char* name : names) all = all.with(name, blank(dtype, shape));
  return all;
}

}  // namespace foothill::test
