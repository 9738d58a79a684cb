#include "tests/support/model.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

namespace foothill::test::model {
namespace {

using PromotionTable = std::map<std::pair<std::string, std::string>, std::string>;

PromotionTable readPromotionTable() {
  std::istringstream text(
#include "data/promotion.csv.inc"
  );
  std::vector<std::vector<std::string>> rows;
  for (std::string line; text >> line;) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  PromotionTable table;
  for (const std::vector<std::string>& row : rows) {
    for (size_t column = 1; column < row.size(); ++column) table[{row[0], rows[0][column]}] = row[column];
  }
  return table;
}

bool isWide(aclDataType dtype) { return std::find(kWide.begin(), kWide.end(), dtype) != kWide.end(); }

uint64_t bitsOf(long double whole) {
  return whole < 0 ? static_cast<uint64_t>(static_cast<int64_t>(whole)) : static_cast<uint64_t>(whole);
}

long double lowBits(uint64_t bits, aclDataType to) {
  const size_t unused = 64 - 8 * sizeOf(to);
  if (categoryOf(to) == Category::kUnsigned) return static_cast<long double>(bits << unused >> unused);
  return static_cast<long double>(static_cast<int64_t>(bits << unused) >> unused);
}

long double toInteger(long double value, bool fromFloating, aclDataType to) {
  if (!fromFloating) return lowBits(bitsOf(value), to);
  if (std::isnan(value)) return 0;
  const long double bound = categoryOf(to) == Category::kSigned && to != kI64 ? 0x1p31L : 0x1p63L;
  return lowBits(bitsOf(std::clamp(std::trunc(value), -bound, bound - 1)), to);
}

long double roundOnce(long double value, aclDataType to) {
  if (to == kF16) return fromF16Bits(toF16Bits(static_cast<double>(value)));
  if (to == kBF16) return fromBF16Bits(toBF16Bits(static_cast<double>(value)));
  return to == kF32 ? static_cast<float>(value) : static_cast<double>(value);
}

long double toFloating(long double value, aclDataType from, aclDataType to) {
  const bool throughF32 = to == kF16 || (to == kBF16 && from != kF64);
  return roundOnce(throughF32 ? roundOnce(value, kF32) : value, to);
}

// The result of an operation on doubles is rounded twice for a narrower dtype, which is harmless at these widths.
long double realProduct(aclDataType dtype, long double left, long double right) {
  return roundOnce(static_cast<double>(left) * static_cast<double>(right), dtype);
}

long double realSum(aclDataType dtype, long double left, long double right) {
  return roundOnce(static_cast<double>(left) + static_cast<double>(right), dtype);
}

HostTensor collectEdgeValues(aclDataType dtype) {
  if (dtype == kBool) return bools({0, 1, 2, 128, 255});
  std::vector<long double> magnitudes{0, 1, 2, 3, 100, 127, 128, 255, 256, 257, 259, 300, 2049, 2051, 32767, 32768};
  magnitudes.insert(magnitudes.end(), {65504, 65519, 65520, 65535, 65536, 0x1p24L + 1, 0x1p24L + 3, 0x1p31L - 1});
  magnitudes.insert(magnitudes.end(), {0x1p31L, 0x1p32L - 1, 0x1p32L + 300, 0x1p53L + 1, 0x1p63L - 1, 0x1p63L});
  // Just above a tie of BF16 or F32, by less than the next wider type can see.
  magnitudes.insert(magnitudes.end(), {0x1p30L + 0x1p22L + 1, 0x1p62L + 0x1p38L + 1});
  if (isInteger(dtype)) {
    if (dtype == kU64) magnitudes.push_back(0x1p63L + 0x1p39L + 1);
  } else {
    magnitudes.insert(magnitudes.end(), {0.1L, 0.5L, 1.5L, 2.5L, 300.7L, 0x1p31L - 0.5L, 3e9L, 1e19L, 0x1p64L, 1e30L});
    magnitudes.insert(magnitudes.end(),
                      {1 + 0x1p-8L + 0x1p-40L, 1 + 0x1p-11L + 0x1p-30L, 0x1p-14L, 0x1p-24L, 0x1p-25L});
    magnitudes.insert(magnitudes.end(), {0x3p-25L, 1e-20L, 0x1p-126L, 0x1p-133L, 0x3p-134L, 0x1p-149L, 0x1p-150L});
    magnitudes.insert(magnitudes.end(),
                      {0x1p-1074L, 0x1.fep127L, 0x1.fffffep127L, 0x1.ffffffp127L, 1e300L, kInf, kNaN});
  }
  std::vector<Number> values;
  for (const long double magnitude : magnitudes) {
    values.emplace_back(magnitude);
    if (!isInteger(dtype) || magnitude <= 0x1p63L) values.emplace_back(-magnitude);
  }
  return tensorOf(dtype, values);
}

}  // namespace

aclDataType promote(aclDataType first, aclDataType second) {
  static const PromotionTable kTable = readPromotionTable();
  const auto entry = kTable.find({vendorNameOf(first), vendorNameOf(second)});
  if (entry == kTable.end()) return kNone;
  for (const aclDataType dtype : kNumeric) {
    if (entry->second == vendorNameOf(dtype)) return dtype;
  }
  return entry->second == vendorNameOf(kC32) ? kC32 : kNone;
}

aclDataType promoteWithScalar(aclDataType tensor, aclDataType scalar) {
  if (isComplex(tensor)) return tensor;
  if (isComplex(scalar)) return tensor == kF64 ? kC128 : kC64;
  if (isFloating(tensor)) return tensor;
  if (isFloating(scalar)) return isWide(tensor) ? kNone : kF32;
  if (tensor != kBool) return tensor;
  return isWide(scalar) ? kNone : scalar;
}

bool canCast(aclDataType from, aclDataType to) {
  return !(isComplex(from) && !isComplex(to)) && !(isFloating(from) && isInteger(to)) &&
         !(from != kBool && to == kBool);
}

Number cast(Number value, aclDataType from, aclDataType to) {
  if (to == kBool) return value.re != 0 || value.im != 0;
  if (from == kBool) return value.re != 0;
  if (isInteger(to)) return toInteger(value.re, !isInteger(from), to);
  const long double imaginary = isComplex(to) ? toFloating(value.im, partOf(from), partOf(to)) : 0;
  return {toFloating(value.re, partOf(from), partOf(to)), imaginary};
}

HostTensor cast(const HostTensor& tensor, aclDataType to) {
  HostTensor result = blank(to, tensor.shape);
  for (size_t i = 0, count = tensor.size(); i < count; ++i) result.set(i, cast(tensor.get(i), tensor.dtype, to));
  return result;
}

Number convertScalar(const HostScalar& scalar, aclDataType to) {
  const aclDataType from = scalar.element.dtype;
  const Number value = scalar.element.get(0);
  if (to == kBool && isFloating(from)) return std::abs(value.re) >= (from == kF64 ? 0x1p-52L : 0x1p-23L);
  if (to == kF16 && from != kBool) return roundOnce(value.re, kF16);
  if (to == kBF16) return cast(cast(value, from, kF32), kF32, kBF16);
  return cast(value, from, to);
}

Number product(aclDataType dtype, Number left, Number right) {
  if (dtype == kBool) return left.re != 0 && right.re != 0;
  if (isInteger(dtype)) return lowBits(bitsOf(left.re) * bitsOf(right.re), dtype);
  if (isFloating(dtype)) return realProduct(dtype, left.re, right.re);
  const aclDataType part = partOf(dtype);
  return {realSum(part, realProduct(part, left.re, right.re), -realProduct(part, left.im, right.im)),
          realSum(part, realProduct(part, left.re, right.im), realProduct(part, left.im, right.re))};
}

Number sum(aclDataType dtype, Number left, Number right) {
  if (isInteger(dtype)) return lowBits(bitsOf(left.re) + bitsOf(right.re), dtype);
  return {realSum(partOf(dtype), left.re, right.re), realSum(partOf(dtype), left.im, right.im)};
}

const HostTensor& edgeValues(aclDataType dtype) {
  static const std::map<aclDataType, HostTensor> kValues = [] {
    std::map<aclDataType, HostTensor> values;
    for (const aclDataType each : kNumeric) values[each] = collectEdgeValues(each);
    return values;
  }();
  return kValues.at(dtype);
}

}  // namespace foothill::test::model
