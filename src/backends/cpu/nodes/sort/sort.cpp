#include "backends/cpu/nodes/reduce/lines.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/indexed.h"
#include "kernels/cpu/prefetch.h"
#include "kernels/cpu/sort/ranking.h"

namespace foothill::backends::cpu {
namespace {

const char* rankLines(const Job& job, int axis, bool descending, bool nanFirst) {
  const View& x = job.inputs[0];
  const Ranking ranking(x.dtype, descending, nanFirst, x.shape[axis], job.outputs[0].shape[axis]);
  const LineWork work{.axis = axis,
                      .costPerElement = ranking.selects() ? 16 : 256,
                      .workspaceBytes = ranking.entryCount() * int64_t{sizeof(RankEntry)}};
  return forLines(x, job.outputs, work, [&](const Lines& lines) {
    auto* entries = reinterpret_cast<RankEntry*>(lines.workspace);
    for (int64_t line = 0; line < lines.count; ++line) {
      ranking.run(lines.at(0, line), lines.at(1, line), lines.at(2, line), entries);
    }
  });
}

const char* runArgReduce(const Job& job) {
  return rankLines(job, job.axis(node::ArgReduce::axis),
                   job.attributes[node::ArgReduce::reduction] == FOOTHILL_REDUCTION_MAX, true);
}

const char* runSort(const Job& job) {
  const bool descending = job.attributes[node::Sort::descending] != 0;
  return rankLines(job, job.axis(node::Sort::axis), descending, descending);
}

const char* runSortedAt(const Job& job) {
  const View& x = job.inputs[node::SortedAt::x];
  const int axis = job.axis(node::SortedAt::axis), size = x.size();
  const Ranking ranking(x.dtype, false, false, x.shape[axis], 1);
  // A line of one element is never packed, so the ranks can be walked with the results.
  const View beside[] = {job.outputs[0], job.outputs[1], job.inputs[node::SortedAt::ranks]};
  const LineWork work{.axis = axis, .costPerElement = 32, .workspaceBytes = x.shape[axis] * size + kCacheLine};
  return forLines(x, beside, work, [&](const Lines& lines) {
    for (int64_t line = 0; line < lines.count; ++line) {
      const int64_t rank = loadIndex(lines.at(3, line), DType::kI64);
      const int64_t place = ranking.placeOfRank(lines.at(0, line), size, rank, lines.workspace);
      std::memcpy(lines.at(1, line), lines.at(0, line) + place * size, size);
      std::memcpy(lines.at(2, line), &place, sizeof place);
    }
  });
}

}  // namespace

const NodeTraits traits::kArgReduce{.run = runArgReduce, .writesAnyView = true};
const NodeTraits traits::kSort{.run = runSort, .writesAnyView = true};
const NodeTraits traits::kSortedAt{.run = runSortedAt, .writesAnyView = true};
const NodeTraits traits::kTopK{.run = runSort, .writesAnyView = true};

}  // namespace foothill::backends::cpu
