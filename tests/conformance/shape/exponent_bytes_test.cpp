#include "tests/support/harness.h"

namespace foothill::test {
namespace {

HostTensor ofBytes(aclDataType dtype, const std::vector<uint8_t>& bytes) {
  return {dtype, {static_cast<int64_t>(bytes.size() / sizeOf(dtype))}, bytes};
}

TEST(Hans, SplitsOffTheTopBytesAndJoinsThemAgain) {
  const HostTensor x = ofBytes(kF32, {1, 2, 3, 64, 4, 5, 6, 200, 7, 8, 9, 64, 10, 11, 12, 0});
  const HostTensor mantissa = ofBytes(kF32, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  const HostTensor fixed = ofBytes(kF32, {64, 200, 64, 0, 0, 0, 0, 0});
  const HostTensor unused = f32({7});
  HostTensor pdf = full(kI32, {1, 256}, 0);
  pdf.set(0, 1);
  pdf.set(64, 2);
  pdf.set(200, 1);
  expectRowIn(kDense, OP(HansEncode),
              {x, becomes(full(kI32, {1, 256}, 5), pdf), true, true, mantissa, fixed, becomes(unused, unused)});
  expectRow(OP(HansDecode), {mantissa, fixed, unused, pdf, true, x});
}

TEST(Hans, SpillsIntoTheVariablePart) {
  const HostTensor pdf = full(kI32, {256}, 1);
  for (const aclDataType dtype : {kF16, kBF16}) {
    const HostTensor x = ofBytes(dtype, {1, 60, 2, 190, 3, 0, 4, 61});
    const HostTensor mantissa = ofBytes(dtype, {1, 2, 3, 4});
    const HostTensor fixed = ofBytes(dtype, {60, 190});
    const HostTensor var = ofBytes(dtype, {0, 61, 0, 0});
    expectRow(OP(HansEncode), {x, becomes(pdf, pdf), false, false, mantissa, fixed, var});
    expectRow(OP(HansDecode), {mantissa, fixed, var, pdf, false, x});
    expectRefusal(OP(HansEncode), {x, pdf, false, true, mantissa, fixed, var}, kInvalid, {"fixedOut", "reshuff"});
    expectRefusal(OP(HansDecode), {fixed, fixed, var, pdf, false, x}, kInvalid, {"mantissa has 2 bytes"});
  }
}

TEST(Hans, KeepsThePayloadOfANaN) {
  const HostTensor x = run(OP(HansDecode), {ofBytes(kF16, {1, 2}), ofBytes(kF16, {0x7c, 0xfd}), blank(kF16, {0}),
                                            full(kI32, {256}, 1), false, blank(kF16, {2})});
  EXPECT_EQ(x.bytes, (std::vector<uint8_t>{1, 0x7c, 2, 0xfd}));
}

void expectOnlyLongTensors() {
  for (const aclDataType dtype : {kF32, kF16, kBF16}) {
    const HostTensor pdf = blank(kI32, {1, 256});
    const HostTensor room = blank(dtype, {100000});
    const auto mantissaOf = [&](int64_t count) { return blank(dtype, {dtype == kF32 ? count / 4 * 3 : count / 2}); };
    const HostTensor x = blank(dtype, {32768});
    expectAccepted(OP(HansEncode), {x, pdf, true, false, mantissaOf(32768), room, room});
    expectAccepted(OP(HansDecode), {mantissaOf(32768), room, room, pdf, false, x});
    expectRefusal(OP(HansEncode), {blank(dtype, {64}), pdf, true, false, mantissaOf(64), room, room}, kInvalid,
                  {"32768"});
    expectRefusal(OP(HansEncode), {x, pdf, true, false, mantissaOf(32768), x, x}, kInvalid, {"371200"});
  }
}
TEST(Chip910BHans, TakesOnlyLongTensors) { expectOnlyLongTensors(); }
TEST(Chip950Hans, TakesOnlyLongTensors) { expectOnlyLongTensors(); }

}  // namespace
}  // namespace foothill::test
