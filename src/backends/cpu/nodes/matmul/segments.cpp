// The nodes MatmulByRows and MatmulByDepth: a product for each segment, whose ends are read when the node runs.
#include <cstring>
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "base/index_fault.h"

namespace foothill::backends::cpu {
namespace {

struct Segment {
  int64_t begin;
  int64_t length;
  int64_t matrix;
};

int64_t checkedEntry(const char* role, const View& list, int64_t position, IndexRange valid) {
  int64_t value = 0;
  std::memcpy(&value, list.data + position * list.strides[0] * int64_t{sizeof value}, sizeof value);
  if (!valid.contains(value)) failOnIndex(role, value, valid, {&position, 1}, list.shape, list.strides);
  return value;
}

// Each entry is read once, and all are checked before anything is written.
std::vector<Segment> readSegments(const View& ends, int64_t extent) {
  std::vector<Segment> segments;
  segments.reserve(ends.shape[0]);
  for (int64_t position = 0, begin = 0; position < ends.shape[0]; ++position) {
    const int64_t end = checkedEntry("group end", ends, position, {begin, extent});
    segments.push_back({begin, end - begin, position});
    begin = end;
  }
  return segments;
}

// Many small segments are shared among the threads. Otherwise they take turns, and the threads share each one.
// A segment costs `area` multiply-adds for each unit of its length, and some more to read its matrix.
void forSegments(std::vector<Segment> segments, int64_t area, FunctionRef<void(const Segment&)> multiplyOne) {
  std::erase_if(segments, [](const Segment& segment) { return segment.length == 0; });
  int64_t total = 0;
  int64_t largest = 0;
  for (const Segment& segment : segments) {
    total += segment.length + kFewRows;
    largest = std::max(largest, segment.length + kFewRows);
  }
  const int64_t bytes = saturatedProduct(total, area) / kMultiplyAddsPerByte;
  const bool manySmall = largest * kSegmentsOfThread * threadsFor(bytes) <= total;
  forRanges(std::ssize(segments), manySmall ? bytes : 0, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) multiplyOne(segments[index]);
  });
}

// One of the matrices of a view of rank 3, or the one that serves all.
Matrix matrixNumber(const View* view, int64_t number) {
  Matrix matrix = matrixOf(view);
  if (view != nullptr && view->shape[0] > 1) matrix.data += number * view->strides[0] * view->size();
  return matrix;
}

void clearRows(const Matrix& dense, int64_t rows, int64_t columns) {
  std::memset(dense.data, 0, static_cast<size_t>(rows * columns * sizeOf(dense.dtype)));
}

std::vector<const View*> stacksOf(const Job& job) {
  std::vector<const View*> stacks{&job.inputs[node::MatmulByRows::weights]};
  if (const View* more = job.optional(node::MatmulByRows::moreWeights)) {
    for (; more != std::to_address(job.inputs.end()); ++more) stacks.push_back(more);
  }
  return stacks;
}

bool acceptsMatmulByRows(const Job& job) {
  return std::ranges::all_of(stacksOf(job), [&](const View* stack) {
    return readsInPlace(matrixOf(*stack), job.attributes[node::MatmulByRows::pairs]);
  });
}

const char* runMatmulByRows(const Job& job) {
  using Node = node::MatmulByRows;
  const View& x = job.inputs[Node::x];
  const Matrix out = matrixOf(job.outputs[0]);
  const int64_t columns = job.outputs[0].shape[1];
  const std::vector<const View*> stacks = stacksOf(job);
  const bool stacked = stacks.size() == 1;

  std::vector<Segment> segments = readSegments(job.inputs[Node::ends], x.shape[0]);
  if (const View* choices = job.optional(Node::choices)) {
    const IndexRange matrices = IndexRange::into(stacked ? stacks[0]->shape[0] : std::ssize(stacks), false);
    for (Segment& segment : segments) segment.matrix = checkedEntry("index", *choices, segment.matrix, matrices);
  }
  const int64_t end = segments.back().begin + segments.back().length;
  clearRows(out.from(end, 0), x.shape[0] - end, columns);

  forSegments(std::move(segments), columns * x.shape[1], [&](const Segment& segment) {
    const auto own = [&](Node::Optional name) { return matrixNumber(job.optional(name), segment.matrix); };
    const Matrix bytes = matrixNumber(stacks[stacked ? 0 : segment.matrix], segment.matrix);
    const ProductOperands operands{.a = matrixOf(x).from(segment.begin, 0),
                                   .b = {codesIn(bytes, job.attributes[Node::pairs]), own(Node::scale),
                                         own(Node::offset), job.attributes[Node::group]},
                                   .bias = own(Node::bias),
                                   .c = out.from(segment.begin, 0),
                                   .sumBias = own(Node::sumBias),
                                   .columnScale = own(Node::columnScale),
                                   .rowScale = matrixOf(job.optional(Node::rowScale)).from(segment.begin, 0)};
    multiply({1, segment.length, columns, x.shape[1]}, [&](int64_t /*item*/) { return operands; });
  });
  return "segments";
}

const char* runMatmulByDepth(const Job& job) {
  using Node = node::MatmulByDepth;
  const View& a = job.inputs[Node::a];
  const View& out = job.outputs[0];
  const int64_t rows = out.shape[1];
  const int64_t columns = out.shape[2];
  std::vector<Segment> segments = readSegments(job.inputs[Node::ends], a.shape[1]);
  for (const Segment& segment : segments) {
    if (segment.length == 0) clearRows(matrixNumber(&out, segment.matrix), rows, columns);
  }
  forSegments(std::move(segments), rows * columns, [&](const Segment& segment) {
    const ProductOperands operands{.a = matrixOf(a).from(0, segment.begin),
                                   .b = {matrixOf(job.inputs[Node::b]).from(segment.begin, 0)},
                                   .c = matrixNumber(&out, segment.matrix)};
    multiply({1, rows, columns, segment.length}, [&](int64_t /*item*/) { return operands; });
  });
  return "segments";
}

}  // namespace

const NodeTraits traits::kMatmulByRows{.run = runMatmulByRows, .accepts = acceptsMatmulByRows};
const NodeTraits traits::kMatmulByDepth{.run = runMatmulByDepth};

}  // namespace foothill::backends::cpu
