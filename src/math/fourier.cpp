#include "math/fourier.h"

#include <bit>
#include <numbers>

#include "ir/layout.h"
#include "math/pointwise.h"
#include "math/products.h"

namespace foothill {
namespace {

// A fast transform takes time in proportion to the greatest prime factor of its length.
bool hasOnlySmallFactors(int64_t length) {
  constexpr int64_t kGreatestSmallFactor = 50;
  for (int64_t factor = 2; factor <= kGreatestSmallFactor; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

// e^(-2 pi i steps / period) as C128, for steps of I64.
Value rootsOfUnity(Value steps, int64_t period) {
  const Value angle = cast(steps % period, DType::kF64) * (-2 * std::numbers::pi / static_cast<double>(period));
  return makeComplex(cos(angle), sin(angle));
}

Value fourierNode(Value rows, int64_t bins, DType dtype) {
  if (rows.rank() == 2) return reshape(fourierNode(unsqueeze(rows, 0), bins, dtype), Shape{rows.extent(0), bins});
  return composite(FOOTHILL_OP_FOURIER, {rows}, {dtype, spliced(rows.shape(), 2, Shape{bins})}, {}, [&] {
    const Value steps = unsqueeze(iota(*rows.graph, rows.extent(2)), 1) * iota(*rows.graph, bins);
    const Value y = matmul(cast(flatten(rows, 0, 1), DType::kC128), rootsOfUnity(steps, rows.extent(2)), DType::kC128);
    return reshape(cast(y, dtype), spliced(rows.shape(), 2, Shape{bins}));
  });
}

// Bluestein's identity: a transform of any length is a convolution with a chirp, which may be padded to a power of 2.
Value throughChirp(Value rows, int64_t bins) {
  const int64_t length = rows.extent(1);
  const auto padded = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(length + bins)));
  const auto transformed = [&](Value x) {
    return fourierNode(padAlong(x, 1, 0, padded - x.extent(1)), padded, DType::kC128);
  };
  const auto chirp = [&](Value places) { return rootsOfUnity(square(places), 2 * length); };
  const Value places = unsqueeze(iota(*rows.graph, padded), 0);
  const Value filter = transformed(conjugate(chirp(where(places < bins, places, padded - places))));
  const Value spectrum = transformed(cast(rows, DType::kC128) * chirp(slice(places, 1, 0, length))) * filter;
  const Value convolved = conjugate(slice(transformed(conjugate(spectrum)), 1, 0, bins));
  return convolved * (chirp(slice(places, 1, 0, bins)) * (1 / static_cast<double>(padded)));
}

}  // namespace

Value fourier(Value x, int64_t bins) {
  const DType dtype = x.dtype() == DType::kF32 || x.dtype() == DType::kC64 ? DType::kC64 : DType::kC128;
  const Value rows = reshape(x, Shape{x.count() / x.extent(-1), x.extent(-1)});
  const bool direct = hasOnlySmallFactors(x.extent(-1)) || !x.graph->keeps(FOOTHILL_OP_FOURIER);
  // With its own axes, the result can be written transposed. Few rows would leave lanes empty.
  constexpr int64_t kManyRows = 16;
  if (direct && x.rank() == 3 && x.extent(1) >= kManyRows) return fourierNode(x, bins, dtype);
  const Value y = direct ? fourierNode(unsqueeze(rows, 0), bins, dtype) : cast(throughChirp(rows, bins), dtype);
  return reshape(y, spliced(x.shape(), x.rank() - 1, Shape{bins}));
}

}  // namespace foothill
