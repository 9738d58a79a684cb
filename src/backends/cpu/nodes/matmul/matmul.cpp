// The nodes Matmul, QuantMatmul and IntegerMatmul, each of which arranges its views as a batch of products.
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

class ProductBatch {
 public:
  // Those after c are null if they are absent.
  enum { kA, kB, kC, kBias, kSumBias, kColumnScale, kRowScale, kCount };
  using Views = std::array<const View*, kCount>;

  explicit ProductBatch(const Views& views)
      : size_{1, extentOf(*views[kC], -2), extentOf(*views[kC], -1), extentOf(*views[kA], -1)},
        nest_(leadingOf(views[kC]).shape, leadingOf(views)) {
    for (int operand = 0; operand < kCount; ++operand) matrix(first_, operand) = matrixOf(views[operand]);
    nest_.merge();
    for (int level = 0; level < nest_.rank();) level = foldIntoRows(level) ? 0 : level + 1;
    size_.count = nest_.count();
  }

  // For a product without a batch.
  Weights& weights() { return first_.b; }

  const char* run() const {
    const auto operandsOf = [this](int64_t item) { return operands(item); };
    const bool tiny = std::max({size_.rows, size_.columns, size_.depth}) <= kTinySide && size_.count >= kLanesFromLines;
    if (!tiny || nest_.rank() != 1 || first_.bias || !kSingleOrHalf.contains(first_.a.dtype))
      return multiply(size_, operandsOf);
    multiplyTiny(size_, operandsOf);
    return "products in lanes";
  }

 private:
  static int64_t extentOf(const View& view, int fromEnd) { return view.shape[view.shape.size() + fromEnd]; }

  static Matrix& matrix(ProductOperands& p, int operand) {
    return *std::array{&p.a, &p.b.codes, &p.c, &p.bias, &p.sumBias, &p.columnScale, &p.rowScale}[operand];
  }

  static View leadingOf(const View* view) {
    if (view == nullptr) return {};
    const int rank = std::max(view->shape.size() - 2, 0);
    return {view->data, view->dtype, view->shape.part(0, rank), view->strides.part(0, rank)};
  }
  static std::array<View, kCount> leadingOf(const Views& views) {
    std::array<View, kCount> leading{};
    for (int operand = 0; operand < kCount; ++operand) leading[operand] = leadingOf(views[operand]);
    return leading;
  }

  // Products that share their right side are one, if their rows are evenly spaced.
  bool foldIntoRows(int level) {
    const Axis& axis = nest_[level];
    if (axis.steps[kB] != 0) return false;
    for (int operand = 0; operand < kCount; ++operand) {
      if (operand == kB) continue;
      Matrix& rows = matrix(first_, operand);
      const int64_t stride = axis.steps[operand] / sizeOf(rows.dtype);
      if (size_.rows == 1) rows.rowStride = stride;
      if (size_.rows > 1 && stride != saturatedProduct(size_.rows, rows.rowStride)) return false;
    }
    size_.rows *= nest_.take(level).extent;
    return true;
  }

  ProductOperands operands(int64_t item) const {
    ProductOperands p = first_;
    if (item == 0) return p;
    const Cursor cursor(nest_, item);
    for (int operand = 0; operand < kCount; ++operand) matrix(p, operand).data += cursor.offset(operand);
    return p;
  }

  ProductSize size_;
  ProductOperands first_;
  Nest nest_;
};

const char* runMatmulNode(const Job& job) {
  using Node = node::Matmul;
  ProductBatch::Views views{&job.inputs[Node::a], &job.inputs[Node::b], job.outputs.data()};
  views[isInteger(job.outputs[0].dtype) ? ProductBatch::kSumBias : ProductBatch::kBias] = job.optional(Node::bias);
  return ProductBatch(views).run();
}

const char* runIntegerMatmul(const Job& job) {
  using Node = node::IntegerMatmul;
  return ProductBatch({&job.inputs[Node::a], &job.inputs[Node::b], job.outputs.data(), job.optional(Node::bias),
                       job.optional(Node::sumBias), job.optional(Node::columnScale), job.optional(Node::rowScale)})
      .run();
}

bool acceptsQuantMatmul(const Job& job) {
  return readsInPlace(matrixOf(job.inputs[node::QuantMatmul::codes]), job.attributes[node::QuantMatmul::pairs]);
}

const char* runQuantMatmul(const Job& job) {
  using Node = node::QuantMatmul;
  ProductBatch batch({&job.inputs[Node::x], &job.inputs[Node::codes], job.outputs.data(), job.optional(Node::bias)});
  batch.weights() = {codesIn(batch.weights().codes, job.attributes[Node::pairs]), matrixOf(job.inputs[Node::scale]),
                     matrixOf(job.optional(Node::offset)), job.attributes[Node::group]};
  return batch.run();
}

}  // namespace

const NodeTraits traits::kMatmul{.run = runMatmulNode,
                                 .accepts = [](const Job& job) { return !isComplex(job.outputs[0].dtype); },
                                 .writesAnyView = true};
const NodeTraits traits::kIntegerMatmul{.run = runIntegerMatmul, .writesAnyView = true};
const NodeTraits traits::kQuantMatmul{.run = runQuantMatmul, .accepts = acceptsQuantMatmul, .writesAnyView = true};

}  // namespace foothill::backends::cpu
