#pragma once

#include <cstring>

#include "backends/cpu/loop/nest.h"

namespace foothill::backends::cpu {

// Copies in the order of a nest over a target and a source, so that the last write to an address wins.
class OrderedCopy {
 public:
  OrderedCopy(const Nest& nest, int size);

  void operator()(std::byte* target, std::byte* source) const {
    if (denseBytes_ == 0) return copyStrided(target, source);
    std::memcpy(target, source, denseBytes_);
  }

 private:
  void copyStrided(std::byte* target, std::byte* source) const;

  Nest outer_;
  Axis columns_;
  Axis rows_;
  int size_;
  size_t denseBytes_ = 0;  // if both sides are one run of bytes
};

}  // namespace foothill::backends::cpu
