#include "backends/cpu/nodes/attention/score_rows.h"

#include <algorithm>
#include <cmath>

#include "kernels/cpu/move.h"
#include "kernels/cpu/random/philox.h"

namespace foothill::backends::cpu {

void ScoreRows::moveTo(const AttendedSequence& sequence, int64_t group, int64_t firstRow, int64_t rows) {
  sequence_ = &sequence;
  group_ = group;
  for (int64_t row = 0; row < rows; ++row) {
    places_[row] = {(firstRow + row) / p_.sharing, group * p_.sharing + (firstRow + row) % p_.sharing};
  }
}

KeyRange ScoreRows::inBlock(int64_t row, int64_t rows) const {
  const KeyRange all = reach(row, rows);
  const KeyRange keys{std::max(all.begin, block_.begin) - block_.begin, std::min(all.end, block_.end) - block_.begin};
  return keys.empty() ? KeyRange{0, 0} : keys;
}

// Writes the whole block, and returns the keys that the row sees.
KeyRange ScoreRows::writeMask(int64_t row, float* mask) {
  const KeyRange seen = inBlock(row, 1);
  const int64_t first = block_.begin + seen.begin;
  fillFloats(mask, seen.begin, kHiddenScore);
  fillFloats(mask + seen.end, blockKeys_ - seen.end, kHiddenScore);
  if (seen.empty()) return seen;
  if (p_.bias != nullptr) {
    widenMatrix(scoresOf(*p_.bias, row).from(0, first), 1, seen.count(), {mask + seen.begin, 0});
  } else {
    std::fill_n(mask + seen.begin, seen.count(), 0.0F);
  }
  if (p_.hidden != nullptr) {
    widenMatrix(scoresOf(*p_.hidden, row).from(0, first), 1, seen.count(), {flags_, 0});
    hideWhere(flags_, seen.count(), mask + seen.begin);
  }
  return visibleKeys(mask, seen);
}

KeyRange ScoreRows::findMasks(int64_t row, int64_t rows, const float** masks) {
  const KeyRange reached = inBlock(row, rows);
  const KeyRange ofLast = inBlock(row + rows - 1, 1);
  const bool bandCuts = inBlock(row, 1).end < reached.end || ofLast.begin > 0 || ofLast.empty();
  std::fill_n(masks, rows, nullptr);
  if (reached.empty() || (p_.bias == nullptr && p_.hidden == nullptr && !bandCuts)) return reached;
  const auto sameForHeads = [](const View* view) { return view == nullptr || view->strides[1] == 0; };
  const bool shared = sameForHeads(p_.bias) && sameForHeads(p_.hidden);
  KeyRange seen{blockKeys_, 0};
  for (int64_t i = 0; i < rows; ++i) {
    const bool repeats = shared && i > 0 && queryOf(row + i) == queryOf(row + i - 1);
    masks[i] = repeats ? masks[i - 1] : masks_[i];
    if (repeats) continue;
    if (const KeyRange own = writeMask(row + i, masks_[i]); !own.empty()) {
      seen = {std::min(seen.begin, own.begin), std::max(seen.end, own.end)};
    }
  }
  return seen;
}

const float* ScoreRows::findDropout(int64_t row, KeyRange keys) {
  const int64_t first = sequence_->firstScore + (headOfRow(row) * sequence_->queries + queryOf(row)) * sequence_->keys +
                        block_.begin + keys.begin;
  const int64_t end = first + keys.count();
  const int64_t origin = first - first % kPhiloxBatch;
  std::byte bytes[(kMostKeysOfBlock + kPhiloxBatch) / 8 + sizeof(uint32_t)] = {};
  if (const View* bits = p_.keptBits; bits != nullptr) {
    for (int64_t byte = first / 8; byte * 8 < end; ++byte)
      bytes[byte - origin / 8] = bits->data[byte * bits->strides[0]];
  } else {
    const auto limit = static_cast<int32_t>(std::ceil(p_.keep * 0x1p24F));
    philoxMask(bytes, origin, evenPiece(end, 1, kPhiloxBatch), p_.seed, p_.offset, limit);
  }
  keepByBits(bytes, first - origin, keys.count(), p_.keep > 0 ? 1 / p_.keep : 0, flags_);
  return flags_;
}

}  // namespace foothill::backends::cpu
