// Each step is one product and some row kernels, so the plan is of one size for any length of sequence.
#include <algorithm>
#include <optional>
#include <vector>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/elementwise.h"

namespace foothill::backends::cpu {
namespace {

// One member of the batch at one step. The names are those of FoothillCell.
struct CellRow {
  const float* terms;
  const float* hBefore;
  const float* cBefore;
  float* product;  // of h by the weight; for a gradient, what to add to that of the gates
  float* h;
  float* gates;
  float* c;
};

class CellKernels {
 public:
  explicit CellKernels(int64_t width) : w_(width) {}

  void run(FoothillCell cell, const CellRow& row) const {
    switch (cell) {
      case FOOTHILL_CELL_LSTM:
        return lstm(row);
      case FOOTHILL_CELL_GRU:
        return gru(row);
      case FOOTHILL_CELL_LSTM_GRADIENT:
        return lstmGradient(row);
      case FOOTHILL_CELL_GRU_GRADIENT:
        return gruGradient(row);
    }
  }

 private:
  void apply(const Kernel& kernel, float* out, const float* a, const float* b = nullptr, int64_t parts = 1) const {
    const auto bytes = [](const float* floats) { return reinterpret_cast<const std::byte*>(floats); };
    runRow(kernel, {reinterpret_cast<std::byte*>(out), {bytes(a), bytes(b)}, parts * w_});
  }

  void lstm(const CellRow& row) const {
    float *const i = row.gates, *const f = i + w_, *const g = f + w_, *const o = g + w_;
    apply(add_, i, row.terms, row.product, 4);
    apply(sigmoid_, i, i, nullptr, 2);
    apply(tanh_, g, g);
    apply(sigmoid_, o, o);
    apply(mul_, row.c, f, row.cBefore);
    apply(mul_, row.h, i, g);
    apply(add_, row.c, row.c, row.h);
    apply(tanh_, row.h, row.c);
    apply(mul_, row.h, o, row.h);
  }

  void gru(const CellRow& row) const {
    float *const r = row.gates, *const z = r + w_, *const n = z + w_, *const hiddenTerm = n + w_;
    apply(add_, r, row.terms, row.product, 2);
    apply(sigmoid_, r, r, nullptr, 2);
    std::copy_n(row.product + 2 * w_, w_, hiddenTerm);
    apply(mul_, n, r, hiddenTerm);
    apply(add_, n, row.terms + 2 * w_, n);
    apply(tanh_, n, n);
    apply(sub_, row.h, row.hBefore, n);
    apply(mul_, row.h, z, row.h);
    apply(add_, row.h, n, row.h);
  }

  void lstmGradient(const CellRow& row) const {
    float *const a = row.h, *const b = row.c;
    apply(add_, a, row.hBefore, row.terms);
    apply(mul_, b, row.terms + w_, a);
    apply(add_, b, row.cBefore, b);
    for (int gate = 0; gate < 4; ++gate)
      apply(mul_, row.gates + gate * w_, row.terms + (3 + gate) * w_, gate < 3 ? b : a);
    apply(mul_, row.c, row.terms + 2 * w_, b);
    std::fill_n(row.product, w_, 0.0F);
  }

  void gruGradient(const CellRow& row) const {
    float* const a = row.h;
    apply(add_, a, row.hBefore, row.terms);
    for (int gate = 0; gate < 3; ++gate) apply(mul_, row.gates + gate * w_, row.terms + (2 + gate) * w_, a);
    apply(mul_, row.product, row.terms + w_, a);
  }

  int64_t w_;
  Kernel add_ = elementwiseKernel(FOOTHILL_OP_ADD, DType::kF32);
  Kernel sub_ = elementwiseKernel(FOOTHILL_OP_SUB, DType::kF32);
  Kernel mul_ = elementwiseKernel(FOOTHILL_OP_MUL, DType::kF32);
  Kernel sigmoid_ = elementwiseKernel(FOOTHILL_OP_SIGMOID, DType::kF32);
  Kernel tanh_ = elementwiseKernel(FOOTHILL_OP_TANH, DType::kF32);
};

// The product of each step. Where that repays it, the weight is packed once for all.
class StepProduct {
 public:
  StepProduct(const View& weight, int64_t rows, int64_t steps)
      : weight_(weight),
        rows_(rows),
        depth_(weight.shape[0]),
        columns_(weight.shape[1]),
        packed_(rows > 2 && steps > 2 ? depth_ * evenPiece(columns_, 1, tileColumns()) : 0) {
    for (int64_t first = 0; packed_.data() != nullptr && first < depth_; first += kPackedDepth) {
      packPanels({matrixOf(weight)}, {first, 0, blockAt(first).depth, columns_}, blockAt(first));
    }
  }

  // out = rows weight + bias, for dense rows and out.
  void run(float* rows, const View* bias, float* out) const {
    const Shape outShape{rows_, columns_}, outStrides = denseStrides(outShape);
    const View result{reinterpret_cast<std::byte*>(out), DType::kF32, outShape, outStrides};
    if (packed_.data() == nullptr) {
      const Shape rowsShape{rows_, depth_}, rowsStrides = denseStrides(rowsShape);
      const View inputs[] = {{reinterpret_cast<std::byte*>(rows), DType::kF32, rowsShape, rowsStrides},
                             weight_,
                             bias != nullptr ? *bias : weight_};
      traits::kMatmul.run({{{inputs, bias != nullptr ? 3U : 2U}, {&result, 1}, {}}, {}, nullptr});
      return;
    }
    const int64_t width = tileColumns();
    forRanges(divideUp(columns_, width), rows_ * depth_ * columns_ / kMultiplyAddsPerByte,
              [&](int64_t begin, int64_t end) {
                const int64_t column = begin * width, columns = std::min(end * width, columns_) - column;
                const FloatRows sums{out + column, columns_};
                if (bias != nullptr) widenMatrix(matrixOf(*bias).from(0, column), rows_, columns, sums);
                for (int64_t first = 0; first < depth_; first += kPackedDepth) {
                  const Panels block = blockAt(first).from(0, column);
                  multiplyTiles(
                      {{rows + first, depth_}, block, sums, rows_, columns, block.depth, first > 0 || bias != nullptr});
                }
              });
  }

 private:
  Panels blockAt(int64_t first) const {
    return {packed_.data() + first * evenPiece(columns_, 1, tileColumns()), std::min(kPackedDepth, depth_ - first),
            tileColumns()};
  }

  const View& weight_;
  int64_t rows_;
  int64_t depth_;
  int64_t columns_;
  FloatBuffer packed_;
};

const char* runRecurrence(const Job& job) {
  using Node = node::Recurrence;
  using Floats = Dense<float>;
  constexpr int64_t kBytesPerGate = 32;
  const auto cell = static_cast<FoothillCell>(job.attributes[Node::cell]);
  const bool isGradient = cell == FOOTHILL_CELL_LSTM_GRADIENT || cell == FOOTHILL_CELL_GRU_GRADIENT;
  const View& weight = job.inputs[Node::weight];
  const int64_t steps = job.outputs[0].shape[0], batch = job.outputs[0].shape[1], width = job.outputs[0].shape[2];
  const int64_t termWidth = job.inputs[Node::terms].shape[2], gateWidth = job.outputs[1].shape[2];

  const auto ifGiven = [&](Node::Optional name) {
    return job.optional(name) != nullptr ? std::optional(Floats::reading(*job.optional(name))) : std::nullopt;
  };
  const Floats terms = Floats::reading(job.inputs[Node::terms]), firstH = Floats::reading(job.inputs[Node::h]);
  const std::optional<Floats> firstC = ifGiven(Node::c), active = ifGiven(Node::active);
  const Floats h = Floats::writing(job.outputs[0]), gates = Floats::writing(job.outputs[1]);
  const Floats c = Floats::writing(job.outputs[2]);
  const Shape productShape{batch, weight.shape[1]}, productStrides = denseStrides(productShape);
  std::vector<float> product(static_cast<size_t>(elementCount(productShape)));
  const View productView{reinterpret_cast<std::byte*>(product.data()), DType::kF32, productShape, productStrides};
  const CellKernels kernels(width);
  const StepProduct byWeight(weight, batch, steps);

  float* hBefore = firstH.data();
  const float* cBefore = firstC ? firstC->data() : nullptr;
  for (int64_t done = 0; done < steps; ++done) {
    const int64_t first = batch * (job.attributes[Node::reversed] != 0 ? steps - 1 - done : done);
    const auto rowOf = [&](int64_t member) {
      return CellRow{&terms[(first + member) * termWidth],
                     hBefore + member * width,
                     firstC ? cBefore + member * width : nullptr,
                     product.data() + member * productShape[1],
                     &h[(first + member) * width],
                     &gates[(first + member) * gateWidth],
                     firstC ? &c[(first + member) * width] : nullptr};
    };
    const CellRow all = rowOf(0);
    if (!isGradient) byWeight.run(hBefore, job.optional(Node::bias), product.data());
    forRanges(batch, batch * gateWidth * kBytesPerGate, [&](int64_t begin, int64_t end) {
      for (int64_t member = begin; member < end; ++member) kernels.run(cell, rowOf(member));
    });
    if (isGradient) byWeight.run(all.gates, &productView, all.h);
    for (int64_t member = 0; active && member < batch; ++member) {
      if ((*active)[first + member] != 0) continue;
      const CellRow row = rowOf(member);
      std::copy_n(row.hBefore, width, row.h);
      if (firstC) std::copy_n(row.cBefore, width, row.c);
      std::fill_n(row.gates, gateWidth, 0.0F);
    }
    hBefore = all.h;
    cBefore = all.c;
  }
  for (const Floats* output : {&h, &gates, &c}) output->finish();
  return "steps";
}

}  // namespace

const NodeTraits traits::kRecurrence{.run = runRecurrence};

}  // namespace foothill::backends::cpu
