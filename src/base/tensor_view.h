#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "base/shape.h"

namespace foothill {

// Why a view's elements cannot be addressed.
enum class ViewFlaw : uint8_t { kNone, kNegativeExtent, kOverflow, kOutsideStorage };

// What follows from a view's numbers.
struct ViewFacts {
  int64_t count = 0;   // saturated
  int64_t lowest = 0;  // the elements that it reaches, offset included
  int64_t highest = 0;
  bool contiguous = false;
  ViewFlaw flaw = ViewFlaw::kNone;
};

// What a descriptor says about a tensor, less its address. Nothing in it has been refused.
struct TensorView {
  DType dtype = DType::kUndefined;
  int32_t format = 0;  // an aclFormat
  Dims shape;
  Dims strides;  // in elements
  int64_t offset = 0;
  Dims storageShape;
  ViewFacts facts;

  // Works out `facts`, in one pass that serves every check of every call.
  void examine();
};

}  // namespace foothill
