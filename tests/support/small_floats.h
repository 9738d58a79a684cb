// Floats of 8 and 4 bits and their scales for blocks, worked out in F64. Here a tensor of 4-bit codes has a byte for
// each, until it is given to a call.
#pragma once

#include <map>

#include "tests/support/byte_formats.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {

inline constexpr aclDataType kE2M1 = ACL_FLOAT4_E2M1;
inline constexpr aclDataType kE1M2 = ACL_FLOAT4_E1M2;
inline constexpr aclDataType kE8M0 = ACL_FLOAT8_E8M0;
inline constexpr std::array kMxDTypes{kE4M3, kE5M2, kE2M1, kE1M2};

inline bool hasFourBits(aclDataType dtype) { return dtype == kE2M1 || dtype == kE1M2 || dtype == ACL_INT4; }

inline double valueOfSmall(aclDataType dtype, int code) {
  constexpr std::array kOfE2M1{0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0};
  if (dtype == kE8M0) return std::ldexp(1.0, code - 127);
  if (dtype == ACL_INT4) return (code ^ 8) - 8;
  if (!hasFourBits(dtype)) return valueOfCode(dtype, static_cast<uint8_t>(code));
  return (code >= 8 ? -1 : 1) * (dtype == kE2M1 ? kOfE2M1.at(code % 8) : code % 8 / 4.0);
}

inline double largestOf(aclDataType dtype) {
  if (hasFourBits(dtype)) return valueOfSmall(dtype, 7);
  return std::map<aclDataType, double>{{kI8, 127}, {kE4M3, 448}, {kE5M2, 57344}, {kHiF8, 32768}}.at(dtype);
}

inline Reals valuesOf(const HostTensor& codes) {
  return realsFrom(elementCount(codes.shape), [&](int64_t i) { return valueOfSmall(codes.dtype, codes.bytes[i]); });
}

// The nearest, and of two the even one.
inline HostTensor codesFor(aclDataType dtype, const Shape& shape, const Reals& values, const char* roundMode = "") {
  if (!hasFourBits(dtype)) return modelQuantize({dtype, roundMode}, rounded(kF32, shape, values), f32({1}), {});
  HostTensor codes = blank(dtype, shape);
  for (size_t i = 0; i < values.size(); ++i) {
    const auto distance = [&](int code) { return std::abs(valueOfSmall(dtype, code) - std::abs(values[i])); };
    const int code = std::min({0, 2, 4, 6, 1, 3, 5, 7}, [&](int a, int b) { return distance(a) < distance(b); });
    const int negative = dtype == ACL_INT4 ? -code & 15 : code + 8;
    codes.bytes[i] = static_cast<uint8_t>(std::signbit(values[i]) ? negative : code);
  }
  return codes;
}

// Halves from -1.5 to 1.5, which every such type holds, or for integers twice those.
inline HostTensor fewCodes(aclDataType dtype, const Shape& shape, uint64_t seed) {
  Reals values = realsOf(seeded(seed, kI8, shape, -3, 3));
  for (double& value : values) value /= dtype == kI8 || dtype == ACL_INT4 ? 1 : 2;
  return codesFor(dtype, shape, values);
}

// From 1/2 to 2.
inline HostTensor fewPowers(const Shape& shape, uint64_t seed) {
  HostTensor powers = seeded(seed, kI8, shape, -1.5, 1.5);
  for (uint8_t& byte : powers.bytes) byte = static_cast<uint8_t>(byte + 127);
  powers.dtype = kE8M0;
  return powers;
}

inline HostTensor packedCodes(const HostTensor& codes) {
  HostTensor bytes = blank(kU8, {elementCount(codes.shape) / 2});
  for (size_t i = 0; i < bytes.size(); ++i) bytes.set(i, codes.bytes[2 * i] + 16 * codes.bytes[2 * i + 1]);
  return bytes;
}

// Eight codes to each element of a dtype of four bytes.
inline DeviceTensor inWords(aclDataType dtype, const HostTensor& codes) {
  Shape shape = codes.shape;
  shape.back() /= 8;
  return upload(fromBits(dtype, packedCodes(codes).bytes).reshaped(shape));
}

inline Arg given(const HostTensor& codes) {
  return hasFourBits(codes.dtype) ? nibbles(codes.dtype, {codes.bytes.begin(), codes.bytes.end()}, codes.shape) : codes;
}

// For dense rows, in which 4-bit codes fill the first half of a host tensor's bytes and the rest stays as it is.
inline HostTensor asStored(const HostTensor& codes) {
  if (!hasFourBits(codes.dtype)) return codes;
  HostTensor stored = blank(codes.dtype, codes.shape);
  std::ranges::copy(packedCodes(codes).bytes, stored.bytes.begin());
  return stored;
}

// A row with tensors of codes, which may be of four bits.
inline void expectCodes(const Op& op, Named call, const std::map<std::string, HostTensor>& tensors,
                        Tolerance tolerance = {}) {
  bool isPacked = false;
  for (const auto& [name, codes] : tensors) {
    call = call.with(name, asStored(codes));
    isPacked = isPacked || hasFourBits(codes.dtype);
  }
  isPacked ? expectRowIn(kDense, op, call.of(op), tolerance) : expectRow(op, call, tolerance);
}

// For each place on an axis, the number of its block; -1 if it has none.
struct BlockNumbers {
  BlockNumbers(int64_t extent, int64_t size, const Shape& ends = {}, int64_t run = 1)
      : ofPlace(extent, -1),
        count(ends.empty() ? (extent + size * run - 1) / (size * run) * run
                           : (extent / (size * run) + std::ssize(ends)) * run) {
    int64_t begin = 0;
    int64_t group = 0;
    for (const int64_t end : ends.empty() ? Shape{extent} : ends) {
      for (int64_t i = begin; i < end; ++i) ofPlace[i] = (begin / (size * run) + group) * run + (i - begin) / size;
      begin = end;
      ++group;
    }
  }

  Shape ofPlace;
  int64_t count;
};

// Where the MX scale of each element lies.
struct MxPlaces {
  MxPlaces(const Shape& of, int axis, const Shape& ends = {}, int64_t size = 32) : shape(of) {
    const BlockNumbers blocks(of[axis], size, ends, 2);
    const int64_t inner = elementCount(Shape(of.begin() + axis + 1, of.end()));
    shape[axis] = blocks.count / 2;
    shape.push_back(2);
    for (int64_t i = 0; i < elementCount(of); ++i) {
      const int64_t block = blocks.ofPlace[i / inner % of[axis]];
      const int64_t pair = (i / inner / of[axis] * shape[axis] + block / 2) * inner + i % inner;
      places.push_back(block < 0 ? -1 : pair * 2 + block % 2);
    }
  }

  Shape shape;
  Shape places;
};

struct MxTensor {
  // With a limit, the scale is the least power of two that keeps the peak within it. Without, it is the OCP's.
  static MxTensor of(const Reals& x, const Shape& shape, aclDataType dtype, const MxPlaces& at, double limit = 0,
                     double leastPeak = 0) {
    Reals peaks(elementCount(at.shape));
    for (size_t i = 0; i < x.size(); ++i) {
      if (at.places[i] >= 0) peaks[at.places[i]] = std::max({peaks[at.places[i]], std::abs(x[i]), leastPeak});
    }
    HostTensor scales = full(kE8M0, at.shape, 0);
    for (size_t i = 0; i < peaks.size(); ++i) {
      if (peaks[i] == 0) continue;
      const double exponent = limit > 0 ? std::ceil(std::log2(peaks[i] / limit))
                                        : std::floor(std::log2(peaks[i])) - std::floor(std::log2(largestOf(dtype)));
      scales.bytes[i] = static_cast<uint8_t>(exponent + 127);
    }
    const Reals powers = valuesOf(scales);
    const auto scaled = [&](int64_t i) { return at.places[i] < 0 ? 0 : x[i] / powers[at.places[i]]; };
    return {codesFor(dtype, shape, realsFrom(std::ssize(x), scaled)), scales, at.places};
  }
  // Of few bits, so that short sums of products are exact in F32.
  static MxTensor drawn(aclDataType dtype, const Shape& shape, int axis, uint64_t seed, const Shape& ends = {}) {
    const MxPlaces at(shape, axis, ends);
    return {fewCodes(dtype, shape, seed), fewPowers(at.shape, seed + 50), at.places};
  }

  [[nodiscard]] Reals values() const {
    const Reals powers = valuesOf(scales);
    const Reals plain = valuesOf(codes);
    return realsFrom(std::ssize(plain), [&](int64_t i) { return places[i] < 0 ? 0 : plain[i] * powers[places[i]]; });
  }

  HostTensor codes;
  HostTensor scales;
  Shape places;
};

// Matrices [..., M, N] times a scale for each block of `rows` by `columns`.
inline Reals timesBlocks(const HostTensor& codes, const HostTensor& scales, int64_t rows, int64_t columns) {
  const Reals plain = valuesOf(codes);
  const int64_t m = codes.shape.end()[-2];
  const int64_t n = codes.shape.back();
  return realsFrom(std::ssize(plain), [&](int64_t i) {
    const int64_t row = i / n / m * scales.shape.end()[-2] + i / n % m / rows;
    return plain[i] * realAt(scales, row * scales.shape.back() + i % n / columns);
  });
}

// Rows of `depth` times [matrices, depth, columns]. `matrixOfRow` may give -1, for zeros; without it all use the first.
inline Reals productOf(const Reals& x, const Reals& w, int64_t depth, int64_t columns, const Shape& matrixOfRow = {}) {
  return realsFrom(std::ssize(x) / depth * columns, [&](int64_t i) {
    const int64_t matrix = matrixOfRow.empty() ? 0 : matrixOfRow[i / columns];
    return sumOver(matrix < 0 ? 0 : depth, [&](int64_t k) {
      return x[i / columns * depth + k] * w[(matrix * depth + k) * columns + i % columns];
    });
  });
}

// silu(a) * b of the halves of each row.
inline Reals gatedHalves(const Reals& x, int64_t half, bool activateLeft = true) {
  return realsFrom(std::ssize(x) / 2, [&](int64_t i) {
    const int64_t left = i / half * 2 * half + i % half;
    const double gate = x[activateLeft ? left : left + half];
    return gate / (1 + std::exp(-gate)) * x[activateLeft ? left + half : left];
  });
}

// With `axis`, by default the last, and the one before it exchanged.
inline HostTensor turned(const HostTensor& matrices, int axis = -1) {
  const auto last = static_cast<size_t>(axis < 0 ? std::ssize(matrices.shape) - 1 : axis);
  const auto m = static_cast<size_t>(matrices.shape[last - 1]);
  const auto n = static_cast<size_t>(matrices.shape[last]);
  size_t width = sizeOf(matrices.dtype);
  for (size_t later = last + 1; later < matrices.shape.size(); ++later) width *= matrices.shape[later];
  HostTensor result = matrices;
  std::swap(result.shape[last - 1], result.shape[last]);
  for (size_t byte = 0; byte < result.bytes.size(); ++byte) {
    const size_t i = byte / width;
    result.bytes[byte] = matrices.bytes[((i / (m * n) * m + i % m) * n + i / m % n) * width + byte % width];
  }
  return result;
}

}  // namespace foothill::test
