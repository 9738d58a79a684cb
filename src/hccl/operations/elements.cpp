#include "hccl/operations/elements.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/error.h"
#include "base/float_mode.h"
#include "kernels/cpu/elementwise.h"
#include "runtime/state/chip_refusals.h"

namespace foothill::hccl {
namespace {

// Floats are compared by their bits, as integers of their width. kInfinity is 0 for integers proper.
template <class Bits, Bits kInfinity, bool kGreater>
void keepExtreme(void* out, const void* a, const void* b, size_t count) {
  constexpr Bits kMagnitude = std::numeric_limits<Bits>::max();
  const auto isNan = [](Bits x) { return kInfinity != 0 && (x & kMagnitude) > kInfinity; };
  const auto order = [](Bits x) -> Bits {
    if constexpr (kInfinity != 0) return x < 0 ? x ^ kMagnitude : x;
    return x;
  };
  for (size_t offset = 0; offset < count * sizeof(Bits); offset += sizeof(Bits)) {
    Bits x;
    Bits y;
    std::memcpy(&x, static_cast<const std::byte*>(a) + offset, sizeof x);
    std::memcpy(&y, static_cast<const std::byte*>(b) + offset, sizeof y);
    const Bits kept = isNan(x) || (!isNan(y) && (order(x) > order(y)) == kGreater) ? x : y;
    std::memcpy(static_cast<std::byte*>(out) + offset, &kept, sizeof kept);
  }
}

struct TypeRow {
  ElementType type;
  DType arithmetic = DType::kUndefined;  // sums and products of unsigned integers have the bits of the signed ones
  void (*maximum)(void*, const void*, const void*, size_t) = nullptr;
  void (*minimum)(void*, const void*, const void*, size_t) = nullptr;
};

template <class Bits, Bits kInfinity = 0>
constexpr TypeRow reducible(HcclDataType code, const char* name, DType arithmetic) {
  return {
      {code, name, sizeof(Bits)}, arithmetic, keepExtreme<Bits, kInfinity, true>, keepExtreme<Bits, kInfinity, false>};
}

constexpr TypeRow kTypeRows[] = {
    reducible<int8_t>(HCCL_DATA_TYPE_INT8, "INT8", DType::kI8),
    reducible<int16_t>(HCCL_DATA_TYPE_INT16, "INT16", DType::kI16),
    reducible<int32_t>(HCCL_DATA_TYPE_INT32, "INT32", DType::kI32),
    reducible<int64_t>(HCCL_DATA_TYPE_INT64, "INT64", DType::kI64),
    reducible<uint8_t>(HCCL_DATA_TYPE_UINT8, "UINT8", DType::kI8),
    reducible<uint16_t>(HCCL_DATA_TYPE_UINT16, "UINT16", DType::kI16),
    reducible<uint32_t>(HCCL_DATA_TYPE_UINT32, "UINT32", DType::kI32),
    reducible<uint64_t>(HCCL_DATA_TYPE_UINT64, "UINT64", DType::kI64),
    reducible<int16_t, 0x7C00>(HCCL_DATA_TYPE_FP16, "FP16", DType::kF16),
    reducible<int16_t, 0x7F80>(HCCL_DATA_TYPE_BFP16, "BFP16", DType::kBF16),
    reducible<int32_t, 0x7F800000>(HCCL_DATA_TYPE_FP32, "FP32", DType::kF32),
    reducible<int64_t, 0x7FF0000000000000>(HCCL_DATA_TYPE_FP64, "FP64", DType::kF64),
    {{HCCL_DATA_TYPE_INT128, "INT128", 16}},
    {{HCCL_DATA_TYPE_HIF8, "HIF8", 1}},
    {{HCCL_DATA_TYPE_FP8E4M3, "FP8E4M3", 1}},
    {{HCCL_DATA_TYPE_FP8E5M2, "FP8E5M2", 1}},
    {{HCCL_DATA_TYPE_FP8E8M0, "FP8E8M0", 1}},
};

const TypeRow* rowOf(HcclDataType code) {
  return std::find_if(std::begin(kTypeRows), std::end(kTypeRows),
                      [&](const TypeRow& row) { return row.type.code == code; });
}

bool chipReduces(Chip chip, HcclReduceOp op, HcclDataType code) {
  if (code == HCCL_DATA_TYPE_UINT8 || code == HCCL_DATA_TYPE_UINT16 || code == HCCL_DATA_TYPE_UINT32) return false;
  if (code == HCCL_DATA_TYPE_UINT64 || code == HCCL_DATA_TYPE_FP64) return chip == Chip::k950;
  return op != HCCL_REDUCE_PROD || (code != HCCL_DATA_TYPE_INT16 && code != HCCL_DATA_TYPE_BFP16);
}

template <class Lacks, class Describe>
void requireOfChip(Lacks lacks, Describe given) {
  if (runtime::chosenChipRefuses(lacks, [&] { return given() + ", which this chip does not support"; })) {
    fail(HCCL_E_NOT_SUPPORT, "{}, which {} does not support", given(), settings().socName);
  }
}

Combine arithmeticOf(FoothillOp op, DType dtype) {
  return [kernel = kernels::cpu::elementwiseKernel(op, dtype)](void* out, const void* a, const void* b, size_t count) {
    const StandardFloatMode standard;
    kernels::cpu::runRow(kernel, {static_cast<std::byte*>(out),
                                  {static_cast<const std::byte*>(a), static_cast<const std::byte*>(b)},
                                  static_cast<int64_t>(count)});
  };
}

}  // namespace

ElementType elementType(const char* parameter, HcclDataType code) {
  const TypeRow* row = rowOf(code);
  if (row == std::end(kTypeRows))
    fail(HCCL_E_NOT_SUPPORT, "{} is {}, but must be an HcclDataType", parameter, static_cast<int>(code));
  requireOfChip(
      [&](Chip chip) { return code == HCCL_DATA_TYPE_INT128 || (chip == Chip::k910B && code >= HCCL_DATA_TYPE_HIF8); },
      [&] { return format("{} is {}", parameter, row->type.name); });
  return row->type;
}

Reduction reductionOf(HcclReduceOp op, const ElementType& type) {
  constexpr const char* kNames[] = {"SUM", "PROD", "MAX", "MIN"};
  if (op < HCCL_REDUCE_SUM || op > HCCL_REDUCE_MIN)
    fail(HCCL_E_PARA, "op is {}, but must be an HcclReduceOp", static_cast<int>(op));
  const TypeRow& row = *rowOf(type.code);
  if (row.arithmetic == DType::kUndefined)
    fail(HCCL_E_NOT_SUPPORT, "dataType is {}, which can be moved but not reduced", type.name);
  requireOfChip([&](Chip chip) { return !chipReduces(chip, op, type.code); },
                [&] { return format("op is {} and dataType is {}", kNames[op], type.name); });
  if (op == HCCL_REDUCE_MAX || op == HCCL_REDUCE_MIN)
    return {kNames[op], op == HCCL_REDUCE_MAX ? row.maximum : row.minimum};
  return {kNames[op], arithmeticOf(op == HCCL_REDUCE_SUM ? FOOTHILL_OP_ADD : FOOTHILL_OP_MUL, row.arithmetic)};
}

}  // namespace foothill::hccl
