#include "tests/support/byte_formats.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

namespace foothill::test {
namespace {

// The hexadecimal fields of each line but the heading; other fields are not to be used.
std::vector<std::vector<uint32_t>> hexadecimalRows(const char* table) {
  std::istringstream lines(table);
  std::vector<std::vector<uint32_t>> rows;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("0x")) continue;
    std::istringstream fields(line);
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, ',');) {
      rows.back().push_back(static_cast<uint32_t>(std::strtoul(field.c_str(), nullptr, 16)));
    }
  }
  return rows;
}

float hiFloat8Value(uint8_t code) {
  static const auto kRows = hexadecimalRows(
#include "data/hifloat8.csv.inc"
  );
  return std::bit_cast<float>(kRows.at(code)[1]);
}

struct Level {
  double value;
  uint8_t code;
};

class QuantizerModel {
 public:
  explicit QuantizerModel(const Quantizer& quantizer)
      : dtype_(quantizer.dtype), hybrid_(std::string_view(quantizer.roundMode) == "hybrid") {
    for (uint8_t code = 0; code < 0x80; ++code) {
      if (std::isfinite(valueOfCode(dtype_, code))) levels_.push_back({valueOfCode(dtype_, code), code});
    }
    if (dtype_ == kI8) levels_.push_back({128, 0x80});
    std::sort(levels_.begin(), levels_.end(), [](const Level& a, const Level& b) { return a.value < b.value; });
  }

  uint8_t codeOf(float value) const {
    if (std::isnan(value)) return 0;
    const uint8_t magnitude = nearbyCode(std::fabs(value));
    if (dtype_ == kI8) return static_cast<uint8_t>(value < 0 ? -magnitude : std::min<int>(magnitude, 127));
    const bool hasSign = std::signbit(value) && (magnitude != 0 || dtype_ != kHiF8);
    return hasSign ? magnitude | 0x80 : magnitude;
  }

 private:
  uint8_t nearbyCode(float magnitude) const {
    const Level* below = levels_.data();
    const Level* above = &levels_.back();
    if (magnitude >= above->value) return above->code;
    while (above - below > 1) {
      const Level* middle = below + (above - below) / 2;
      (middle->value <= magnitude ? below : above) = middle;
    }
    const double share = (magnitude - below->value) / (above->value - below->value);
    bool up = share > 0.5 || (share == 0.5 && (dtype_ == kHiF8 || below->code % 2 == 1));
    if (hybrid_ && (magnitude >= 16 || (magnitude < 0.125 && magnitude >= 0x1p-23))) {
      up = share * 0x4000 >= std::bit_cast<uint32_t>(magnitude) % 0x4000;
    }
    return (up ? above : below)->code;
  }

  aclDataType dtype_;
  bool hybrid_;
  std::vector<Level> levels_;  // rising, and not negative
};

}  // namespace

float valueOfCode(aclDataType dtype, uint8_t code) {
  if (dtype == kI8) return static_cast<int8_t>(code);
  if (dtype == kHiF8) return hiFloat8Value(code);
  // E5M2 is the upper half of an F16. E4M3FN has one exponent bit less, a bias smaller by 8, and no infinity.
  if (dtype == kE5M2) return fromF16Bits(static_cast<uint16_t>(code << 8));
  if ((code & 0x7F) == 0x7F) return NAN;
  return fromF16Bits(static_cast<uint16_t>((code & 0x80) << 8 | (code & 0x7F) << 7)) * 256;
}

HostTensor modelQuantize(const Quantizer& quantizer, const HostTensor& updates, const HostTensor& scales,
                         const HostTensor& zeroPoints) {
  const QuantizerModel model(quantizer);
  HostTensor codes = blank(quantizer.dtype, updates.shape);
  const size_t channels = scales.size();
  for (size_t channel = 0; channel < channels; ++channel) {
    const auto scale = static_cast<float>(scales.get(channel).re);
    const bool shifts = !zeroPoints.bytes.empty();
    const float zeroPoint = shifts ? static_cast<float>(zeroPoints.get(channel).re) : 0;
    for (size_t i = channel, count = codes.size(); i < count; i += channels) {
      const float quotient = static_cast<float>(updates.get(i).re) / scale;
      codes.bytes[i] = model.codeOf(shifts ? quotient + zeroPoint : quotient);
    }
  }
  return codes;
}

std::vector<HiFloat8Rounding> hiFloat8Roundings() {
  const auto rows = hexadecimalRows(
#include "data/hifloat8_rounding.csv.inc"
  );
  std::vector<HiFloat8Rounding> roundings;
  roundings.reserve(rows.size());
  for (const auto& row : rows) {
    roundings.push_back({std::bit_cast<float>(row[0]), static_cast<uint8_t>(row[2]), static_cast<uint8_t>(row[3])});
  }
  return roundings;
}

}  // namespace foothill::test
