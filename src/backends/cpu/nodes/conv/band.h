#pragma once

#include <array>
#include <vector>

#include "base/function_ref.h"
#include "ir/window.h"
#include "kernels/cpu/conv/shares.h"

namespace foothill::backends::cpu {

// A box of the features of one image in a transposed convolution, and the results that they reach. The window has three
// axes, and the box is consecutive in row-major order.
class Band {
 public:
  using Position = std::array<int64_t, Window::kMaxAxes>;
  // `result` counts from the start of a plane, and the shares' results lie a stride apart from there.
  using UseRow = FunctionRef<void(int64_t result, std::span<const kernels::cpu::Share> shares)>;

  explicit Band(const Window& window) : window_(window) {}

  // The box ends early at the edge of the image.
  void moveTo(const Position& first, const Position& extents);
  int64_t firstFeature() const { return firstFeature_; }
  int64_t featureCount() const { return featureCount_; }

  // A share's term is the place of its feature in the band, plus `termsOfTap` for each tap before its own. Its weight
  // is `weightsOfTap` for each of those.
  void forEachRow(int64_t termsOfTap, int64_t weightsOfTap, UseRow use);

 private:
  // Along one axis, a tap leads from `count` consecutive features to results that lie a stride apart.
  struct Link {
    int64_t phase;  // the first result, as phase + turn * stride
    int64_t turn;
    int64_t tap;
    int64_t feature;
    int64_t count;
  };
  using Links = std::span<const Link>;

  // Calls use(links) for each run of links that reach the same results, or nearly so.
  template <class Use>
  void forEachGroup(int axis, const Use& use) const;

  const Window& window_;
  int64_t firstFeature_ = 0;
  int64_t featureCount_ = 0;
  std::vector<Link> links_[Window::kMaxAxes];  // with one feature each, but along the last axis
  std::vector<kernels::cpu::Share> shares_;
};

}  // namespace foothill::backends::cpu
