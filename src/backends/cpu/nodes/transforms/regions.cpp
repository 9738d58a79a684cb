#include <algorithm>
#include <vector>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/updates.h"

namespace foothill::backends::cpu {
namespace {

struct Link {
  int64_t source;
  float weight;
};
using Links = std::vector<std::vector<Link>>;

// Calls visit(region, bin, pixel, weight) for each of the weights [R, bins, pixels] that is not 0.
template <class Visit>
void forEachWeight(const View& view, const Visit& visit) {
  const auto weights = Dense<float>::reading(view);
  const float* next = weights.data();
  for (int64_t region = 0; region < view.shape[0]; ++region) {
    for (int64_t bin = 0; bin < view.shape[1]; ++bin) {
      for (int64_t pixel = 0; pixel < view.shape[2]; ++pixel, ++next) {
        if (*next != 0) visit(region, bin, pixel, *next);
      }
    }
  }
}

// Each line of the result, [W or Q, C], belongs to one thread, and takes its terms in a fixed order.
const char* runRegions(const Job& job) {
  using Node = node::Regions;
  const bool transposed = job.attributes[Node::transposed] != 0;
  const Dims from = job.inputs[Node::x].shape, to = job.outputs[0].shape;
  const Dims images = transposed ? to : from, bins = transposed ? from : to;
  const auto x = Dense<float>::reading(job.inputs[Node::x]), y = Dense<float>::writing(job.outputs[0]);
  const auto image = Dense<int64_t>::reading(job.inputs[Node::image]);

  Links lines(static_cast<size_t>(to[0] * to[1]));
  forEachWeight(job.inputs[Node::rows], [&](int64_t region, int64_t bin, int64_t pixel, float weight) {
    const int64_t binLine = region * bins[1] + bin, imageLine = image[region] * images[1] + pixel;
    lines[transposed ? imageLine : binLine].push_back({transposed ? binLine : imageLine, weight});
  });
  Links columns(static_cast<size_t>(bins[0] * bins[2]));
  forEachWeight(job.inputs[Node::columns], [&](int64_t region, int64_t bin, int64_t pixel, float weight) {
    columns[region * bins[2] + bin].push_back({pixel, weight});
  });

  constexpr int64_t kBytesPerBin = 64;
  const int64_t channels = to[3];
  forRanges(std::ssize(lines), saturatedProduct(elementCount(bins), kBytesPerBin), [&](int64_t begin, int64_t end) {
    for (int64_t line = begin; line < end; ++line) {
      float* const target = &y[line * to[2] * channels];
      std::fill_n(target, to[2] * channels, 0.0F);
      for (const auto [sourceLine, rowWeight] : lines[line]) {
        const float* const source = &x[sourceLine * from[2] * channels];
        const int64_t region = (transposed ? sourceLine : line) / bins[1];
        for (int64_t bin = 0; bin < bins[2]; ++bin) {
          for (const auto [pixel, weight] : columns[region * bins[2] + bin]) {
            addScaled(target + (transposed ? pixel : bin) * channels, source + (transposed ? bin : pixel) * channels,
                      rowWeight * weight, channels);
          }
        }
      }
    }
  });
  y.finish();
  return "lines";
}

}  // namespace

const NodeTraits traits::kRegions{.run = runRegions};

}  // namespace foothill::backends::cpu
