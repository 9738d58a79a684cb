#include <array>

#include "backends/reference/nodes.h"

namespace foothill::backends {

void runRandomBits(const ReferenceJob& job) {
  const auto seed = job.inputs[0].get({}).as<uint64_t>();
  const auto offset = job.inputs[1].get({}).as<uint64_t>();
  const auto low = [](uint64_t both) { return static_cast<uint32_t>(both); };
  const auto high = [](uint64_t both) { return static_cast<uint32_t>(both >> 32); };
  for (int64_t element = 0; element < job.outputs[0].shape()[0]; ++element) {
    std::array words{low(element / 4), high(element / 4), low(offset), high(offset)};
    for (uint32_t round = 0; round < 10; ++round) {
      const uint64_t first = uint64_t{0xD2511F53} * words[0];
      const uint64_t second = uint64_t{0xCD9E8D57} * words[2];
      words = {high(second) ^ words[1] ^ (low(seed) + round * 0x9E3779B9), low(second),
               high(first) ^ words[3] ^ (high(seed) + round * 0xBB67AE85), low(first)};
    }
    job.outputs[0].set({element}, reference::Element::of(DType::kU32, words[element % 4]));
  }
}

}  // namespace foothill::backends
