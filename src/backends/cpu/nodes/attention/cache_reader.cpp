#include "backends/cpu/nodes/attention/cache_reader.h"

namespace foothill::backends::cpu {

CacheReader::CacheReader(const AttentionProblem& p, const ScoreRows& rows)
    : p_(p),
      rows_(rows),
      buffer_(!p.table && p.key.isPlain() && p.value.isPlain() ? 0 : p.blockKeys() * std::max(p.depth, p.width)) {}

int64_t CacheReader::endOfRun(int64_t key) const {
  const int64_t pageKeys = p_.key.codes.shape[2];
  return p_.table != nullptr ? (key / pageKeys + 1) * pageKeys : INT64_MAX;
}

Matrix CacheReader::keyAt(const View& view, int64_t key) const {
  const AttendedSequence& s = rows_.sequence();
  if (p_.table == nullptr) return headOf(view, s.item, rows_.group()).from(s.firstKey + key, 0);
  return headOf(view, p_.pageAt(s.item, key / view.shape[2]), rows_.group()).from(key % view.shape[2], 0);
}

void CacheReader::widen(const CachedRows& cache, KeyRange keys, FloatRows to) const {
  const View& codes = cache.codes;
  const int64_t piece = codes.shape[codes.shape.size() - 1];
  const auto differsByKey = [](const View* view) { return view != nullptr && view->strides[2] != 0; };
  const int64_t keysOfScale = differsByKey(cache.scale) || differsByKey(cache.offset) ? 1 : kMostKeysOfBlock;
  forRunsOf(codes, keys, [&](const Matrix& run, int64_t before, int64_t count) {
    for (int64_t column = 0, columns = 0; column < CachedRows::widthOf(codes); column += columns) {
      columns = std::min(kMaxWidenedColumns, piece - column % piece);
      const auto partOf = [&](const View* view) {
        if (view == nullptr) return Matrix();
        return headOf(*view, rows_.sequence().item, rows_.group()).from(keys.begin + before, column);
      };
      Matrix part = run.from(0, column % piece);
      part.data += column / piece * codes.strides[3] * codes.size();
      widenWeights({part, partOf(cache.scale), partOf(cache.offset), keysOfScale}, {0, 0, count, columns},
                   to.from(before, column));
    }
  });
}

Matrix CacheReader::whole(const CachedRows& cache, KeyRange keys) {
  if (cache.isPlain() && keys.end <= endOfRun(keys.begin)) return keyAt(cache.codes, keys.begin);
  const FloatRows to{buffer_.data(), cache.width()};
  widen(cache, keys, to);
  if (cache.tail != nullptr) widen({*cache.tail}, keys, to.from(0, CachedRows::widthOf(cache.codes)));
  return to.matrix();
}

}  // namespace foothill::backends::cpu
