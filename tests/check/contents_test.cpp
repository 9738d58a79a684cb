#include "tests/check/findings.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// Causal attention on two tokens, whose compressed mask has one element flipped unless that is negative.
void attendWithTriangle(int64_t flipped) {
  HostTensor mask{kBool, {2048, 2048}, std::vector<uint8_t>(size_t{2048} * 2048, 1)};
  for (int64_t row = 0; row < 2048; ++row) std::fill_n(&mask.bytes[row * 2048], row + 1, 0);
  if (flipped >= 0) mask.bytes[flipped] ^= 1;
  const HostTensor tokens = f16({1, 2}, {1, 2, 1});
  const Op& op = OP(PromptFlashAttentionV3);
  run(op, Named{{"query", tokens},
                {"key", tokens},
                {"value", tokens},
                {"attenMask", upload(mask)},
                {"sparseMode", 3},
                {"numHeads", 1},
                {"inputLayout", "BSH"},
                {"attentionOut", tokens}}
              .of(op));
}

TEST(Contents, OfACompressedMask) {
  expectNoFinding([] { attendWithTriangle(-1); });
  for (const int64_t flipped : {2048, 2047}) {
    expectFinding("wrong contents", {"aclnnPromptFlashAttentionV3: attenMask", "triangle"},
                  [=] { attendWithTriangle(flipped); });
  }
}

}  // namespace
}  // namespace foothill::test
