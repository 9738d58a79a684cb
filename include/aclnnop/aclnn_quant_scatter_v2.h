#pragma once
#include "aclnn_util.h"

/*
 * Stores updates / quantScales + quantZeroPoints in selfRef, rounded to its 8-bit type with saturation. Scales and zero
 * points run along the last axis, which quantAxis must name; quantZeroPoints may be null.
 *
 * With indices of shape [N], updates[i] goes to selfRef[i] from position indices[i] along axis. With shape [N, 2] it
 * goes to selfRef[indices[i][0]] from position indices[i][1].
 *
 * reduction must be 1. roundMode is "round" or "hybrid" for HIFLOAT8, and "rint" for INT8, FLOAT8_E4M3FN and
 * FLOAT8_E5M2.
 */
ACLNN_PAIR(nn, aclnnInplaceQuantScatterV2, aclTensor* selfRef, const aclTensor* indices, const aclTensor* updates,
           const aclTensor* quantScales, const aclTensor* quantZeroPoints, int64_t axis, int64_t quantAxis,
           int64_t reduction, const char* roundMode);
