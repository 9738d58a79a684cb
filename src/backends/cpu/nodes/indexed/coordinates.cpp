// GatherNd and ScatterNd turn their indices into offsets, and then run as a gather or a scatter along one axis.
#include <numeric>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/indexed/index_check.h"
#include "backends/cpu/nodes/indexed/operands.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

// A table whose indexed axes are one, which runs from their lowest element to their highest in the largest steps that
// reach them all.
class MergedAxes {
 public:
  // Checks the indices, and writes their places on that axis to `scratch`.
  MergedAxes(const View& table, int axis, std::span<const View> indices, bool wrap, std::byte* scratch)
      : table_(table), axis_(axis), places_(scratch) {
    const int end = axis + static_cast<int>(indices.size());
    for (int own = axis; own < end; ++own) {
      checkIndices(indices[own - axis], IndexRange::into(table.shape[own], wrap));
      step_ = std::gcd(step_, table.strides[own]);
    }
    step_ = std::max<int64_t>(step_, 1);
    int64_t extent = 1;
    for (int own = axis; own < end; ++own) {
      const int64_t reach = (table.shape[own] - 1) * (table.strides[own] / step_);
      extent += std::abs(reach);
      origin_ -= std::min<int64_t>(reach, 0);
    }
    hasGaps_ = extent != elementCount(table.shape.part(axis, end));
    for (int own = 0; own < table.shape.size(); ++own) {
      if (own > axis && own < end) continue;
      shape_.push(own == axis ? extent : table.shape[own]);
      strides_.push(own == axis ? step_ : table.strides[own]);
      placeStrides_.push(own == axis ? 1 : 0);
    }
    const int64_t count = indices[0].shape[0];
    forRanges(count, count * kBytesPerScatteredElement,
              [&](int64_t first, int64_t last) { locate(indices, first, last); });
  }

  IndexedOperands operands(const View& values) const {
    IndexedOperands merged({table_.data - origin_ * step_ * table_.size(), table_.dtype, shape_, strides_},
                           {places_, DType::kI64, values.shape, placeStrides_}, values, axis_);
    merged.hasGaps = hasGaps_;
    return merged;
  }

 private:
  void locate(std::span<const View> indices, int64_t first, int64_t last) const {
    auto* const places = reinterpret_cast<int64_t*>(places_);
    std::fill(places + first, places + last, origin_);
    int axis = axis_;
    for (const View index : indices) {
      const int64_t extent = table_.shape[axis];
      const int64_t weight = table_.strides[axis++] / step_;
      const int64_t indexStep = index.strides[0] * index.size();
      for (int64_t entry = first; entry < last; ++entry) {
        places[entry] += wrapped(loadIndex(index.data + entry * indexStep, index.dtype), extent) * weight;
      }
    }
  }

  const View& table_;
  int axis_;
  std::byte* places_;
  int64_t step_ = 0;
  int64_t origin_ = 0;  // the place of the table's first element
  bool hasGaps_;
  Shape shape_;
  Shape strides_;
  Shape placeStrides_;
};

uint64_t bytesOfPlaces(const Job& job) {
  return static_cast<uint64_t>(saturatedProduct(job.inputs.back().shape[0], sizeof(int64_t)));
}

const char* gatherNd(const Job& job) {
  const MergedAxes merged(job.inputs[node::GatherNd::self], job.axis(node::GatherNd::axis),
                          job.inputs.subspan(node::GatherNd::indices), job.attributes[node::GatherNd::wrap] != 0,
                          job.scratch);
  return gatherChecked(merged.operands(job.outputs[0]));
}

const char* scatterNd(const Job& job) {
  const View& target = job.outputs[0];
  const MergedAxes merged(target, job.axis(node::ScatterNd::axis), job.inputs.subspan(node::ScatterNd::indices),
                          job.attributes[node::ScatterNd::wrap] != 0, job.scratch);
  if (!job.inputs[node::ScatterNd::self].sameAs(target)) copy(target, job.inputs[node::ScatterNd::self]);
  return scatterChecked(merged.operands(job.inputs[node::ScatterNd::updates]),
                        static_cast<FoothillReduce>(job.attributes[node::ScatterNd::reduce]));
}

}  // namespace

const NodeTraits traits::kGatherNd{.run = gatherNd, .scratchBytes = bytesOfPlaces, .writesAnyView = true};
const NodeTraits traits::kScatterNd{
    .run = scatterNd, .scratchBytes = bytesOfPlaces, .writesAnyView = true, .inPlaceInput = 0};

}  // namespace foothill::backends::cpu
