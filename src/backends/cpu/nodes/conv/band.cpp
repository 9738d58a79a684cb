#include "backends/cpu/nodes/conv/band.h"

#include <algorithm>
#include <tuple>

namespace foothill::backends::cpu {

void Band::moveTo(const Position& first, const Position& extents) {
  firstFeature_ = 0;
  featureCount_ = 1;
  for (int axis = 0; axis < Window::kMaxAxes; ++axis) {
    const Slide& slide = window_[axis];
    const int64_t end = std::min(first[axis] + extents[axis], slide.count);
    firstFeature_ = firstFeature_ * slide.count + first[axis];
    featureCount_ *= end - first[axis];

    std::vector<Link>& links = links_[axis];
    links.clear();
    for (int64_t tap = 0; tap < slide.size; ++tap) {
      const int64_t origin = tap * slide.dilation - slide.before;
      const int64_t from = std::max(first[axis], countBelow(0, origin, slide.stride));
      const int64_t to = std::min(end, countBelow(slide.extent, origin, slide.stride));
      if (from >= to) continue;
      const int64_t result = origin + from * slide.stride, phase = result % slide.stride, turn = result / slide.stride;
      const int64_t count = axis + 1 < Window::kMaxAxes ? 1 : to - from;
      for (int64_t step = 0; step < to - from; step += count)
        links.push_back({phase, turn + step, tap, from + step, count});
    }
    std::ranges::sort(links, {}, [](const Link& link) { return std::tuple(link.phase, link.turn, link.tap); });
  }
}

template <class Use>
void Band::forEachGroup(int axis, const Use& use) const {
  for (Links rest = links_[axis]; !rest.empty();) {
    const Link& first = rest.front();
    size_t size = 1;
    while (size < rest.size() && rest[size].phase == first.phase && rest[size].turn < first.turn + first.count) ++size;
    use(rest.first(size));
    rest = rest.subspan(size);
  }
}

void Band::forEachRow(int64_t termsOfTap, int64_t weightsOfTap, UseRow use) {
  // A longer sum in F32 would lose too much.
  constexpr size_t kMostShares = 256;
  const Slide &deep = window_[0], &down = window_[1], &across = window_[2];
  const auto addRow = [&](Links inDepth, Links inHeight, Links inWidth) {
    const int64_t row = (inDepth[0].phase + inDepth[0].turn * deep.stride) * down.extent + inHeight[0].phase +
                        inHeight[0].turn * down.stride;
    shares_.clear();
    for (const Link& d : inDepth) {
      for (const Link& h : inHeight) {
        const int64_t line = (d.feature * down.count + h.feature) * across.count - firstFeature_;
        for (const Link& w : inWidth) {
          const int64_t tap = (d.tap * down.size + h.tap) * across.size + w.tap;
          shares_.push_back(
              {tap * termsOfTap + line + w.feature - w.turn, tap * weightsOfTap, w.turn, w.turn + w.count});
        }
      }
    }
    for (size_t done = 0; done < shares_.size(); done += kMostShares) {
      use(row * across.extent + inWidth[0].phase, {&shares_[done], std::min(kMostShares, shares_.size() - done)});
    }
  };
  forEachGroup(0, [&](Links inDepth) {
    forEachGroup(1,
                 [&](Links inHeight) { forEachGroup(2, [&](Links inWidth) { addRow(inDepth, inHeight, inWidth); }); });
  });
}

}  // namespace foothill::backends::cpu
