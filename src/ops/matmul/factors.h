#pragma once

#include "math/products.h"
#include "ops/common/definition.h"

namespace foothill::ops {

// Which sides of a product are given as their transposes.
struct Transposed {
  bool left = false;
  bool right = false;
};

// The two sides of a product, checked and loaded as matrices: a vector is a row on the left and a column on the right.
class Factors {
 public:
  Factors(Graph& g, Input left, Input right, int8_t cubeMathType, Transposed transposed = {});

  // Makes one matrix of a batch of products, as their sum.
  void joinBatch();

  Dims shape() const { return shape_; }
  // In F32, of matrices of F16, BF16 or F32. The bias may be absent.
  Value unroundedProduct(Value bias) const { return matmul(left_, right_, DType::kF32, bias); }

  void storeProduct(Output out) const;
  // out = beta * addend + alpha * the product. A term whose factor is 0 is not read.
  void storeSum(Input addend, ScalarInput beta, ScalarInput alpha, Output out) const;

 private:
  Value product(DType result, Value bias) const;

  Graph& g_;
  DType dtype_;
  Value left_;
  Value right_;
  Shape matrixShape_;
  Shape shape_;  // without the axes that vectors were given
};

// Refuses a factor whose imaginary part would be lost in sums of this type.
void requireHeldBy(DType sums, ScalarInput factor);

}  // namespace foothill::ops
