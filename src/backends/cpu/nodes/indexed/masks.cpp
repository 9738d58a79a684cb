// The nodes that list what a mask selects. Past a quick scan of the mask, they cost by what they find.
#include "kernels/cpu/masks.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/cpu/nodes/traits.h"
#include "base/function_ref.h"
#include "kernels/cpu/move.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kMaskPiece = 4096;

// The mask has rank 1. Calls use(bytes, first, count) for each piece of it.
template <class Use>
void forMaskPieces(const View& mask, const Use& use) {
  std::byte packed[kMaskPiece];
  for (int64_t first = 0; first < mask.shape[0]; first += kMaskPiece) {
    const int64_t count = std::min(kMaskPiece, mask.shape[0] - first), step = mask.strides[0];
    if (step != 1) copyGrid({packed, 0, 1}, {mask.data + first * step, 0, step}, 1, count, 1);
    use(step != 1 ? packed : mask.data + first, first, count);
  }
}

int64_t trueCount(const View& mask) {
  int64_t found = 0;
  forMaskPieces(mask, [&](const std::byte* bytes, int64_t, int64_t count) { found += countTrue(bytes, count); });
  return found;
}

// Calls use(earlier, first, places) for each piece, where `earlier` true elements lie before place `first`, until there
// have been `most`. Stores the count of all in `total`, and returns it.
int64_t forTruePlaces(const View& mask, int64_t most, const View& total,
                      FunctionRef<void(int64_t, int64_t, std::span<const uint16_t>)> use) {
  uint16_t places[kMaskPiece];
  int64_t found = 0;
  forMaskPieces(mask, [&](const std::byte* bytes, int64_t first, int64_t count) {
    const int64_t more = found < most ? findTrue(bytes, count, places) : countTrue(bytes, count);
    if (found < most) use(found, first, {places, static_cast<size_t>(std::min(more, most - found))});
    found += more;
  });
  std::memcpy(total.data, &found, sizeof found);
  return found;
}

void setNumber(std::byte* numbers, int64_t place, int64_t number) {
  std::memcpy(numbers + place * sizeof number, &number, sizeof number);
}

const char* runCompact(const Job& job) {
  const View& mask = job.inputs[0];
  std::byte* const out = job.outputs[0].data;
  const int64_t found = forTruePlaces(mask, INT64_MAX, job.outputs[1],
                                      [&](int64_t next, int64_t first, std::span<const uint16_t> places) {
                                        for (const uint16_t place : places) setNumber(out, next++, first + place);
                                      });
  std::memset(out + found * sizeof found, 0, (mask.shape[0] - found) * sizeof found);
  return "true places";
}

const char* runNonzero(const Job& job) {
  const View& mask = job.inputs[0];
  const std::span<const int64_t> extents = job.attributes.subspan(node::Nonzero::extents);
  const int64_t rank = std::ssize(extents), last = rank - 1, room = job.outputs[0].shape[0] / rank;
  const bool byAxis = job.attributes[node::Nonzero::byAxis] != 0;
  const int64_t axisStep = byAxis ? std::min(trueCount(mask), room) : 1, elementStep = byAxis ? 1 : rank;
  std::byte* const out = job.outputs[0].data;
  forTruePlaces(mask, room, job.outputs[1], [&](int64_t next, int64_t first, std::span<const uint16_t> places) {
    int64_t leading[kMaxRank] = {};
    for (auto place = places.begin(); place != places.end();) {
      int64_t row = (first + *place) / extents[last];
      const int64_t start = row * extents[last] - first, end = start + extents[last];
      for (int64_t axis = last - 1; axis > 0; row /= extents[axis--]) leading[axis] = row % extents[axis];
      leading[0] = row;
      for (; place != places.end() && *place < end; ++place, ++next) {
        for (int64_t axis = 0; axis < last; ++axis) setNumber(out, next * elementStep + axis * axisStep, leading[axis]);
        setNumber(out, next * elementStep + last * axisStep, *place - start);
      }
    }
  });
  return "true places";
}

template <size_t kSize>
void takeElements(std::byte* to, const std::byte* from, int64_t step, std::span<const uint16_t> places) {
  for (const uint16_t place : places) to = static_cast<std::byte*>(std::memcpy(to, from + place * step, kSize)) + kSize;
}

const char* runMaskedSelect(const Job& job) {
  constexpr std::array kBySize{takeElements<1>, takeElements<2>, takeElements<4>, takeElements<8>, takeElements<16>};
  const View& x = job.inputs[node::MaskedSelect::x];
  const int64_t step = x.strides[0] * x.size();
  const auto take = kBySize[std::countr_zero(static_cast<unsigned>(x.size()))];
  forTruePlaces(job.inputs[node::MaskedSelect::mask], INT64_MAX, job.outputs[1],
                [&](int64_t next, int64_t first, std::span<const uint16_t> places) {
                  take(job.outputs[0].data + next * x.size(), x.data + first * step, step, places);
                });
  return "true places";
}

}  // namespace

const NodeTraits traits::kCompact{.run = runCompact};
const NodeTraits traits::kNonzero{.run = runNonzero};
const NodeTraits traits::kMaskedSelect{.run = runMaskedSelect};

}  // namespace foothill::backends::cpu
