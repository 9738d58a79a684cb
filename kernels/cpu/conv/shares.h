#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The inner loop of a transposed convolution.
namespace foothill::kernels::cpu {

// What one tap gives to a row of results: weights[weight] * terms[term + j] to each j from `begin` up to `end`. The
// others get nothing, so an infinite weight or term spreads no further.
struct Share {
  int64_t term;
  int64_t weight;
  int64_t begin;
  int64_t end;
};

// The same row of `count` planes, whose terms, weights and results lie these many floats apart. Up to kPatchSlack
// floats before and after the terms are read.
struct SharedRows {
  const float* terms;
  const float* weights;
  std::byte* results;
  int64_t termStep;
  int64_t weightStep;
  int64_t resultStep;
  int64_t count;
  int64_t stride;  // between the results for j and j + 1
};

// Adds the sum of the shares to the results, from the least `begin` to the greatest `end`.
void addShares(const SharedRows& rows, std::span<const Share> shares);

}  // namespace foothill::kernels::cpu
