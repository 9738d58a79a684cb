#include <cstring>

#include "backends/cpu/threads.h"
#include "backends/cpu/traits.h"
#include "kernels/cpu/random/philox.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kBytesPerRandomWord = 16;

const char* randomBits(const Job& job) {
  uint64_t seed = 0;
  uint64_t offset = 0;
  std::memcpy(&seed, job.inputs[node::RandomBits::seed].data, sizeof seed);
  std::memcpy(&offset, job.inputs[node::RandomBits::offset].data, sizeof offset);
  const int64_t count = job.outputs[0].shape[0];
  forRanges(divideUp(count, kPhiloxBatch), saturatedProduct(count, kBytesPerRandomWord),
            [&](int64_t begin, int64_t end) {
              philox(job.outputs[0].data, begin * kPhiloxBatch, std::min(end * kPhiloxBatch, count), seed, offset);
            });
  return "philox";
}

}  // namespace

const NodeTraits traits::kRandomBits{.run = randomBits};

}  // namespace foothill::backends::cpu
