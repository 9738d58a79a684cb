#include <algorithm>
#include <cmath>

#include "abi/ascendcl/entry.h"
#include "abi/ascendcl/operator_descriptions.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

// All zeros for a bad handle.
DataBuffer readDataBuffer(const char* call, const aclDataBuffer* handle) {
  DataBuffer contents;
  runtimeCall(call, [&] { contents = *findDataBuffer(handle); });
  return contents;
}

constexpr uint32_t kHalfSign = 0x8000;
constexpr uint32_t kLargestHalf = 0x7BFF;
constexpr int kHalfFractionBits = 10;
constexpr int kFloatFractionBits = 23;

}  // namespace

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  void* handle = nullptr;
  runtimeCall(__func__, [&] { handle = dataBuffers.create(DataBuffer{data, size}).open(); });
  return static_cast<aclDataBuffer*>(handle);
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  return runtimeCall(__func__, [&] { findDataBuffer(dataBuffer).close(); });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) { return readDataBuffer(__func__, dataBuffer).data; }

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) { return readDataBuffer(__func__, dataBuffer).size; }

size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_DT_UNDEFINED:
    case ACL_STRING:
      return 0;
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_BOOL:
    case ACL_INT4:
    case ACL_UINT1:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0:
      return 1;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32:
      return 4;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 8;
  }
}

// In integers, so that the caller's rounding mode has no say.
aclFloat16 aclFloatToFloat16(float value) {
  constexpr uint32_t kSmallestNormalExponent = 127 - 14;
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t exponent = bits >> kFloatFractionBits & 0xFF;
  const uint32_t significand = (bits & 0x7FFFFF) | 1U << kFloatFractionBits;
  const uint32_t clamped = std::max(exponent, kSmallestNormalExponent);
  const uint32_t dropped = std::min(kFloatFractionBits - kHalfFractionBits + clamped - exponent, 31U);
  const uint32_t rounded = (significand + (1U << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  const uint32_t magnitude = ((clamped - kSmallestNormalExponent) << kHalfFractionBits) + rounded;
  return static_cast<aclFloat16>((bits >> 16 & kHalfSign) | std::min(magnitude, kLargestHalf));
}

float aclFloat16ToFloat(aclFloat16 value) {
  const int exponent = value >> kHalfFractionBits & 0x1F;
  const int significand = (value & 0x3FF) | (exponent > 0 ? 1 << kHalfFractionBits : 0);
  const float magnitude = std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - 15 - kHalfFractionBits);
  return (value & kHalfSign) != 0 ? -magnitude : magnitude;
}
