#include "backends/reference/nodes.h"

namespace foothill::backends {
namespace {

// Copies `part` into `whole`, moved on by `shifts`.
void place(const reference::Tensor& part, const reference::Tensor& whole, const int64_t* shifts) {
  reference::forEachPosition(part.shape(), [&](const reference::Position& from) {
    reference::Position to = from;
    for (int axis = 0; axis < to.size(); ++axis) to[axis] += shifts[axis];
    whole.set(to, part.get(from));
  });
}

}  // namespace

void runView(const ReferenceJob& job) {
  reference::forEachPosition(job.outputs[0].shape(), [&](const reference::Position& position) {
    int64_t ordinal = job.attributes[node::View::offset];
    for (int axis = 0; axis < position.size(); ++axis) ordinal += position[axis] * job.attributes[1 + axis];
    job.outputs[0].set(position, job.inputs[0].get(reference::positionOf(ordinal, job.inputs[0].shape())));
  });
}

void runPad(const ReferenceJob& job) {
  reference::copy(job.inputs[node::Pad::fill], job.outputs[0]);
  place(job.inputs[0], job.outputs[0], job.attributes.data());
}

void runConcat(const ReferenceJob& job) {
  int64_t shifts[kMaxRank] = {};
  for (const reference::Tensor& part : job.inputs) {
    place(part, job.outputs[0], shifts);
    shifts[job.axis(node::Concat::axis)] += part.shape()[job.axis(node::Concat::axis)];
  }
}

void runIota(const ReferenceJob& job) {
  const DType dtype = job.outputs[0].dtype();
  for (int64_t number = 0; number < job.outputs[0].shape()[0]; ++number) {
    job.outputs[0].set({number}, dtype == DType::kI32 ? reference::Element::of(dtype, static_cast<int32_t>(number))
                                                      : reference::Element::of(dtype, number));
  }
}

}  // namespace foothill::backends
