#include "kernels/cpu/conv/patches.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/conv/patches.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

static_assert(kLanes <= kPatchSlack);

// Walks the columns in pieces that are consecutive in the image.
class PieceWalk {
 public:
  PieceWalk(const Patches& patches, int64_t column)
      : run_(patches.runs.data() + column / patches.runLength),
        done_(column % patches.runLength),
        length_(patches.runLength) {}

  int64_t offset() const { return *run_ + done_; }
  // Returns how far it moved.
  int64_t advance(int64_t most) {
    const int64_t count = std::min(most, length_ - done_);
    done_ += count;
    if (done_ == length_) {
      done_ = 0;
      ++run_;
    }
    return count;
  }

 private:
  const int64_t* run_;
  int64_t done_;
  int64_t length_;
};

// From `lane` on, a vector of a panel has what a load at `offset` gives.
struct PanelPiece {
  int64_t offset;
  int64_t lane;
};

// `pieces` cover `columns` columns, vector by vector, and are followed by one whose lane is 0.
void packPatchPanel(const float* image, const int64_t* rows, int64_t depth, const PanelPiece* pieces, int64_t columns,
                    FloatRows panel) {
  constexpr int kRows = 8;
  const Floats d;
  for (int64_t k = 0; k < depth; k += kRows) {
    const int64_t count = std::min<int64_t>(kRows, depth - k);
    const float* from[kRows];
    FOOTHILL_UNROLLED for (int i = 0; i < kRows; ++i) from[i] = image + rows[k + (i < count ? i : 0)];
    const PanelPiece* piece = pieces;
    for (int64_t column = 0; column < panel.stride; column += kLanes) {
      Vector v[kRows];
      if (column < columns) {
        FOOTHILL_UNROLLED for (int i = 0; i < kRows; ++i) v[i] = hn::LoadU(d, from[i] + piece->offset);
        while ((++piece)->lane != 0) {
          const auto kept = hn::FirstN(d, static_cast<size_t>(piece->lane));
          FOOTHILL_UNROLLED for (int i = 0; i < kRows; ++i) v[i] =
              hn::IfThenElse(kept, v[i], hn::LoadU(d, from[i] + piece->offset));
        }
        if (column + kLanes > columns) {
          const auto kept = hn::FirstN(d, static_cast<size_t>(columns - column));
          FOOTHILL_UNROLLED for (int i = 0; i < kRows; ++i) v[i] = hn::IfThenElseZero(kept, v[i]);
        }
      } else {
        FOOTHILL_UNROLLED for (int i = 0; i < kRows; ++i) v[i] = hn::Zero(d);
      }
      float* to = panel[k] + column;
      FOOTHILL_UNROLLED for (int i = 0; i < kRows; ++i) {
        if (i < count) hn::Store(v[i], d, to + i * panel.stride);
      }
    }
  }
}

void packPatchBlock(const Patches& from, const WeightBlock& block, const Panels& to) {
  PieceWalk walk(from, block.column);
  for (int64_t first = 0; first < block.columns; first += to.width) {
    const int64_t columns = std::min(to.width, block.columns - first);
    PanelPiece pieces[kMaxWidenedColumns + 1];
    PanelPiece* piece = pieces;
    for (int64_t column = 0; column < columns;) {
      const int64_t lane = column % kLanes;
      *piece++ = {walk.offset() - lane, lane};
      column += walk.advance(std::min(kLanes - lane, columns - column));
    }
    *piece = {0, 0};
    packPatchPanel(from.image, from.rows.data() + block.row, block.depth, pieces, columns, to.at(first));
  }
}

// A piece is stored as a whole vector, whose spare lanes the next pieces overwrite.
void filterAllPatches(const Patches& patches, const float* weights, float bias, std::byte* result) {
  constexpr int kPieces = 4;
  constexpr size_t kTermsOfBlock = 256;
  const Floats d;
  const int64_t columns = static_cast<int64_t>(patches.runs.size()) * patches.runLength;
  const size_t depth = patches.rows.size();
  PieceWalk walk(patches, 0);
  for (int64_t column = 0; column < columns;) {
    const float* from[kPieces];
    int64_t starts[kPieces];
    Vector totals[kPieces];
    FOOTHILL_UNROLLED for (int i = 0; i < kPieces; ++i) {
      from[i] = patches.image + (column < columns ? walk.offset() : 0);
      starts[i] = column;
      if (column < columns) column += walk.advance(kLanes);
      totals[i] = hn::Set(d, bias);
    }
    for (size_t begin = 0; begin < depth; begin += kTermsOfBlock) {
      Vector sums[kPieces];
      FOOTHILL_UNROLLED for (int i = 0; i < kPieces; ++i) sums[i] = hn::Zero(d);
      for (size_t k = begin, end = std::min(depth, begin + kTermsOfBlock); k < end; ++k) {
        const Vector weight = hn::Set(d, weights[k]);
        FOOTHILL_UNROLLED for (int i = 0; i < kPieces; ++i) sums[i] =
            hn::MulAdd(weight, hn::LoadU(d, from[i] + patches.rows[k]), sums[i]);
      }
      FOOTHILL_UNROLLED for (int i = 0; i < kPieces; ++i) totals[i] = hn::Add(totals[i], sums[i]);
    }
    FOOTHILL_UNROLLED for (int i = 0; i < kPieces; ++i) {
      if (starts[i] + kLanes <= columns) {
        Singles::store(totals[i], result, starts[i]);
      } else if (starts[i] < columns) {
        HWY_ALIGN float last[kLanes];
        hn::Store(totals[i], d, last);
        std::memcpy(Singles::at(result, starts[i]), last, static_cast<size_t>(columns - starts[i]) * sizeof(float));
      }
    }
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void packPatches(const Patches& from, const WeightBlock& block, const Panels& to) {
  FOOTHILL_DISPATCH(packPatchBlock)(from, block, to);
}

void filterPatches(const Patches& patches, const float* weights, float bias, std::byte* result) {
  FOOTHILL_DISPATCH(filterAllPatches)(patches, weights, bias, result);
}

}  // namespace foothill::kernels::cpu
#endif
