// Matrix products, which the host computes.
#include "base/settings.h"
#include "triton/lower/arithmetic.h"

namespace foothill::triton {
namespace {

// A side of a product, in scratch memory and in a type that the host's loops take.
struct Side {
  Side(Emitter& out, const Tensor& tensor, Element element) : isTransposed(tensor->transposeOf != nullptr) {
    block = convert(out, isTransposed ? tensor->transposeOf : tensor, element);
    // The host may spread a product over threads that no one guards against a wild pointer.
    if (block->data.empty() || block->isBorrowed) block = out.copy(block);
  }

  Tensor block;
  bool isTransposed;
};

// a b + c. takeAddend() gives c in memory that may be overwritten.
Tensor product(Emitter& out, const Tensor& a, const Tensor& b, const Tensor& c,
               const std::function<Tensor()>& takeAddend) {
  const Extents& shape = c->shape;
  const size_t rank = shape.size();
  if (rank < 2 || a->shape.size() != rank || b->shape.size() != rank) reject("the operands differ in rank");
  const int64_t rows = shape[rank - 2];
  const int64_t columns = shape[rank - 1];
  const int64_t depth = a->shape[rank - 1];
  const int64_t batch = c->count() / rows / columns;
  if (a->count() != batch * rows * depth || b->count() != batch * depth * columns || b->shape[rank - 1] != columns) {
    reject("the shapes do not fit");
  }
  const Element sums = isFloat(c->element) ? wideOf(c->element) : std::max(c->element, Element::kI32);
  const auto inputType = [&](const Tensor& side) {
    const bool isHalf = side->element == Element::kF16 || side->element == Element::kBF16;
    const bool areBytes = a->element == Element::kI8 && b->element == Element::kI8;
    return (sums == Element::kF32 && isHalf) || (sums == Element::kI32 && areBytes) ? side->element : sums;
  };
  const Side left(out, a, inputType(a));
  const Side right(out, b, inputType(b));
  const bool adds = c->element == Element::kF32 && c->constant != 0;
  const Tensor result = adds ? takeAddend() : out.allocate(sums, shape);
  out.serve(service::Product{left.block->element, right.block->element, sums, batch, rows, columns, depth,
                             left.isTransposed, right.isTransposed, adds},
            result, left.block, right.block);
  out.addWork(c->count() * depth);
  if (adds || c->constant == 0) return convert(out, result, c->element);
  return convert(out, arithmetic(out, isFloat(sums) ? "arith.addf" : "arith.addi", {result, convert(out, c, sums)}),
                 c->element);
}

// Under a chip's profile HF32 rounds as it does for the operators, in roundedForCube.
Tensor factorOf(const Step& step, size_t operand) {
  constexpr int64_t kHf32 = 3;
  const Tensor& factor = step.input(operand);
  const bool isHf32 = step.op.has("inputPrecision") && step.op.integer("inputPrecision") == kHf32;
  if (!isHf32 || factor->element != Element::kF32 || settings().chip == Chip::kAny) return factor;
  return combine(Element::kF32, format("to_hf32($0, {})", settings().chip == Chip::k910B ? 11 : 10), {factor}, 4);
}

void dot(Step& step) {
  const Tensor a = factorOf(step, 0);
  const Tensor b = factorOf(step, 1);
  step.give(product(step.out, a, b, step.input(2), [&] { return step.writable(2); }));
}

// Triton's numbers for the formats of tl.dot_scaled.
constexpr int64_t kFormatE2M1 = 4;
constexpr int64_t kFirstHalfFormat = 5;

// Two elements of four bits to a byte along the axis, the low bits first.
Tensor unpackE2M1(Emitter& out, const Tensor& packed, size_t axis) {
  Extents shape = packed->shape;
  shape.at(axis) *= 2;
  const Tensor bytes = reindex(out.evaluated(packed), shape, [axis](Index index) {
    index.at(axis) = Expression("($0 >> 1)", {index.at(axis)});
    return index;
  });
  return combine(Element::kF32, "from_e2m1((u8)$0 >> ($1 & 1) * 4)", {bytes, positions(shape, axis)}, 8);
}

// The scales have the depth on their last axis, for either side.
Tensor scaledSide(Step& step, bool isLeft) {
  Emitter& out = step.out;
  const int64_t kind = step.op.integer(isLeft ? "a_elem_type" : "b_elem_type");
  Tensor values = step.input(isLeft ? 0 : 1);
  const size_t rank = values->shape.size();
  if (rank < 2) reject("an operand is no matrix");
  const size_t deep = isLeft ? rank - 1 : rank - 2;
  const size_t wide = isLeft ? rank - 2 : rank - 1;
  if (kind == kFormatE2M1) {
    values = unpackE2M1(out, values, step.op.integer(isLeft ? "lhs_k_pack" : "rhs_k_pack") != 0 ? deep : wide);
  }
  if (!isFloat(values->element)) reject("the format {} is not supported", kind);
  values = convert(out, values, Element::kF32);
  const Parts given = step.group(isLeft ? 3 : 4);
  if (given.empty()) return values;

  const Tensor& codes = given[0];
  if (codes->shape.size() != rank || values->shape[deep] % codes->shape.back() != 0 ||
      codes->shape[rank - 2] != values->shape[wide]) {
    reject("the scales do not fit");
  }
  // Beside 16-bit operands the chip takes a scale as a signed exponent, where Triton has one with a bias.
  const char* const power = kind >= kFirstHalfFormat ? "__builtin_ldexpf(1, (i8)$0)" : "from_e8m0($0)";
  const Tensor scales =
      isFloat(codes->element) ? convert(out, codes, Element::kF32) : combine(Element::kF32, power, {codes});
  const std::string group = format("($0 / {})", values->shape[deep] / codes->shape.back());
  const Tensor spread = reindex(out.evaluated(scales), values->shape, [=](const Index& index) {
    Index inner = index;
    inner.at(rank - 2) = index.at(wide);
    inner.at(rank - 1) = Expression(group, {index.at(deep)});
    return inner;
  });
  return arithmetic(out, "arith.mulf", {values, spread});
}

void dotScaled(Step& step) {
  if ((step.op.integer("a_elem_type") >= kFirstHalfFormat) != (step.op.integer("b_elem_type") >= kFirstHalfFormat)) {
    reject("a 16-bit operand beside a smaller one is not supported");
  }
  const Tensor a = scaledSide(step, true);
  const Tensor b = scaledSide(step, false);
  step.give(product(step.out, a, b, step.input(2), [&] { return step.writable(2); }));
}

// A matrix in the cube's layout is [columns / width, rows / height, height, width].
Tensor matrixOf(const Tensor& tensor) {
  const Extents& tiles = tensor->shape;
  if (tiles.size() != 4) return tensor;
  const auto inTiles = [height = tiles[2], width = tiles[3]](const Index& index) {
    const auto part = [&](size_t axis, char sign) {
      return Expression(format("($0 {} {})", sign, axis == 0 ? height : width), {index.at(axis)});
    };
    return Index{part(1, '/'), part(0, '/'), part(0, '%'), part(1, '%')};
  };
  return reindex(tensor, {tiles[1] * tiles[2], tiles[0] * tiles[3]}, inTiles, 4);
}

void dotOnCube(Step& step) {
  const Type& type = step.type();
  const Tensor a = matrixOf(step.input(0));
  const Tensor b = matrixOf(step.input(1));
  const Extents shape{a->shape.at(0), b->shape.at(1)};
  const Tensor c = step.op.operands.size() > 2 ? matrixOf(step.input(2)) : integer(type.element, 0, shape);
  const Tensor result = product(step.out, a, b, c, [&] { return step.out.copy(c); });
  if (type.shape.size() != 4) return step.give(result);
  const auto inMatrix = [height = type.shape[2], width = type.shape[3]](const Index& index) {
    return Index{affine(index.at(1), height, index.at(2)), affine(index.at(0), width, index.at(3))};
  };
  step.give(reindex(result, type.shape, inMatrix, 1));
}

}  // namespace

void addProductRules(Rules& rules) {
  rules["tt.dot"] = dot;
  rules["tt.dot_scaled"] = dotScaled;
  rules["ascend.dot"] = dotOnCube;
}

}  // namespace foothill::triton
