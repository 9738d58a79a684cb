#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/loop/view.h"
#include "base/index_fault.h"
#include "kernels/cpu/indexed.h"

namespace foothill::backends::cpu {

// The indices of a ScatterRanges node: [N] starts, or [N, 2] batches and starts.
class Ranges {
 public:
  // Faults unless every range, `length` long on `axis`, lies within `table`.
  Ranges(const View& indices, Dims table, int axis, int64_t length)
      : indices_(indices),
        namesBatches_(indices.shape.size() == 2),
        rangeStep_(indices.strides[0] * indices.size()),
        startOffset_(namesBatches_ ? indices.strides[1] * indices.size() : 0),
        length_(length) {
    const IndexRange batches = IndexRange::into(table[0], false);
    const IndexRange starts{0, table[axis] - length};
    for (int64_t range = 0; range < count(); ++range) {
      if (!batches.contains(batch(range))) fault("batch", batch(range), batches, range, 0);
      if (!starts.contains(start(range))) fault("start", start(range), starts, range, namesBatches_ ? 1 : 0);
    }
  }

  int64_t count() const { return indices_.shape[0]; }
  int64_t batch(int64_t range) const { return namesBatches_ ? at(range * rangeStep_) : range; }
  int64_t start(int64_t range) const { return at(range * rangeStep_ + startOffset_); }

  // Whether no two ranges share an element.
  bool areApart() const {
    if (!namesBatches_) return true;
    std::vector<std::pair<int64_t, int64_t>> places;
    places.reserve(static_cast<size_t>(count()));
    for (int64_t range = 0; range < count(); ++range) places.emplace_back(batch(range), start(range));
    std::sort(places.begin(), places.end());
    const auto meet = [&](const auto& a, const auto& b) { return a.first == b.first && b.second - a.second < length_; };
    return std::adjacent_find(places.begin(), places.end(), meet) == places.end();
  }

 private:
  int64_t at(int64_t offset) const { return loadIndex(indices_.data + offset, indices_.dtype); }

  [[noreturn]] void fault(const char* role, int64_t value, IndexRange valid, int64_t range, int64_t column) const {
    failOnIndex(role, value, valid, Shape{range, column}, indices_.shape, indices_.strides);
  }

  View indices_;
  bool namesBatches_;
  int64_t rangeStep_;
  int64_t startOffset_;
  int64_t length_;
};

}  // namespace foothill::backends::cpu
