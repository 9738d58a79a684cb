#include <bit>
#include <cstring>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/reduce/fold_plan.h"
#include "kernels/cpu/convert.h"
#include "kernels/cpu/reduce/moments.h"

namespace foothill::backends::cpu {
namespace {

// Runs the fused producer into dense tiles of one shape.
class TileProducer {
 public:
  TileProducer(const Program& program, const Axis& rows, const Axis& columns)
      : rows_(rows.extent),
        columns_(columns.extent),
        tiling_(program, nestOf(program, rows, columns), 1),
        worker_(program, tiling_) {
    if (machine().lookahead.forChains || !program.isOneLoop()) tiling_.prefetchStreams(program);
  }

  bool makes(const Axis& rows, const Axis& columns) const { return rows.extent == rows_ && columns.extent == columns_; }
  void run(const Origins& origins) { worker_.runBlocks(origins, 0, tiling_.blocks.count()); }

 private:
  static Nest nestOf(const Program& program, Axis rows, Axis columns) {
    Nest nest(program.views()[Program::kTarget].shape, program.views());
    while (nest.rank() > 0) nest.take(nest.rank() - 1);
    columns.steps[Program::kTarget] = program.views()[Program::kTarget].size();
    rows.steps[Program::kTarget] = columns.extent * columns.steps[Program::kTarget];
    nest.insert(0, rows);
    nest.insert(0, columns);
    return nest;
  }

  int64_t rows_;
  int64_t columns_;
  Tiling tiling_;
  MapWorker worker_;
};

// Folds pieces on one thread.
class FoldWorker {
 public:
  FoldWorker(const Job& job, const FoldPlan& plan) : program_(job.program), plan_(plan) {
    const auto leaves =
        static_cast<uint64_t>(divideUp(std::min(plan.tilesPerPiece, plan.tiles.count()), plan.tilesPerLeaf));
    const auto bytes = static_cast<size_t>(plan.keptLength * plan.kernels.partialBytes) * std::bit_width(leaves);
    if (bytes > sizeof(fewPartials_)) manyPartials_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  }

  // Returns the piece's `width` results, which last until the next call.
  std::byte* fold(const Cursor& group, int64_t width, int64_t piece) {
    std::byte* const partials = manyPartials_ ? manyPartials_.get() : fewPartials_;
    const int64_t step = width * plan_.kernels.partialBytes;
    const int64_t begin = piece * plan_.tilesPerPiece;
    const int64_t count = std::min(plan_.tilesPerPiece, plan_.tiles.count() - begin);
    const auto foldTile = plan_.alongRows ? plan_.kernels.eachRow : plan_.kernels.eachColumn;
    int64_t depth = 0;
    const auto joinLastTwo = [&] {
      --depth;
      plan_.kernels.join({partials + depth * step, 0, 1, width}, partials + (depth - 1) * step, false);
    };
    Cursor tile(plan_.tiles, begin);
    uint64_t leaves = 0;
    for (int64_t done = 0; done < count; done += plan_.tilesPerLeaf) {
      for (int64_t index = 0; index < std::min(plan_.tilesPerLeaf, count - done); ++index, tile.advance()) {
        foldTile(read(group, width, tile), partials + depth * step, index == 0);
      }
      ++depth;
      // As a binary counter carries.
      for (int carries = std::countr_zero(++leaves); carries > 0; --carries) joinLastTwo();
    }
    while (depth > 1) joinLastTwo();
    return partials;
  }

 private:
  FoldTile read(const Cursor& group, int64_t width, const Cursor& tile) {
    const int64_t terms = std::min(plan_.foldedLength, plan_.folded.extent - tile.turn(0) * plan_.foldedLength);
    const Axis& rows = plan_.alongRows ? plan_.kept : plan_.folded;
    const Axis& columns = plan_.alongRows ? plan_.folded : plan_.kept;
    const int64_t rowCount = plan_.alongRows ? width : terms;
    const int64_t columnCount = plan_.alongRows ? terms : width;
    const auto origin = [&](int view) { return program_.views()[view].data + group.offset(view) + tile.offset(view); };
    if (plan_.direct) return {origin(1), rows.steps[1], rowCount, columnCount, program_.views().back().data};

    const Grid packed{tile_, columnCount * plan_.size, plan_.size};
    if (program_.onlyCopies()) {
      copyGrid(packed, {origin(1), rows.steps[1], columns.steps[1]}, rowCount, columnCount, plan_.size);
    } else {
      Origins origins{tile_};
      for (int view = 1; view < static_cast<int>(program_.views().size()); ++view) origins[view] = origin(view);
      const bool whole = width == plan_.keptLength && terms == plan_.foldedLength;
      produce(whole ? whole_ : ragged_, pieceOf(rows, rowCount, 0), pieceOf(columns, columnCount, 0), origins);
    }
    return {tile_, packed.rowStep, rowCount, columnCount};
  }

  void produce(std::unique_ptr<TileProducer>& producer, const Axis& rows, const Axis& columns, const Origins& origins) {
    if (!producer || !producer->makes(rows, columns))
      producer = std::make_unique<TileProducer>(program_, rows, columns);
    producer->run(origins);
  }

  const Program& program_;
  const FoldPlan& plan_;
  std::unique_ptr<TileProducer> whole_;
  std::unique_ptr<TileProducer> ragged_;
  std::unique_ptr<std::byte[]> manyPartials_;
  alignas(kCacheLine) std::byte fewPartials_[2 * kFoldTileBytes];
  alignas(kCacheLine) std::byte tile_[kFoldTileBytes];
};

// The outputs have the same dtype and strides.
const char* runFold(const Job& job, const FoldPlan& plan) {
  const int64_t pieceStep = plan.keptLength * plan.kernels.partialBytes;
  const auto widthOf = [&](const Cursor& group) {
    return std::min(plan.keptLength, plan.kept.extent - group.turn(0) * plan.keptLength);
  };
  const auto store = [&](const Cursor& group, std::byte* results) {
    const int64_t width = widthOf(group);
    if (plan.kernels.finish != nullptr) plan.kernels.finish(results, width);
    for (const View& output : job.outputs) {
      const Grid target{output.data + group.offset(Program::kTarget), 0, plan.kept.steps[Program::kTarget]};
      copyGrid(target, {results, 0, output.size()}, 1, width, output.size());
      results += width * output.size();
    }
  };

  forRanges(plan.groups.count() * plan.pieces, plan.costBytes, [&](int64_t begin, int64_t end) {
    FoldWorker worker(job, plan);
    Cursor group(plan.groups, begin / plan.pieces);
    for (int64_t part = begin, piece = begin % plan.pieces; part < end; ++part) {
      std::byte* results = worker.fold(group, widthOf(group), piece);
      if (plan.pieces == 1) {
        store(group, results);
      } else {
        std::memcpy(job.scratch + part * pieceStep, results,
                    static_cast<size_t>(widthOf(group) * plan.kernels.partialBytes));
      }
      if (++piece < plan.pieces) continue;
      piece = 0;
      group.advance();
    }
  });

  if (plan.pieces > 1) {
    Cursor group(plan.groups, 0);
    for (int64_t index = 0; index < plan.groups.count(); ++index, group.advance()) {
      std::byte* results = job.scratch + index * plan.pieces * pieceStep;
      plan.kernels.join({results + pieceStep, pieceStep, plan.pieces - 1, widthOf(group)}, results, false);
      store(group, results);
    }
  }
  if (plan.alongRows) return plan.direct ? "along rows" : "along rows of tiles";
  return plan.direct ? "down columns" : "down columns of tiles";
}

bool onlyReplacesNaN(const Program& program) {
  const auto views = program.views();
  const Chain* const chain = program.instructions()[0].chain;
  return chain != nullptr && program.instructions().size() == 2 &&
         chain->links[1].code == Link::codeOf(Link::kReplaceNaN, 0) && views.size() == 3 &&
         views[1].dtype == DType::kF32 && views[1].shape.size() > 0 && views[2].shape.size() == 0;
}

// Kernels that do the work of the fused producer too, if there are any.
FoldKernels kernelsOfSource(const Program& program, FoothillReduction reduction) {
  const DType source = program.views()[1].dtype;
  const auto instructions = program.instructions();
  if (isHalf(source) && instructions.size() == 1 &&
      instructions[0].kernel.vectors == castKernel(source, DType::kF32).vectors)
    return foldKernels(reduction, source);
  return reduction == FOOTHILL_REDUCTION_SUM && onlyReplacesNaN(program) ? sumReplacingNaN() : FoldKernels();
}

FoldPlan planReduce(const Job& job) {
  const auto reduction = static_cast<FoothillReduction>(job.attributes[node::Reduce::reduction]);
  return {job,
          foldKernels(reduction, job.outputs[0].dtype),
          {static_cast<uint32_t>(job.attributes[node::Reduce::axes])},
          kernelsOfSource(job.program, reduction)};
}

FoldPlan planMoments(const Job& job) {
  return {job, momentKernels(), {static_cast<uint32_t>(job.attributes[node::Moments::axes])}};
}

template <FoldPlan (*kPlan)(const Job&)>
constexpr NodeTraits foldTraits(bool writesAnyView) {
  return {.run = [](const Job& job) { return runFold(job, kPlan(job)); },
          .scratchBytes = [](const Job& job) { return static_cast<uint64_t>(kPlan(job).scratchBytes()); },
          .writesAnyView = writesAnyView,
          .fusedInput = 0};
}

}  // namespace

const NodeTraits traits::kReduce = foldTraits<planReduce>(true);
const NodeTraits traits::kMoments = foldTraits<planMoments>(false);

}  // namespace foothill::backends::cpu
