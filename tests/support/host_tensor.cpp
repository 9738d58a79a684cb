#include "tests/support/host_tensor.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace foothill::test {
namespace {

constexpr uint8_t kJunkByte = 0xCD;
constexpr size_t kMostElementsPrinted = 24;

template <class T>
T readAs(const uint8_t* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void writeAs(uint8_t* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

uint64_t readBits(const uint8_t* address, size_t size) {
  uint64_t bits = 0;
  std::memcpy(&bits, address, size);
  return bits;
}

long double readPart(aclDataType part, const uint8_t* address) {
  if (part == kF16) return fromF16Bits(readAs<uint16_t>(address));
  if (part == kBF16) return fromBF16Bits(readAs<uint16_t>(address));
  if (part == kF32) return readAs<float>(address);
  if (part == kF64) return readAs<double>(address);
  const uint64_t bits = readBits(address, sizeOf(part));
  if (categoryOf(part) != Category::kSigned) return static_cast<long double>(bits);
  const size_t unusedBits = 64 - 8 * sizeOf(part);
  return static_cast<long double>(static_cast<int64_t>(bits << unusedBits) >> unusedBits);
}

void writePart(aclDataType part, uint8_t* address, long double value) {
  if (part == kF16) return writeAs(address, toF16Bits(static_cast<double>(value)));
  if (part == kBF16) return writeAs(address, toBF16Bits(static_cast<double>(value)));
  if (part == kF32) return writeAs(address, static_cast<float>(value));
  if (part == kF64) return writeAs(address, static_cast<double>(value));
  const uint64_t bits = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
  std::memcpy(address, &bits, sizeOf(part));
}

long double ulpAt(aclDataType part, long double value) {
  const int fractionBits = part == kF16 ? 10 : part == kBF16 ? 7 : part == kF32 ? 23 : 52;
  const int leastExponent = part == kF16 ? -14 : part == kF64 ? -1022 : -126;
  return std::ldexp(1.0L, std::max(std::ilogb(value), leastExponent) - fractionBits);
}

// Of two values whose bits differ.
bool isClose(aclDataType part, long double actual, long double expected, Tolerance tolerance) {
  if (!std::isfinite(actual) || !std::isfinite(expected)) return false;
  if (actual == expected) return tolerance.absolute > 0 || tolerance.relative > 0;
  return std::abs(actual - expected) <=
         tolerance.ulps * ulpAt(part, expected) + tolerance.absolute + tolerance.relative * std::abs(expected);
}

void printElement(std::ostream& stream, const HostTensor& tensor, size_t index) {
  const Number value = tensor.get(index);
  stream << std::setprecision(isInteger(tensor.dtype) || partOf(tensor.dtype) == kF64 ? 20 : 9) << value.re;
  if (isComplex(tensor.dtype)) stream << std::showpos << value.im << std::noshowpos << 'i';
}

}  // namespace

int64_t elementCount(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

std::string toString(const Shape& shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (axis > 0) text += ", ";
    text += std::to_string(shape[axis]);
  }
  return text + "]";
}

Number HostTensor::get(size_t index) const {
  const aclDataType part = partOf(dtype);
  const uint8_t* address = &bytes.at(index * sizeOf(dtype));
  return {readPart(part, address), part == dtype ? 0 : readPart(part, address + sizeOf(part))};
}

void HostTensor::set(size_t index, Number value) {
  const aclDataType part = partOf(dtype);
  uint8_t* address = &bytes.at(index * sizeOf(dtype));
  writePart(part, address, value.re);
  if (part != dtype) writePart(part, address + sizeOf(part), value.im);
}

HostTensor HostTensor::reshaped(Shape newShape) const {
  if (std::cmp_not_equal(elementCount(newShape), size())) {
    throw std::invalid_argument(std::to_string(size()) + " elements do not fill shape " + toString(newShape));
  }
  return {dtype, std::move(newShape), bytes};
}

HostTensor HostTensor::repeated(size_t times) const {
  HostTensor row{dtype, {static_cast<int64_t>(size() * times)}, {}};
  for (size_t i = 0; i < times; ++i) row.bytes.insert(row.bytes.end(), bytes.begin(), bytes.end());
  return row;
}

std::string difference(const HostTensor& actual, const HostTensor& expected, Tolerance tolerance) {
  if (actual.dtype != expected.dtype || actual.shape != expected.shape) {
    return nameOf(actual.dtype) + toString(actual.shape) + " should be " + nameOf(expected.dtype) +
           toString(expected.shape);
  }
  if (actual.bytes == expected.bytes) return {};

  const aclDataType part = partOf(actual.dtype);
  const size_t partSize = sizeOf(part);
  size_t count = 0;
  size_t first = 0;
  for (size_t offset = 0; offset < actual.bytes.size(); offset += partSize) {
    const uint8_t* left = &actual.bytes[offset];
    const uint8_t* right = &expected.bytes[offset];
    if (std::memcmp(left, right, partSize) == 0) continue;
    if (std::isnan(readPart(part, left)) && std::isnan(readPart(part, right))) continue;
    if (isFloating(part) && isClose(part, readPart(part, left), readPart(part, right), tolerance)) continue;
    if (count++ == 0) first = offset / sizeOf(actual.dtype);
  }
  if (count == 0) return {};

  std::ostringstream text;
  text << count << " differences in " << nameOf(actual.dtype) << toString(actual.shape) << "; element " << first
       << " is ";
  printElement(text, actual, first);
  text << " and should be ";
  printElement(text, expected, first);
  return text.str();
}

bool operator==(const HostTensor& left, const HostTensor& right) { return difference(left, right).empty(); }

std::ostream& operator<<(std::ostream& stream, const HostTensor& tensor) {
  stream << nameOf(tensor.dtype) << toString(tensor.shape) << '{';
  for (size_t i = 0; i < std::min(tensor.size(), kMostElementsPrinted); ++i) {
    if (i > 0) stream << ", ";
    printElement(stream, tensor, i);
  }
  return stream << (tensor.size() > kMostElementsPrinted ? ", ...}" : "}");
}

HostTensor blank(aclDataType dtype, Shape shape) {
  const size_t byteCount = static_cast<size_t>(elementCount(shape)) * sizeOf(dtype);
  return {dtype, std::move(shape), std::vector<uint8_t>(byteCount, kJunkByte)};
}

HostTensor tensorOf(aclDataType dtype, const std::vector<Number>& values) {
  HostTensor row = blank(dtype, {static_cast<int64_t>(values.size())});
  for (size_t i = 0; i < values.size(); ++i) row.set(i, values[i]);
  return row;
}

HostTensor tensorOf(aclDataType dtype, const std::vector<Number>& values, Shape shape) {
  return tensorOf(dtype, values).reshaped(std::move(shape));
}

HostTensor full(aclDataType dtype, Shape shape, Number value) {
  HostTensor tensor = tensorOf(dtype, {value}).repeated(static_cast<size_t>(elementCount(shape)));
  tensor.shape = std::move(shape);
  return tensor;
}

HostTensor counting(aclDataType dtype, Shape shape, int64_t first) {
  HostTensor tensor = blank(dtype, std::move(shape));
  for (size_t i = 0; i < tensor.size(); ++i) tensor.set(i, first + static_cast<int64_t>(i));
  return tensor;
}

HostTensor fromBytes(aclDataType dtype, const void* data, size_t byteCount) {
  const auto* first = static_cast<const uint8_t*>(data);
  return {dtype, {static_cast<int64_t>(byteCount / sizeOf(dtype))}, {first, first + byteCount}};
}

HostTensor every16BitValue(aclDataType dtype) {
  std::vector<uint16_t> bits(65536);
  std::iota(bits.begin(), bits.end(), uint16_t{0});
  return fromBits(dtype, bits);
}

HostTensor TensorLiteral::operator()(const std::vector<Number>& values) const { return tensorOf(dtype, values); }

HostTensor TensorLiteral::operator()(const std::vector<Number>& values, Shape shape) const {
  return tensorOf(dtype, values, std::move(shape));
}

HostTensor TensorLiteral::operator()(std::initializer_list<Number> values) const { return tensorOf(dtype, values); }

HostTensor TensorLiteral::operator()(std::initializer_list<Number> values, std::initializer_list<int64_t> shape) const {
  return tensorOf(dtype, values, shape);
}

HostScalar::HostScalar(aclDataType dtype, Number value) : element(tensorOf(dtype, {value}, {})) {}

std::ostream& operator<<(std::ostream& stream, const HostScalar& scalar) {
  stream << nameOf(scalar.element.dtype) << '(';
  printElement(stream, scalar.element, 0);
  return stream << ')';
}

}  // namespace foothill::test
