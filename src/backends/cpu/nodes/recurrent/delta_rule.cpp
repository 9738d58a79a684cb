// The rows of a state never meet, so a block of them stays in the first cache for a whole sequence.
#include <algorithm>
#include <vector>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/updates.h"

namespace foothill::backends::cpu {
namespace {

const char* runDeltaRule(const Job& job) {
  using Node = node::DeltaRule;
  constexpr int64_t kBlockElements = 4096;
  const auto floats = [&](Node::Input name) { return Dense<float>::reading(job.inputs[name]); };
  const auto query = floats(Node::query), key = floats(Node::key), value = floats(Node::value);
  const auto beta = floats(Node::beta), decay = floats(Node::decay), out = Dense<float>::writing(job.outputs[0]);
  const auto ends = Dense<int64_t>::reading(job.inputs[Node::ends]);
  const View &initial = job.inputs[Node::initial], &states = job.outputs[1];
  const bool everyToken = job.attributes[Node::everyToken] != 0;
  const int64_t heads = initial.shape[1], rows = initial.shape[2], columns = initial.shape[3];
  const int64_t keyHeads = job.inputs[Node::key].shape[1], decays = job.inputs[Node::decay].shape[2];
  const int64_t blockRows = std::min(divideUp(kBlockElements, columns), rows), blocks = divideUp(rows, blockRows);

  const int64_t bytes = saturatedProduct(elementCount(job.outputs[0].shape), 4 * columns);
  forRanges(initial.shape[0] * heads * blocks, bytes, [&](int64_t begin, int64_t end) {
    std::vector<float> state(static_cast<size_t>(blockRows * columns)), sameDecay(static_cast<size_t>(columns));
    for (int64_t task = begin; task < end; ++task) {
      const int64_t sequence = task / blocks / heads, head = task / blocks % heads, row = task % blocks * blockRows;
      const Shape shape{std::min(blockRows, rows - row), columns}, strides = denseStrides(shape);
      const View held{reinterpret_cast<std::byte*>(state.data()), DType::kF32, shape, strides};
      const auto blockOf = [&](const View& all, int64_t number) {
        const int64_t offset = number * all.strides[0] + head * all.strides[1] + row * all.strides[2];
        return View{all.data + offset * all.size(), all.dtype, shape, all.strides.part(2, 4)};
      };
      runProgramHere(ProgramBuilder(held, blockOf(initial, sequence)));
      for (int64_t token = sequence == 0 ? 0 : ends[sequence - 1]; token < ends[sequence]; ++token) {
        const int64_t place = token * heads + head, keyPlace = (token * keyHeads + head / (heads / keyHeads)) * columns;
        if (decays == 1) std::ranges::fill(sameDecay, decay[place]);
        applyDeltaRule(state.data(), shape[0], columns,
                       {&query[keyPlace], &key[keyPlace], decays == 1 ? sameDecay.data() : &decay[place * columns],
                        &value[place * rows + row], &out[place * rows + row], beta[place]});
        if (everyToken) runProgramHere(ProgramBuilder(blockOf(states, token), held));
      }
      if (!everyToken) runProgramHere(ProgramBuilder(blockOf(states, sequence), held));
    }
  });
  out.finish();
  return "blocks of rows";
}

}  // namespace

const NodeTraits traits::kDeltaRule{.run = runDeltaRule, .writesAnyView = true};

}  // namespace foothill::backends::cpu
