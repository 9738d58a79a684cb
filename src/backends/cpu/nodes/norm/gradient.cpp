// A set is measured and then finished while it is still in the cache.
#include "kernels/cpu/norm/gradient.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "backends/cpu/nodes/norm/across.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

using GradientNode = node::NormGradient;

// SumNormGradient begins with the same inputs, and then has these. Null if the job lacks it.
const View* ofSumNode(const Job& job, int position) {
  return position < std::ssize(job.inputs) ? &job.inputs[position] : nullptr;
}
const View* addendOf(const Job& job) { return ofSumNode(job, node::SumNormGradient::addend); }
const View* moreOf(const Job& job) { return ofSumNode(job, node::SumNormGradient::addend + 1); }

class GradientRun {
 public:
  explicit GradientRun(const Job& job)
      : job_(job),
        shape_(job.inputs[GradientNode::x].shape),
        kernels_(gradientKernels(job.outputs[0].dtype, addendOf(job) != nullptr)),
        mean_(job.optional(GradientNode::mean)),
        weight_(job.inputs[GradientNode::weight]),
        // With a sum's five streams, the cache is full at half the usual size.
        streaming_(addendOf(job) != nullptr && sumsColumns(job) &&
                   elementCount(shape_) >= machine().streamingFromBytes / 2 / job.outputs[0].size()) {}

  static bool sumsColumns(const Job& job) { return job.outputs[1].shape[3] > 1; }
  // The columns are summed over pieces of the sets, which depend on the shape alone.
  static int64_t setsOfPiece(Dims shape) { return std::max(divideUp(shape[0] * shape[1], kFoldParts), kFoldLeafTerms); }
  static int64_t pieces(Dims shape) { return divideUp(shape[0] * shape[1], setsOfPiece(shape)); }

  const char* byParts() const {
    forRanges(shape_[0] * shape_[1], bytes(), [&](int64_t begin, int64_t end) {
      for (int64_t set = begin; set < end; ++set) runSet(set, nullptr, nullptr);
    });
    return "gradient of parts";
  }

  const char* byColumns() const {
    const int64_t sets = shape_[0] * shape_[1], width = 2 * sumsPitch(shape_[3]), each = setsOfPiece(shape_);
    const auto weights = Dense<float>::reading(weight_);
    auto* const totals = reinterpret_cast<float*>(job_.scratch);
    const auto addTo = [&](float* total, const float* more) {
      std::transform(total, total + width, more, total, std::plus());
    };
    forRanges(pieces(shape_), bytes(), [&](int64_t begin, int64_t end) {
      const FloatBuffer later(each > kFoldChainTerms ? width : 0);
      for (int64_t piece = begin; piece < end; ++piece) {
        const int64_t last = std::min(sets, (piece + 1) * each);
        for (int64_t first = piece * each; first < last; first += kFoldChainTerms) {
          float* const sums = first == piece * each ? totals + piece * width : later.data();
          std::fill_n(sums, width, 0.0F);
          runSets(first, std::min(last, first + kFoldChainTerms), weights.data(), sums);
          if (sums == later.data()) addTo(totals + piece * width, sums);
        }
      }
      if (streaming_) finishStreaming();
    });
    for (int64_t piece = 1; piece < pieces(shape_); ++piece) addTo(totals, totals + piece * width);
    for (const int sum : {0, 1}) {
      const View& output = job_.outputs[1 + sum];
      float* const row = totals + sum * sumsPitch(shape_[3]);
      kernels_.order(row, shape_[3]);
      copy(output, {reinterpret_cast<std::byte*>(row), DType::kF32, output.shape, denseStrides(output.shape)});
    }
    return "gradient of lines";
  }

 private:
  int64_t bytes() const { return saturatedProduct(elementCount(shape_), 16); }

  // The strides of an axis of extent 1 are 0.
  static std::byte* at(const View& view, int64_t a, int64_t b, int64_t part) {
    return view.data + (a * view.strides[0] + b * view.strides[1] + part * view.strides[2]) * view.size();
  }
  static float singleAt(const View& view, int64_t a, int64_t b, int64_t part) {
    float value = 0;
    std::memcpy(&value, at(view, a, b, part), sizeof value);
    return value;
  }

  GradientLine lineAt(int64_t a, int64_t b, int64_t part, const float* weights) const {
    const View *const addend = addendOf(job_), *const more = moreOf(job_);
    return {at(job_.inputs[GradientNode::grad], a, b, part),
            at(job_.inputs[GradientNode::x], a, b, part),
            weights,
            shape_[3],
            mean_ != nullptr ? singleAt(*mean_, a, b, 0) : 0,
            singleAt(job_.inputs[GradientNode::scale], a, b, 0),
            addend != nullptr ? at(*addend, a, b, part) : nullptr,
            more != nullptr ? at(*more, a, b, part) : nullptr,
            streaming_};
  }

  // Several short lines are measured before any is finished, so that none waits for its own sums.
  void runSets(int64_t begin, int64_t end, const float* weights, float* sums) const {
    constexpr int64_t kMostLines = 8, kElementsAtOnce = 512;
    if (shape_[2] > 1) {
      for (int64_t set = begin; set < end; ++set) runSet(set, weights, sums);
      return;
    }
    const int64_t most = std::clamp<int64_t>(kElementsAtOnce / shape_[3], 1, kMostLines);
    struct {
      GradientLine line;
      GradientMeans means;
      std::byte* out;
    } held[kMostLines];
    for (int64_t a = begin / shape_[1], b = begin % shape_[1]; begin < end; begin += most) {
      const std::span lines(held, static_cast<size_t>(std::min(most, end - begin)));
      for (auto& each : lines) {
        each.line = lineAt(a, b, 0, weights);
        each.out = at(job_.outputs[0], a, b, 0);
        if (++b == shape_[1]) b = 0, ++a;
      }
      for (auto& each : lines) each.means = kernels_.measure(each.line, sums);
      for (const auto& [line, means, out] : lines) {
        kernels_.finish(line, 1, static_cast<float>(means.ofWeightedUnit),
                        mean_ != nullptr ? static_cast<float>(means.ofWeighted) : 0, out);
      }
    }
  }

  void runSet(int64_t set, const float* weights, float* sums) const {
    const int64_t a = set / shape_[1], b = set % shape_[1], parts = shape_[2], length = shape_[3];
    const auto lineOf = [&](int64_t part) { return lineAt(a, b, part, weights); };
    const auto factorOf = [&](int64_t part) { return weights != nullptr ? 1 : singleAt(weight_, a, b, part); };
    double level = 0;
    double slope = 0;
    for (int64_t part = 0; part < parts; ++part) {
      const GradientMeans means = kernels_.measure(lineOf(part), sums);
      level += static_cast<float>(means.ofWeighted) * factorOf(part);
      slope += means.ofWeightedUnit * factorOf(part);
      for (const int sum : {0, 1}) {
        const auto total =
            static_cast<float>((sum == 0 ? means.ofWeightedUnit : means.ofWeighted) * static_cast<double>(length));
        if (weights == nullptr) std::memcpy(at(job_.outputs[1 + sum], a, b, part), &total, sizeof total);
      }
    }
    if (mean_ == nullptr) level = 0;
    if (parts > 1) {
      level /= static_cast<double>(parts);
      slope /= static_cast<double>(parts);
    }
    for (int64_t part = parts - 1; part >= 0; --part) {
      kernels_.finish(lineOf(part), factorOf(part), static_cast<float>(slope), static_cast<float>(level),
                      at(job_.outputs[0], a, b, part));
    }
  }

  const Job& job_;
  Dims shape_;
  GradientKernels kernels_;
  const View* mean_;
  const View& weight_;
  bool streaming_;
};

bool hasLongLines(const Job& job) {
  const View* const lines[] = {&job.inputs[GradientNode::x], &job.inputs[GradientNode::grad], &job.outputs[0],
                               addendOf(job), moreOf(job)};
  return lines[0]->shape[3] >= kShortestGradientLine &&
         std::ranges::all_of(lines, [](const View* view) { return view == nullptr || view->strides[3] == 1; });
}

constexpr NodeTraits kGradientOfNorm{
    .run =
        [](const Job& job) {
          if (hasSetsAcross(job)) return gradientAcross(job);
          return GradientRun::sumsColumns(job) ? GradientRun(job).byColumns() : GradientRun(job).byParts();
        },
    .accepts = [](const Job& job) { return hasLongLines(job) || hasSetsAcross(job); },
    .scratchBytes = [](const Job& job) -> uint64_t {
      if (hasSetsAcross(job)) return scratchAcross(job);
      const Dims shape = job.outputs[0].shape;
      return GradientRun::sumsColumns(job) ? GradientRun::pieces(shape) * 2 * sumsPitch(shape[3]) * sizeof(float) : 0;
    },
    .writesAnyView = true,
};

}  // namespace

const NodeTraits traits::kNormGradient = kGradientOfNorm;
const NodeTraits traits::kSumNormGradient = kGradientOfNorm;

}  // namespace foothill::backends::cpu
