
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

void expectCopied(const char* why, const HostTensor& self, int64_t dim, const HostTensor& index,
                  const HostTensor& source, const HostTensor& expected) {
  expectResult(OP(IndexCopy), {self, dim, index, source, blank(self.dtype, self.shape)}, expected, why);
  expectResult(OP(InplaceIndexCopy), {self, dim, index, source}, expected, why);
}

void expectAdded(const char* why, const HostTensor& self, int64_t dim, const HostTensor& index,
                 const HostTensor& source, const HostScalar& alpha, const HostTensor& expected) {
  expectResult(OP(IndexAdd), {self, dim, index, source, alpha, blank(self.dtype, self.shape)}, expected, why);
}

TEST(IndexCopy, ReplacesSlices) {
  const HostTensor self = counting(kF32, {3, 2});
  expectCopied("rows", self, 0, i64({2, 0}), counting(kF32, {2, 2}, 10), f32({12, 13, 2, 3, 10, 11}, {3, 2}));
  expectCopied("columns", self, -1, i32({1}), counting(kF32, {3, 1}, 10), f32({0, 10, 2, 11, 4, 12}, {3, 2}));
  expectCopied("the last duplicate wins", f32({1, 2}), 0, i32({0, 0, 0}), f32({7, 8, 9}), f32({9, 2}));
  expectCopied("a rank 0 index and source", f32({1, 2}), 0, i32({1}, {}), f32({7}, {}), f32({1, 7}));
  expectCopied("a rank 0 self", f32({1}, {}), -1, i32({0}), f32({7}), f32({7}, {}));
  expectCopied("an empty index", self, 0, blank(kI32, {0}), blank(kF32, {0, 2}), self);
  expectCopied("empty slices", blank(kF32, {3, 0}), 0, i32({1}), blank(kF32, {1, 0}), blank(kF32, {3, 0}));
  for (const aclDataType dtype : {kBool, kU8, kI8, kI16, kI32, kU32, kI64, kU64, kF16, kBF16, kF64, kC64, kC128}) {
    expectCopied("", tensorOf(dtype, {1, 0}), 0, i32({1}), tensorOf(dtype, {1}), tensorOf(dtype, {1, 1}));
  }
}

TEST(IndexAdd, AddsScaledSlices) {
  const HostTensor self = counting(kF32, {3, 2});
  const HostTensor twice = i32({0, 0});
  expectAdded("rows", self, 0, i64({2, 0, 2}), counting(kF32, {3, 2}, 10), 1, f32({12, 14, 2, 3, 28, 31}, {3, 2}));
  expectAdded("columns", self, 1, i32({1}), counting(kF32, {3, 1}, 10), -0.5, f32({0, -4, 2, -2.5, 4, -1}, {3, 2}));
  expectAdded("rank 0", f64({1}, {}), 0, i32({0}, {}), f64({7}, {}), 2, f64({15}, {}));
  expectAdded("an empty index", self, 0, blank(kI32, {0}), blank(kF32, {0, 2}), 2, self);
  expectAdded("alpha takes the type of self", i32({1}), 0, twice, i32({10, 20}), 2.9, i32({61}));
  expectAdded("even F16", f16({-2048}), 0, i32({0}), f16({1}), 2049, f16({0}));
  expectAdded("each product is rounded", f16({-3072}), 0, i32({0}), f16({1025}), 3, f16({4}));
  expectAdded("and not fused", f32({-1}), 0, i32({0}), f32({1 + 0x1p-13}), 1 - 0x1p-13, f32({0}));
  expectAdded("sums of F16 are kept in F32", f16({2048}), 0, twice, f16({1, 1}), 1, f16({2050}));
  expectAdded("alpha 0 still multiplies", f32({1}), 0, i32({0}), f32({kInf}), 0, f32({kNaN}));
  expectAdded("integers wrap", i8({100}), 0, twice, i8({50, 1}), 2, i8({-54}));
  expectAdded("BOOL is OR", bools({0, 0, 1}), 0, i32({0, 1, 2}), bools({0, 1, 0}), true, bools({0, 1, 1}));
  expectAdded("of an AND", bools({0, 1}), 0, i32({0, 1}), bools({1, 1}), false, bools({0, 1}));
  for (const aclDataType dtype : {kU8, kI16, kI64, kBF16}) {
    expectAdded("", tensorOf(dtype, {1, 2}), 0, twice, tensorOf(dtype, {3, 4}), 2, tensorOf(dtype, {15, 2}));
  }
}

TEST(IndexUpdate, SourceMayBeSelf) {
  const DeviceTensor copied = upload(f32({1, 2, 3}));
  expectResultIn(kDense, OP(InplaceIndexCopy), {copied, 0, i32({1, 2, 0}), copied}, f32({3, 1, 2}));
  for (const int alpha : {1, 2}) {
    const DeviceTensor added = upload(f32({1, 2, 3}));
    expectResultIn(kDense, OP(IndexAdd), {added, 0, i32({1, 2, 0}), added, alpha, added},
                   f32({1 + 3 * alpha, 2 + alpha, 3 + 2 * alpha}));
  }
}

TEST(IndexUpdate, ABadIndexIsAFault) {
  const HostTensor self = counting(kF32, {3, 2});
  const HostTensor source = counting(kF32, {2, 2}, 10);
  for (const int bad : {3, -1}) {
    const std::vector<std::string> words{"position 1 is " + std::to_string(bad), "from 0 to 2"};
    expectFault(OP(IndexCopy), {self, 0, i32({0, bad}), source, blank(kF32, {3, 2})}, words);
    expectFault(OP(InplaceIndexCopy), {self, 0, i64({0, bad}), source}, words);
    expectFault(OP(IndexAdd), {self, 0, i64({0, bad}), source, 2, blank(kF32, {3, 2})}, words);
  }
  expectFault(OP(InplaceIndexCopy), {blank(kF32, {0, 2}), 0, i32({0, 0}), source}, {"axis is empty"});
}

TEST(IndexUpdate, Refusals) {
  const HostTensor self = blank(kF32, {3, 2});
  const HostTensor index = blank(kI32, {2});
  const HostTensor source = blank(kF32, {2, 2});
  const HostTensor wide = blank(kU16, {2});
  const Descriptor deep{kF32, Shape(9, 2)};
  // The arguments of IndexCopy.
  const std::pair<Args, std::vector<std::string>> rows[] = {
      {{wide, 0, index, wide, wide}, {"has dtype UINT16"}},
      {{self, 0, blank(kI8, {2}), source, self}, {"index has dtype INT8"}},
      {{self, 0, index, blank(kF16, {2, 2}), self}, {"source has dtype FLOAT16"}},
      {{self, 0, index, source, blank(kF64, {3, 2})}, {"out", "has dtype DOUBLE"}},
      {{self, 0, index, source, source}, {"out", "has shape [2, 2]", "[3, 2]"}},
      {{self, 0, blank(kI32, {2, 1}), source, self}, {"index has rank 2"}},
      {{self, 0, index, blank(kF32, {2}), self}, {"source has rank 1"}},
      {{self, 2, index, source, self}, {"dim is 2", "from -2 to 1"}},
      {{self, 0, index, blank(kF32, {2, 1}), self}, {"source has shape [2, 1]", "axis 1"}},
      {{self, 0, blank(kI32, {0}), source, self}, {"index has shape [0]", "2 elements"}},
      {{deep, 0, index, deep, deep}, {"rank 9"}},
  };
  const auto withAlpha = [](Args args) {
    args.insert(args.end() - 1, 1);
    return args;
  };
  for (const auto& [args, fragments] : rows) {
    expectRefusal(OP(IndexCopy), args, kInvalid, fragments);
    expectRefusal(OP(IndexAdd), withAlpha(args), kInvalid, fragments);
  }
  for (const auto& [position, name] : {std::pair{0, "self"}, {2, "index"}, {3, "source"}, {4, "out"}}) {
    Args args{self, 0, index, source, self};
    args[position] = nullptr;
    expectRefusal(OP(IndexCopy), args, kNull, {name});
    expectRefusal(OP(IndexAdd), withAlpha(args), kNull, {name});
  }
  const HostTensor complex = blank(kC64, {2});
  const Descriptor labelled{.dtype = kF32, .shape = {3, 2}, .format = ACL_FORMAT_NCHW};
  expectRefusals({
      {"", OP(InplaceIndexCopy), {nullptr, 0, index, source}, kNull, {"selfRef"}},
      {"", OP(IndexCopy), {self, 0, index, source, labelled}, kInvalid, {"outRef has format 0", "selfRef, 2"}},
      {"", OP(IndexAdd), {self, 0, index, source, nullptr, self}, kNull, {"alpha"}},
      {"", OP(IndexAdd), {complex, 0, index, complex, 1, complex}, kInvalid, {"self has dtype COMPLEX64"}},
      {"", OP(IndexAdd), {self, 0, index, source, HostScalar(kC64, 1), self}, kInvalid, {"alpha has dtype COMPLEX64"}},
  });
}

}  // namespace
}  // namespace foothill::test
