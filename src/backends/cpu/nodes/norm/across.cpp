#include "backends/cpu/nodes/norm/across.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "kernels/cpu/norm/across.h"

namespace foothill::backends::cpu {
namespace {

using AcrossNode = node::NormGradient;

// Each part is cut into pieces of rows, which the threads share.
class GradientAcross {
 public:
  explicit GradientAcross(const Job& job)
      : job_(job), shape_(job.outputs[0].shape), sets_(shape_[1]), pieces_(divideUp(shape_[3], kFoldChainTerms)) {}

  int64_t tasks() const { return shape_[2] * pieces_; }

  void run() {
    mean_ = job_.optional(AcrossNode::mean) != nullptr ? ofEachSet(*job_.optional(AcrossNode::mean))
                                                       : std::vector<float>(sets_);
    scale_ = ofEachSet(job_.inputs[AcrossNode::scale]);
    const std::vector<float> weight = ofEachSet(job_.inputs[AcrossNode::weight]);
    forTasks([&](int64_t task) {
      measureAcross(rowsOf(task), matrixAt(job_.inputs[AcrossNode::grad], task - task % pieces_), sumsOf(task));
    });
    std::vector<double> slopes(sets_), levels(sets_);
    for (int64_t part = 0; part < shape_[2]; ++part) addPart(part, weight, slopes, levels);
    const auto averaged = [&](const std::vector<double>& totals) {
      std::vector<float> means(sets_);
      std::ranges::transform(totals, means.begin(),
                             [&](double total) { return static_cast<float>(total / static_cast<double>(shape_[2])); });
      return means;
    };
    const std::vector<float> slope = averaged(slopes), level = averaged(levels);
    forTasks([&](int64_t task) {
      finishAcross(rowsOf(task), weight.data(), slope.data(), level.data(), matrixAt(job_.outputs[0], task));
    });
  }

 private:
  void forTasks(const auto& body) const {
    forRanges(tasks(), saturatedProduct(elementCount(shape_), 12), [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) body(task);
    });
  }

  std::vector<float> ofEachSet(const View& view) const {
    std::vector<float> each(sets_);
    widenMatrix({view.data, view.dtype, 0, view.strides[1]}, 1, sets_, {each.data(), 0});
    return each;
  }

  Matrix matrixAt(const View& view, int64_t task) const {
    return Matrix{view.data + task / pieces_ * view.strides[2] * view.size(), view.dtype, view.strides[3], 1}.from(
        task % pieces_ * kFoldChainTerms, 0);
  }

  GradientRows rowsOf(int64_t task) const {
    return {matrixAt(job_.inputs[AcrossNode::grad], task),
            matrixAt(job_.inputs[AcrossNode::x], task),
            std::min(kFoldChainTerms, shape_[3] - task % pieces_ * kFoldChainTerms),
            sets_,
            mean_.data(),
            scale_.data()};
  }

  float* sumsOf(int64_t task) const { return reinterpret_cast<float*>(job_.scratch) + 3 * sets_ * task; }

  // Writes the part's two sums, and adds its weighted means. Equal terms give exactly their value as the mean.
  void addPart(int64_t part, const std::vector<float>& weight, std::vector<double>& slopes,
               std::vector<double>& levels) const {
    std::vector<float> first(sets_);
    widenMatrix(matrixAt(job_.inputs[AcrossNode::grad], part * pieces_), 1, sets_, {first.data(), 0});
    const auto length = static_cast<double>(shape_[3]);
    const bool centres = job_.optional(AcrossNode::mean) != nullptr;
    for (int64_t set = 0; set < sets_; ++set) {
      double totals[2] = {};
      uint32_t differences = 0;
      for (int64_t task = part * pieces_; task < (part + 1) * pieces_; ++task) {
        for (const int sum : {0, 1}) totals[sum] += sumsOf(task)[sum * sets_ + set];
        differences |= std::bit_cast<uint32_t>(sumsOf(task)[2 * sets_ + set]);
      }
      if (differences == 0) totals[1] = first[set] * length;
      slopes[set] += totals[0] / length * weight[set];
      if (centres) levels[set] += static_cast<float>(totals[1] / length) * weight[set];
      for (const int sum : {0, 1}) {
        const View& output = job_.outputs[1 + sum];
        const auto total = static_cast<float>(totals[sum]);
        std::memcpy(output.data + (set * output.strides[1] + part * output.strides[2]) * output.size(), &total,
                    sizeof total);
      }
    }
  }

  const Job& job_;
  Dims shape_;
  int64_t sets_;
  int64_t pieces_;
  std::vector<float> mean_;
  std::vector<float> scale_;
};

}  // namespace

bool hasSetsAcross(const Job& job) {
  const View &grad = job.inputs[AcrossNode::grad], &x = job.inputs[AcrossNode::x];
  return x.shape[0] == 1 && x.shape[1] >= kFewestSetsAcross && x.shape[3] >= kFoldShortAxis &&
         job.outputs[1].shape[3] == 1 && job.inputs[AcrossNode::weight].strides[2] == 0 && grad.strides[1] == 1 &&
         x.strides[1] == 1 && job.outputs[0].strides[1] == 1;
}

uint64_t scratchAcross(const Job& job) {
  return GradientAcross(job).tasks() * 3 * job.outputs[0].shape[1] * sizeof(float);
}

const char* gradientAcross(const Job& job) {
  GradientAcross(job).run();
  return "gradient across sets";
}

}  // namespace foothill::backends::cpu
