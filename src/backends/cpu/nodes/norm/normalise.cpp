#include "kernels/cpu/norm/normalise.h"

#include <bit>
#include <cstring>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "backends/cpu/nodes/reduce/lines.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/lanes/arithmetic.h"

namespace foothill::backends::cpu {
namespace {

// Calls normalise(line, lines, index) for each line of the job's first input and output.
template <class Normalise>
const char* forNormLines(const Job& job, const LineWork& work, const Normalise& normalise) {
  const View& x = job.inputs[0];
  const View& y = job.outputs[0];
  // In place or packed, the line is in the cache already.
  const bool streaming =
      x.data != y.data && y.strides[work.axis] == 1 && elementCount(y.shape) * y.size() >= machine().streamingFromBytes;
  return forLines(x, job.outputs, work, [&](const Lines& lines) {
    for (int64_t index = 0; index < lines.count; ++index) {
      const std::byte* next = lines.at(0, std::min(index + 1, lines.count - 1));
      normalise({lines.at(0, index), lines.at(1, index), x.shape[work.axis], next, streaming}, lines, index);
    }
    if (streaming) finishStreaming();
  });
}

// False, with nothing done, if the lines are better taken one by one.
bool softmaxInLanes(const View& x, const View& y, int axis, bool logarithm) {
  const int64_t length = x.shape[axis], lanes = laneCount();
  if (length > (x.strides[axis] == 1 ? kShortSoftmax : kLongestLaneSoftmax)) return false;
  Nest nest(x.shape, std::array{x, y});
  nest.take(nest.levelOf(axis));
  nest.orderBy(0);
  const Axis across = nest.take(0);
  if (across.extent < lanes) return false;
  const int64_t vectors = std::max<int64_t>(kPackedLinesBytes / (length * lanes * int64_t{sizeof(float)}), 4);
  nest.insert(0, inPieces(across, vectors * lanes));
  forRanges(nest.count(), saturatedProduct(elementCount(x.shape), 16), [&](int64_t begin, int64_t end) {
    const FloatBuffer memory(std::min(vectors, divideUp(across.extent, lanes)) * length * lanes);
    for (Cursor cursor(nest, begin); begin < end; ++begin, cursor.advance()) {
      const int64_t lines = pieceOf(across, vectors * lanes, cursor.turn(0)).extent;
      for (int64_t done = 0, rows = 0; done < lines; done += rows * lanes) {
        rows = std::max<int64_t>((lines - done) / lanes, 1);
        const auto planesOf = [&](const View& view, int operand) {
          const int64_t stride = across.steps[operand] / view.size();
          return Planes{view.data + cursor.offset(operand) + done * across.steps[operand],
                        view.dtype,
                        std::min(lanes, lines - done),
                        stride,
                        lanes * stride,
                        view.strides[axis]};
        };
        const LaneRows held{memory.data(), rows, length, length};
        intoLanes(planesOf(x, 0), held);
        softmaxOfLanes(held, logarithm);
        outOfLanes(held, planesOf(y, 1));
      }
    }
  });
  return true;
}

const char* runSoftmax(const Job& job) {
  const View& x = job.inputs[0];
  const bool logarithm = job.attributes[node::Softmax::logarithm] != 0;
  if (softmaxInLanes(x, job.outputs[0], job.axis(node::Softmax::axis), logarithm)) return "lines in lanes";
  const SoftmaxKernel kernel = softmaxKernel(x.dtype, logarithm);
  const LineWork work{.axis = job.axis(node::Softmax::axis),
                      .costPerElement = 16,
                      .workspaceBytes = logarithm ? 0 : x.shape[job.axis(node::Softmax::axis)] * sizeOf(DType::kF32)};
  return forNormLines(job, work,
                      [&](const NormLine& line, const Lines& lines, int64_t) { kernel(line, lines.workspace); });
}

bool isSinglesLine(const View& factors) { return factors.dtype == DType::kF32 && factors.strides[0] == 1; }

// The weight and the bias are converted once for all lines.
uint64_t factorBytes(const Job& job) {
  uint64_t bytes = 0;
  for (const View& factors : job.inputs.subspan(1)) {
    bytes += isSinglesLine(factors) ? 0 : factors.shape[0] * sizeof(float);
  }
  return bytes;
}

const char* runNormalisation(const Job& job) {
  const std::byte* factors[2] = {};
  std::byte* unused = job.scratch;
  for (size_t input = 1; input < job.inputs.size(); ++input) {
    const View& given = job.inputs[input];
    factors[input - 1] = isSinglesLine(given) ? given.data : unused;
    if (isSinglesLine(given)) continue;
    const Shape strides = denseStrides(given.shape);
    runProgramHere(ProgramBuilder({unused, DType::kF32, given.shape, strides}, given));
    unused += given.shape[0] * sizeof(float);
  }
  const NormParameters parameters{factors[0], factors[1],
                                  static_cast<float>(std::bit_cast<double>(job.attributes[node::LayerNorm::epsilon]))};

  const View& x = job.inputs[0];
  const bool centres = job.outputs.size() == 3;
  const NormKernel kernel = normKernel(x.dtype, centres);
  const LineWork work{.axis = x.shape.size() - 1, .costPerElement = 8};
  return forNormLines(job, work, [&](const NormLine& line, const Lines& lines, int64_t index) {
    const NormStatistics statistics = kernel(line, parameters);
    std::memcpy(lines.at(2, index), &statistics.reciprocalDeviation, sizeof(float));
    if (centres) std::memcpy(lines.at(3, index), &statistics.mean, sizeof(float));
  });
}

bool acceptsFactors(const Job& job) {
  return std::all_of(job.inputs.begin(), job.inputs.end(),
                     [](const View& input) { return kSingleOrHalf.contains(input.dtype); });
}

constexpr NodeTraits kNormalisation{
    .run = runNormalisation,
    .accepts = acceptsFactors,
    .scratchBytes = factorBytes,
    .writesAnyView = true,
    .inPlaceInput = 0,
};

}  // namespace

const NodeTraits traits::kSoftmax{.run = runSoftmax, .writesAnyView = true, .inPlaceInput = 0};
const NodeTraits traits::kRmsNorm = kNormalisation;
const NodeTraits traits::kLayerNorm = kNormalisation;

}  // namespace foothill::backends::cpu
