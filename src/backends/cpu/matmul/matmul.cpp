// The nodes Matmul and QuantMatmul: each arranges its views as a batch of products, and picks the loops.
#include <utility>

#include "backends/cpu/matmul/product.h"
#include "backends/cpu/threads.h"
#include "backends/cpu/traits.h"
#include "backends/cpu/tuning.h"
#include "kernels/cpu/matmul/plain_product.h"

namespace foothill::backends::cpu {
namespace {

class ProductBatch {
 public:
  // `bias` is null if there is none.
  ProductBatch(const View& a, const View& b, const View* bias, const View& c)
      : size_{1, c.shape[c.shape.size() - 2], c.shape[c.shape.size() - 1], a.shape[a.shape.size() - 1]},
        first_{matrixOf(a), {matrixOf(b)}, bias != nullptr ? matrixOf(*bias) : Matrix(), matrixOf(c)},
        nest_(leadingOf(c).shape,
              std::array{leadingOf(a), leadingOf(b), leadingOf(bias ? *bias : View{}), leadingOf(c)}) {
    nest_.merge();
    for (int level = 0; level < nest_.rank();) level = foldIntoRows(level) ? 0 : level + 1;
    size_.count = nest_.count();
  }

  // For a product without a batch.
  Weights& weights() { return first_.b; }

  const char* run() {
    if (!kSingleOrHalf.contains(first_.c.dtype)) return runPlain();
    // The kernels run along the rows of the result, and want few rows rather than few columns.
    const bool few = std::min(size_.rows, size_.columns) <= kFewRows;
    const bool columnMajor = first_.c.rowStride == 1 && first_.c.columnStride != 1;
    swapped_ = !first_.b.scale && (few ? size_.columns < size_.rows : columnMajor);
    if (swapped_) std::swap(size_.rows, size_.columns);
    const auto operandsOf = [this](int64_t item) { return operands(item); };
    if (size_.rows > kFewRows) {
      multiplyPacked(size_, operandsOf);
      return "packed";
    }
    multiplyFewRows(size_, operandsOf);
    return "few rows";
  }

 private:
  enum { kA, kB, kBias, kC };

  static View leadingOf(const View& view) {
    const int rank = std::max(view.shape.size() - 2, 0);
    return {view.data, view.dtype, view.shape.part(0, rank), view.strides.part(0, rank)};
  }

  // Products that share their right side are one, if their rows are evenly spaced.
  bool foldIntoRows(int level) {
    const Axis& axis = nest_[level];
    const std::pair<Matrix*, int> matrices[] = {{&first_.a, kA}, {&first_.bias, kBias}, {&first_.c, kC}};
    if (axis.steps[kB] != 0) return false;
    for (const auto& [matrix, operand] : matrices) {
      const int64_t stride = axis.steps[operand] / sizeOf(matrix->dtype);
      if (size_.rows == 1) matrix->rowStride = stride;
      if (size_.rows > 1 && stride != saturatedProduct(size_.rows, matrix->rowStride)) return false;
    }
    size_.rows *= nest_.take(level).extent;
    return true;
  }

  ProductOperands operands(int64_t item) const {
    ProductOperands p = first_;
    if (item > 0) {
      const Cursor cursor(nest_, item);
      p.a.data += cursor.offset(kA);
      p.b.codes.data += cursor.offset(kB);
      if (p.bias) p.bias.data += cursor.offset(kBias);
      p.c.data += cursor.offset(kC);
    }
    if (swapped_) return {p.b.codes.transposed(), {p.a.transposed()}, p.bias.transposed(), p.c.transposed()};
    return p;
  }

  const char* runPlain() const {
    forRanges(size_.count * size_.rows, saturatedProduct(size_.multiplyAdds(), 8), [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) {
        const ProductOperands p = operands(task / size_.rows);
        const int64_t row = task % size_.rows;
        multiplyPlainRow(p.a.from(row, 0), p.b.codes, p.bias ? p.bias.from(row, 0) : Matrix(), p.c.from(row, 0),
                         size_.depth, size_.columns);
      }
    });
    return "plain";
  }

  ProductSize size_;
  ProductOperands first_;
  Nest nest_;
  bool swapped_ = false;
};

const char* runMatmulNode(const Job& job) {
  return ProductBatch(job.inputs[node::Matmul::a], job.inputs[node::Matmul::b], job.optional(node::Matmul::bias),
                      job.outputs[0])
      .run();
}

bool acceptsQuantMatmul(const Job& job) {
  const Matrix bytes = matrixOf(job.inputs[node::QuantMatmul::codes]);
  const int64_t pairs = job.attributes[node::QuantMatmul::pairs];
  return pairs == FOOTHILL_PAIRS_NONE || (pairs == FOOTHILL_PAIRS_DOWN ? bytes.rowStride : bytes.columnStride) == 1;
}

const char* runQuantMatmul(const Job& job) {
  ProductBatch batch(job.inputs[node::QuantMatmul::x], job.inputs[node::QuantMatmul::codes],
                     job.optional(node::QuantMatmul::bias), job.outputs[0]);
  Weights& weights = batch.weights();
  if (const int64_t pairs = job.attributes[node::QuantMatmul::pairs]; pairs != FOOTHILL_PAIRS_NONE) {
    weights.codes.dtype = DType::kI4;
    (pairs == FOOTHILL_PAIRS_DOWN ? weights.codes.columnStride : weights.codes.rowStride) *= 2;
  }
  weights.scale = matrixOf(job.inputs[node::QuantMatmul::scale]);
  if (const View* offset = job.optional(node::QuantMatmul::offset)) weights.offset = matrixOf(*offset);
  weights.group = job.attributes[node::QuantMatmul::group];
  return batch.run();
}

}  // namespace

const NodeTraits traits::kMatmul{.run = runMatmulNode, .writesAnyView = true};
const NodeTraits traits::kQuantMatmul{.run = runQuantMatmul, .accepts = acceptsQuantMatmul, .writesAnyView = true};

}  // namespace foothill::backends::cpu
