// Floating tensors, split without loss into the byte of each element that holds its exponent, and the others.
#include <algorithm>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr int64_t kValuesOfAByte = 256;
constexpr Rules kSplitIntoBytes{
    kExact,
    {rule::dtypes("input mantissa", kSingleOrHalf), rule::dtypes("pdfRef pdf", {DType::kI32}),
     rule::sameDType("input mantissaOut fixedOut varOut mantissa fixed var out")}};

int64_t byteCountOf(Input x) { return extentProduct(x.name(), x.count(), sizeOf(x.dtype())); }

Value asIntegers(Value argument) {
  return argument.graph->reinterpret(argument, isHalf(argument.dtype()) ? DType::kI16 : DType::kI32);
}

Value shiftsOfBytes(Graph& g, DType dtype) { return iota(g, sizeOf(dtype), DType::kI32) * 8; }

// [elements, bytes], the lowest first.
Value loadBytes(Graph& g, Input x) {
  const Value bits = cast(unsqueeze(flatten(asIntegers(elementsOf(g, x))), 1), DType::kI32);
  return cast(bits >> shiftsOfBytes(g, x.dtype()), DType::kU8);
}

// Zeros fill what `bytes` leaves of `out`.
void storeBytes(Graph& g, Value bytes, Output out) {
  const Value filled = padAlong(flatten(bytes), 0, 0, byteCountOf(out) - bytes.count());
  const Value parts = cast(reshape(filled, Shape{out.count(), sizeOf(out.dtype())}), DType::kI32);
  g.store(reshape(sum(parts << shiftsOfBytes(g, out.dtype()), 1), out.shape()), asIntegers(g.target(out)));
}

// How many of the top bytes of `whole` lie in `fixed`.
int64_t topBytesInFixed(Graph& g, Input whole, Input mantissa, Input fixed, Input var, Input pdf, bool reshuff) {
  const int64_t count = whole.count();
  require::countIs(pdf, kValuesOfAByte);
  if (byteCountOf(mantissa) != byteCountOf(whole) - count) {
    refuse("{} has {} bytes, but must have {}", mantissa.name(), byteCountOf(mantissa), byteCountOf(whole) - count);
  }
  int64_t needed = count;
  if (g.chip() != Chip::kAny) {
    if (count % 64 != 0 || count < 32768) {
      refuse("{} has {} elements, but a chip needs a multiple of 64, from 32768", whole.name(), count);
    }
    require::within("the number of bytes of the fixed part", byteCountOf(fixed), 512);
    // Each vector core adds its own tables, and no chip has fewer than 40.
    needed += count / 64 + int64_t{40} * 8448;
  }
  if (needed - byteCountOf(fixed) > (reshuff ? 0 : byteCountOf(var))) {
    refuse("{} has {} bytes, but must have {} {}", fixed.name(), byteCountOf(fixed), needed,
           reshuff ? "since reshuff is true" : "together with the variable part");
  }
  return std::min(count, byteCountOf(fixed));
}

}  // namespace

extern constexpr Rules aclnnHansEncodeRules = kSplitIntoBytes;
void aclnnHansEncode(Graph& g, Input input, Output pdfRef, bool statistic, bool reshuff, Output mantissaOut,
                     Output fixedOut, Output varOut) {
  const int64_t inFixed = topBytesInFixed(g, input, mantissaOut, fixedOut, varOut, pdfRef, reshuff);
  const Value bytes = loadBytes(g, input);
  const Value top = pick(bytes, 1, bytes.extent(1) - 1);
  storeBytes(g, slice(bytes, 1, 0, bytes.extent(1) - 1), mantissaOut);
  storeBytes(g, slice(top, 0, 0, inFixed), fixedOut);
  if (inFixed < top.count()) storeBytes(g, slice(top, 0, inFixed, top.count() - inFixed), varOut);
  if (!statistic) return;
  const Value counts = sumInto(kValuesOfAByte, 0, cast(top, DType::kI32), full(g, top.shape(), 1, DType::kI32));
  g.store(reshape(counts, pdfRef.shape()), pdfRef);
}

extern constexpr Rules aclnnHansDecodeRules = kSplitIntoBytes;
void aclnnHansDecode(Graph& g, Input mantissa, Input fixed, Input var, Input pdf, bool reshuff, Output out) {
  const int64_t inFixed = topBytesInFixed(g, out, mantissa, fixed, var, pdf, reshuff);
  const auto firstBytes = [&](Input part, int64_t count) { return slice(flatten(loadBytes(g, part)), 0, 0, count); };
  Value top = firstBytes(fixed, inFixed);
  if (inFixed < out.count()) top = concat({top, firstBytes(var, out.count() - inFixed)}, 0);
  const Value rest = reshape(loadBytes(g, mantissa), Shape{out.count(), sizeOf(out.dtype()) - 1});
  storeBytes(g, concat({rest, unsqueeze(top, 1)}, 1), out);
}

}  // namespace foothill::ops
