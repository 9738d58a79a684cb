#pragma once

#include <functional>
#include <memory>

#include "triton/emit/expression.h"
#include "triton/ir/ir.h"

// A block of a kernel is an expression of its indices, until something needs it in memory. Nothing here emits code.
namespace foothill::triton {

// One expression for each axis; or for a flat tensor, just one for the place in row-major order.
using Index = std::vector<Expression>;

struct Node;
using Tensor = std::shared_ptr<const Node>;

struct Node {
  Element element;
  Extents shape;
  std::function<Expression(const Index&)> at;
  int weight = 0;  // about the instructions that one element takes
  bool isFlat = true;
  bool isUniform = false;                // every element is the same, and `at` ignores its index
  std::optional<int64_t> constant = {};  // that element, for an integer
  std::string origin = "-1";             // for pointers, the number of the argument that they came from, in C
  std::string data = {};                 // a C pointer, if the elements lie densely in memory
  bool isScratch = false;                // that memory is the node's alone, so its only holder may write there
  bool isBorrowed = false;               // it may be the user's own tensor
  Tensor transposeOf = {};
  Tensor unrounded = {};  // of a BF16 result, the F32 that later arithmetic takes in its place

  int64_t count() const { return countOf(shape); }
  // The first element.
  Expression first() const { return at(Index(shape.size(), Expression(0))); }
};

// In C. Booleans are bytes that hold 0 or 1, pointers are numbers, and floats of under 32 bits are their bits.
const char* cTypeOf(Element element);

Tensor share(Node node);
// `text` is a name or a literal.
Tensor uniform(Element element, const std::string& text, const Extents& shape = {});
Tensor integer(Element element, int64_t value, const Extents& shape = {});
// `keeps` lives as long as any tensor that reads `data`.
Node inMemory(Element element, const Extents& shape, const std::string& data, const std::shared_ptr<const void>& keeps);
// Each element's index along the axis, as an I32.
Tensor positions(const Extents& shape, size_t axis);

// The pattern of the operands' elements. They have one shape, or are scalars.
Tensor combine(Element element, const std::string& pattern, const std::vector<Tensor>& operands, int weight = 1,
               const Expression::Form& form = {});
// Each element is that of `source` at map(index).
Tensor reindex(const Tensor& source, const Extents& shape, std::function<Index(const Index&)> map, int weight = 0);
// `source` is a scalar, or has the same rank.
Tensor broadcast(const Tensor& source, const Extents& shape);
// Null if the source would first have to be in memory.
Tensor reshapeLazily(const Tensor& source, const Extents& shape);
Tensor withOrigin(const Tensor& pointers, const std::string& origin);

Expression linearIndex(const Index& index, const Extents& shape);
// scale * index + offset
Expression affine(const Expression& index, int64_t scale, const Expression& offset);

}  // namespace foothill::triton
