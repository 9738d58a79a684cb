#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace foothill::backends::cpu {

// Numbers distinct keys 0, 1, 2... as they first appear, in time and memory that do not depend on their range.
class SlotMap {
 public:
  // Forgets all keys, and makes room for this many.
  void reset(int64_t mostKeys) {
    const uint64_t size = std::bit_ceil(2 * static_cast<uint64_t>(mostKeys));
    shift_ = std::countl_zero(size) + 1;
    table_.assign(size, kVacant);
    keys_.clear();
  }

  int64_t slotOf(int64_t key) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    size_t place = static_cast<uint64_t>(key) * kGoldenRatio >> shift_;
    for (; table_[place] != kVacant; place = (place + 1) & (table_.size() - 1)) {
      if (keys_[static_cast<size_t>(table_[place])] == key) return table_[place];
    }
    table_[place] = static_cast<int64_t>(keys_.size());
    keys_.push_back(key);
    return table_[place];
  }

  // By slot.
  const std::vector<int64_t>& keys() const { return keys_; }

 private:
  static constexpr int64_t kVacant = -1;

  int shift_ = 0;
  std::vector<int64_t> table_;
  std::vector<int64_t> keys_;
};

}  // namespace foothill::backends::cpu
