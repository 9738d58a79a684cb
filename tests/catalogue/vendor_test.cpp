// Each operator has the vendor's prototype, header and library, as data/operators.csv lists them.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <map>
#include <set>
#include <sstream>

#include "tests/support/op.h"

namespace foothill::test {
namespace {

// The operators that the table lacks. Their prototypes come from the clients that call them.
const std::set<std::string> kNotInTheTable{
    "aclRfft1D",
    "aclStft",
    "aclnnAddRmsNormBias",
    "aclnnAddRmsNormCast",
    "aclnnAdvanceStepV2",
    "aclnnAllGatherMatmulV2",
    "aclnnAlltoAllMatmul",
    "aclnnAlltoAllMatmulV2",
    "aclnnAlltoAllQuantMatmul",
    "aclnnAlltoAllQuantMatmulV2",
    "aclnnAlltoAllvGroupedMatMulV2",
    "aclnnAlltoAllvQuantGroupedMatMul",
    "aclnnAlltoAllvQuantGroupedMatMulV2",
    "aclnnAmpUpdateScale",
    "aclnnAngleV2",
    "aclnnApplyAdam",
    "aclnnApplyTopKTopPCustom",
    "aclnnAttentionToFFN",
    "aclnnAttentionUpdate",
    "aclnnAttentionWorkerCombine",
    "aclnnBlockSparseAttention",
    "aclnnBlockSparseAttentionGrad",
    "aclnnCausalConv1d",
    "aclnnChunkFwdO",
    "aclnnChunkGatedDeltaRule",
    "aclnnChunkGatedDeltaRuleFwdH",
    "aclnnClippedSwiglu",
    "aclnnCoalesceSparse",
    "aclnnCopyAndExpandEagleInputs",
    "aclnnDenseLightningIndexerGradKLLoss",
    "aclnnDenseLightningIndexerSoftmaxLse",
    "aclnnDequantSwigluQuantV2",
    "aclnnDequantSwigluQuantV2OfVllm",
    "aclnnDropoutV3Tensor",
    "aclnnDynamicBlockMxQuant",
    "aclnnDynamicBlockQuant",
    "aclnnDynamicBlockQuantV2",
    "aclnnDynamicDualLevelMxQuant",
    "aclnnDynamicMxQuant",
    "aclnnDynamicMxQuantV2",
    "aclnnDynamicMxQuantV3",
    "aclnnDynamicMxQuantWithDualAxis",
    "aclnnDynamicMxQuantWithDualAxisV2",
    "aclnnFFNToAttention",
    "aclnnFfnWorkerBatching",
    "aclnnFlashAttentionScoreGradV3",
    "aclnnFlashAttentionScoreGradV4",
    "aclnnFlashAttentionScoreV3",
    "aclnnFlashAttentionScoreV4",
    "aclnnFlashAttentionUnpaddingScoreGradV5",
    "aclnnFlashAttentionVarLenScoreV5",
    "aclnnForeachNonFiniteCheckAndUnscale",
    "aclnnFusedAdam",
    "aclnnFusedCausalConv1d",
    "aclnnFusedFloydAttention",
    "aclnnFusedFloydAttentionGrad",
    "aclnnFusedGdnGating",
    "aclnnFusedInferAttentionScoreV5",
    "aclnnGatherPaKvCache",
    "aclnnGroupedDynamicBlockQuant",
    "aclnnGroupedDynamicBlockQuantV2",
    "aclnnGroupedMatMulAlltoAllvV2",
    "aclnnGroupedMatmulAddV2",
    "aclnnGroupedMatmulSwigluQuantV2",
    "aclnnGroupedMatmulSwigluQuantWeightNZOfVllm",
    "aclnnGroupedMatmulSwigluQuantWeightNzTensorList",
    "aclnnGroupedMatmulSwigluQuantWeightNzV2",
    "aclnnGroupedMatmulSwigluQuantWeightNzV2OfVllm",
    "aclnnHansDecode",
    "aclnnHansEncode",
    "aclnnInplaceAddRmsNorm",
    "aclnnInplaceAttentionWorkerScheduler",
    "aclnnInplaceFfnWorkerScheduler",
    "aclnnInplaceFusedCausalConv1d",
    "aclnnKvQuantSparseFlashAttention",
    "aclnnKvQuantSparseFlashAttentionV2",
    "aclnnKvRmsNormRopeCache",
    "aclnnKvRmsNormRopeCacheV2",
    "aclnnLessScalar",
    "aclnnLightningIndexer",
    "aclnnLightningIndexerGrad",
    "aclnnMaskedCausalConv1d",
    "aclnnMaskedCausalConv1dBackward",
    "aclnnMatmulAllReduceV3",
    "aclnnMatmulAllreduceAddRmsnorm",
    "aclnnMatmulAlltoAll",
    "aclnnMatmulAlltoAllV2",
    "aclnnMatmulReduceScatterV2",
    "aclnnMhcPost",
    "aclnnMhcPostBackward",
    "aclnnMhcPre",
    "aclnnMhcPreBackward",
    "aclnnMhcPreBackwardV2",
    "aclnnMhcPreV2",
    "aclnnMhcSinkhorn",
    "aclnnMhcSinkhornBackward",
    "aclnnMoeDistributeCombineV4",
    "aclnnMoeDistributeDispatchV4",
    "aclnnMoeFinalizeRoutingV4",
    "aclnnMoeGatingTopK",
    "aclnnMoeGatingTopKBackward",
    "aclnnMoeGatingTopKV2",
    "aclnnMoeInitRoutingCustom",
    "aclnnMoeReRouting",
    "aclnnMoeTokenUnpermuteWithRoutingMapGrad",
    "aclnnNgramSpecDecode",
    "aclnnNsaCompressGrad",
    "aclnnQkvRmsNormRopeCache",
    "aclnnQuantFlashAttentionScore",
    "aclnnQuantFlashAttentionScoreGrad",
    "aclnnQuantGroupedMatMulAlltoAllv",
    "aclnnQuantGroupedMatMulAlltoAllvV2",
    "aclnnQuantGroupedMatmulDequantWeightNZ",
    "aclnnQuantGroupedMatmulInplaceAdd",
    "aclnnQuantLightningIndexer",
    "aclnnQuantMatmulAllReduceV5",
    "aclnnQuantMatmulAlltoAll",
    "aclnnQuantMatmulAlltoAllV2",
    "aclnnROIAlign",
    "aclnnROIAlignBackward",
    "aclnnRecurrentGatedDeltaRule",
    "aclnnRecurrentGatedDeltaRuleOfVllm",
    "aclnnRepeatInterleaveGrad",
    "aclnnRingAttentionUpdateV2",
    "aclnnRopeWithSinCosCacheV2",
    "aclnnRotaryPositionEmbeddingGrad",
    "aclnnRotaryPositionEmbeddingV2",
    "aclnnScatterList",
    "aclnnScatterPaCache",
    "aclnnScatterPaKvCache",
    "aclnnSimThreadExponential",
    "aclnnSleep",
    "aclnnSparseFlashAttention",
    "aclnnSparseFlashAttentionGrad",
    "aclnnSparseFlashAttentionV2",
    "aclnnSparseLightningIndexerGradKLLoss",
    "aclnnSparseLightningIndexerGradKLLossV2",
    "aclnnStatelessExponentialTensor",
    "aclnnSwiGluQuantV2",
    "aclnnSwigluBackwardMxQuantWithDualAxis",
    "aclnnSwigluGroupQuant",
    "aclnnSwigluGroupQuantGrad",
    "aclnnSwigluMxQuant",
    "aclnnSwigluMxQuantWithDualAxis",
    "aclnnTopKTopPSample",
    "aclnnTopKTopPSampleV2",
    "aclnnTransformBiasRescaleQkv",
    "aclnnTransposeKvCacheByBlock",
    "aclnnWeightQuantMatmulAllReduceV2",
};

// The vendor has changed its prototype since the table was made, and torch_npu calls the new one.
constexpr std::string_view kNewerThanTheTable = "aclnnMlaPrologV3WeightNz";

struct VendorRow {
  std::string header;
  std::string library;
  std::vector<std::string> types;
};

// Without spaces, and without a const that is no part of the function's type.
std::string normalised(std::string type) {
  std::erase(type, ' ');
  if (type.starts_with("const") && !type.ends_with('*')) type.erase(0, sizeof "const" - 1);
  return type;
}

std::map<std::string, VendorRow> vendorRows() {
  std::istringstream table(
#include "data/operators.csv.inc"
  );
  std::map<std::string, VendorRow> rows;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::erase(line, '"');
    std::istringstream cells(line);
    std::string cell;
    std::getline(cells, cell, ',');
    VendorRow& row = rows[cell];
    std::getline(cells, row.header, ',');
    std::getline(cells, row.library, ',');
    while (std::getline(cells, cell, ',')) row.types.push_back(normalised(cell.substr(0, cell.find_last_of(" *") + 1)));
  }
  return rows;
}

std::string libraryOf(const Op& op) { return std::string("libopapi_") + op.library + ".so"; }

TEST(Operators, HaveTheVendorsPrototypeHeaderAndLibrary) {
  const std::map<std::string, VendorRow> rows = vendorRows();
  std::set<std::string> absent;
  for (const Op& op : everyOp()) {
    const auto row = rows.find(op.name);
    if (row == rows.end()) {
      absent.insert(op.name);
      continue;
    }
    std::vector<std::string> types;
    for (const Parameter& parameter : op.parameters()) types.push_back(normalised(parameter.declaredType));
    EXPECT_EQ(types == row->second.types, op.name != kNewerThanTheTable)
        << op.name << testing::PrintToString(types) << testing::PrintToString(row->second.types);
    EXPECT_EQ(op.header, row->second.header) << op.name;
    // That library exports every operator, so such a row leaves the other one open.
    if (row->second.library == "libopapi.so") continue;
    EXPECT_EQ(libraryOf(op), row->second.library) << op.name;
  }
  EXPECT_EQ(absent, kNotInTheTable);
}

TEST(Operators, AreExportedByLibopapiAndByTheirOwnLibraryAlone) {
  std::set<std::string> libraries{"libopapi.so"};
  for (const Op& op : everyOp()) libraries.insert(libraryOf(op));
  for (const std::string& library : libraries) {
    void* handle = dlopen((LIBRARY_FOLDER "/" + library).c_str(), RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(handle, nullptr) << dlerror();
    for (const Op& op : everyOp()) {
      for (const std::string& symbol : {std::string(op.name), op.name + std::string("GetWorkspaceSize")}) {
        Dl_info found{};
        const void* address = dlsym(handle, symbol.c_str());
        const bool exports = address != nullptr && dladdr(address, &found) != 0 &&
                             std::string_view(found.dli_fname).find("/" + library) != std::string_view::npos;
        EXPECT_EQ(exports, library == "libopapi.so" || library == libraryOf(op)) << symbol << " in " << library;
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test
