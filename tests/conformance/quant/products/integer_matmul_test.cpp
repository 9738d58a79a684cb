#include "tests/support/generator.h"
#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// The sums are 19, 22, 43 and 50.
Named twoByTwo() { return {{"x1", i8({1, 2, 3, 4}, {2, 2})}, {"x2", i8({5, 6, 7, 8}, {2, 2})}, {"x2Scale", f32({1})}}; }

// 0.5 as a packed scale, with an offset.
HostTensor packedHalf(int64_t offset) { return i64({0x4000'3F00'0000 | (offset & 0x1FF) << 37}); }

TEST(QuantMatmul, Rows) {
  for (const Op& op : {OP(QuantMatmulV5), OP(QuantMatmulWeightNz)}) {
    const auto expect = [&](const Named& changes, const char* why) {
      expectRow(op, twoByTwo().with(changes), {}, why);
    };
    expect({{"x2Scale", f32({2, 0.5})}, {"bias", i32({1, 2})}, {"out", f16({40, 12, 88, 26}, {2, 2})}},
           "an integer bias comes before the scale");
    expect({{"x2Scale", bf16({2, 0.5})},
            {"x1Scale", f32({1, -2})},
            {"bias", f32({1, 2})},
            {"out", bf16({39, 13, -171, -48}, {2, 2})}},
           "any other comes after both");
    expect({{"x2Scale", f32({9})}, {"bias", i32({1, 2})}, {"out", i32({20, 24, 44, 52}, {2, 2})}},
           "sums are not scaled");
    expect({{"x2Scale", packedHalf(-3)}, {"out", i8({6, 8, 18, 22}, {2, 2})}}, "ties go to even");
    expect({{"x2Scale", packedHalf(105)}, {"x2Offset", f32({105.3})}, {"out", i8({114, 116, 126, 127}, {2, 2})}},
           "torch_npu gives an offset both ways, and it counts once");
    expect({{"transposeX1", true}, {"out", f32({26, 30, 38, 44}, {2, 2})}}, "");
    expect({{"transposeX2", true}, {"out", f32({17, 23, 39, 53}, {2, 2})}}, "");
    expect({{"x1Offset", blank(kBF16, {0})}, {"yOffset", blank(kBF16, {0})}, {"out", bf16({19, 22, 43, 50}, {2, 2})}},
           "as torch_npu leaves them out");
    expect({{"x1", i8({1, 2, 3, 4}, {2, 1, 2})},
            {"bias", i32({1, 2, 3, 4}, {2, 1, 2})},
            {"out", f16({20, 24, 46, 54}, {2, 1, 2})}},
           "a bias for each of a batch");
    expect({{"x1", e4m3({0x38, 0x40}, {1, 2})},
            {"x2", e5m2({0x3C, 0xC2}, {2, 1})},
            {"x2Scale", f32({2})},
            {"x1Scale", f32({3})},
            {"out", f32({-30}, {1, 1})}},
           "1 and 2 times 1 and -3");
  }
}

TEST(QuantMatmul, FourBitCodes) {
  // A row of 1, 2, -1 and zeros, and columns that begin 1, 2, 3 and -8, 7, 0.
  const DeviceTensor columns = upload(i32({0x321, 0x078}, {2, 1})).view({{1, 2}, {1, 1}});
  const Named words{{"x1", i32({0xF21}, {1, 1})}, {"x2", columns}, {"x2Scale", f32({2, 3})}};
  for (const Op& op : {OP(QuantMatmulV5), OP(QuantMatmulWeightNz)}) {
    expectRowIn(kDense, op, words.with({{"bias", i32({1, 1})}, {"out", f16({6, 21}, {1, 2})}}).of(op));
    const Named grouped{{"x2Scale", f32({2, 3, 5, 7}, {2, 2})},
                        {"x2Offset", f16({1, 0, 9, 9}, {2, 2})},
                        {"x1Scale", f32({0.5}, {1, 1})},
                        {"groupSize", 0x1'0001'0004},
                        {"out", f16({0, 9}, {1, 2})}};
    expectRowIn(kDense, op, words.with(grouped).of(op), {}, "a zero point is taken off the weights");
    const Named bytes{{"x1", i8({9, 10, 7, 8, 8, 8, 8, 8}, {1, 8})},
                      {"yOffset", f32({1, 2})},
                      {"x1Scale", f32({2}, {1, 1})},
                      {"out", f16({10, 40}, {1, 2})}};
    expectRowIn(kDense, op, words.with(bytes).of(op), {}, "INT8 values count from 8");
    expectRefusal(op, words.with(bytes).with("yOffset", nullptr), {"yOffset"});
    const Named pairs{{"x1", nibbles(ACL_INT4, {1, -2}, {1, 2})},
                      {"x2", nibbles(ACL_INT4, {7, -8, 3, 1}, {2, 2})},
                      {"x2Scale", f32({1})},
                      {"out", f16({1, -10}, {1, 2})}};
    expectRowIn(kDense, op, pairs.of(op));
  }
}

TEST(QuantMatmul, NoStepSaturates) {
  for (const int64_t rows : {1, 9}) {
    for (const Layout layout : {kDense, kTransposed}) {
      for (const auto& [left, right] : {std::pair(-128, -128), std::pair(-128, 127), std::pair(127, 127)}) {
        const Named call{{"x1", full(kI8, {rows, 4096}, left)},
                         {"x2", full(kI8, {4096, 9}, right)},
                         {"x2Scale", f32({1})},
                         {"out", full(kI32, {rows, 9}, left * right * 4096)}};
        expectRowIn(layout, OP(QuantMatmulV5), call.of(OP(QuantMatmulV5)));
      }
    }
  }
}

// Around the widths of vectors, tiles and slabs.
TEST(QuantMatmul, SumsAreExactInEveryShape) {
  Generator generator(8);
  const auto bytes = [&](const Shape& shape) {
    HostTensor tensor = blank(kI8, shape);
    for (uint8_t& byte : tensor.bytes) byte = static_cast<uint8_t>(generator.bits());
    return tensor;
  };
  const int64_t sizes[][3] = {{1, 1, 1},    {1, 131, 70},   {8, 67, 130}, {70, 35, 2},
                              {13, 19, 67}, {10, 1350, 17}, {50, 16, 33}};
  for (const auto& [rows, depth, columns] : sizes) {
    const HostTensor a = bytes({rows, depth});
    const HostTensor b = bytes({depth, columns});
    const std::vector<int8_t> left = a.as<int8_t>();
    const std::vector<int8_t> right = b.as<int8_t>();
    std::vector<int32_t> sums(rows * columns);
    for (int64_t i = 0; i < rows * columns; ++i) {
      for (int64_t k = 0; k < depth; ++k) sums[i] += left[i / columns * depth + k] * right[k * columns + i % columns];
    }
    const Named call{
        {"x1", a}, {"x2", b}, {"x2Scale", f32({1})}, {"out", fromBits(kI32, sums).reshaped({rows, columns})}};
    for (const Layout layout : {kDense, kTransposed, kStrided})
      expectRowIn(layout, OP(QuantMatmulV5), call.of(OP(QuantMatmulV5)));
  }
}

TEST(QuantMatmul, Refusals) {
  const auto expectNamed = [](const Named& changes, const char* fragment) {
    expectRefusal(OP(QuantMatmulV5), twoByTwo().with("out", blank(kF16, {2, 2})).with(changes), {fragment});
  };
  expectNamed({{"x2", blank(kI8, {3, 2})}}, "x2 has shape [3, 2]");
  expectNamed({{"x2", blank(kE4M3, {2, 2})}}, "x2 has dtype");
  expectNamed({{"x2Scale", blank(kF32, {3})}}, "x2Scale");
  expectNamed({{"x2Scale", blank(kF32, {3, 2})}}, "x2Scale");
  expectNamed({{"x1Scale", blank(kF32, {3})}}, "x1Scale");
  expectNamed({{"bias", blank(kI32, {1, 1, 2})}}, "bias");
  expectNamed({{"groupSize", 0x80'0080'0080}}, "groupSize");
  expectNamed({{"yOffset", f32({1, 1})}}, "yOffset");
  expectNamed({{"groupSize", 1}}, "groupSize");
  expectNamed({{"x1Scale", f32({1, 1})}, {"out", blank(kI32, {2, 2})}}, "INT32");
}

TEST(Chip910BQuantMatmul, TakesOnlyItsCombinations) {
  const Named call = twoByTwo().with("out", blank(kF16, {2, 2}));
  expectRefusal(OP(QuantMatmulV5), call.with("x2Scale", bf16({1})), {"x2Scale has dtype BF16"});
  expectRefusal(OP(QuantMatmulV5), call.with("x2Offset", f32({1})), {"out has dtype FLOAT16", "x2Offset"});
  expectRefusal(OP(QuantMatmulV5), call.with("bias", f32({1, 1})), {"bias has dtype FLOAT"});
  const Named wide = call.with("out", Descriptor{kF16, {2, 65536}});
  expectRefusal(OP(QuantMatmulV5), wide.with("x2", Descriptor{kI8, {2, 65536}}), {"x2", "65535"});
  expectAccepted(OP(QuantMatmulV5), wide.with("x2", Descriptor{kI8, {2, 65536}, {1, 2}}));
}

TEST(TransQuantParam, Rows) {
  constexpr int64_t kMark = int64_t{1} << 46;
  // Just below and on a tie between two 19-bit scales, and a negative one.
  const HostTensor scales = fromBits(kF32, std::vector<uint32_t>{0x3F802FFF, 0x3F803000, 0xBF801000});
  expectRow(OP(TransQuantParamV2),
            {scales, nullptr, i64({kMark | 0x3F802000, kMark | 0x3F802000, kMark | 0xBF800000})});
  expectRow(OP(TransQuantParamV3),
            {scales, f32({0}), 1, u64({kMark | 0x3F802000, kMark | 0x3F804000, kMark | 0xBF800000})});
  const auto one = [](int64_t field) { return kMark | 0x3F800000 | field << 37; };
  expectRow(OP(TransQuantParamV2),
            {f32({1}), f32({2.5, -1, 300, -300}), i64({one(2), one(0x1FF), one(0xFF), one(0x100)})});
  expectRefusal(OP(TransQuantParamV2), {scales, f32({1, 2}), blank(kI64, {3})}, kInvalid, {"offset"});
}

}  // namespace
}  // namespace foothill::test
