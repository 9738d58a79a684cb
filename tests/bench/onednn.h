// oneDNN's matrix product, which is the peer for ours: PyTorch's BLAS is slow on some processors.
#pragma once

#include "tests/bench/pytorch/peer.h"

namespace foothill::bench::onednn {

// Empty in a build without oneDNN.
std::string version();

// Its ways to multiply two matrices with the shapes and strides of these, in `dtype`, F32 or BF16. They work on memory
// of their own, and repack nothing beforehand.
std::vector<std::function<void()>> products(const test::View& left, const test::View& right, aclDataType dtype,
                                            int threads);

}  // namespace foothill::bench::onednn
