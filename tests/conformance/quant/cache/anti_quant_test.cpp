
#include "tests/support/byte_formats.h"
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

void expectRestored(const char* why, const Arg& x, const Arg& scale, const Arg& offset, const HostTensor& expected,
                    bool sqrtMode = false) {
  expectResult(OP(AscendAntiQuant), {x, scale, offset, expected.dtype, sqrtMode, blank(expected.dtype, expected.shape)},
               expected, why);
}

TEST(AntiQuant, Arithmetic) {
  const HostTensor x = i8({-128, 3, 127});
  expectRestored("the offset is added first", x, f32({0.5}), f32({1}), f16({-63.5, 2, 64}));
  expectRestored("no offset", x, bf16({2}), nullptr, bf16({-256, 6, 254}));
  expectRestored("sqrtMode squares the scale", x, bf16({-2}), bf16({1}), f16({-508, 16, 512}), true);
  expectRestored("before it multiplies", i8({0}), f32({1e30}), nullptr, bf16({kNaN}), true);
  expectRestored("all in F32", i8({1}), f32({3}), f32({2048}), f16({6148}));
  expectRestored("overflow", x, f32({1000}), nullptr, f16({-kInf, 3000, kInf}));
  expectRestored("the sign of zero", e5m2({0x80, 0}), f32({1}), nullptr, f16({-0.0, 0.0}));
  expectRestored("rank 0", i8({3}, {}), f32({2}), f32({1}), f16({8}, {}));
  expectRestored("empty", blank(kI8, {0, 2}), f32({1, 2}), nullptr, blank(kF16, {0, 2}));
}

TEST(AntiQuant, FormsOfScale) {
  const HostTensor x = counting(kI8, {2, 3}, 1);
  const HostTensor byColumn = f16({2, 30, 400, 5, 60, 700}, {2, 3});
  const HostTensor byRow = f16({2, 3, 4, 60, 70, 80}, {2, 3});
  for (const Shape& shape : {Shape{3}, Shape{1, 3}}) {
    expectRestored("columns", x, f32({1, 10, 100}, shape), full(kF32, shape, 1), byColumn);
  }
  for (const Shape& shape : {Shape{2}, Shape{2, 1}}) {
    expectRestored("rows", x, f32({1, 10}, shape), f32({1, 2}, shape), byRow);
  }
  for (const Shape& shape : {Shape{}, Shape{1}, Shape{1, 1}}) {
    expectRestored("one for all", x, f32({2}, shape), nullptr, f16({2, 4, 6, 8, 10, 12}, {2, 3}));
  }
  const HostTensor square = full(kI8, {2, 2, 2}, 1);
  expectRestored("a list that fits both axes means columns", square, f32({1, 2}), nullptr,
                 f16({1, 2, 1, 2, 1, 2, 1, 2}, square.shape));
  expectRestored("unless its shape says rows", square, f32({1, 2}, {1, 2, 1}), nullptr,
                 f16({1, 1, 2, 2, 1, 1, 2, 2}, square.shape));
}

TEST(AntiQuant, FourBitIntegers) {
  const HostTensor fields = f16({0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1});
  const HostTensor words = fromBits(kI32, std::vector<uint32_t>{0x76543210, 0xFEDCBA98});
  expectRestored("eight to a word", words, f32({1}), nullptr, fields);
  expectRestored("in rows", words.reshaped({2, 1}), full(kF32, {8}, 1), nullptr, fields.reshaped({2, 8}));
  expectRestored("rank 0", i32({0x21}, {}), counting(kF32, {8}, 1), f32({0, 0, 1, 1, 1, 1, 1, 2}),
                 f16({1, 4, 3, 4, 5, 6, 7, 16}));

  const DeviceTensor bytes = upload(fromBits(kU8, words.bytes));
  const auto nibbles = [&](const Shape& shape, int64_t offset) {
    return Descriptor{.dtype = ACL_INT4, .shape = shape, .offset = offset, .data = bytes.data()};
  };
  expectRestored("two to a byte", nibbles({4, 4}, 0), f32({1}), nullptr, fields.reshaped({4, 4}));
  expectRestored("an offset counts elements", nibbles({4}, 6), f32({2}), nullptr, f16({12, 14, -16, -14}));
}

TEST(AntiQuant, EveryCode) {
  for (const aclDataType dtype : {kI8, kE4M3, kE5M2, kHiF8}) {
    const HostTensor codes = fromBits(dtype, counting(kU8, {256}).bytes);
    for (const aclDataType result : {kF16, kBF16}) {
      HostTensor plain = blank(result, {256});
      HostTensor scaled = plain;
      for (const uint8_t code : codes.bytes) {
        plain.set(code, valueOfCode(dtype, code));
        scaled.set(code, (valueOfCode(dtype, code) + 0.3F) * 1.7F);
      }
      expectRestored(nameOf(dtype), codes, f32({1}), nullptr, plain);
      expectRestored(nameOf(dtype), codes, f32({1.7F}), f32({0.3F}), scaled);
    }
  }
}

TEST(AntiQuant, Refusals) {
  const Op op = OP(AscendAntiQuant);
  const HostTensor x = blank(kI8, {2, 4});
  const HostTensor y = blank(kF16, {2, 4});
  const HostTensor one = f32({1});
  const HostTensor floats = blank(kE4M3, {2, 4});
  const HostTensor words = blank(kI32, {2, 4});
  const auto refusesScale = [&](const Shape& shape) {
    return RefusalRow{"",
                      op,
                      {x, blank(kF32, shape), nullptr, kF16, false, y},
                      kInvalid,
                      {"scale has shape " + toString(shape), "[2, 4]"}};
  };
  const auto refusesX = [&](const Descriptor& tensor, const char* fragment) {
    return RefusalRow{
        "", op, {tensor, one, nullptr, kF16, false, Descriptor{kF16, tensor.shape}}, kInvalid, {"x has", fragment}};
  };
  expectRefusals({
      {"", op, {nullptr, one, one, kF16, false, y}, kNull, {"x is null"}},
      {"", op, {x, nullptr, one, kF16, false, y}, kNull, {"scale"}},
      {"", op, {x, one, one, kF16, false, nullptr}, kNull, {"y is null"}},
      {"", op, {x, one, one, kF32, false, blank(kF32, {2, 4})}, kInvalid, {"y has dtype FLOAT,"}},
      {"", op, {x, f16({1}), nullptr, kF16, false, y}, kInvalid, {"scale has dtype FLOAT16"}},
      {"", op, {x, one, bf16({1}), kF16, false, y}, kInvalid, {"offset has dtype BF16"}},
      {"", op, {x, one, one, kBF16, false, y}, kInvalid, {"dstType is 27", "must be 1"}},
      {"", op, {floats, bf16({1}), nullptr, kF16, false, y}, kInvalid, {"scale has dtype BF16", "FLOAT8_E4M3FN"}},
      {"", op, {floats, one, nullptr, kF16, true, y}, kInvalid, {"sqrtMode is true"}},
      {"", op, {x, one, one, kF16, false, blank(kF16, {8})}, kInvalid, {"y has shape [8]", "[2, 4]"}},
      {"", op, {words, one, one, kF16, false, y}, kInvalid, {"y has shape [2, 4]", "times 8"}},
      {"", op, {x, one, f32({1, 2}), kF16, false, y}, kInvalid, {"offset has shape [2]", "[1]"}},
      refusesScale({0}),
      refusesScale({3}),
      refusesScale({2, 4}),
      refusesScale({1, 2}),
      refusesScale({4, 1}),
      refusesScale({1, 1, 4}),
      refusesX({kU8, {2}}, "dtype UINT8"),
      refusesX({kI8, Shape(9, 1)}, "rank 9"),
      refusesX({ACL_INT4, {2, 3}}, "even"),
      refusesX({ACL_INT4, {2, 2}, {4, 1}}, "contiguous"),
      refusesX({ACL_INT4, {2}, {1}, 1}, "offset 1"),
  });
}

}  // namespace
}  // namespace foothill::test
