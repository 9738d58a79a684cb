// Products of integers beside our own of floats, and grouped products beside separate ones.
#include "tests/bench/cases.h"

namespace foothill::bench {
namespace {

// These BF16 values are whole, so sums of up to 900 products are exact, and the reference backend can check them.
Tensor factor(Job& job, aclDataType dtype, const Shape& shape, Layout layout = kDense) {
  Tensor tensor = dtype == kI8 ? job.random(kI8, shape, -128, 128) : job.random(dtype, shape, 128, 136);
  tensor.view = arrange(shape, layout);
  return tensor;
}

// As vLLM calls it, with a scale for each column and for each row.
void callProduct(Job& job, const Tensor& x, const Tensor& weight) {
  const int64_t rows = x.view.shape[0];
  const int64_t columns = weight.view.shape[1];
  if (x.dtype != kI8) return job.call("Mm", {x, weight, job.output(x.dtype, {rows, columns}), 0});
  job.call("QuantMatmulV5", {x, weight, job.random(kF32, {rows}), job.random(kBF16, {columns}), nullptr, nullptr,
                             nullptr, nullptr, nullptr, false, false, 0, job.output(kBF16, {rows, columns})});
}

std::string sizesOf(const Shape& sizes) {
  std::string text = toString(sizes);
  std::erase(text, ' ');
  return text;
}

Case integerProduct(int64_t m, int64_t k, int64_t n, Layout right = kDense) {
  const auto of = [=](aclDataType dtype) {
    return [=](Job& job) { callProduct(job, factor(job, dtype, {m, k}), factor(job, dtype, {k, n}, right)); };
  };
  return {"QuantMatmulV5 " + sizesOf({m, k, n}) + (right == kDense ? "" : ", right transposed"),
          of(kI8),
          {"F32", of(kF32)}};
}

// Of every four groups one is empty, and the others have one, two and three times `rows`.
Case groupedProduct(aclDataType dtype, int64_t groups, int64_t rows, int64_t k, int64_t n) {
  const int64_t total = groups / 4 * 6 * rows;
  const auto grouped = [=](Job& job) {
    HostTensor sizes = blank(kI64, {groups});
    for (size_t group = 0; group < sizes.size(); ++group) sizes.set(group, static_cast<int64_t>(group % 4) * rows);
    const auto scales = [&](aclDataType type, const Shape& shape) {
      return dtype == kI8 ? Argument(TensorList{{job.random(type, shape)}}) : nullptr;
    };
    job.call("GroupedMatmulV5", {TensorList{{factor(job, dtype, {total, k})}},
                                 TensorList{{factor(job, dtype, {groups, k, n})}},
                                 nullptr,
                                 scales(kBF16, {groups, n}),
                                 nullptr,
                                 nullptr,
                                 nullptr,
                                 scales(kF32, {total}),
                                 job.holding(sizes),
                                 nullptr,
                                 nullptr,
                                 nullptr,
                                 2,
                                 0,
                                 1,
                                 0,
                                 nullptr,
                                 TensorList{{job.output(kBF16, {total, n})}},
                                 nullptr,
                                 nullptr});
  };
  const auto separate = [=](Job& job) {
    for (int64_t group = 0; group < groups; ++group) {
      if (group % 4 != 0) callProduct(job, factor(job, dtype, {group % 4 * rows, k}), factor(job, dtype, {k, n}));
    }
  };
  return {"GroupedMatmulV5 " + sizesOf({groups, total, k, n}) + " " + nameOf(dtype), grouped, {"separate", separate}};
}

}  // namespace

std::vector<Group> quantisedGroups() {
  std::vector<Case> integers{integerProduct(1024, 1024, 1024), integerProduct(1024, 1024, 1024, kTransposed)};
  for (const Layout right : {kDense, kTransposed}) {
    integers.insert(integers.end(), {integerProduct(32, 576, 1536, right), integerProduct(4, 576, 1536, right),
                                     integerProduct(1, 576, 1536, right), integerProduct(1, 4096, 8192, right)});
  }
  std::vector<Case> grouped;
  for (const aclDataType dtype : {kBF16, kI8}) {
    grouped.insert(grouped.end(), {groupedProduct(dtype, 8, 64, 768, 1024), groupedProduct(dtype, 32, 1, 768, 1024),
                                   groupedProduct(dtype, 64, 4, 128, 128)});
  }
  return {{"integers", "Products of INT8 beside ours of F32, [m,k,n]", std::move(integers)},
          {"grouped", "Grouped products beside separate ones, [groups,m,k,n]", std::move(grouped)}};
}

}  // namespace foothill::bench
