// Operators by name that only place elements.
#include <acl/acl_rt.h>
#include <aclnnop/aclnn_constant_pad_nd.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_flip.h>
#include <aclnnop/aclnn_one_hot.h>
#include <aclnnop/aclnn_ones.h>
#include <aclnnop/aclnn_zero.h>

#include <algorithm>

#include "abi/acl_op_compiler/older_operators.h"

namespace foothill::abi {
namespace {

// Broadcasts `source` to `shape`, and lays that in the output.
void copyOut(OlderCall& call, const OlderTensor& source, const Integers& shape) {
  call.run(BOTH_PHASES(aclnnInplaceCopy), call.tensor(call.outputs[0].reshaped(shape)), call.tensor(source));
}

void copyOut(OlderCall& call, const OlderTensor& source) { copyOut(call, source, source.dims); }

// A change of format, which is only a label.
void identity(OlderCall& call) {
  const OlderTensor& from = call.inputs[0];
  const OlderTensor to = call.outputs[0].reshaped(from.dims);
  if (from.dtype != to.dtype) return copyOut(call, from);
  OlderCall::requireSuccess(aclrtMemcpyAsync(to.data, to.bytes(), from.data, from.bytes(),
                                             from.onHost ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_DEVICE,
                                             call.stream));
}

void fill(OlderCall& call) { copyOut(call, call.inputs[1].reshaped({}), call.integersIn(0)); }

void broadcast(OlderCall& call) { copyOut(call, call.inputs[0], call.integersIn(1)); }

void transpose(OlderCall& call) { copyOut(call, call.inputs[0].permuted(call.integersIn(1))); }

void transposeAndReshape(OlderCall& call) {
  const auto shape = call.attribute<Integers>("shape");
  const bool reshapesLast = call.attribute<int64_t>("transpose_first") != 0;
  if (reshapesLast) call.outputs[0].reshaped(shape);
  copyOut(call,
          (reshapesLast ? call.inputs[0] : call.inputs[0].reshaped(shape)).permuted(call.attribute<Integers>("perm")));
}

void slice(OlderCall& call) {
  OlderTensor view = call.inputs[0];
  const Integers firsts = call.integersIn(1);
  const Integers counts = call.integersIn(2);
  requireThat(firsts.size() == view.dims.size() && counts.size() == firsts.size(),
              "an offset and a size for each axis");
  for (size_t axis = 0; axis < firsts.size(); ++axis) {
    const bool toTheEnd = counts[axis] == -1 && firsts[axis] >= 0;
    view = view.sliced(axis, firsts[axis], toTheEnd ? view.dims[axis] - firsts[axis] : counts[axis], 1);
  }
  copyOut(call, view);
}

// As a slice in Python. A mask's bit leaves that axis's bound out, or makes `begin` an index.
void stridedSlice(OlderCall& call) {
  call.requireUnset("ellipsis_mask");
  call.requireUnset("new_axis_mask");
  OlderTensor view = call.inputs[0];
  const Integers begins = call.integersIn(1);
  const Integers ends = call.integersIn(2);
  const Integers steps = call.integersIn(3);
  requireThat(begins.size() <= std::min<size_t>(view.dims.size(), 64) && ends.size() == begins.size() &&
                  steps.size() == begins.size(),
              "as many begins, ends and strides, and no more than it has axes");
  for (size_t axis = 0; axis < begins.size(); ++axis) {
    const auto isSet = [&](const char* mask) { return (call.attribute<int64_t>(mask, 0) >> axis & 1) != 0; };
    const int64_t extent = view.dims[axis];
    const int64_t step = steps[axis];
    requireThat(step != 0, "strides other than 0");
    const auto fromStart = [&](int64_t index) { return index < 0 ? index + extent : index; };
    const int64_t low = step > 0 ? 0 : -1;
    const int64_t high = extent + low;
    const int64_t first =
        isSet("begin_mask") ? (step > 0 ? low : high) : std::clamp(fromStart(begins[axis]), low, high);
    const int64_t end = isSet("end_mask") ? (step > 0 ? high : low) : std::clamp(fromStart(ends[axis]), low, high);
    const int64_t count = (step > 0 ? end > first : end < first) ? (end - first + (step > 0 ? -1 : 1)) / step + 1 : 0;
    view = isSet("shrink_axis_mask") ? view.sliced(axis, fromStart(begins[axis]), 1, 1)
                                     : view.sliced(axis, first, count, step);
  }
  copyOut(call, view);
}

void asStrided(OlderCall& call) {
  OlderTensor view = call.inputs[0];
  view.dims = call.integersIn(1);
  view.strides = call.integersIn(2);
  const Integers offset = call.integersIn(3);
  requireThat(view.strides.size() == view.dims.size() && offset.size() == 1,
              "a stride for each extent, and one offset");
  requireThat(offset[0] >= 0 && offset[0] <= view.stored, "an offset inside its input");
  view.offset = offset[0];
  copyOut(call, view);
}

void pad(OlderCall& call) {
  const Integers fromFirstAxis = call.integersIn(1);
  requireThat(fromFirstAxis.size() == 2 * call.inputs[0].dims.size(), "two paddings for each axis");
  Integers fromLastAxis;
  for (size_t end = fromFirstAxis.size(); end > 0; end -= 2) {
    fromLastAxis.insert(fromLastAxis.end(), {fromFirstAxis[end - 2], fromFirstAxis[end - 1]});
  }
  call.run(BOTH_PHASES(aclnnConstantPadNd), call.input(0), call.array(fromLastAxis), call.scalar(0), call.output());
}

void oneHot(OlderCall& call) {
  const auto depth = call.attribute<int64_t>("depth");
  requireThat(depth >= 0 && depth <= INT32_MAX, "a depth that is not negative, and fits 32 bits");
  call.run(BOTH_PHASES(aclnnOneHot), call.input(0), static_cast<int>(depth), call.input(1), call.input(2),
           call.attribute<int64_t>("axis", -1), call.output());
}

template <auto kPrepare, auto kLaunch>
void fillLike(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.tensor(call.outputs[0].reshaped(call.inputs[0].dims)));
}

void join(OlderCall& call) {
  const OlderTensor& result = call.outputs[0];
  const auto rank = static_cast<int64_t>(result.dims.size()), given = call.attribute<int64_t>("concat_dim");
  requireThat(given >= -rank && given < rank && call.attribute<int64_t>("N", 1) == std::ssize(call.inputs),
              "an axis of its output as concat_dim, and the number of its inputs as N");
  const auto axis = static_cast<size_t>(given < 0 ? given + rank : given);
  std::vector<OlderTensor> places;
  int64_t end = 0;
  for (const OlderTensor& part : call.inputs) {
    requireThat(std::ssize(part.dims) == rank, "as many axes in each input as in its output");
    requireThat(places.emplace_back(result.sliced(axis, end, part.dims[axis], 1)).dims == part.dims,
                "its output's shape in each input, off the axis");
    end += part.dims[axis];
  }
  requireThat(end == result.dims[axis], "inputs that fill its output");
  for (size_t place = 0; place < places.size(); ++place) {
    call.run(BOTH_PHASES(aclnnInplaceCopy), call.tensor(places[place]), call.input(place));
  }
}

void reverse(OlderCall& call) {
  call.run(BOTH_PHASES(aclnnFlip), call.input(0), call.array(call.integersIn(1)), call.output());
}

void convert(OlderCall& call) {
  requireThat(call.attribute<int64_t>("dst_type") == call.outputs[0].dtype, "its output's dtype as dst_type");
  copyOut(call, call.inputs[0]);
}

constexpr OlderOperator kMovements[] = {
    {"Identity", identity},
    {"Fill", fill, 2, 2},
    {"BroadcastTo", broadcast, 2, 2},
    {"Transpose", transpose, 2, 2},
    {"ConfusionTransposeD", transposeAndReshape, 1, 1, " perm shape transpose_first "},
    {"Slice", slice, 3, 3},
    {"StridedSlice", stridedSlice, 4, 4, " begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask "},
    {"AsStrided", asStrided, 4, 4},
    {"Pad", pad, 2, 2},
    {"OneHotD", oneHot, 3, 3, " axis depth "},
    {"ZerosLike", fillLike<BOTH_PHASES(aclnnInplaceZero)>},
    {"OnesLike", fillLike<BOTH_PHASES(aclnnInplaceOne)>},
    {"ConcatD", join, 1, INT32_MAX, " N concat_dim "},
    {"ReverseV2", reverse, 2, 2},
    {"Cast", convert, 1, 1, " dst_type "},
};

}  // namespace

std::span<const OlderOperator> olderMovements() { return kMovements; }

}  // namespace foothill::abi
