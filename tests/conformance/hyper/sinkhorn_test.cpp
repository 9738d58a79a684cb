#include "tests/support/harness.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

constexpr double kEps = 0.0625;
constexpr Tolerance kClose = within(2e-6, 1e-5);

// One matrix after each step, and the divisors of that step.
struct Balancing {
  Balancing(Reals x, int64_t n, int64_t iterations) {
    for (double& element : x) element = std::exp(element);
    for (int64_t step = 0; step < 2 * iterations; ++step) {
      const auto at = [&](int64_t line, int64_t i) -> double& {
        return x[step % 2 == 0 ? line * n + i : i * n + line];
      };
      Reals divisors(n, 1);
      for (int64_t line = 0; line < n; ++line) {
        const double total = sumOver(n, [&](int64_t i) { return at(line, i); }) + (step == 0 ? 0 : kEps);
        for (int64_t i = 0; i < n; ++i) at(line, i) /= total;
        if (step > 0) divisors[line] = total;
      }
      matrices.push_back(x);
      sums.push_back(divisors);
      for (double& element : x) element += step == 0 ? kEps : 0;
    }
  }

  std::vector<Reals> matrices;
  std::vector<Reals> sums;
};

// `tiles` has the number of tokens in each tile of the saved steps.
void expectBalanced(const Shape& shape, int64_t iterations, const std::vector<int64_t>& tiles) {
  const int64_t n = shape.back();
  const int64_t steps = 2 * iterations;
  const Reals x = exactReals(shape, 1, 2);
  const Reals grad = exactReals(shape, 2);
  Reals result, slopes, matrices, sums;
  for (const int64_t size : tiles) {
    Reals tileMatrices(steps * n * size * 8), tileSums(steps * size * 8);
    for (int64_t t = 0; t < size; ++t) {
      const auto own = [&](const Reals& all) {
        return realsFrom(n * n, [&](int64_t i) { return all[std::ssize(result) + i]; });
      };
      Reals matrix = own(x);
      const Reals ofMatrix = own(grad);
      const Balancing balancing(matrix, n, iterations);
      const auto loss = [&] { return dotOf(Balancing(matrix, n, iterations).matrices.back(), ofMatrix); };
      std::ranges::copy(slopesOf(loss, matrix), std::back_inserter(slopes));
      std::ranges::copy(balancing.matrices.back(), std::back_inserter(result));
      for (int64_t step = 0; step < steps; ++step) {
        for (int64_t i = 0; i < n; ++i) {
          tileSums[step * size * 8 + (step % 2 == 0 ? i * size + t : t * 8 + i)] = balancing.sums[step][i];
          for (int64_t j = 0; j < n; ++j) {
            tileMatrices[((step * n + i) * size + t) * 8 + j] = balancing.matrices[step][i * n + j];
          }
        }
      }
    }
    std::ranges::copy(tileMatrices, std::back_inserter(matrices));
    std::ranges::copy(tileSums, std::back_inserter(sums));
  }
  const auto whole = [&](const Reals& values) { return rounded(kF32, shape, values); };
  const HostTensor normOut = rounded(kF32, {std::ssize(matrices)}, matrices);
  const HostTensor sumOut = rounded(kF32, {std::ssize(sums)}, sums);
  expectRow(OP(MhcSinkhorn), {whole(x), kEps, iterations, whole(result), normOut, sumOut}, kClose);
  expectRow(OP(MhcSinkhorn), {whole(x), kEps, iterations, whole(result), nullptr, nullptr}, kClose);
  expectRow(OP(MhcSinkhornBackward), {whole(grad), normOut, sumOut, whole(slopes)}, kClose);
}

TEST(MhcSinkhorn, AgreesWithItsFormulaAndItsSlopes) {
  expectBalanced({2, 4, 4}, 1, {1, 1});
  expectBalanced({1, 2, 3, 3}, 3, {1, 1});
}

TEST(MhcSinkhorn, SavesTheTokensOfEachCoreTogether) {
  std::vector<int64_t> tiles(32, 2);
  tiles.push_back(1);
  expectBalanced({65, 2, 2}, 1, tiles);
}

TEST(MhcSinkhorn, Refusals) {
  const HostTensor x = blank(kF32, {1, 2, 2});
  expectRefusal(OP(MhcSinkhorn), {blank(kF32, {1, 2, 3}), 0, 1, x, nullptr, nullptr}, kInvalid, {"x", "[1, 2, 2]"});
  expectRefusal(OP(MhcSinkhornBackward), {x, blank(kF32, {32}), blank(kF32, {8}), x}, kInvalid, {"iterations"});
  expectRefusal(OP(MhcSinkhornBackward), {x, blank(kF32, {32}), blank(kF32, {32}), x}, kInvalid, {"normOut", "[64]"});
}

}  // namespace
}  // namespace foothill::test
