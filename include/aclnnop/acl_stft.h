#pragma once
#include "aclnn_util.h"

// torch.stft with center=False: the Fourier transforms of frames of nFft elements that begin hopLength apart, each
// times the window at its middle. out is [..., frequencies, frames], and without returnComplex has a last axis for the
// two parts. A null window is winLength ones.
ACLNN_PAIR(math, aclStft, const aclTensor* self, const aclTensor* windowOptional, aclTensor* out, int64_t nFft,
           int64_t hopLength, int64_t winLength, bool normalized, bool onesided, bool returnComplex);
