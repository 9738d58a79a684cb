#include <algorithm>
#include <optional>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/indexed/index_check.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/lanes/arithmetic.h"

namespace foothill::backends::cpu {
namespace {

const char* runBagSums(const Job& job) {
  using Bags = node::BagSums;
  const View &table = job.inputs[Bags::x], &sums = job.outputs[0];
  checkIndices(job.inputs[Bags::from], IndexRange::into(table.shape[0], false));
  const auto from = Dense<int64_t>::reading(job.inputs[Bags::from]),
             bounds = Dense<int64_t>::reading(job.inputs[Bags::bounds]);
  const View* const given = job.optional(Bags::weights);
  const auto weights = given != nullptr ? std::optional(Dense<float>::reading(*given)) : std::nullopt;
  const int64_t count = job.inputs[Bags::from].shape[0], bags = sums.shape[0], columns = sums.shape[1];
  const auto owners = Dense<int64_t>::writing(job.outputs[1]);
  const auto number = [&](int64_t bag, int64_t first, int64_t end) { std::fill(&owners[first], &owners[end], bag); };
  number(-1, 0, bounds[0]);
  forRanges(bags, saturatedProduct(count + bags, columns * table.size()), [&](int64_t begin, int64_t end) {
    sumRows({.rows = matrixOf(table),
             .sums = matrixOf(sums).from(begin, 0),
             .columns = columns,
             .terms = nullptr,
             .ends = {&bounds[begin + 1], static_cast<size_t>(end - begin)},
             .from = from.data(),
             .weights = weights ? weights->data() : nullptr,
             .count = count});
    for (int64_t bag = begin; bag < end; ++bag) number(bag, bounds[bag], bag + 1 < bags ? bounds[bag + 1] : count);
  });
  owners.finish();
  return "summed bags";
}

}  // namespace

const NodeTraits traits::kBagSums{.run = runBagSums};

}  // namespace foothill::backends::cpu
