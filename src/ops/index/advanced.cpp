#include <algorithm>

#include "math/masks.h"
#include "ops/index/selection.h"

namespace foothill::ops {
namespace {

constexpr Rule kMemberTypes = rule::dtypes("indices", kIndices | DTypeSet{DType::kBool}).unlessEmpty();

// A member of this shape marks a whole axis, and so cannot be told from an empty index.
bool looksAbsent(Input member) { return member.rank() == 1 && member.empty(); }

// The members of a list of indices, each at its axis. A mask stands for the coordinates of its true elements. Their
// number is known only at run time, so the caller says how many to plan for.
class IndexList {
 public:
  IndexList(Graph& g, Dims extents, InputList members) : g_(g), extents_(extents) {
    int axis = 0;
    for (Input member : members) {
      const bool isMask = member.dtype() == DType::kBool;
      const int axes = isMask ? member.rank() : 1;
      if (axes > extents.size() - axis) refuse("indices reach past the {} axes that there are", extents.size());
      if (!isAbsent(member, &member == &members.back())) isMask ? addMask(member, axis) : addIndex(member, axis);
      axis += axes;
    }
    if (entries_.empty()) refuse("indices holds no index, but must hold at least one");
  }

  // The most elements that a mask can pick, or 0 without masks.
  int64_t largestMask() const { return largestMask_; }
  bool hasMasks() const { return static_cast<bool>(picked_); }
  // How many the masks pick, once broadcast with each other.
  Value picked() const { return picked_; }
  // The last extent of the indices that are no masks.
  int64_t length() const { return length_; }

  // Each mask must pick `wanted` elements or one, else it is a fault. Its last one is repeated up to `length`.
  Selection select(int64_t length, Value wanted) const {
    std::vector<Selection::Index> indices;
    for (const Entry& entry : entries_) {
      if (!entry.count) {
        indices.push_back({entry.axis, entry.positions});
        continue;
      }
      const Value zero =
          checkedIndex(where(equal(entry.count, 1), g_.constant(0, DType::kI64), entry.count - wanted), 1);
      const int64_t room = std::min(length, entry.positions.count());
      const Value found = reshape(nonzero(entry.positions, room).items, Shape{room, entry.rank});
      const Value rows = maximum(minimum(iota(g_, length), entry.count - 1), zero);
      for (int own = 0; own < entry.rank; ++own) {
        indices.push_back({entry.axis + own, where(entry.count > 0, gather(pick(found, 1, own), 0, rows), 0)});
      }
    }
    return {extents_, std::move(indices), NegativeIndices::kWrap};
  }
  Selection select(int64_t length) const {
    return select(length, hasMasks() ? g_.constant(Scalar::ofInteger(length), DType::kI64) : Value());
  }

  // If the list is one mask, that mask with an axis for each later one of the tensor.
  Value onlyMask() const {
    const Entry& entry = entries_[0];
    if (entries_.size() > 1 || !entry.count) return {};
    return withUnitAxes(entry.positions, extents_.size() - entry.axis - entry.rank);
  }

  // The extent that `shape`, aligned with the selection's at the right, has where the masks' elements lie.
  int64_t lengthIn(Dims shape) const {
    if (length_ != 1) return length_;
    const Selection probe = select(1);
    const int axis = probe.lastIndexAxis() - probe.shape().size() + shape.size();
    return axis >= 0 ? shape[axis] : 1;
  }

 private:
  struct Entry {
    int axis;
    int rank;
    Value positions;  // or the mask
    Value count;      // of a mask
  };

  // The last member needs no mark, so there it is an index if it can be one.
  bool isAbsent(Input member, bool last) const {
    const bool canBeIndex = kIndices.contains(member.dtype()) || (member.dtype() == DType::kBool && entries_.empty());
    return looksAbsent(member) && !(last && canBeIndex && length_ <= 1);
  }

  void addIndex(Input index, int axis) {
    require::dtypeIn(kIndices, index);  // the rules pass over an empty one
    const Value positions = g_.strided(index);
    if (length_ == 1 && index.rank() > 0) length_ = positions.extent(-1);
    entries_.push_back({axis, 1, positions, {}});
  }

  void addMask(Input mask, int axis) {
    require::rankIn(mask, 1);
    require::shapeIs(mask, extents_.part(axis, axis + mask.rank()));
    const Value chosen = g_.load(mask), count = nonzero(chosen, 0).count;
    entries_.push_back({axis, mask.rank(), chosen, count});
    picked_ = picked_ ? where(equal(picked_, 1), count, picked_) : count;
    largestMask_ = std::max(largestMask_, mask.count());
  }

  Graph& g_;
  Dims extents_;
  std::vector<Entry> entries_;
  Value picked_;
  int64_t largestMask_ = 0;
  int64_t length_ = 1;
};

// torch_npu marks a whole axis with the dtype of self, and other callers with any. So where a member with the dtype
// of an index could be either, one of them would get the wrong elements written.
void refuseAmbiguousMember(InputList indices, Input self) {
  const auto excludesEmptyIndex = [](Input member) {
    return kIndices.contains(member.dtype()) && member.rank() > 0 && member.shape()[member.rank() - 1] > 1;
  };
  if (std::ranges::any_of(indices, excludesEmptyIndex)) return;
  for (Input member : indices) {
    if (!looksAbsent(member) || !kIndices.contains(member.dtype()) || member.dtype() == self.dtype()) continue;
    refuse(
        "{} has shape [0] and dtype {}, so it could be an empty index or a whole axis; mark a whole axis with the "
        "dtype of {}, {}",
        member.name(), member.dtype(), self.name(), self.dtype());
  }
}

}  // namespace

extern constexpr Rules aclnnIndexRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kCoreReals, .ascend950 = kCoreLessC128}),
     rule::sameDType("self out"), kMemberTypes}};
void aclnnIndex(Graph& g, Input self, InputList indices, Output out) {
  const Value x = atLeastRank1(elementsOf(g, self));
  if (elementsTarget(g, out).count() == 0 && std::ranges::any_of(indices, looksAbsent)) return;
  const IndexList list(g, x.shape(), indices);
  const Selection selection = list.select(list.hasMasks() ? list.lengthIn(out.shape()) : 0);
  require::shapeIs(out, selection.shape());
  storeElements(g, selection.read(x), out);
}

extern constexpr Rules aclnnIndexPutImplRules{
    kExact,
    {rule::dtypes("selfRef", {.any = kMovable, .chips = kCoreReals}), rule::sameDType("selfRef values"), kMemberTypes}};
void aclnnIndexPutImpl(Graph& g, Output selfRef, InputList indices, Input values, bool accumulate, bool /*unsafe*/) {
  const Value x = atLeastRank1(elementsOf(g, selfRef));
  if (accumulate) require::dtypeIn(kCore, selfRef);
  Value updates = elementsOf(g, values);
  if ((selfRef.empty() || values.empty()) && std::ranges::any_of(indices, looksAbsent)) return;
  const IndexList list(g, x.shape(), indices);
  const int64_t length = list.hasMasks() ? list.lengthIn(values.shape()) : 0;
  // If no shape tells how many elements the masks pick, plan for the most, and let the surplus change nothing.
  const bool open = length == 1;
  const Selection selection = open ? list.select(list.largestMask(), list.picked()) : list.select(length);
  while (updates.rank() > selection.shape().size() && updates.extent(0) == 1) updates = pick(updates, 0, 0);
  if (!broadcastsTo(updates.shape(), selection.shape())) {
    refuse("values has shape {}, but must broadcast to what the indices pick, {}", values.shape(), selection.shape());
  }
  if (!isEmpty(selection.shape())) refuseAmbiguousMember(indices, selfRef);

  if (list.hasMasks() && length == 0 && !selfRef.empty()) {
    // With no values, a mask that picks anything is a fault, which only a store can wait for.
    return g.store(where(equal(checkedIndex(list.picked(), 1), 0), x, x), elementsTarget(g, selfRef));
  }
  if (const Value mask = open && updates.count() == 1 ? list.onlyMask() : Value()) {
    const Value one = reshape(updates, {});
    return g.store(where(mask, accumulate ? x + one : one, x), atLeastRank1(elementsTarget(g, selfRef)));
  }
  if (open && accumulate) {
    const Value real = iotaAlong(g, selection.shape(), selection.lastIndexAxis()) < list.picked();
    updates = where(real, updates, g.constant(-0.0, x.dtype()));
  } else if (open) {
    updates = where(list.picked() > 0, updates, selection.read(x));
  }
  selection.write(x, updates, accumulate ? FOOTHILL_REDUCE_ADD : FOOTHILL_REDUCE_REPLACE,
                  atLeastRank1(elementsTarget(g, selfRef)));
}

}  // namespace foothill::ops
