#include "triton/ir/reader.h"

#include <gtest/gtest.h>

#include <random>

#include "triton/lower/translate.h"

namespace foothill::triton {
namespace {

const std::string kKernel = R"(#here = loc("my kernels/a.py":7:0)
"builtin.module"() ({
  "tt.func"() <{function_type = (!tt.ptr<f16>, i32) -> (), sym_name = "sample", sym_visibility = "public"}> ({
  ^bb0(%x: !tt.ptr<f16> loc("x"(#here)), %n: i32 loc("n"(#here))):
    %0 = "arith.constant"() <{value = 0 : i32}> : () -> i32 loc(unknown)
    %w = "arith.constant"() <{value = 16 : i64}> : () -> i64
    %z = "arith.constant"() <{value = dense<0.0e+00> : tensor<16x16xf32>}> : () -> tensor<16x16xf32>
    %l = "arith.constant"() <{value = dense<[1, -2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %id = "tt.get_program_id"() <{axis = 0 : i32}> : () -> i32 loc(#here)
    %c = "arith.cmpi"(%id, %n) <{predicate = 4 : i64}> : (i32, i32) -> i1
    "cf.cond_br"(%c)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb1:  // pred: ^bb0
    "tt.return"() : () -> ()
  ^bb2:
    %p = "tt.make_tensor_ptr"(%x, %w, %w, %w, %w, %0, %0) : (!tt.ptr<f16>) -> !tt.ptr<tensor<16x16xf16>>
    %f:2 = "scf.for"(%0, %n, %n, %p, %z) ({
    ^bb0(%k: i32, %q: !tt.ptr<tensor<16x16xf16>>, %s: tensor<16x16xf32>):
      %a = "tt.load"(%q) <{boundaryCheck = array<i32: 0, 1>, padding = 1 : i32}> : () -> tensor<16x16xf16>
      %t = "tt.trans"(%a) <{order = array<i32: 1, 0>}> : () -> tensor<16x16xf16>
      %d = "tt.dot"(%a, %t, %s) : () -> tensor<16x16xf32>
      %m = "tt.advance"(%q, %0, %n) : () -> !tt.ptr<tensor<16x16xf16>>
      "scf.yield"(%m, %d) : () -> ()
    }) : () -> (!tt.ptr<tensor<16x16xf16>>, tensor<16x16xf32>)
    %r = "tt.reduce"(%f#1) <{axis = 1 : i32}> ({
    ^bb0(%u: f32, %v: f32):
      %g = "arith.addf"(%u, %v) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      "tt.reduce.return"(%g) : (f32) -> ()
    }) : (tensor<16x16xf32>) -> tensor<16xf32>
    %e = "math.exp"(%r) : (tensor<16xf32>) -> tensor<16xf32> loc(callsite(#library at #call))
    %h = "arith.truncf"(%e) : (tensor<16xf32>) -> tensor<16xf16>
    %i = "tt.make_range"() <{end = 16 : i32, start = 0 : i32}> : () -> tensor<16xi32>
    %b = "tt.splat"(%x) : (!tt.ptr<f16>) -> tensor<16x!tt.ptr<f16>>
    %o = "tt.addptr"(%b, %i) : () -> tensor<16x!tt.ptr<f16>>
    "tt.store"(%o, %h) : () -> ()
    "tt.print"(%l) <{hex = false, isSigned = array<i32: 1>, prefix = "\22); evil(\0A"}> : () -> ()
    "tt.return"() : () -> ()
  }) {noinline = false} : () -> () loc(#here)
}) {hacc.target = #hacc.target<"Ascend910B3">} : () -> ()
#library = loc("/lib/triton/language/standard.py":50:1)
#call = loc("e"("my kernels/a.py":12:4))
)";

std::string with(std::string text, std::string_view old, std::string_view replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

// Empty if the text is translated. Anything but an Error ends the test.
std::string refusalOf(const std::string& text) {
  try {
    translate(readModule(text));
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Translator, KeepsTheUsersTextOutOfTheCode) {
  const Program program = translate(readModule(kKernel));
  EXPECT_EQ(program.name, "sample");
  ASSERT_EQ(program.parameters.size(), 2U);
  EXPECT_EQ(program.parameters[0].name, "x");
  EXPECT_EQ(program.sites.back().text, "\"); evil(\n");
  for (const char* text : {"evil", "sample", "a.py"}) EXPECT_EQ(program.source.find(text), std::string::npos) << text;
}

TEST(Translator, RefusesByNameAtTheUsersLine) {
  EXPECT_EQ(refusalOf(with(kKernel, "math.exp", "math.new")),
            "my kernels/a.py:12: the kernel sample cannot run, because of math.new: Foothill has no translation of it");
  const struct {
    const char* old;
    const char* replacement;
    const char* reason;
  } cases[] = {
      {"-> tensor<16xf16>", "-> tensor<16xf8E4M3FNUZ>", "the type tensor<16xf8E4M3FNUZ> is not supported"},
      {"-> tensor<16xi32>", "-> tensor<99999x99999xi32>", "a block must have from 1 to"},
      {"[^bb1, ^bb2]", "[^bb0, ^bb2]", "branches form a loop"},
      {"[^bb1, ^bb2]", "[^bb1, ^bb7]", "there is no ^bb7"},
      {"(%o, %h)", "(%o, %d)", "%d is not defined"},
      {"(%o, %h)", "(%o, %l)", "differ in shape"},
      {R"("math.exp"(%r))", R"("tt.call"(%x, %n) <{callee = @sample}>)", "nest more than"},
  };
  for (const auto& [old, replacement, reason] : cases) {
    const std::string refusal = refusalOf(with(kKernel, old, replacement));
    EXPECT_NE(refusal.find(reason), std::string::npos) << refusal;
  }
}

TEST(Translator, RefusesDeepNestingBeforeTheStackRunsOut) {
  std::string regions;
  for (int level = 0; level < 100000; ++level) regions += "\"a\"() ({";
  EXPECT_NE(refusalOf(regions).find("nests more than"), std::string::npos);
  EXPECT_EQ(refusalOf(with(kKernel, "#call = loc(", "#call = loc(#call ")), "");
}

TEST(Translator, RefusesEveryKernelThatIsCutShort) {
  for (size_t length = 0; length < kKernel.find("{hacc"); length += 7) {
    EXPECT_NE(refusalOf(kKernel.substr(0, length)), "") << length;
  }
}

TEST(Translator, SurvivesMalformedInput) {
  constexpr int kTrials = 1500;
  const std::vector<std::vector<std::string>> kinds = {
      {"%x", "%n", "%0", "%w", "%z", "%l", "%p", "%a", "%r", "%i", "%o", "%f#1"},
      {"16", "0", "1", "2", "-1", "4294967296", "9223372036854775807"},
      {"f16", "f32", "i32", "i64", "i1", "f64", "!tt.ptr<f16>"},
      {"tt.load",      "tt.store",   "tt.dot",           "tt.trans",     "tt.splat",       "tt.addptr",
       "tt.reduce",    "math.exp",   "arith.addf",       "tt.join",      "tt.split",       "tt.reshape",
       "tt.broadcast", "tt.cat",     "tt.histogram",     "arith.select", "tensor.extract", "scf.while",
       "scf.if",       "ascend.dot", "ascend.index_put", "ub.poison",    "tt.bitcast",     "tt.atomic_cas"},
      {"(", ")", "{", "}", "<", ">", ",", "\"", ":", "^", "#", "\\", "\n", ""}};
  std::mt19937 random(22);
  int refused = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string text = kKernel;
    for (size_t changes = 1 + random() % 2; changes > 0;) {
      const std::vector<std::string>& kind = kinds[random() % kinds.size()];
      const std::string& old = kind[random() % kind.size()];
      const size_t at = text.find(old, random() % text.size());
      if (at == std::string::npos) continue;
      text.replace(at, old.size(), kind[random() % kind.size()]);
      --changes;
    }
    refused += refusalOf(text).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, kTrials / 2);
  EXPECT_LT(refused, kTrials);
}

}  // namespace
}  // namespace foothill::triton
