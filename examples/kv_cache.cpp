// A quantised KV cache in four formats: prefill, decode at a position of each sequence's own, and read back.
#include <aclnnop/aclnn_ascend_anti_quant.h>
#include <aclnnop/aclnn_cast.h>
#include <aclnnop/aclnn_mul.h>
#include <aclnnop/aclnn_quant_scatter_v2.h>
#include <aclnnop/aclnn_sub.h>

#include <cmath>

#include "example.h"

using namespace example;

namespace {

constexpr int64_t kSequences = 3;
constexpr int64_t kHeads = 2;
constexpr int64_t kCapacity = 32;
constexpr int64_t kChannels = 64;
// Prefill pads every prompt to the longest; decoding overwrites the padding.
constexpr int32_t kPromptLengths[kSequences] = {16, 5, 11};
constexpr int64_t kLongestPrompt = 16;
constexpr int32_t kDecodeSteps = 8;

struct Format {
  const char* name;
  aclDataType dtype;
  const char* roundMode;
  float top;      // the largest value that the scales aim at
  float topStep;  // the gap between codes there
};
// HiFloat8 has its three mantissa bits only below 16.
constexpr Format kFormats[] = {{"INT8", ACL_INT8, "rint", 127, 1},
                               {"E4M3", ACL_FLOAT8_E4M3FN, "rint", 448, 32},
                               {"E5M2", ACL_FLOAT8_E5M2, "rint", 57344, 8192},
                               {"HIFLOAT8", ACL_HIFLOAT8, "round", 15, 1}};

// Each channel swings by its own amplitude, around a quarter of it.
constexpr float kCentre = 0.25F;
float amplitude(int64_t channel) { return 0.5F + static_cast<float>(channel) / 16; }

float key(int64_t lane, int64_t position, int64_t channel) {
  const auto phase = static_cast<float>((lane * kCapacity + position) * kChannels + channel);
  return aclFloat16ToFloat(aclFloatToFloat16(amplitude(channel) * (kCentre + std::sin(phase * 0.7F))));
}

class Cache {
 public:
  Cache(Device& device, const Format& format)
      : device_(device),
        format_(format),
        codes_(device, format.dtype, shape_, std::vector<uint8_t>(kSequences * kHeads * kCapacity * kChannels)) {
    const float reach = format.top - 1;
    for (int64_t channel = 0; channel < kChannels; ++channel) scales_.push_back(amplitude(channel) / reach);
    zeroPoint_ = -std::round(kCentre * reach);
  }

  // Stores `count` positions of each sequence from its start, with zeros for those at or past its end.
  void store(const std::vector<int32_t>& starts, int64_t count, const std::vector<int32_t>& ends) {
    std::vector<float> keys;
    for (int64_t lane = 0; lane < kSequences * kHeads; ++lane) {
      const auto sequence = static_cast<size_t>(lane / kHeads);
      for (int64_t position = starts[sequence]; position < starts[sequence] + count; ++position) {
        for (int64_t c = 0; c < kChannels; ++c) keys.push_back(position < ends[sequence] ? key(lane, position, c) : 0);
      }
    }
    const Tensor<aclFloat16> updates(device_, ACL_FLOAT16, {kSequences, kHeads, count, kChannels}, toFloat16(keys));
    const Tensor<int32_t> indices(device_, ACL_INT32, {kSequences}, starts);
    const Tensor<int32_t> zeroPoints(device_, ACL_INT32, {kChannels},
                                     std::vector<int32_t>(kChannels, static_cast<int32_t>(zeroPoint_)));
    device_.run(aclnnInplaceQuantScatterV2GetWorkspaceSize, aclnnInplaceQuantScatterV2, codes_, indices, updates,
                scales(), zeroPoints, -2, -1, 1, format_.roundMode);
  }

  // (code - zero point) * scale, in one call.
  std::vector<aclFloat16> readFused() {
    const Tensor<aclFloat16> keys(device_, ACL_FLOAT16, shape_);
    device_.run(aclnnAscendAntiQuantGetWorkspaceSize, aclnnAscendAntiQuant, codes_, scales(), everyChannel(-zeroPoint_),
                ACL_FLOAT16, false, keys);
    return keys.read();
  }

  // The same in three calls, and left in F32.
  std::vector<float> readStepwise() {
    const Tensor<float> keys(device_, ACL_FLOAT, shape_);
    device_.run(aclnnCastGetWorkspaceSize, aclnnCast, codes_, ACL_FLOAT, keys);
    device_.run(aclnnInplaceSubGetWorkspaceSize, aclnnInplaceSub, keys, everyChannel(zeroPoint_), Scalar(1));
    device_.run(aclnnInplaceMulGetWorkspaceSize, aclnnInplaceMul, keys, scales());
    return keys.read();
  }

 private:
  Tensor<float> scales() const { return {device_, ACL_FLOAT, {kChannels}, scales_}; }
  Tensor<float> everyChannel(float value) const {
    return {device_, ACL_FLOAT, {kChannels}, std::vector<float>(kChannels, value)};
  }

  Device& device_;
  Format format_;
  std::vector<int64_t> shape_{kSequences, kHeads, kCapacity, kChannels};
  Tensor<uint8_t> codes_;
  std::vector<float> scales_;
  float zeroPoint_;
};

// Prints one line of errors, as shares of each channel's amplitude.
bool tryFormat(Device& device, const Format& format) {
  Cache cache(device, format);
  std::vector<int32_t> lengths(std::begin(kPromptLengths), std::end(kPromptLengths));
  cache.store(std::vector<int32_t>(kSequences), kLongestPrompt, lengths);
  for (int32_t step = 0; step < kDecodeSteps; ++step) {
    const std::vector<int32_t> positions = lengths;
    for (int32_t& length : lengths) ++length;
    cache.store(positions, 1, lengths);
  }

  const std::vector<float> keys = cache.readStepwise();
  double largest = 0;
  double squares = 0;
  double count = 0;
  for (int64_t lane = 0; lane < kSequences * kHeads; ++lane) {
    for (int64_t position = 0; position < lengths[static_cast<size_t>(lane / kHeads)]; ++position) {
      for (int64_t c = 0; c < kChannels; ++c, ++count) {
        const float stored = keys[static_cast<size_t>((lane * kCapacity + position) * kChannels + c)];
        const double error = (stored - key(lane, position, c)) / amplitude(c);
        largest = largerError(largest, error);
        squares += error * error;
      }
    }
  }
  // Half a step, and a little for F32's own rounding.
  const double limit = format.topStep / 2 / (format.top - 1) + 1e-6;
  const bool right = largest <= limit && cache.readFused() == toFloat16(keys);
  std::printf("  %-8s %9.5f %9.5f %9.5f%s\n", format.name, std::sqrt(squares / count), largest, limit,
              right ? "" : " (wrong)");
  return right;
}

}  // namespace

int main() {
  Device device;
  std::printf("KV cache errors, relative to a channel's amplitude:\n  %-8s %9s %9s %9s\n", "", "rms", "largest",
              "limit");
  bool right = true;
  for (const Format& format : kFormats) right &= tryFormat(device, format);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
