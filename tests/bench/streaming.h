// The limit that memory sets: a loop that moves an operator's bytes and computes next to nothing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace foothill::bench {

using Bytes = std::span<uint8_t>;

struct Traffic {
  std::vector<Bytes> reads;
  Bytes written;
  // The written bytes are read too. The loop then leaves them as they are.
  bool inPlace = false;

  [[nodiscard]] size_t total() const;
};

struct LoopStyle {
  bool nonTemporal;
  bool prefetch;
};

// The limit is the best of these.
inline constexpr LoopStyle kLoopStyles[] = {{false, false}, {false, true}, {true, false}, {true, true}};

// Walks all the ranges side by side, each at a pace that suits its length.
void stream(const Traffic& traffic, LoopStyle style, int threads);

}  // namespace foothill::bench
