#pragma once

#include <span>

#include "kernels/cpu/lanes/planes.h"
#include "kernels/cpu/matmul/matrix.h"

// Loops in which no lane meets another.
namespace foothill::kernels::cpu {

// Two offsets, in floats: into the source, and into the results for a spot or the weights for a tap.
struct Reach {
  int32_t source;
  int32_t own;
};

// For each spot, adds to its result the sum over the taps of their weights times the source at both offsets. With a
// `start`, that vector takes the place of what the results hold.
struct LaneFilter {
  const float* source;
  const float* weights;
  const float* start;
  float* results;
  std::span<const Reach> spots;
  std::span<const Reach> taps;
};
void filterLanes(const LaneFilter& filter);

// The elements that a window has along one axis of the image.
struct LaneWindow {
  int32_t first;
  int32_t count;
};

// As the node WindowMaxima. `image` begins at the place `origin`. The results are dense, and the places are I32.
struct LaneMaxima {
  const float* image;
  int64_t origin;
  int64_t width;
  int64_t lastPlace;
  std::span<const LaneWindow> rows;
  std::span<const LaneWindow> columns;
  int64_t rowStep;
  int64_t columnStep;
  float* values;
  float* places;
};
void findMaxima(const LaneMaxima& job);

// Along each row, in place.
void softmaxOfLanes(const LaneRows& lines, bool logarithm);

inline constexpr int kSummedLines = 3;

struct WeightedRow {
  int32_t row;
  float weight;
};

// Row i of `sums` is the sum of terms ends[i - 1] to ends[i] - 1. Both matrices are F16, BF16 or F32. Unless
// they have a vector of consecutive columns, those are taken kSummedLines at a time.
struct RowSums {
  Matrix rows;
  Matrix sums;
  int64_t columns;
  const WeightedRow* terms;
  std::span<const int64_t> ends;  // ends[-1] is read too
  // Where `terms` is null, they are these `count` rows and weights. The weights may be null for ones.
  const int64_t* from = nullptr;
  const float* weights = nullptr;
  int64_t count = 0;
};
void sumRows(const RowSums& job);

}  // namespace foothill::kernels::cpu
