#include "tests/backends/common.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

void withLogOfAMixedProduct(const Settings& settings, const std::function<void(const std::string&)>& inspect) {
  const auto body = [] { run(OP(Mul), {upload(f16({1, 2}), kStrided), f32({3, 4}), blank(kF32, {2})}); };
  inChild(settings, body, [&](const ChildResult& child) {
    EXPECT_EQ(child.exitStatus, 0) << child.output;
    inspect(child.errors);
  });
}

TEST(GraphLog, IsMermaidWithTheFusedStepsMarked) {
  withLogOfAMixedProduct({"ASCEND_GLOBAL_LOG_LEVEL=0", "FOOTHILL_BACKEND=cpu"}, [](const std::string& log) {
    expectMentions(log,
                   {"aclnnMul", "flowchart LR\n",
                    R"(
  subgraph step0 ["fused"]
    n0["Contiguous<br/>FLOAT16 [2]"]
    n1["Cast<br/>FLOAT [2]"]
    n2["Mul<br/>FLOAT [2]"]
    n3["ViewCopy<br/>FLOAT [2]"]
  end
)",
                    R"(v0(["self<br/>FLOAT16 [2]"]))", "v0 --> n0\n", "n0 --> n1\n", "n1 --> n2\n", "n2 --> n3\n"});
  });
}

TEST(GraphLog, MarksNothingForABackendThatFusesNothing) {
  withLogOfAMixedProduct({"ASCEND_GLOBAL_LOG_LEVEL=0", "FOOTHILL_BACKEND=reference"}, [](const std::string& log) {
    expectMentions(log, {"flowchart LR\n", "\n  n2[\"Mul<br/>FLOAT [2]\"]\n"});
    EXPECT_EQ(log.find("fused"), std::string::npos) << log;
  });
}

TEST(GraphLog, IsNotPrintedAboveTheDebugLevel) {
  withLogOfAMixedProduct({"ASCEND_GLOBAL_LOG_LEVEL=1"},
                         [](const std::string& log) { EXPECT_EQ(log.find("flowchart"), std::string::npos) << log; });
}

TEST(GraphLog, ShowsOneNodeAndItsStoreForAPagedBatch) {
  const auto body = [] {
    const Op& op = OP(FusedInferAttentionScoreV3);
    const HostTensor tokens = blank(kF16, {6, 1, 8});
    const Arg pages = listOf({blank(kF16, {4, 16, 8})});
    expectAccepted(op, Named{{"query", tokens},
                             {"key", pages},
                             {"value", pages},
                             {"attentionOut", tokens},
                             {"blockTable", blank(kI32, {4, 2})},
                             {"blockSize", 16},
                             {"numHeads", 1},
                             {"inputLayout", "TND"},
                             {"actualSeqLengths", ints({1, 1, 5, 6})},
                             {"actualSeqLengthsKv", ints({9, 0, 20, 3})}});
  };
  inChild({"ASCEND_GLOBAL_LOG_LEVEL=0", "FOOTHILL_BACKEND=cpu"}, body, [](const ChildResult& child) {
    expectMentions(child.errors, {"n0[\"SequenceAttention", "n1[\"ViewCopy"});
    EXPECT_EQ(child.errors.find("n2["), std::string::npos) << child.errors;
  });
}

}  // namespace
}  // namespace foothill::test
