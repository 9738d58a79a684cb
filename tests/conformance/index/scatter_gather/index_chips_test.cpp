
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

enum RefusingChips : uint8_t { kByNone = 0, kBy910B = 1, kBy950 = 2, kByBoth = 3 };

struct IndexChipRow {
  RefusingChips refused;
  const char* fragment;
  Op op;
  Args args;
};

// The default profile accepts them all.
std::vector<IndexChipRow> indexChipRows() {
  const HostTensor lone = f32({1}, {});
  const HostTensor row = f32({1});
  const HostTensor zero = i32({0});
  const auto gathering = [&](aclDataType dtype) { return Args{blank(dtype, {1}), 0, zero, blank(dtype, {1})}; };
  const auto updating = [&](aclDataType dtype) { return Args{blank(dtype, {1, 1}), zero, blank(dtype, {1, 1}), 1}; };
  const auto quantizing = [](const Shape& shape, const Shape& indices) {
    return Args{
        blank(kI8, shape), blank(kI32, indices), blank(kF16, shape), blank(kF32, {shape.back()}), nullptr, -2, -1, 1};
  };
  const auto restoring = [](aclDataType dtype, const Shape& shape, const Shape& scale) {
    return Args{blank(dtype, shape), blank(kF32, scale), nullptr, kF16, false, blank(kF16, shape)};
  };
  Args secondVersion = quantizing({1, 1, 32}, {1});
  secondVersion.emplace_back("rint");
  return {
      {kByBoth, "index has rank 2", OP(Gather), {row, 0, blank(kI64, {2, 0}), blank(kF32, {2, 0})}},
      {kByNone, "", OP(Scatter), {bf16({1}), 0, zero, bf16({1}), 5, blank(kBF16, {})}},
      {kByNone, "", OP(InplaceScatter), {lone, 0, i32({0}, {}), lone, 0}},
      {kBy910B, "index has rank 1", OP(InplaceScatter), {lone, 0, zero, row, 0}},
      {kBy910B, "src has rank 0", OP(ScatterAdd), {row, 0, zero, lone, row}},
      {kBy910B, "index has rank 0", OP(InplaceScatterValue), {row, 0, i32({0}, {}), 1, 0}},
      {kByBoth, "out has shape [1]", OP(Scatter), {lone, 0, i32({0}, {}), lone, 0, row}},
      {kByNone, "", OP(InplaceQuantScatter), quantizing({1, 1, 64}, {1})},
      {kBy910B, "rank 4", OP(InplaceQuantScatter), quantizing({1, 1, 1, 32}, {1})},
      {kBy910B, "indices has rank 2", OP(InplaceQuantScatter), quantizing({1, 1, 32}, {1, 2})},
      {kBy910B, "multiple of 32", OP(InplaceQuantScatter), quantizing({1, 1, 48}, {1})},
      {kBy910B, "QuantScatterV2", OP(InplaceQuantScatterV2), secondVersion},
      {kByBoth, "mode is 0", OP(IndexAddV2), {row, 0, zero, row, 1, 0, row}},
      {kByNone, "", OP(IndexAddV2), {f32({1}, {1, 1}), 0, zero, f32({1}, {1, 1}), 1, 0, f32({1}, {1, 1})}},
      {kByNone, "", OP(ScatterReduce), {row, 0, zero, row, 1, true, row}},
      {kBy910B, "includeSelf is 0", OP(ScatterReduce), {row, 0, zero, row, 1, false, row}},
      {kByNone, "", OP(Gather), gathering(kU64)},
      {kBy910B, "FLOAT8_E5M2", OP(Gather), gathering(kE5M2)},
      {kByNone, "", OP(GatherV2), gathering(kC128)},
      {kBy910B, "UINT16", OP(GatherV2), gathering(kU16)},
      {kByNone, "", OP(InplaceIndexCopy), gathering(kBF16)},
      {kBy910B, "UINT32", OP(InplaceIndexCopy), gathering(kU32)},
      {kByNone, "", OP(InplaceScatterUpdate), updating(kBF16)},
      {kBy910B, "UINT8", OP(InplaceScatterUpdate), updating(kU8)},
      {kBy910B, "HIFLOAT8", OP(InplaceScatterUpdate), updating(kHiF8)},
      {kByNone, "", OP(AscendAntiQuant), restoring(kI8, {2, 3}, {3})},
      {kBy910B, "FLOAT8_E4M3FN", OP(AscendAntiQuant), restoring(kE4M3, {2, 3}, {1})},
      {kBy910B, "scale has shape [2]", OP(AscendAntiQuant), restoring(kI8, {2, 3}, {2})},
      {kBy910B, "scale has rank 2", OP(AscendAntiQuant), restoring(kI8, {2, 3}, {1, 3})},
      {kBy950, "x has rank 0", OP(AscendAntiQuant), restoring(kI8, {}, {1})},
  };
}

void expectIndexProfile(RefusingChips chip, const char* name) {
  for (const IndexChipRow& row : indexChipRows()) {
    if ((row.refused & chip) != 0) {
      expectRefusal(row.op, row.args, kInvalid, {row.fragment, name});
    } else {
      expectAccepted(row.op, row.args);
    }
  }
}

TEST(IndexProfile, TheDefaultAcceptsWhatAChipMayRefuse) { expectIndexProfile(kByNone, ""); }

TEST(Chip910BIndex, Refusals) {
  expectIndexProfile(kBy910B, "Ascend910B");
  expectRefusal(OP(InplaceQuantScatterV2), {nullptr, nullptr, nullptr, nullptr, nullptr, 0, 0, 0, nullptr}, kInvalid,
                {"Ascend910B"}, "a missing operator comes before null arguments");
}

TEST(Chip950Index, Refusals) { expectIndexProfile(kBy950, "Ascend950"); }

TEST(Chip950Index, ValuesDoNotChange) {
  expectResult(OP(InplaceScatter), {f16({2048}), 0, i32({-1, 0}), f16({1, 1}), 1}, f16({2050}));
}

}  // namespace
}  // namespace foothill::test
