#include <numeric>
#include <vector>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/indexed/scatter_job.h"
#include "backends/cpu/nodes/indexed/slot_map.h"
#include "kernels/cpu/convert.h"
#include "kernels/cpu/elementwise.h"

namespace foothill::backends::cpu {
namespace {

// Applies whole rows of updates with the elementwise kernels, on one thread.
class RowScatter {
 public:
  RowScatter(const ScatterJob& job, bool streaming)
      : job_(job),
        op_(job.reduce == FOOTHILL_REDUCE_MUL ? FOOTHILL_OP_MUL : FOOTHILL_OP_ADD),
        kernel_(job.reduce == FOOTHILL_REDUCE_REPLACE ? copyKernel(job.table.size())
                                                      : elementwiseKernel(op_, job.table.dtype)),
        width_(job.across.extent),
        rowBytes_(width_ * job.table.size()),
        ahead_(static_cast<size_t>(rowsAhead(rowBytes_))),
        repeated_(job.across.steps[ScatterJob::kValues] == 0 ? 1 : 0),
        streaming_(streaming) {}

  // At the place of `cursor`, applies the updates to the rows that `part` owns.
  void run(const Cursor& cursor, int64_t part, int64_t parts) {
    // Rows that widen must meet all their updates at once.
    constexpr size_t kBatch = 1024;
    hits_.clear();
    skipsUpdates_ = parts > 1;
    for (int64_t turn = 0; turn < job_.along.extent; ++turn) {
      const int64_t row = job_.indexAt(cursor.offset(ScatterJob::kIndex) + turn * job_.along.steps[ScatterJob::kIndex]);
      if (parts > 1 && ownerOf(row, parts) != part) continue;
      hits_.push_back(
          {job_.table.data + cursor.offset(ScatterJob::kTable) + row * job_.indexedStep,
           job_.values.data + cursor.offset(ScatterJob::kValues) + turn * job_.along.steps[ScatterJob::kValues]});
      if (hits_.size() == kBatch && !job_.widens()) applyInOrder();
    }
    job_.widens() ? applyByRow() : applyInOrder();
  }

 private:
  struct Hit {
    std::byte* row;
    std::byte* update;
  };

  // Neighbouring rows stay together, and any pattern of indices is spread over the parts.
  static int64_t ownerOf(int64_t row, int64_t parts) {
    const uint32_t hash = static_cast<uint32_t>(row / 8) * 0x9E3779B9U;
    return static_cast<int64_t>(uint64_t{hash} * static_cast<uint64_t>(parts) >> 32);
  }

  int64_t aheadOf(size_t hit, std::byte* Hit::*address) const {
    return aheadOfRow(hits_[hit].*address, hits_[std::min(hit + ahead_, hits_.size() - 1)].*address, rowBytes_);
  }

  void prefetchFar(size_t hit, std::byte* Hit::*address) const {
    const size_t later = hit + kFarRowsFactor * ahead_;
    if (later < hits_.size()) prefetchFarRow(hits_[later].*address, rowBytes_);
  }

  // The update goes first, as the only input of a copy; the other two kernels are commutative.
  void apply(size_t hit) const {
    runRow(kernel_, {.out = hits_[hit].row,
                     .in = {hits_[hit].update, hits_[hit].row},
                     .count = width_,
                     .repeated = repeated_,
                     .streaming = streaming_,
                     .ahead = {aheadOf(hit, &Hit::update), aheadOf(hit, &Hit::row)},
                     .outAhead = aheadOf(hit, &Hit::row)});
  }

  void applyInOrder() {
    for (size_t hit = 0; hit < hits_.size(); ++hit) {
      if (!streaming_) prefetchFar(hit, &Hit::row);
      if (skipsUpdates_) prefetchFar(hit, &Hit::update);
      apply(hit);
    }
    hits_.clear();
  }

  void applyByRow() {
    if (hits_.empty()) return;
    groupByRow();
    for (size_t first = 0; first < hits_.size();) {
      size_t end = first + 1;
      while (end < hits_.size() && hits_[end].row == hits_[first].row) ++end;
      prefetchFar(end - 1, &Hit::row);
      if (end == first + 1) prefetchFar(first, &Hit::update);
      end == first + 1 ? apply(first) : accumulate(first, end);
      first = end;
    }
  }

  // A counting sort, which keeps each row's updates in order.
  void groupByRow() {
    rows_.reset(std::min(static_cast<int64_t>(hits_.size()), job_.extent));
    starts_.assign(hits_.size() + 1, 0);
    const auto slotOf = [&](const Hit& hit) { return static_cast<size_t>(rows_.slotOf(hit.row - job_.table.data)); };
    for (const Hit& hit : hits_) ++starts_[slotOf(hit) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    grouped_.resize(hits_.size());
    for (const Hit& hit : hits_) grouped_[starts_[slotOf(hit)]++] = hit;
    hits_.swap(grouped_);
  }

  void accumulate(size_t first, size_t end) const {
    constexpr int64_t kPiece = 2048;
    alignas(kCacheLine) std::byte total[kPiece * sizeof(float)];
    alignas(kCacheLine) std::byte term[kPiece * sizeof(float)];
    for (int64_t column = 0; column < width_; column += kPiece) {
      const int64_t count = std::min(kPiece, width_ - column);
      std::byte* const row = hits_[first].row + column * widen_.inSizes[0];
      runRow(widen_, {.out = total, .in = {row}, .count = count, .ahead = {aheadOf(end - 1, &Hit::row)}});
      for (size_t hit = first; hit < end; ++hit) {
        if (column == 0) prefetchFar(hit, &Hit::update);
        const std::byte* update = hits_[hit].update + column * job_.across.steps[ScatterJob::kValues];
        runRow(widen_, {.out = term,
                        .in = {update},
                        .count = count,
                        .repeated = repeated_,
                        .ahead = {aheadOf(hit, &Hit::update)}});
        runRow(combineWide_, {.out = total, .in = {total, term}, .count = count});
      }
      runRow(narrow_, {.out = row, .in = {total}, .count = count});
    }
  }

  const ScatterJob& job_;
  FoothillOp op_;
  Kernel kernel_;
  Kernel widen_ = job_.widens() ? castKernel(job_.table.dtype, DType::kF32) : Kernel();
  Kernel narrow_ = job_.widens() ? castKernel(DType::kF32, job_.table.dtype) : Kernel();
  Kernel combineWide_ = elementwiseKernel(op_, DType::kF32);
  int64_t width_;
  int64_t rowBytes_;
  size_t ahead_;
  uint8_t repeated_;
  bool streaming_;
  bool skipsUpdates_ = false;
  std::vector<Hit> hits_;
  std::vector<Hit> grouped_;
  std::vector<size_t> starts_;
  SlotMap rows_;
};

}  // namespace

const char* scatterRows(const ScatterJob& job) {
  // Where the other loops give the threads too little to share, each owns some of the rows.
  const int threads = threadsFor(job.trafficBytes());
  const int64_t parts = job.rest.count() >= 4 * threads ? 1 : threads;
  const bool streaming =
      job.reduce == FOOTHILL_REDUCE_REPLACE &&
      std::min(job.trafficBytes() / 2, saturatedProduct(elementCount(job.table.shape), job.table.size())) >=
          machine().streamingFromBytes;
  forRanges(job.rest.count() * parts, job.trafficBytes(), [&](int64_t begin, int64_t end) {
    RowScatter scatter(job, streaming);
    for (int64_t unit = begin; unit < end; ++unit) scatter.run(Cursor(job.rest, unit / parts), unit % parts, parts);
    if (streaming) finishStreaming();
  });
  if (job.widens()) return "scatter grouped rows";
  return streaming ? "scatter rows, streaming" : "scatter rows";
}

}  // namespace foothill::backends::cpu
