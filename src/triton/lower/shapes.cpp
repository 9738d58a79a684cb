// Operations that move elements about within a program.
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

// A block that weighs more is computed before it is repeated.
constexpr int kMostBroadcastWeight = 6;

// to[place(index)] = from[index]
void paste(Emitter& out, const Tensor& to, const Tensor& from, const std::function<Index(Index)>& place) {
  if (to->element != from->element) reject("the operands differ in type");
  out.forEach(from->shape, [&](const Index& index) { out.line("{} = {};", to->at(place(index)), from->at(index)); });
}

Expression clampedTo(const Expression& index, int64_t extent) {
  return {format("min_i64(max_i64($0, 0), {})", extent - 1), {index}};
}

void range(Step& step) {
  const Extents& shape = step.type().shape;
  const int64_t start = step.op.integer("start");
  if (shape.size() != 1) reject("it must have one axis");
  step.give(start == 0 ? positions(shape, 0) : add(positions(shape, 0), integer(Element::kI32, start)));
}

void repeat(Step& step) {
  const Tensor& source = step.input(0);
  step.give(broadcast(source->weight > kMostBroadcastWeight ? step.out.evaluated(source) : source, step.type().shape));
}

void transpose(Step& step) {
  const Tensor& source = step.input(0);
  const std::vector<int64_t> order = step.op.integers("order");
  Extents shape;
  for (const int64_t axis : order) shape.push_back(source->shape.at(axis));
  if (order.size() != source->shape.size()) reject("the order has the wrong length");
  Node node = *reindex(source, shape, [order](const Index& index) {
    Index inner = index;
    for (size_t axis = 0; axis < order.size(); ++axis) inner[order[axis]] = index.at(axis);
    return inner;
  });
  if (order == std::vector<int64_t>{1, 0} || order == std::vector<int64_t>{0, 2, 1}) node.transposeOf = source;
  step.give(share(std::move(node)));
}

void concatenate(Step& step) {
  const Tensor both = step.out.allocate(step.type().element, step.type().shape);
  if (both->shape.size() != 1 || step.input(0)->count() + step.input(1)->count() != both->count()) {
    reject("only two vectors can be concatenated");
  }
  int64_t offset = 0;
  for (const Tensor& part : {step.input(0), step.input(1)}) {
    paste(step.out, both, part, [&](const Index& index) { return Index{affine(index.at(0), 1, Expression(offset))}; });
    offset += part->count();
  }
  step.give(both);
}

void join(Step& step) {
  Extents shape = step.input(0)->shape;
  if (step.input(1)->shape != shape) reject("the operands differ in shape");
  shape.push_back(2);
  const Tensor pairs = step.out.allocate(step.input(0)->element, shape);
  step.out.forEach(step.input(0)->shape, [&](const Index& index) {
    for (const int side : {0, 1}) {
      Index place = index;
      place.emplace_back(side);
      step.out.line("{} = {};", pairs->at(place), step.input(side)->at(index));
    }
  });
  step.give(pairs);
}

void split(Step& step) {
  Extents shape = step.input(0)->shape;
  if (shape.empty() || shape.back() != 2) reject("the last axis must have two elements");
  shape.pop_back();
  const auto side = [&](int number) {
    return reindex(step.input(0), shape, [number](Index index) {
      index.emplace_back(number);
      return index;
    });
  };
  step.give({side(0), side(1)});
}

void flip(Step& step) {
  const Extents& shape = step.input(0)->shape;
  const size_t axis = step.axis("dim");
  const auto mirrored = [axis, last = Expression(shape[axis] - 1)](Index index) {
    index.at(axis) = affine(index.at(axis), -1, last);
    return index;
  };
  step.give(reindex(step.input(0), shape, mirrored, 1));
}

void gather(Step& step) {
  const Tensor source = step.out.evaluated(step.input(0));
  const Tensor indices = step.input(1);
  const size_t axis = step.axis("axis");
  if (indices->shape.size() != source->shape.size()) reject("the operands differ in rank");
  const auto picked = [=](const Index& index) {
    Index inner = index;
    inner.at(axis) = clampedTo(indices->at(index), source->shape[axis]);
    return inner;
  };
  step.give(reindex(source, indices->shape, picked, indices->weight + 4));
}

void extract(Step& step) {
  const Tensor& source = step.input(0);
  if (step.op.operands.size() != 1 + source->shape.size()) reject("it needs one index for each axis");
  Index index;
  for (const int64_t extent : source->shape) {
    index.push_back(step.out.scalar(Element::kI32, clampedTo(step.input(1 + index.size())->first(), extent))->first());
  }
  step.give(withOrigin(step.out.scalar(source->element, source->at(index)), source->origin));
}

// The place in `whole` of each element of a slice. Offsets that are not constant are the operands of `group`.
std::function<Index(Index)> sliceOf(Step& step, const Extents& whole, const Extents& part, size_t group) {
  const Parts open = step.group(group);
  Parts given;
  size_t next = 0;
  for (const int64_t fixed : step.op.integers("static_offsets")) {
    given.push_back(fixed == INT64_MIN ? open.at(next++) : integer(Element::kI64, fixed));
  }
  const std::vector<int64_t> strides = step.op.integers("static_strides");
  if (step.op.integers("static_sizes") != part || part.size() != whole.size() || !step.group(group + 2).empty()) {
    reject("a slice must keep its rank, and have constant sizes and strides");
  }
  Index offsets;
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    if (strides.at(axis) < 0 || strides[axis] > kMostElements) reject("a stride is {}", strides[axis]);
    const int64_t room = whole[axis] - (part[axis] - 1) * strides[axis];
    const Tensor& offset = given.at(axis);
    if (offset->constant && *offset->constant >= 0 && *offset->constant < room) {
      offsets.emplace_back(*offset->constant);
    } else {
      step.out.failIf(format("{0} < 0 || {0} >= {1}", offset->first(), room), "the slice leaves its block");
      offsets.push_back(step.out.scalar(Element::kI32, offset->first())->first());
    }
  }
  return [offsets, strides](Index index) {
    for (size_t axis = 0; axis < index.size(); ++axis) index[axis] = affine(index[axis], strides[axis], offsets[axis]);
    return index;
  };
}

void extractSlice(Step& step) {
  const Tensor& whole = step.input(0);
  step.give(reindex(whole, step.type().shape, sliceOf(step, whole->shape, step.type().shape, 1), 1));
}

void insertSlice(Step& step) {
  const Tensor part = step.input(0);
  const auto place = sliceOf(step, step.input(1)->shape, part->shape, 2);
  const Tensor whole = step.writable(1);
  paste(step.out, whole, part, place);
  step.give(whole->element == Element::kPointer ? withOrigin(whole, "-1") : whole);
}

}  // namespace

void addShapeRules(Rules& rules) {
  rules["tt.make_range"] = range;
  rules["tt.splat"] = rules["tt.broadcast"] = repeat;
  rules["tt.reshape"] = rules["tt.expand_dims"] =
      rules["tt.unsplat"] = [](Step& step) { step.give(step.out.reshape(step.input(0), step.type().shape)); };
  rules["tt.trans"] = transpose;
  rules["tt.cat"] = concatenate;
  rules["tt.join"] = join;
  rules["tt.split"] = split;
  rules["tt.gather"] = gather;
  rules["ascend.flip"] = flip;
  rules["tensor.extract"] = extract;
  rules["tensor.extract_slice"] = extractSlice;
  rules["tensor.insert_slice"] = insertSlice;
}

}  // namespace foothill::triton
