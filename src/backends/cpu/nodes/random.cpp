#include <cstring>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/random/philox.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kBytesPerRandomWord = 16;

// Shares `count` words among threads in whole batches, as body(begin, end, seed, offset).
template <class Body>
const char* forRandomWords(const Job& job, int64_t count, const Body& body) {
  uint64_t seed = 0;
  uint64_t offset = 0;
  std::memcpy(&seed, job.inputs[node::RandomBits::seed].data, sizeof seed);
  std::memcpy(&offset, job.inputs[node::RandomBits::offset].data, sizeof offset);
  forRanges(divideUp(count, kPhiloxBatch), saturatedProduct(count, kBytesPerRandomWord),
            [&](int64_t begin, int64_t end) {
              body(begin * kPhiloxBatch, std::min(end * kPhiloxBatch, count), seed, offset);
            });
  return "philox";
}

const char* randomBits(const Job& job) {
  const View& words = job.outputs[0];
  return forRandomWords(job, words.shape[0], [&](int64_t begin, int64_t end, uint64_t seed, uint64_t offset) {
    philox(words.data, begin, end, seed, offset);
  });
}

const char* randomMask(const Job& job) {
  const View& mask = job.outputs[0];
  const auto limit = static_cast<int32_t>(job.attributes[node::RandomMask::limit]);
  return forRandomWords(job, mask.shape[0] * 8, [&](int64_t begin, int64_t end, uint64_t seed, uint64_t offset) {
    philoxMask(mask.data + begin / 8, begin, end, seed, offset, limit);
  });
}

const char* shuffle(const Job& job) {
  constexpr int64_t kPicksAhead = 32;
  const auto picks = Dense<int64_t>::reading(job.inputs[node::Shuffle::picks]),
             list = Dense<int64_t>::writing(job.outputs[0]);
  const int64_t* const pick = picks.data();
  int64_t* const places = list.data();
  for (int64_t step = 0, count = job.outputs[0].shape[0]; step < count; ++step) {
    __builtin_prefetch(places + pick[std::min(step + kPicksAhead, count - 1)], 1);
    places[step] = step;
    std::swap(places[step], places[pick[step]]);
  }
  list.finish();
  return "shuffle";
}

}  // namespace

const NodeTraits traits::kRandomBits{.run = randomBits};
const NodeTraits traits::kShuffle{.run = shuffle};
const NodeTraits traits::kRandomMask{.run = randomMask};

}  // namespace foothill::backends::cpu
