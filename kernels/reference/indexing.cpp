#include "kernels/reference/indexing.h"

#include <array>
#include <cmath>
#include <unordered_map>

#include "base/index_fault.h"
#include "kernels/reference/convert.h"
#include "kernels/reference/elementwise.h"

namespace foothill::reference {
namespace {

int64_t checkedIndex(const char* role, const Tensor& index, const Position& position, IndexRange valid) {
  const auto value = valueOf<int64_t>(index.get(position));
  if (!valid.contains(value)) failOnIndex(role, value, valid, position, index.shape(), index.strides());
  return value;
}

// `position`, with the index that is found there as its coordinate on `axis`.
Position indexedPosition(const Tensor& self, const Tensor& index, Position position, int axis, bool wrap) {
  const int64_t extent = self.shape()[axis];
  const int64_t value = checkedIndex("index", index, position, IndexRange::into(extent, wrap));
  position[axis] = value < 0 ? value + extent : value;
  return position;
}

bool exceeds(const Element& a, const Element& b) {
  return isFloating(a.dtype) ? valueOf<double>(a) > valueOf<double>(b) : valueOf<int64_t>(a) > valueOf<int64_t>(b);
}

// One element of self and the updates that it has had.
class Reduction {
 public:
  Reduction(FoothillReduce reduce, const Element& target)
      : reduce_(reduce), total_(isHalf(target.dtype) ? convert(target, DType::kF32) : target) {}

  void include(const Element& update) {
    total_ = combined(convert(update, total_.dtype));
    ++terms_;
  }

  Element result(DType dtype) const { return convert(reduce_ == FOOTHILL_REDUCE_MEAN ? mean() : total_, dtype); }

 private:
  Element combined(const Element& update) const {
    const bool keepsNaN = reduce_ == FOOTHILL_REDUCE_MAX_OR_NAN || reduce_ == FOOTHILL_REDUCE_MIN_OR_NAN;
    if (keepsNaN && std::isnan(valueOf<double>(total_))) return total_;
    if (reduce_ == FOOTHILL_REDUCE_MAX || reduce_ == FOOTHILL_REDUCE_MAX_OR_NAN)
      return exceeds(total_, update) ? total_ : update;
    if (reduce_ == FOOTHILL_REDUCE_MIN || reduce_ == FOOTHILL_REDUCE_MIN_OR_NAN)
      return exceeds(update, total_) ? total_ : update;
    const FoothillOp op = reduce_ == FOOTHILL_REDUCE_MUL ? FOOTHILL_OP_MUL : FOOTHILL_OP_ADD;
    return evaluate(op, std::array{total_, update}, total_.dtype);
  }

  Element mean() const {
    const DType dtype = total_.dtype;
    if (dtype == DType::kF32) return elementOf(valueOf<float>(total_) / static_cast<float>(terms_), dtype);
    if (dtype == DType::kF64) return elementOf(valueOf<double>(total_) / static_cast<double>(terms_), dtype);
    const auto sum = valueOf<int64_t>(total_);
    return elementOf<int64_t>(sum / terms_ - (sum % terms_ < 0 ? 1 : 0), dtype);
  }

  FoothillReduce reduce_;
  Element total_;
  int64_t terms_ = 1;
};

}  // namespace

void scatterElements(const Tensor& self, const Tensor& index, const Tensor& updates, int axis, FoothillReduce reduce,
                     bool wrap, const Tensor& output) {
  copy(self, output);
  std::unordered_map<int64_t, Reduction> reductions;
  forEachPosition(index.shape(), [&](const Position& position) {
    const Position target = indexedPosition(self, index, position, axis, wrap);
    if (reduce == FOOTHILL_REDUCE_REPLACE) {
      output.set(target, updates.get(position));
    } else {
      const auto entry = reductions.try_emplace(ordinalOf(target, self.shape()), reduce, self.get(target)).first;
      entry->second.include(updates.get(position));
    }
  });
  for (const auto& [ordinal, reduction] : reductions) {
    output.set(positionOf(ordinal, self.shape()), reduction.result(self.dtype()));
  }
}

void gatherElements(const Tensor& self, const Tensor& index, int axis, bool wrap, const Tensor& output) {
  forEachPosition(index.shape(), [&](const Position& position) {
    output.set(position, self.get(indexedPosition(self, index, position, axis, wrap)));
  });
}

void scatterRanges(const Tensor& self, const Tensor& indices, const Tensor& updates, int axis, const Tensor& output) {
  copy(self, output);
  const bool namesBatches = indices.shape().size() == 2;
  const IndexRange batches = IndexRange::into(self.shape()[0], false);
  const IndexRange starts{0, self.shape()[axis] - updates.shape()[axis]};
  forEachPosition(updates.shape(), [&](const Position& position) {
    const int64_t row = position[0];
    Position target = position;
    if (namesBatches) target[0] = checkedIndex("batch", indices, {row, 0}, batches);
    target[axis] += checkedIndex("start", indices, namesBatches ? Position{row, 1} : Position{row}, starts);
    output.set(target, updates.get(position));
  });
}

}  // namespace foothill::reference
