#include <cstdlib>
#include <utility>
#include <vector>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/indexed/scatter_job.h"
#include "backends/cpu/nodes/indexed/slot_map.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "kernels/cpu/scan.h"

namespace foothill::backends::cpu {
namespace {

// A strip is the whole of the axis by some width across it.
enum class StripMethod {
  kInPlace,
  kPacked,    // the table's strip is copied to dense memory, widened if need be, and back
  kCompact,   // only the elements that are named are
  kShadowed,  // those too, but each to its own place in a strip of F32, which saves numbering them
};

struct StripPlan {
  explicit StripPlan(const ScatterJob& job);

  const char* path() const {
    if (method == StripMethod::kCompact) return "scatter compacted";
    if (method == StripMethod::kShadowed) return "scatter shadowed lines";
    if (method == StripMethod::kPacked) return "scatter packed strips";
    return byLines ? "scatter lines" : "scatter strips";
  }

  bool byLines;  // the inner loop runs along the axis
  DType workType;
  StripMethod method = StripMethod::kInPlace;
  int64_t width;
};

StripPlan::StripPlan(const ScatterJob& job)
    : byLines(job.across.extent < 4 || std::abs(job.indexedStep) < std::abs(job.across.steps[ScatterJob::kTable])),
      workType(job.widens() ? DType::kF32 : job.table.dtype) {
  // Copying a whole strip is in proportion to the updates only if they are many.
  const bool dense = !job.hasGaps && job.extent / 8 <= job.along.extent;
  // A table with long rows maps a strip onto few cache sets and many pages.
  const bool spread =
      !byLines && saturatedProduct(job.extent, std::abs(job.indexedStep)) > kStripBytes && job.across.extent > 16;
  const bool mayShadow = byLines && job.extent <= kBlockElements;
  const int64_t packedPerNamed = mayShadow ? kPackedPerShadowed : kPackedPerCompacted;
  if (job.reduce == FOOTHILL_REDUCE_MEAN) {
    method = StripMethod::kCompact;
  } else if (job.widens() && (job.hasGaps || job.extent / packedPerNamed > job.along.extent)) {
    method = mayShadow ? StripMethod::kShadowed : StripMethod::kCompact;
  } else if (job.widens() || (spread && dense)) {
    method = StripMethod::kPacked;
  }
  const int64_t height = method == StripMethod::kPacked ? job.extent : job.along.extent;
  if (method == StripMethod::kShadowed) {
    width = kBlockElements / std::max(job.extent, std::min(16 * height, kBlockElements));
  } else if (byLines || method == StripMethod::kCompact) {
    width = std::max<int64_t>(1, (method == StripMethod::kInPlace ? kBlockElements : kBlockElements / 16) / height);
  } else {
    width = std::max<int64_t>(1, kStripBytes / sizeOf(workType) / height / 16) * 16;
  }
  width = std::min(width, job.across.extent);
}

// Dense memory that is reused from strip to strip.
class StripBuffer {
 public:
  Grid grid(int64_t rows, int64_t columns, DType dtype) {
    const int64_t bytes = saturatedProduct(rows * columns, sizeOf(dtype));
    if (bytes > capacity_) {
      memory_ = AlignedBuffer<std::byte>(bytes);
      capacity_ = bytes;
    }
    return {memory_.data(), columns * sizeOf(dtype), sizeOf(dtype)};
  }

 private:
  AlignedBuffer<std::byte> memory_{0};
  int64_t capacity_ = 0;
};

void convertGrid(const Grid& to, DType toType, const Grid& from, DType fromType, int64_t rows, int64_t columns) {
  if (toType == fromType) return copyGrid(to, from, rows, columns, sizeOf(toType));
  const Shape shape{rows, columns};
  const auto stridesOf = [](const Grid& grid, DType dtype) {
    return Shape{grid.rowStep / sizeOf(dtype), grid.columnStep / sizeOf(dtype)};
  };
  runProgramHere(ProgramBuilder({to.data, toType, shape, stridesOf(to, toType)},
                                {from.data, fromType, shape, stridesOf(from, fromType)}));
}

// Applies strips on one thread.
class StripScatter {
 public:
  StripScatter(const ScatterJob& job, const StripPlan& plan) : job_(job), plan_(plan) {}

  void run(const Cursor& cursor, const Axis& across) {
    const IndexedLoops loops =
        plan_.byLines ? job_.loops(cursor, across, job_.along) : job_.loops(cursor, job_.along, across);
    switch (plan_.method) {
      case StripMethod::kInPlace:
        return combine(loops, job_.index.dtype);
      case StripMethod::kPacked:
        return runPacked(loops);
      case StripMethod::kShadowed:
        return runShadowed(loops);
      case StripMethod::kCompact:
        return runCompact(loops);
    }
  }

 private:
  // The table is of the work type already; the updates are widened to it a piece at a time.
  void combine(const IndexedLoops& loops, DType indexType) {
    const IndexedKernel kernel = scatterKernel(job_.reduce, plan_.workType, indexType);
    if (!job_.widens()) return kernel(loops);
    constexpr int64_t kPiece = 4096;
    const int64_t columns = std::min(loops.columns, kPiece);
    const int64_t rows = kPiece / columns;
    for (int64_t row = 0; row < loops.rows; row += rows) {
      for (int64_t column = 0; column < loops.columns; column += columns) {
        IndexedLoops piece = loops;
        piece.rows = std::min(rows, loops.rows - row);
        piece.columns = std::min(columns, loops.columns - column);
        piece.table = loops.table.from(row, column);
        piece.index = loops.index.from(row, column);
        piece.values = updates_.grid(piece.rows, piece.columns, DType::kF32);
        convertGrid(piece.values, DType::kF32, loops.values.from(row, column), job_.table.dtype, piece.rows,
                    piece.columns);
        kernel(piece);
      }
    }
  }

  void runPacked(IndexedLoops loops) {
    const DType dtype = job_.table.dtype;
    const int64_t rows = plan_.byLines ? loops.rows : job_.extent;
    const int64_t columns = plan_.byLines ? job_.extent : loops.columns;
    Grid strip = loops.table;
    (plan_.byLines ? strip.columnStep : strip.rowStep) = job_.indexedStep;
    const Grid packed = work_.grid(rows, columns, plan_.workType);
    convertGrid(packed, plan_.workType, strip, dtype, rows, columns);
    // The way through F32 would change a NaN that no index names.
    if (job_.widens() && anyNaN(packed.data, rows * columns)) return runCompact(loops);
    loops.table = packed;
    loops.indexedStep = std::exchange(plan_.byLines ? loops.table.columnStep : loops.table.rowStep, 0);
    combine(loops, job_.index.dtype);
    convertGrid(strip, dtype, packed, plan_.workType, rows, columns);
  }

  void runShadowed(const IndexedLoops& loops) {
    const DType dtype = job_.table.dtype, indexType = job_.index.dtype;
    IndexedLoops ofTable = loops, ofShadow = loops;
    ofTable.values = named_.grid(loops.rows, loops.columns, dtype);
    ofShadow.table = work_.grid(loops.rows, job_.extent, DType::kF32);
    ofShadow.indexedStep = std::exchange(ofShadow.table.columnStep, 0);
    IndexedLoops ofNamed = ofShadow;
    ofNamed.values = widened_.grid(loops.rows, loops.columns, DType::kF32);
    gatherKernel(sizeOf(dtype), indexType)(ofTable);
    convertGrid(ofNamed.values, DType::kF32, ofTable.values, dtype, loops.rows, loops.columns);
    scatterKernel(FOOTHILL_REDUCE_REPLACE, DType::kF32, indexType)(ofNamed);
    combine(ofShadow, indexType);
    gatherKernel(sizeOf(DType::kF32), indexType)(ofNamed);
    convertGrid(ofTable.values, dtype, ofNamed.values, DType::kF32, loops.rows, loops.columns);
    scatterKernel(FOOTHILL_REDUCE_REPLACE, dtype, indexType)(ofTable);
  }

  void runCompact(const IndexedLoops& loops) {
    numberTargets(loops);
    const DType dtype = job_.table.dtype;
    const auto count = static_cast<int64_t>(targets_.keys().size());
    const Grid named = named_.grid(1, count, dtype);
    const Grid work = work_.grid(1, count, plan_.workType);
    // The keys are offsets in bytes, which the kernels take as indices with a step of 1.
    const IndexedLoops ofNamed{{loops.table.data, 0, 0}, gridOf(targets_.keys(), 0), named, 1, count, 0, 1};

    gatherKernel(sizeOf(dtype), DType::kI64)(ofNamed);
    convertGrid(work, plan_.workType, named, dtype, 1, count);
    combine({{work.data, 0, 0},
             gridOf(slots_, loops.columns),
             loops.values,
             loops.rows,
             loops.columns,
             count,
             work.columnStep},
            DType::kI64);
    if (job_.reduce == FOOTHILL_REDUCE_MEAN) {
      terms_.assign(static_cast<size_t>(count), 1);
      for (const int64_t slot : slots_) ++terms_[static_cast<size_t>(slot)];
      divideByCounts(work.data, plan_.workType, terms_.data(), count);
    }
    convertGrid(named, dtype, work, plan_.workType, 1, count);
    scatterKernel(FOOTHILL_REDUCE_REPLACE, dtype, DType::kI64)(ofNamed);
  }

  void numberTargets(const IndexedLoops& loops) {
    const int64_t width = plan_.byLines ? loops.rows : loops.columns;
    targets_.reset(width * std::min(job_.extent, job_.along.extent));
    slots_.clear();
    for (int64_t row = 0; row < loops.rows; ++row) {
      for (int64_t column = 0; column < loops.columns; ++column) {
        const int64_t index = wrapped(loadIndex(loops.index.from(row, column).data, job_.index.dtype), job_.extent);
        slots_.push_back(
            targets_.slotOf(row * loops.table.rowStep + column * loops.table.columnStep + index * loops.indexedStep));
      }
    }
  }

  static Grid gridOf(const std::vector<int64_t>& numbers, int64_t columns) {
    return {reinterpret_cast<std::byte*>(const_cast<int64_t*>(numbers.data())), columns * int64_t{sizeof(int64_t)},
            sizeof(int64_t)};
  }

  const ScatterJob& job_;
  const StripPlan& plan_;
  StripBuffer work_;
  StripBuffer named_;
  StripBuffer widened_;
  StripBuffer updates_;
  SlotMap targets_;
  std::vector<int64_t> slots_;
  std::vector<int64_t> terms_;
};

}  // namespace

const char* scatterStrips(const ScatterJob& job) {
  const StripPlan plan(job);
  Nest strips = job.rest;
  strips.insert(0, inPieces(job.across, plan.width));
  forRanges(strips.count(), saturatedProduct(elementCount(job.index.shape), kBytesPerScatteredElement),
            [&](int64_t begin, int64_t end) {
              StripScatter scatter(job, plan);
              for (Cursor cursor(strips, begin); begin < end; ++begin, cursor.advance())
                scatter.run(cursor, pieceOf(job.across, plan.width, cursor.turn(0)));
            });
  return plan.path();
}

}  // namespace foothill::backends::cpu
