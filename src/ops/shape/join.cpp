#include <vector>

#include "ops/common/elements.h"
#include "ops/common/formats.h"

namespace foothill::ops {
namespace {

// The members, in the dtype to which they all promote.
std::vector<Value> promotedMembers(Graph& g, InputList tensors, Output out) {
  DType common = tensors[0].dtype();
  for (Input tensor : tensors) {
    if (!kNumbers.contains(tensor.dtype()) || !kNumbers.contains(out.dtype())) require::sameDType(tensor, out);
    if (tensor.dtype() == common) continue;
    const DType wider = promote(common, tensor.dtype());
    if (wider == DType::kUndefined) {
      refuse("{} has dtype {}, which does not promote with {}", tensor.name(), tensor.dtype(), common);
    }
    common = wider;
  }
  if (common != out.dtype()) require::castable(common, out);

  std::vector<Value> members;
  members.reserve(tensors.size());
  for (Input tensor : tensors) {
    const Value member = elementsOf(g, tensor);
    members.push_back(tensor.dtype() == common ? member : cast(member, common));
  }
  return members;
}

void storeJoined(Graph& g, const std::vector<Value>& parts, int axis, Output out) {
  int64_t total = 0;
  for (const Value part : parts) total = extentSum("tensors", total, part.extent(axis));
  require::shapeIs(out, withExtent(parts[0].shape(), axis, total));
  storeElements(g, concat(parts, axis), out);
}

}  // namespace

extern constexpr Rules aclnnCatRules{
    kExact,
    {rule::length("tensors", 1),
     rule::dtypes(
         "tensors out",
         {.any = kMovable, .ascend910B = kCoreLessC128, .ascend950 = kCoreLessC128 | kLargeUnsigned | kByteFloats})}};
void aclnnCat(Graph& g, InputList tensors, int64_t dim, Output out) {
  const std::vector<Value> members = promotedMembers(g, tensors, out);
  std::vector<Value> parts;
  parts.reserve(members.size());
  const Operand* first = nullptr;
  int axis = 0;
  for (size_t place = 0; place < members.size(); ++place) {
    Input tensor = tensors[place];
    // As in PyTorch, shape [0] joins anything.
    if (tensor.rank() == 1 && tensor.empty()) continue;
    if (first == nullptr) {
      first = &tensor;
      require::rankIn(tensor, 1);
      axis = require::axisOf(tensor, "dim", dim);
    }
    if (tensor.rank() != first->rank() || withExtent(first->shape(), axis, tensor.shape()[axis]) != tensor.shape()) {
      refuse("{} has shape {}, but must match {}, of shape {}, on every axis but {}", tensor.name(), tensor.shape(),
             first->name(), first->shape(), axis);
    }
    if (g.chip() != Chip::kAny && tensor.view().format != first->view().format) {
      refuse("{} has the format {}, but on this chip must have that of {}, {}", tensor.name(),
             formatName(tensor.view().format), first->name(), formatName(first->view().format));
    }
    parts.push_back(members[place]);
  }
  if (parts.empty()) return require::countIs(out, 0);
  storeJoined(g, parts, axis, out);
}

extern constexpr Rules aclnnStackRules{
    kExact,
    {rule::length("tensors", 1), rule::dtypes("tensors out", {.any = kMovable, .chips = kNumbers}),
     rule::ranks("tensors", 0, kMaxRank - 1)}};
void aclnnStack(Graph& g, InputList tensors, int64_t dim, Output out) {
  std::vector<Value> parts = promotedMembers(g, tensors, out);
  for (Input tensor : tensors) require::sameShape(tensor, tensors[0]);
  const int rank = tensors[0].rank() + 1;
  require::within("dim", dim, -rank, rank - 1);
  const int axis = fromEnd(static_cast<int>(dim), rank);

  for (Value& part : parts) part = unsqueeze(part, axis);
  storeJoined(g, parts, axis, out);
}

extern constexpr Rules aclnnChunkCatRules{
    kExact,
    {rule::length("tensors", 1), rule::dtypes("tensors out", {.any = kMovable, .chips = kSingleOrHalf}),
     rule::range("numChunks", 1), rule::range("dim", 0, 0).on(kChips)}};
void aclnnChunkCat(Graph& g, InputList tensors, int64_t dim, int64_t numChunks, Output out) {
  std::vector<Value> parts = promotedMembers(g, tensors, out);
  const int axis = require::axisOf(tensors[0], "dim", dim);
  for (Input tensor : tensors) {
    require::rankIn(tensor, axis + 1);
    if (tensor.shape().part(0, axis) != tensors[0].shape().part(0, axis)) {
      refuse("{} has shape {}, but must match {}, of shape {}, before axis {}", tensor.name(), tensor.shape(),
             tensors[0].name(), tensors[0].shape(), axis);
    }
  }

  for (Value& part : parts) {
    const Value row = flatten(part, axis);
    const int64_t extent = part.extent(axis);
    const int64_t slices = extent / numChunks + (extent % numChunks != 0 ? 1 : 0);
    const int64_t chunk = extent == 0 ? 0 : row.extent(axis) / extent * slices;
    const Value padded = padAlong(row, axis, 0, extentProduct("numChunks", numChunks, chunk) - row.extent(axis));
    part = splitAxis(padded, axis, Shape{numChunks, chunk});
  }
  storeJoined(g, parts, axis + 1, out);
}

}  // namespace foothill::ops
