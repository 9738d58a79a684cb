// Operators by name that have definitions of their own, in src/ops/older.

#include <atomic>

#include "abi/acl_op_compiler/older_operators.h"
#include "ops/older/definitions.h"

namespace foothill::abi {
namespace {

namespace older = ops::older;

template <older::Definition* kDefinition>
void defined(OlderCall& call) {
  call.run(kDefinition);
}

// A program repeats its seeds, and yet expects other numbers from each call.
constinit std::atomic<int64_t> drawsByName = 0;

template <older::Definition* kDefinition>
void drawn(OlderCall& call) {
  call.run(kDefinition, drawsByName++);
}

// The first input is the shape of what is to be masked.
template <void (*kRun)(OlderCall&), uint64_t kElementsPerByte>
void maskForShape(OlderCall& call) {
  const Integers shape = call.integersIn(0);
  const auto count = static_cast<uint64_t>(elementCount({shape.data(), static_cast<int>(shape.size())}));
  requireThat(call.outputs[0].dtype == ACL_UINT8 && count <= call.outputs[0].bytes() * kElementsPerByte,
              "an output of UINT8 with room for its shape");
  kRun(call);
}

constexpr std::string_view kOfOverlaps = " trans is_cross mode ";
constexpr std::string_view kOfDeformations = " ksize strides pads dilations deformable_groups data_format modulated ";
constexpr std::string_view kOfLayers =
    " cell_type direction cell_depth use_peephole keep_prob cell_clip num_proj time_major activation forget_bias "
    "is_training gate_order recurrent_activation stateful merge_mode reset_after bias_type ";
constexpr std::string_view kOfHeads =
    " attn_head_num attn_dim_per_head src_len tgt_len keep_prob softmax_use_float bias_grad_mask ";
constexpr OlderOperator kDefinitions[] = {
    {"Iou", defined<older::plainOverlap>, 2, 2, " mode eps "},
    {"GIoU", defined<older::generalisedOverlap>, 2, 2, kOfOverlaps},
    {"DIoU", defined<older::distanceOverlap>, 2, 2, kOfOverlaps},
    {"CIoU", defined<older::aspectOverlap>, 2, 2, " trans is_cross mode atan_sub_flag ", 2},
    {"GIoUGrad", defined<older::generalisedOverlapGradient>, 3, 3, kOfOverlaps, 2},
    {"DIoUGrad", defined<older::distanceOverlapGradient>, 3, 3, kOfOverlaps, 2},
    {"CIoUGrad", defined<older::aspectOverlapGradient>, 3, 4, kOfOverlaps, 2},
    {"RotatedOverlaps", defined<older::rotatedSharedAreas>, 2, 2, " trans "},
    {"RotatedIou", defined<older::rotatedOverlap>, 2, 2, " trans is_cross mode value "},
    {"BoundingBoxEncode", defined<older::encodeBoxes>, 2, 2, " means stds "},
    {"BoundingBoxDecode", defined<older::decodeBoxes>, 2, 2, " means stds max_shape wh_ratio_clip "},
    {"YoloBoxesEncode", defined<older::encodeYoloBoxes>, 3, 3, " performance_mode "},
    {"RotatedBoxEncode", defined<older::encodeRotatedBoxes>, 2, 2, " weight "},
    {"RotatedBoxDecode", defined<older::decodeRotatedBoxes>, 2, 2, " weight "},
    {"AnchorResponseFlags", defined<older::responsibleAnchors>, 1, 1, " featmap_size strides num_base_anchors "},
    {"GridAssignPositive", defined<older::assignPositiveAnchors>, 8, 8, " pos_iou_thr min_pos_iou gt_max_assign_all "},
    {"PSROIPoolingV2", defined<older::poolSensitiveRegions>, 2, 2, " spatial_scale output_dim group_size "},
    {"PSROIPoolingGradV2D", defined<older::poolSensitiveRegionsGradient>, 2, 2,
     " spatial_scale output_dim group_size input_size "},
    {"DeformableOffsets", defined<older::deformedPatches>, 2, 2, kOfDeformations},
    {"DeformableOffsetsGrad", defined<older::deformedPatchesGradient>, 3, 3, kOfDeformations, 2},
    {"NonMaxSuppressionV4", defined<older::suppressBoxes>, 5, 5, " pad_to_max_output_size ", 2},
    {"NMSWithMask", defined<older::suppressWithMask>, 1, 1, " iou_threshold ", 3},
    {"BatchMultiClassNonMaxSuppression", defined<older::suppressByClass>, 2, 2,
     " score_threshold iou_threshold max_size_per_class max_total_size change_coordinate_frame transpose_box ", 4},
    {"RotatedNMS", defined<older::suppressRotated>, 3, 3, " iou_threshold score_threshold max_output_size mode ", 2,
     true},
    {"BNTrainingReduce", defined<older::batchSums>, 1, 1, " epsilon ", 2},
    {"BN3DTrainingReduce", defined<older::batchSums>, 1, 1, " epsilon ", 2},
    {"BNTrainingUpdate", defined<older::normaliseByBatch>, 7, 7, " epsilon factor ", 5},
    {"BN3DTrainingUpdate", defined<older::normaliseByBatch>, 7, 7, " epsilon factor ", 5},
    {"BNTrainingUpdateGrad", defined<older::batchWeightGradients>, 4, 4, " epsilon ", 2},
    {"BN3DTrainingUpdateGrad", defined<older::batchWeightGradients>, 4, 4, " epsilon ", 2},
    {"BNTrainingReduceGrad", defined<older::normaliseByBatchGradient>, 7, 7, " epsilon "},
    {"BN3DTrainingReduceGrad", defined<older::normaliseByBatchGradient>, 7, 7, " epsilon "},
    {"BNInfer", defined<older::normaliseByStatistics>, 5, 5, " epsilon "},
    {"BNInferGrad", defined<older::normaliseByStatisticsGradient>, 3, 3, " epsilon "},
    {"DynamicRNN", defined<older::lstmOfJoinedWeights>, 3, 6, kOfLayers, 8},
    {"DynamicRNNGrad", defined<older::lstmOfJoinedWeightsGradient>, 16, 21, kOfLayers, 5},
    {"DynamicRNNV2", defined<older::lstm>, 3, 7, kOfLayers, 8},
    {"DynamicRNNV2Grad", defined<older::lstmGradient>, 16, 21, kOfLayers, 6},
    {"DynamicGRUV2", defined<older::gru>, 3, 7, kOfLayers, 6},
    {"DynamicGRUV2Grad", defined<older::gruGradient>, 12, 14, kOfLayers, 6},
    {"DropOutGenMaskV3", maskForShape<drawn<older::drawByteMask>, 1>, 2, 2, " seed seed2 "},
    {"StatelessDropOutGenMask", maskForShape<defined<older::drawBitMask>, 8>, 5, 5},
    {"DropOutDoMaskV3", defined<older::dropByBytes>, 3, 3},
    {"DropOutDoMask", defined<older::dropByBits>, 3, 3},
    {"AxpyWithSoftmaxAndDropOutDoMask", defined<older::softmaxAndDrop>, 3, 3, " alpha input_keep_prob axis ", 2},
    {"DropoutWithMulsAndSoftmaxGrad", defined<older::softmaxAndDropGradient>, 3, 3, " alpha input_keep_prob axes "},
    {"RandomChoiceWithMask", drawn<older::chooseAmongTrue>, 1, 1, " count seed seed2 ", 2},
    {"MultiHeadAttention", drawn<older::projectedAttention>, 8, 13, kOfHeads, 8},
    {"MultiHeadAttentionGrad", defined<older::projectedAttentionGradient>, 14, 15, kOfHeads, 11},
    {"ApplyAdamV2", defined<older::bertAdam>, 11, 12, " adam_mode ", 3},
    {"SoftmaxCrossEntropyWithLogits", defined<older::crossEntropyOfLogits>, 2, 2, "", 2},
    {"NormalizeBatch", defined<older::normaliseSequences>, 2, 2, " normalize_type epsilon "},
    {"IFMR", defined<older::searchQuantiser>, 4, 4,
     " min_percentile max_percentile search_range search_step with_offset ", 2},
    {"SignBitsPack", defined<older::packSigns>, 1, 1, " size "},
    {"SignBitsUnpack", defined<older::unpackSigns>, 1, 1, " size dtype "},
    {"SortV2", defined<older::sortedValues>, 1, 1, " axis descending "},
    {"ArgMaxGrad", defined<older::placeAtIndices>, 3, 3, " dimension "},
    {"MaskedFillRange", defined<older::fillRanges>, 4, 4, " axis "},
    {"StrideAdd", defined<older::addChannelBlocks>, 2, 2, " x1_c1_offset x2_c1_offset c1_len "},
};

}  // namespace

std::span<const OlderOperator> olderDefinitions() { return kDefinitions; }

}  // namespace foothill::abi
