#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/cpu/matmul/integers.h"

// The inner loops of a product with I8 or I4 codes whose left side is in 16-bit fixed point. The depth is cut into
// runs. A run of a row has its own step, a power of two, and its dot product with the codes is an exact integer.
namespace foothill::kernels::cpu {

// Groups of weights are made of whole runs.
inline constexpr int64_t kRun = 32;
inline constexpr int64_t kRunWords = kRun / 2;
constexpr int64_t runsOf(int64_t depth) { return (depth + kRun - 1) / kRun; }

// What rounding has left of a run, in finer steps. Runs with an outlier have these.
struct Remainder {
  uint32_t words[kRunWords];
  float step;
  int64_t run;
};

// Integers stay within 127 * 256. A word holds the two whose codes have the same place in the halves of a word of
// codes.
struct FixedRows {
  WordRows words;
  FloatRows steps;
  std::vector<Remainder>* remainders;  // of each row, by their runs

  FixedRows from(int64_t row) const { return {words.from(row, 0), steps.from(row, 0), remainders + row}; }
};

// Fills the first row of `to` from x, which has whole runs. Unless `exact`, an element moves by up to 2^-11 of the
// magnitude that a quarter of the nonzero ones reach. False if one is not finite, or if they lie too far apart.
bool toFixedPoint(const float* x, int64_t runs, DType codes, bool exact, const FixedRows& to);

bool allFinite(FloatRows values, int64_t rows, int64_t columns);

// ---- One row, with codes that lie along the depth and are read in place.

inline constexpr int64_t kMaxDotGroups = 2048;

struct alignas(64) DotLine {
  std::byte bytes[64];
};

struct DotRow {
  std::pmr::vector<DotLine> lines;  // the row, as each vector of codes needs it on this instruction set
  int64_t aheadBytes;               // of the prefetches
};
// Fills the lines.
void arrangeForDots(const FixedRows& x, const Weights& weights, int64_t depth, DotRow& to);
// sums += x weights. The block has the whole depth, and the sums room for a multiple of four columns.
void addFixedDots(const DotRow& x, const Weights& weights, const WeightBlock& block, float* sums);

// ---- More rows, with packed codes.

// Whether these are faster than tiles of F32.
bool fixedTilesPay();

// A panel has tileColumns() columns, and for each run this many rows: its words, and then its scales.
inline constexpr int64_t kRowsOfPackedRun = kRunWords + 1;
// The block begins at a run. `panels` is aligned to 64.
void packCodes(const Weights& from, const WeightBlock& block, uint32_t* panels);
// sums += x times the packed block. They need room for whole panels.
void addFixedTiles(const FixedRows& x, int64_t rows, const WeightBlock& block, const uint32_t* panels, FloatRows sums);

}  // namespace foothill::kernels::cpu
