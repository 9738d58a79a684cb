// Each kind of operation, with the options that torch_npu cannot set. tests/torch/test_atb.py has those that it can.
#include "tests/atb/run.h"

namespace foothill::test {
namespace {

using namespace atb::infer;

TEST(Linear, TransposesAndAdds) {
  const HostTensor x = f16({1, 2, 3, 4}, {2, 2}), weight = f16({1, 0, 1, 1, 0, 2}, {3, 2});
  expectResults(LinearParam{}, {x, weight, f16({10, 20, 30}, {1, 3})}, {f16({11, 23, 34, 13, 27, 38}, {2, 3})});
  expectResults(LinearParam{.transposeA = true, .hasBias = false}, {x, weight}, {f16({1, 4, 6, 2, 6, 8}, {2, 3})});
  expectResults(LinearParam{.transposeB = false},
                {x.reshaped({2, 1, 2}), f16({1, 1, 2, 0}, {2, 2, 1}), f32({10, 20}, {2, 1})},
                {f16({13, 26}, {2, 1, 1})});
  expectResults(LinearParam{.hasBias = false, .enAccum = true}, {x, weight, full(kF32, {2, 3}, 4096.5)},
                {f32({4097.5, 4099.5, 4100.5, 4099.5, 4103.5, 4104.5}, {2, 3})});
}

TEST(Linear, ScalesSumsOfCodesAfterTheirBias) {
  const HostTensor x = i8({100, 100}, {1, 2}), weight = i8({100, 100, 1, -2}, {2, 2}), bias = i32({-19990, 4});
  expectResults(LinearParam{.outDataType = ACL_BF16}, {x, weight, bias, f32({0.5, 2})}, {bf16({5, -192}, {1, 2})});
  expectResults(LinearParam{.outDataType = ACL_FLOAT16}, {x, weight, bias, i64({0x3F000000, 0x40000000})},
                {f16({5, -192}, {1, 2})});
}

TEST(Elewise, HasEachFormula) {
  using E = ElewiseParam;
  const HostTensor x = f16({1, -2, 4}), y = f16({1}), a = i8({0, 0, 2, 1}), b = i8({0, 1, 0, 2});
  const struct {
    E::ElewiseType type;
    HostTensors inputs;
    HostTensors wanted;
  } rows[] = {
      {E::ELEWISE_NEG, {x}, {f16({-1, 2, -4})}},
      {E::ELEWISE_COS, {y}, {f16({0.5403023})}},
      {E::ELEWISE_SIN, {y}, {f16({0.8414710})}},
      {E::ELEWISE_TANH, {y}, {f16({0.7615942})}},
      {E::ELEWISE_ADD, {x, y}, {f16({2, -1, 5})}},
      {E::ELEWISE_SUB, {y, x}, {f16({0, 3, -3})}},
      {E::ELEWISE_MUL, {i32({2, 3}, {2, 1}), i32({5, 7})}, {i32({10, 14, 15, 21}, {2, 2})}},
      {E::ELEWISE_REALDIV, {y, x}, {f16({1, -0.5, 0.25})}},
      {E::ELEWISE_LESS, {x, y}, {i8({0, 1, 0})}},
      {E::ELEWISE_GREATER, {x, y}, {i8({0, 0, 1})}},
      {E::ELEWISE_EQUAL, {x, y}, {i8({1, 0, 0})}},
      {E::ELEWISE_LOGICAL_NOT, {a}, {i8({1, 1, 0, 0})}},
      {E::ELEWISE_LOGICAL_AND, {a, b}, {i8({0, 0, 0, 1})}},
      {E::ELEWISE_LOGICAL_OR, {a, b}, {i8({0, 1, 1, 1})}},
      {E::ELEWISE_QUANT_PER_CHANNEL, {x, f16({2, 0.01, 1}), i8({1})}, {i8({1, -128, 5})}},
      {E::ELEWISE_QUANT_PER_CHANNEL, {x, y, i8({})}, {i8({1, -2, 4})}},
      {E::ELEWISE_DEQUANT_PER_CHANNEL, {i8({3, -128}), f16({2, 1}), i8({1, 127})}, {f16({4, -255})}},
      {E::ELEWISE_DYNAMIC_QUANT,
       {f16({254, -8, 0, 0}, {2, 2})},
       {i8({127, -4, 0, 0}, {2, 2}), f32({2, 0}), f32({0, 0})}},
  };
  E param;
  for (const auto& row : rows) {
    SCOPED_TRACE(row.type);
    param.elewiseType = row.type;
    expectResults(param, row.inputs, row.wanted, ulps(1));
  }
  param.elewiseType = E::ELEWISE_MULS;
  for (const float factor : {3.0F, 0.5F}) {
    param.mulsParam.varAttr = factor;
    expectResults(param, {x}, {f16({factor, -2 * factor, 4 * factor})});
  }
  param.elewiseType = E::ELEWISE_CAST;
  param.outTensorType = ACL_INT32;
  expectResults(param, {x}, {i32({1, -2, 4})});
}

TEST(RmsNorm, HasEachLayerType) {
  // The mean of the squares is 25.
  const HostTensor x = f32({1, 7}, {1, 2}), gamma = f32({5, 10}), part = f32({1, 3}, {1, 2});
  const HostTensor beta = f32({3, 113}), normal = f32({1, 14}, {1, 2}), residual = f32({0, 4}, {1, 2});
  RmsNormParam param;
  param.normParam.epsilon = param.preNormParam.epsilon = param.postNormParam.epsilon = 0;
  const auto expect = [&](const HostTensors& inputs, const HostTensors& wanted) {
    expectResults(param, inputs, wanted, ulps(4));
  };
  param.layerType = RmsNormParam::RMS_NORM_PRENORM;
  expect({part, residual, gamma}, {normal, x});
  param.preNormParam.quantType = QUANT_INT8;
  expect({part, residual, gamma, beta, f32({1}), i8({-7})}, {i8({-3, 120}, {1, 2}), x});
  param.layerType = RmsNormParam::RMS_NORM_POSTNORM;
  param.postNormParam.hasBias = true;
  expect({part, f32({-1, 1}), part, gamma}, {normal});
  param.layerType = RmsNormParam::RMS_NORM_NORM;
  param.normParam.quantType = QUANT_INT8;
  param.normParam.dynamicQuantType = DYNAMIC_QUANT_SYMMETRIC;
  expect({x, gamma, beta}, {i8({4, 127}, {1, 2}), f32({1})});
  param.normParam = {.epsilon = 75, .rstd = true, .modelType = RmsNormParam::GEMMA_MODEL};
  expect({x, gamma}, {f32({0.6, 7.7}, {1, 2}), f32({0.1}, {1, 1})});
}

TEST(Rope, TurnsQuartersByDefault) {
  const HostTensor x = counting(kF32, {1, 8}, 1), turned = f32({-3, -4, 1, 2, -7, -8, 5, 6}, {1, 8});
  expectResults(RopeParam{}, {x, x.reshaped({1, 1, 1, 8}), full(kF32, {1, 8}, 0), full(kF32, {1, 8}, 1), i32({1})},
                {turned, turned.reshaped({1, 1, 1, 8})});
}

// With queries of 0, a result is the mean of the values that it sees.
TEST(SelfAttention, SlidesItsWindowOverTheLastKeys) {
  const HostTensor query = full(kF32, {3, 1}, 0), keys = f32({2, 4, 8, 16}, {4, 1}), lengths = i32({3, 4}, {2, 1});
  SelfAttentionParam param{.headNum = 1, .calcType = SelfAttentionParam::PA_ENCODER};
  expectResults(param, {query, keys, keys, lengths}, {full(kF32, {3, 1}, 7.5)});
  param.maskType = SelfAttentionParam::MASK_TYPE_SLIDING_WINDOW_COMPRESS;
  param.windowSize = 2;
  param.mlaVHeadSize = 1;
  expectResults(param, {query, keys, blank(kF32, {8, 8}), lengths}, {f32({3, 6, 12}, {3, 1})});
}

TEST(PagedAttention, TakesOffsetsMasksAndSeveralQueries) {
  const HostTensor query = full(kF16, {1, 1, 1}, 0), table = i32({1, 0}, {1, 2}), lengths = i32({3});
  const HostTensor codes = i8({9, 100, 1, 2}, {2, 2, 1, 1}), cache = f16({9, 100, 1, 2}, {2, 2, 1, 1});
  expectResults(
      PagedAttentionParam{.headNum = 1, .quantType = PagedAttentionParam::TYPE_DEQUANT_FUSION, .hasQuantOffset = true},
      {query, codes, codes, table, lengths, f32({1}), i32({0}), i64({0x3F000000}), i32({6})}, {f16({5}, {1, 1, 1})});
  expectResults(PagedAttentionParam{.headNum = 1, .maskType = PagedAttentionParam::MASK_TYPE_NORM},
                {query, cache, cache, table, lengths, f16({0, -kInf, 0, 0}, {1, 1, 4})}, {f16({5}, {1, 1, 1})});
  expectResults(PagedAttentionParam{.headNum = 1,
                                    .maskType = PagedAttentionParam::MASK_TYPE_NORM_COMPRESS,
                                    .calcType = PagedAttentionParam::CALC_TYPE_SPEC},
                {full(kF16, {3, 1, 1}, 0), cache, cache, table, lengths, f16({0, -kInf, 0, 0}, {2, 2}), i32({2})},
                {f16({1.5, 4, 0}, {3, 1, 1})});
}

}  // namespace
}  // namespace foothill::test
