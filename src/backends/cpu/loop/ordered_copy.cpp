#include "backends/cpu/loop/ordered_copy.h"

#include "kernels/cpu/move.h"

namespace foothill::backends::cpu {

OrderedCopy::OrderedCopy(const Nest& nest, int size) : outer_(nest), size_(size) {
  outer_.merge();
  columns_ = outer_.take(0);
  rows_ = outer_.take(0);
  if (rows_.extent == 1 && columns_.steps[0] == size && columns_.steps[1] == size) {
    denseBytes_ = static_cast<size_t>(columns_.extent * size);
  }
}

void OrderedCopy::copyStrided(std::byte* target, std::byte* source) const {
  Cursor cursor(outer_, 0);
  for (int64_t left = outer_.count(); left > 0; --left, cursor.advance()) {
    copyGrid({target + cursor.offset(0), rows_.steps[0], columns_.steps[0]},
             {source + cursor.offset(1), rows_.steps[1], columns_.steps[1]}, rows_.extent, columns_.extent, size_);
  }
}

}  // namespace foothill::backends::cpu
