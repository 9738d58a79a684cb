// The nodes that only place elements.
#include <algorithm>
#include <cstring>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/ordered_copy.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/convert.h"

namespace foothill::backends::cpu {
namespace {

// `count` places along `axis`, from `first` on. `shape` holds the extents.
View sliceOf(const View& whole, int axis, int64_t first, int64_t count, Shape& shape) {
  shape = Shape(whole.shape);
  shape[axis] = count;
  return {whole.data + first * whole.strides[axis] * whole.size(), whole.dtype, shape, whole.strides};
}

// For an output that overlaps itself.
const char* copyInOrder(const Job& job) {
  const std::array views{job.outputs[0], job.inputs[0]};
  OrderedCopy(Nest(views[0].shape, views), views[0].size())(views[0].data, views[1].data);
  return "ordered copy";
}

const char* reshape(const Job& job) {
  const View& source = job.inputs[0];
  return copy({job.outputs[0].data, source.dtype, source.shape, denseStrides(source.shape)}, source);
}

// Dense parts are runs of bytes that take turns in a dense result, and need no loops of their own. Returns false, with
// nothing done, if the runs are too short to be worth a call, or so long that they should be streamed or shared out.
bool joinRuns(const Job& job) {
  const View& whole = job.outputs[0];
  const int64_t bytes = saturatedProduct(elementCount(whole.shape), whole.size());
  const int64_t rows = elementCount(whole.shape.part(0, job.axis(node::Concat::axis)));
  if (bytes == 0 || bytes >= machine().streamingFromBytes) return false;
  const int64_t usualRun = bytes / rows / std::ssize(job.inputs);
  const auto isDense = [&](const View& view) {
    return view.dtype == whole.dtype && isContiguous(view.shape, view.strides);
  };
  if (usualRun < kShortRowBytes || 2 * usualRun >= kParallelFromBytes) return false;
  if (!isDense(whole) || !std::all_of(job.inputs.begin(), job.inputs.end(), isDense)) return false;

  const int64_t placeBytes = bytes / rows / whole.shape[job.axis(node::Concat::axis)];
  forRanges(rows, 2 * bytes, [&](int64_t begin, int64_t end) {
    std::byte* next = whole.data + bytes / rows * begin;
    for (int64_t row = begin; row < end; ++row) {
      for (const View& part : job.inputs) {
        const int64_t run = part.shape[job.axis(node::Concat::axis)] * placeBytes;
        next = std::copy_n(part.data + row * run, run, next);
      }
    }
  });
  return true;
}

const char* concatenate(const Job& job) {
  if (joinRuns(job)) return "joined runs";
  int64_t first = 0;
  for (const View& part : job.inputs) {
    Shape shape;
    copy(sliceOf(job.outputs[0], job.axis(node::Concat::axis), first, part.shape[job.axis(node::Concat::axis)], shape),
         part);
    first += part.shape[job.axis(node::Concat::axis)];
  }
  return "concatenate";
}

// Fills the two borders of each axis in turn, and narrows the rest to what lies between them.
template <class Run>
void padWith(const Run& run, const Job& job, View rest, const View& source) {
  const View& fill = job.inputs[node::Pad::fill];
  Shape restShape;
  for (int axis = 0; axis < source.shape.size(); ++axis) {
    const int64_t begin = job.attributes[axis];
    const int64_t end = begin + source.shape[axis];
    Shape border;
    if (begin > 0) run(ProgramBuilder(sliceOf(rest, axis, 0, begin, border), fill));
    if (end < rest.shape[axis]) run(ProgramBuilder(sliceOf(rest, axis, end, rest.shape[axis] - end, border), fill));
    rest = sliceOf(rest, axis, begin, end - begin, restShape);
  }
  run(ProgramBuilder(rest, source));
}

// The borders of a row share its cache lines, so a few planes at a time are finished, by one thread.
const char* pad(const Job& job) {
  constexpr int64_t kPartBytes = 256 << 10, kFewestParts = 4;
  const View &source = job.inputs[0], &whole = job.outputs[0];
  const int64_t bytes = saturatedProduct(elementCount(whole.shape), whole.size()), parts = divideUp(bytes, kPartBytes);
  int cut = 0;
  int64_t extent = 1;
  for (int axis = 0; extent < parts && axis + 1 < whole.shape.size() && source.shape[axis] == whole.shape[axis];
       ++axis) {
    if (whole.shape[axis] > extent) extent = whole.shape[cut = axis];
  }
  if (parts < kFewestParts || parts > 2 * extent || isEmpty(source.shape) || bytes >= machine().streamingFromBytes) {
    padWith(runProgram, job, whole, source);
    return "pad";
  }
  const int64_t each = divideUp(extent, parts);
  forRanges(divideUp(extent, each), 2 * bytes, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin * each; first < end * each; first += each) {
      const int64_t count = std::min(each, extent - first);
      Shape ofWhole, ofSource;
      padWith(runProgramHere, job, sliceOf(whole, cut, first, count, ofWhole),
              sliceOf(source, cut, first, count, ofSource));
    }
  });
  return "pad";
}

template <class Index>
void countUp(const View& target) {
  forRanges(target.shape[0], target.shape[0] * target.size(), [&](int64_t begin, int64_t end) {
    using Lanes [[gnu::vector_size(16)]] = Index;
    constexpr int64_t kLanes = sizeof(Lanes) / sizeof(Index);
    std::byte* const data = target.data;
    Lanes steps{};
    for (int lane = 0; lane < kLanes; ++lane) steps[lane] = lane;
    const Lanes first = steps + static_cast<Index>(begin);
#pragma GCC unroll 4
    for (Lanes next = first; begin + kLanes <= end; begin += kLanes, next += kLanes) {
      const Lanes numbers = next;
      std::memcpy(data + begin * sizeof(Index), &numbers, sizeof numbers);
    }
    for (auto number = static_cast<Index>(begin); begin < end; ++begin, ++number)
      std::memcpy(data + begin * sizeof number, &number, sizeof number);
  });
}

const char* iota(const Job& job) {
  job.outputs[0].dtype == DType::kI32 ? countUp<uint32_t>(job.outputs[0]) : countUp<uint64_t>(job.outputs[0]);
  return "iota";
}

const char* mapOnce(const Kernel& kernel, const View& target, const View& source) {
  ProgramBuilder program(target);
  const int slot = program.read(source);
  program.apply(kernel, {&slot, 1});
  return runProgram(program);
}

const char* unpackBits(const Job& job) {
  const View& bytes = job.inputs[0];
  return mapOnce(unpackBitsKernel(), {job.outputs[0].data, DType::kU64, bytes.shape, denseStrides(bytes.shape)}, bytes);
}

// Seen as bytes, the source has the shape of the target seen as pairs.
const char* unpackInt4(const Job& job) {
  const View& target = job.outputs[0];
  const View& source = job.inputs[0];
  Shape shape;
  Shape strides;
  for (int axis = 0; axis < source.shape.size(); ++axis) {
    if (source.shape[axis] == 1) continue;
    shape.push(source.shape[axis]);
    strides.push(source.strides[axis] * source.size());
  }
  const Shape pairStrides = denseStrides(shape, source.size());
  const auto unpack = [](const View& pairs, const View& bytes) { return mapOnce(unpackInt4Kernel(), pairs, bytes); };
  if (const int last = shape.size() - 1; last >= 0 && strides[last] == source.size()) {
    shape[last] *= source.size();
    strides[last] = 1;
    return unpack({target.data, DType::kU16, shape, denseStrides(shape)}, {source.data, DType::kU8, shape, strides});
  }
  // The bytes of a strided row are not evenly spaced, so each byte of the elements takes a pass.
  const char* path = nullptr;
  for (int64_t byte = 0; byte < source.size(); ++byte) {
    path = unpack({target.data + 2 * byte, DType::kU16, shape, pairStrides},
                  {source.data + byte, DType::kU8, shape, strides});
  }
  return path;
}

}  // namespace

const NodeTraits traits::kContiguous{.role = NodeTraits::Role::kAlias};
const NodeTraits traits::kView{.role = NodeTraits::Role::kAlias};
const NodeTraits traits::kViewCopy{.role = NodeTraits::Role::kStore, .run = copyInOrder};
const NodeTraits traits::kReshape{.run = reshape};
const NodeTraits traits::kConcat{.run = concatenate, .writesAnyView = true};
const NodeTraits traits::kPad{.run = pad, .writesAnyView = true};
const NodeTraits traits::kIota{.run = iota};
const NodeTraits traits::kUnpackBits{.run = unpackBits};
const NodeTraits traits::kUnpackInt4{.run = unpackInt4};

}  // namespace foothill::backends::cpu
