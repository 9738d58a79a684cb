#pragma once
#include "aclnn_util.h"

// Places updates / quantScales + quantZeroPoints in selfRef, which has rank 3 or more, as ScatterUpdate does. Scales
// and zero points are F32 and I32 beside F16, and else BF16. They have one element for each place on the last axis,
// which quantAxis must name and axis must not. Zero points may be null or empty. With no indices, updates or selfRef,
// nothing happens. roundMode is "rint", but for HIFLOAT8 "round" or "hybrid". Below 1/8 and from 16 up, "hybrid" rounds
// away from zero when the first 14 discarded bits are at least the last 14 of the F32 value, so 16 becomes 20.
ACLNN_PAIR(nn, aclnnInplaceQuantScatterV2, aclTensor* selfRef, const aclTensor* indices, const aclTensor* updates,
           const aclTensor* quantScales, const aclTensor* quantZeroPoints, int64_t axis, int64_t quantAxis,
           int64_t reduction, const char* roundMode);
