#pragma once

#include "ir/graph.h"
#include "ir/window.h"

// A convolution from images [N, G * C, extent...] to features [N, G * M, count...] with weights [G * M, C, size...],
// and its two gradients. Inputs are F16, BF16 or F32 with any strides, and may be empty. Results are F32.
namespace foothill {

// kRelaxed allows the error of the node RelaxedConvolution.
enum class Accuracy { kFull, kRelaxed };

Value convolve(Value images, Value weights, Value bias, const Window& window, int64_t groups,
               Accuracy accuracy = Accuracy::kFull);

// The gradient for the images, which is also the transposed convolution.
Value convolveTransposed(Value features, Value weights, Value bias, const Window& window, int64_t groups,
                         Accuracy accuracy = Accuracy::kFull);

Value convolutionWeightGradient(Value images, Value features, const Window& window, int64_t groups);

// From [..., size..., count...] to [..., extent...]: each element is added where its window would have read it.
Value overlapAdded(Value patches, const Window& window);

}  // namespace foothill
