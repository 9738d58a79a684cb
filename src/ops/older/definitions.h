#pragma once

#include "ops/older/call.h"

// The operators that are called by name, and that no aclnn operator can carry out. src/abi/acl_op_compiler names them.
namespace foothill::ops::older {

// box_overlaps.cpp
Definition plainOverlap, generalisedOverlap, distanceOverlap, aspectOverlap;
Definition generalisedOverlapGradient, distanceOverlapGradient, aspectOverlapGradient;
Definition rotatedSharedAreas, rotatedOverlap;

// box_codes.cpp
Definition encodeBoxes, decodeBoxes, encodeYoloBoxes, encodeRotatedBoxes, decodeRotatedBoxes;

// anchors.cpp
Definition responsibleAnchors, assignPositiveAnchors, poolSensitiveRegions, poolSensitiveRegionsGradient;

// deformation.cpp
Definition deformedPatches, deformedPatchesGradient;

// suppression.cpp
Definition suppressBoxes, suppressWithMask, suppressByClass, suppressRotated;

// batch_norm.cpp
Definition batchSums, normaliseByBatch, normaliseByStatistics;
Definition batchWeightGradients, normaliseByBatchGradient, normaliseByStatisticsGradient;

// recurrent.cpp
Definition lstmOfJoinedWeights, lstmOfJoinedWeightsGradient, lstm, lstmGradient, gru, gruGradient;

// dropout.cpp
Definition drawByteMask, drawBitMask, dropByBytes, dropByBits, softmaxAndDrop, softmaxAndDropGradient, chooseAmongTrue;

// attention.cpp
Definition projectedAttention, projectedAttentionGradient;

// training.cpp
Definition bertAdam, crossEntropyOfLogits, normaliseSequences, searchQuantiser, packSigns, unpackSigns;

// elements.cpp
Definition sortedValues, placeAtIndices, fillRanges, addChannelBlocks;

}  // namespace foothill::ops::older
