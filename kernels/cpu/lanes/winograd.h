#pragma once

#include <cstdint>

// Winograd's F(4 x 4, 3 x 3), a vector of channels at a time. A tile of results is the inverse of the product, point by
// point, of a transformed 6 x 6 tile of the image and a transformed filter.
namespace foothill::kernels::cpu {

inline constexpr int64_t kWinogradResults = 4;
inline constexpr int64_t kWinogradSide = 6;
inline constexpr int64_t kWinogradPoints = kWinogradSide * kWinogradSide;

// A row of squares of vectors. All steps count floats.
struct VectorSquares {
  float* data;
  int64_t rowStep;
  int64_t columnStep;
  int64_t squareStep;
};

void transformFilters(const VectorSquares& from, const VectorSquares& to, int64_t count);
void transformImages(const VectorSquares& from, const VectorSquares& to, int64_t count);
// Adds the vector `bias`. Returns whether all results are finite.
bool transformResults(const VectorSquares& from, const VectorSquares& to, int64_t count, const float* bias);

}  // namespace foothill::kernels::cpu
