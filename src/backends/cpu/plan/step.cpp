#include "backends/cpu/plan/step.h"

#include "backends/cpu/loop/map.h"
#include "base/arena.h"

namespace foothill::backends::cpu {
namespace {

std::span<const View> bound(Arena& arena, std::span<const View> views, const Origin* origins, const Memory& memory) {
  const std::span<View> copies = arena.copy(views);
  for (View& view : copies) view.data = memory.at(*origins++);
  return copies;
}

}  // namespace

const char* Step::run(const Memory& memory, uint64_t scratchOffset) const {
  if (routine != nullptr) return runRoutine(memory, scratchOffset);
  const auto operands = program.views();
  Origins starts;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (size_t view = 0; view < operands.size(); ++view) starts[view] = memory.at(programOrigins[view]);
  if (program.onlyCopies() && starts[0] == starts[1] && operands[0].shape == operands[1].shape &&
      operands[0].strides == operands[1].strides) {
    return "nothing to do";
  }
  return tiling == nullptr ? tile.run(program, starts) : runTiled(program, *tiling, starts);
}

const char* Step::runRoutine(const Memory& memory, uint64_t scratchOffset) const {
  alignas(16) std::byte room[2 * kMaxOperands * sizeof(View)];
  Arena arena(room);
  const Program fused(bound(arena, program.views(), programOrigins, memory), program.instructions(), program.cost());
  const View* operands = bound(arena, {views, views + node->inputCount + node->outputCount}, origins, memory).data();
  return routine->run(jobOf(*node, operands, fused, memory.at({Origin::kWorkspace, scratchOffset})));
}

}  // namespace foothill::backends::cpu
