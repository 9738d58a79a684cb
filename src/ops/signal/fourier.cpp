#include "math/fourier.h"

#include <cmath>

#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

// To a real tensor whose last axis has the two parts.
void storeParts(Value spectrum, Output out) {
  Graph& g = *spectrum.graph;
  Shape shape(spectrum.shape());
  shape.push(2);
  require::shapeIs(out, shape);
  g.store(realPart(spectrum), pick(g.target(out), -1, 0));
  g.store(imaginaryPart(spectrum), pick(g.target(out), -1, 1));
}

}  // namespace

extern constexpr Rules aclRfft1DRules{
    kAccumulated,
    {rule::dtypes("self", {.any = kFloats, .chips = {DType::kF32}}), rule::sameDType("self out"),
     rule::ranks("self", 1, kMaxRank - 1), rule::range("n", 1, kMaxFourierLength), rule::oneOf("norm", {1, 2, 3})}};
void aclRfft1D(Graph& g, Input self, int64_t n, int64_t dim, int64_t norm, Output out) {
  const int axis = require::axisOf(self, "dim", dim);
  const Value given = moveAxis(g.loadWide(self), axis, -1), x = padAlong(given, -1, 0, n - given.extent(-1));
  const auto length = static_cast<double>(n);
  const Value scaled = norm == 1 ? x : x / (norm == 2 ? length : std::sqrt(length));
  storeParts(moveAxis(fourier(scaled, n / 2 + 1), -1, axis), out);
}

extern constexpr Rules aclStftRules{
    kAccumulated,
    {rule::dtypes("self window out", DTypeSet{DType::kF32, DType::kF64} | kComplex), rule::ranks("self", 1, 2),
     rule::range("nFft", 1, kMaxFourierLength), rule::range("hopLength winLength", 1)}};
void aclStft(Graph& g, Input self, OptionalInput window, Output out, int64_t nFft, int64_t hopLength, int64_t winLength,
             bool normalized, bool onesided, bool returnComplex) {
  require::within("nFft", nFft, winLength, self.shape()[self.rank() - 1]);
  const DType dtype = window ? require::promotable(self, window) : self.dtype();
  if (onesided && isComplex(dtype)) refuse("onesided is true, but must be false for a complex signal or window");
  require::dtypeIn(returnComplex ? kComplex : kFloats, out);
  if (window) require::shapeIs(window, Shape{winLength});

  Value frames = windows(g.load(self, dtype), -1, nFft, hopLength);
  if (window || winLength < nFft || normalized) {
    const Value weights = window ? g.load(window, dtype) : full(g, Shape{winLength}, 1, dtype);
    const int64_t before = (nFft - winLength) / 2;
    frames = frames * padAlong(normalized ? weights * (1 / std::sqrt(static_cast<double>(nFft))) : weights, 0, before,
                               nFft - winLength - before);
  }
  const Value spectra = transpose(fourier(frames, onesided ? nFft / 2 + 1 : nFft));
  if (!returnComplex) return storeParts(spectra, out);
  require::shapeIs(out, spectra.shape());
  g.store(spectra, out);
}

}  // namespace foothill::ops
