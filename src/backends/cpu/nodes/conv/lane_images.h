#pragma once

#include <algorithm>
#include <array>

#include "backends/cpu/loop/view.h"
#include "ir/window.h"
#include "kernels/cpu/lanes/planes.h"

namespace foothill::backends::cpu {

inline constexpr int kAxes = Window::kMaxAxes;
using Triple = std::array<int64_t, kAxes>;

struct Box {
  Triple first{};
  Triple extents{};

  int64_t volume() const { return saturatedProduct(saturatedProduct(extents[0], extents[1]), extents[2]); }
  bool operator==(const Box&) const = default;
};

// The images of a convolution's view, as three axes, and a vector of planes at a time.
struct LaneImages {
  LaneImages(const View& view, int planeAxis) : view(view), planeStride(view.strides[planeAxis]) {
    for (int axis = kFirstImageAxis, own = kAxes + kFirstImageAxis - view.shape.size(); own < kAxes; ++axis, ++own) {
      extents[own] = view.shape[axis];
      strides[own] = view.strides[axis];
    }
  }

  // Between the box, as far as it lies inside the `count` planes from element `offset` on, and dense vectors.
  void move(int64_t offset, int64_t count, const Box& box, float* vectors, bool into) const {
    const int64_t lanes = laneCount();
    Triple inside{};
    int64_t skipped = 0;
    for (int axis = 0; axis < kAxes; ++axis) {
      const int64_t begin = std::max<int64_t>(box.first[axis], 0);
      inside[axis] = std::min(box.first[axis] + box.extents[axis], extents[axis]) - begin;
      if (inside[axis] <= 0) return;
      offset += begin * strides[axis];
      skipped = skipped * box.extents[axis] + begin - box.first[axis];
    }
    for (int64_t deep = 0; deep < inside[0]; ++deep) {
      const Planes planes{view.data + (offset + deep * strides[0]) * view.size(),
                          view.dtype,
                          count,
                          planeStride,
                          strides[1],
                          strides[2]};
      const LaneRows rows{vectors + (skipped + deep * box.extents[1] * box.extents[2]) * lanes, inside[1], inside[2],
                          box.extents[2]};
      into ? intoLanes(planes, rows) : outOfLanes(rows, planes);
    }
  }

  const View& view;
  int64_t planeStride;
  Triple extents{1, 1, 1};
  Triple strides{};
};

}  // namespace foothill::backends::cpu
