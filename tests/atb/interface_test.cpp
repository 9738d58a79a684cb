// Layouts, lifetimes, refusals and checking.
#include <atb/atb_acl.h>

#include "tests/atb/run.h"
#include "tests/check/findings.h"

namespace foothill::test {
namespace {

using namespace atb::infer;

// As torch_npu was compiled.
static_assert(sizeof(atb::Tensor) == 104 && sizeof(atb::SVector<atb::Tensor>) == 6784);
static_assert(sizeof(LinearParam) == 32 && offsetof(LinearParam, enAccum) == 8);
static_assert(sizeof(RopeParam) == 16 && sizeof(ReshapeAndCacheParam) == 24 && sizeof(PagedAttentionParam) == 120);

ElewiseParam negation() {
  ElewiseParam param;
  param.elewiseType = ElewiseParam::ELEWISE_NEG;
  return param;
}

template <class Param>
void expectRefused(const Param& param, const std::string& message) {
  atb::Operation* operation = nullptr;
  EXPECT_FAILS(atb::CreateOperation(param, &operation), atb::ERROR_INVALID_PARAM, message);
  EXPECT_EQ(operation, nullptr);
}

TEST(Atb, RefusesAFieldByName) {
  expectRefused(LinearParam{.enAccum = true}, "hasBias is 1");
  expectRefused(LinearParam{.rsv = {0, 0, 0, 1}}, "rsv[3] is 1");
  expectRefused(ElewiseParam{}, "elewiseType is 0");
  expectRefused(RmsNormParam{}, "layerType is 0");
  expectRefused(GroupTopkParam{.groupNum = 2, .k = 3}, "k is 3");
  expectRefused(RopeParam{.rotaryCoeff = 3}, "rotaryCoeff is 3");
  expectRefused(RopeParam{.cosFormat = 1}, "cosFormat is 1");
  expectRefused(ReshapeAndCacheParam{.compressType = ReshapeAndCacheParam::COMPRESS_TYPE_KVHEAD}, "compressType is 1");
  expectRefused(PagedAttentionParam{}, "headNum is 0");
  expectRefused(PagedAttentionParam{.headNum = 4, .kvHeadNum = 3}, "kvHeadNum is 3");
  expectRefused(PagedAttentionParam{.headNum = 1, .batchRunStatusEnable = true}, "batchRunStatusEnable is 1");
  expectRefused(SelfAttentionParam{.headNum = 1}, "calcType is 0");
  expectRefused(SelfAttentionParam{.headNum = 1, .calcType = SelfAttentionParam::PA_ENCODER, .windowSize = 4},
                "windowSize is 4");
}

TEST(Atb, RefusesATensorByName) {
  const HostTensor tokens = full(kF16, {2, 1, 1}, 1), cache = full(kF16, {1, 2, 1, 1}, 1);
  AtbCall call(PagedAttentionParam{.headNum = 1}, {tokens, cache, cache, i32({0, 0}, {2, 1}), i32({1, 2})});
  const atb::VariantPack right = call.pack;
  const auto expectRefusal = [&](const std::string& message) {
    EXPECT_FAILS(call.launch(), atb::ERROR_INVALID_PARAM, "PagedAttentionOperation", message);
    call.pack = right;
  };
  MUST(call.launch());
  atb::SVector<atb::Tensor>& inputs = call.pack.inTensors;
  inputs.resize(4);
  expectRefusal("must have 5: query, key, value, blockTables, contextLens");
  inputs[0].deviceData = nullptr;
  expectRefusal("query is on the host");
  inputs[1].dataSize = 2;
  expectRefusal("key has a dataSize of 2");
  inputs[2] = {};
  expectRefusal("value is not given");
  inputs[3].desc.shape.dimNum = 9;
  expectRefusal("blockTables has rank 9");
  inputs[4].hostData = nullptr;
  expectRefusal("contextLens must be on the host");
  int32_t negative[] = {1, -1};
  inputs[4].hostData = negative;
  expectRefusal("contextLens is -1");
  call.pack.outTensors[0].desc.shape.dims[0] = 1;
  expectRefusal("out has shape [1, 1, 1]");
  EXPECT_EQ(call.result(), tokens);

  AtbCall caching(ReshapeAndCacheParam{}, {tokens, tokens, cache, cache, i32({0, 1})});
  EXPECT_FAILS(caching.launch(), atb::ERROR_INVALID_PARAM, "keyCacheOut must be keyCache");
}

TEST(Atb, ALengthPastItsTableFailsOnlyWhenItRuns) {
  inChild({}, [] {
    const HostTensor cache = full(kF16, {1, 2, 1, 1}, 1);
    AtbCall call(PagedAttentionParam{.headNum = 1},
                 {full(kF16, {1, 1, 1}, 1), cache, cache, i32({0}, {1, 1}), i32({3})});
    uint64_t bytes = 0;
    MUST(call.operation->Setup(call.pack, bytes, call.context.get()));
    const Lane lane;
    MUST(call.launch(lane));
    EXPECT_NE(aclrtSynchronizeStream(lane), 0);
    expectMentions(recentError(), {"PagedAttentionOperation", "is 3, but must be from 0 to 2"});
  });
}

TEST(Atb, ExecutesWithOtherAddressesThanItWasSetUpWith) {
  AtbCall first(negation(), {f32({1, 2})}), second(negation(), {f32({3, 4})});
  MUST(first.launch());
  MUST(first.operation->Execute(second.pack, static_cast<uint8_t*>(second.workspace.at()), 1024, first.context.get()));
  EXPECT_EQ(first.result(), f32({-1, -2}));
  EXPECT_EQ(second.result(), f32({-3, -4}));
}

TEST(Atb, ACapturedCallOutlivesItsOperation) {
  AtbCall call(negation(), {f32({1, 2})});
  const Lane lane;
  aclmdlRI graph = nullptr;
  MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  MUST(call.launch(lane));
  call.operation = nullptr;
  MUST(aclmdlRICaptureEnd(lane, &graph));
  writeFloats(call.pack.inTensors[0].deviceData, {5, 6});
  MUST(aclmdlRIExecuteAsync(graph, lane));
  EXPECT_EQ(call.result(), f32({-5, -6}));
  MUST(aclmdlRIDestroy(graph));
}

TEST(Atb, ACallByNameTakesDenseTensorsAndLengthsOnTheHost) {
  const AtbCall other(negation(), {f32({1})});
  const HostTensor tokens = full(kF16, {2, 1, 2}, 1);
  const DeviceTensor dense = upload(tokens), strided = upload(tokens, kStrided), lengths = upload(i32({2}));
  atb::Operation* operation = nullptr;
  uint64_t bytes = 0;
  const auto prepare = [&](const DeviceTensor& query) {
    aclTensor* const x = dense.get();
    return AtbRingMLAGetWorkspaceSize(query.get(), x, x, x, x, nullptr, lengths.get(), nullptr, nullptr, 1, 1, 1, 0, 0,
                                      0, 1, x, x, &bytes, &operation, other.context.get());
  };
  EXPECT_FAILS(prepare(strided), atb::ERROR_INVALID_PARAM, "AtbRingMLA", "query", "must be dense");
  EXPECT_FAILS(prepare(dense), atb::ERROR_INVALID_PARAM, "seqLens must be on the host");
  EXPECT_FAILS(AtbRingMLA(nullptr, 0, other.operation.get(), other.context.get()), atb::ERROR_INVALID_PARAM,
               "first phase");
  MUST(atb::DestroyOperation(operation));
}

TEST(Atb, CheckingSeesARace) {
  expectFinding("race between streams", {"ElewiseOperation", "out"}, [] {
    AtbCall call(negation(), {f32({1, 2})});
    const Lane one, other;
    MUST(call.launch(one));
    MUST(call.launch(other));
  });
}

TEST(Atb, CheckingReadsMasksThatOnlyAChipWouldMisread) {
  const auto attend = [](SelfAttentionParam::MaskType type, double hides) {
    return [=] {
      const HostTensor x = full(kBF16, {2, 1}, 1);
      expectResults(SelfAttentionParam{.headNum = 1, .calcType = SelfAttentionParam::PA_ENCODER, .maskType = type},
                    {x, x, x, bf16({0, hides, 0, 0}, {2, 2}), i32({2})}, {x});
    };
  };
  expectNoFinding(attend(SelfAttentionParam::MASK_TYPE_NORM, 1));
  expectFinding("wrong contents", {"mask is BF16"}, attend(SelfAttentionParam::MASK_TYPE_NORM, -10000));
  expectFinding("wrong contents", {"triangle"}, attend(SelfAttentionParam::MASK_TYPE_NORM_COMPRESS, 0));
}

}  // namespace
}  // namespace foothill::test
