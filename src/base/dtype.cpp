#include "base/dtype.h"

#include "base/format.h"

namespace foothill {

const char* nameOf(DType dtype) {
  using enum DType;
  static constexpr struct {
    DType dtype;
    const char* name;
  } kNames[] = {{kUndefined, "DT_UNDEFINED"},
                {kF32, "FLOAT"},
                {kF16, "FLOAT16"},
                {kI8, "INT8"},
                {kI32, "INT32"},
                {kU8, "UINT8"},
                {kI16, "INT16"},
                {kU16, "UINT16"},
                {kU32, "UINT32"},
                {kI64, "INT64"},
                {kU64, "UINT64"},
                {kF64, "DOUBLE"},
                {kBool, "BOOL"},
                {kString, "STRING"},
                {kC64, "COMPLEX64"},
                {kC128, "COMPLEX128"},
                {kBF16, "BF16"},
                {kI4, "INT4"},
                {kU1, "UINT1"},
                {kC32, "COMPLEX32"},
                {kHiFloat8, "HIFLOAT8"},
                {kE5M2, "FLOAT8_E5M2"},
                {kE4M3, "FLOAT8_E4M3FN"},
                {kE8M0, "FLOAT8_E8M0"},
                {kE3M2, "FLOAT6_E3M2"},
                {kE2M3, "FLOAT6_E2M3"},
                {kE2M1, "FLOAT4_E2M1"},
                {kE1M2, "FLOAT4_E1M2"}};
  for (const auto& entry : kNames) {
    if (entry.dtype == dtype) return entry.name;
  }
  return nullptr;
}

std::string describe(DType dtype) {
  const char* name = nameOf(dtype);
  return name != nullptr ? name : format("{} (not an aclDataType)", static_cast<int32_t>(dtype));
}

std::string describe(DTypeSet set) {
  std::string text;
  for (int number = 0; number < kDTypeLimit; ++number) {
    const auto dtype = static_cast<DType>(number);
    if (!set.contains(dtype)) continue;
    if (!text.empty()) text += ", ";
    text += nameOf(dtype);
  }
  return text;
}

}  // namespace foothill
