#include "backends/cpu/nodes/indexed/range_rows.h"

#include "backends/cpu/loop/tuning.h"

namespace foothill::backends::cpu {
namespace {

// The casts of a quantiser's scales and zero points.
constexpr size_t kMostConversions = 2;

bool holdsRows(const View& view) { return view.shape.size() > 0 && view.strides[view.shape.size() - 1] == 1; }

// Than the loop driver, which must be prepared once and entered for each range.
bool callsAreCheaper(Dims shape, int size) {
  constexpr int64_t kFewRows = 8;
  const int64_t channels = shape[shape.size() - 1];
  const int64_t perRange = elementCount(shape.part(1, shape.size()));
  if (channels >= kShortRow && elementCount(shape) <= kRangeRowsElements) return true;
  return perRange <= kShortRangeBytes / size && perRange <= kFewRows * channels;
}

bool suitsRows(const Program& program, const View& table) {
  const auto views = program.views();
  const Dims shape = views[Program::kTarget].shape;
  const int64_t channels = shape[shape.size() - 1];
  const size_t conversions = program.instructions().size() - 1;
  const size_t rows = program.instructions().back().inputs[0];
  if (!holdsRows(table) || !callsAreCheaper(shape, table.size())) return false;
  if (conversions > kMostConversions || (conversions > 0 && channels > kTileElements)) return false;
  if (rows >= views.size() || views[rows].shape != shape || !holdsRows(views[rows])) return false;
  for (size_t view = 1; view < views.size(); ++view) {
    const int rank = views[view].shape.size();
    if (view != rows && rank > 0 && (rank > 1 || !holdsRows(views[view]))) return false;
  }
  return std::ranges::all_of(program.instructions().first(conversions), [&](const Program::Instruction& early) {
    return early.kernel.inputCount == 1 && early.inputs[0] != rows && early.kernel.outSize <= sizeof(float);
  });
}

// Calls write(to, from) with the offsets, in elements, of each row of the axes from `axis` on.
template <class Write>
void forEachRow(const View& table, const View& updates, int axis, int64_t to, int64_t from, const Write& write) {
  if (axis == updates.shape.size() - 1) return write(to, from);
  for (int64_t turn = 0; turn < updates.shape[axis]; ++turn) {
    forEachRow(table, updates, axis + 1, to + turn * table.strides[axis], from + turn * updates.strides[axis], write);
  }
}

}  // namespace

bool writeRangeRows(const Program& updates, const View& table, const Ranges& ranges, int axis) {
  if (!suitsRows(updates, table)) return false;
  const auto instructions = updates.instructions();
  const Kernel& kernel = instructions.back().kernel;
  const View& source = updates.views()[instructions.back().inputs[0]];
  const int64_t channels = source.shape[source.shape.size() - 1];

  alignas(kCacheLine) std::byte converted[kMostConversions][kTileElements * sizeof(float)];
  const auto inputsOf = [&](const Program::Instruction& instruction) {
    Row row{.count = channels, .widened = instruction.widened};
    for (int input = 0; input < instruction.kernel.inputCount; ++input) {
      const int slot = instruction.inputs[input];
      row.in[input] = slot < kMaxOperands ? updates.views()[slot].data : converted[slot - kMaxOperands];
      if (slot < kMaxOperands && updates.views()[slot].shape.size() == 0) row.repeated |= 1 << input;
    }
    return row;
  };
  for (size_t early = 0; early + 1 < instructions.size(); ++early) {
    Row row = inputsOf(instructions[early]);
    row.out = converted[early];
    runRow(instructions[early].kernel, row);
  }

  const Row first = inputsOf(instructions.back());
  Row row = first;
  const auto write = [&](int64_t to, int64_t from) {
    row.out = table.data + to * kernel.outSize;
    row.in[0] = source.data + from * kernel.inSizes[0];
    std::copy(first.in + 1, first.in + kMaxRowInputs, row.in + 1);
    row.count = channels;
    runRow(kernel, row);
  };
  int firstAxis = 1;
  while (source.shape[firstAxis] == 1) ++firstAxis;
  for (int64_t range = 0; range < ranges.count(); ++range) {
    const int64_t place = ranges.batch(range) * table.strides[0] + ranges.start(range) * table.strides[axis];
    forEachRow(table, source, firstAxis, place, range * source.strides[0], write);
  }
  return true;
}

}  // namespace foothill::backends::cpu
