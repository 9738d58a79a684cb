#include "ir/workspace.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "base/error.h"

namespace foothill {
namespace {

uint64_t workspaceFor(const std::vector<WorkspaceBuffer>& buffers) {
  std::vector<uint64_t> offsets(buffers.size());
  return planWorkspace(buffers, offsets.data());
}

TEST(Workspace, IsSharedOnlyByBuffersThatAreNeverNeededTogether) {
  constexpr uint64_t kSlack = kWorkspaceAlignment - 1;
  EXPECT_EQ(workspaceFor({{0, 0, 5}}), 0U);
  EXPECT_EQ(workspaceFor({{128, 0, 1}, {128, 2, 3}}), 128 + kSlack);
  EXPECT_EQ(workspaceFor({{128, 0, 1}, {128, 1, 3}}), 256 + kSlack);
  EXPECT_THROW(workspaceFor({{uint64_t{1} << 62, 0, 1}, {uint64_t{1} << 62, 0, 1}}), Error);
}

TEST(Workspace, KeepsLiveBuffersApartAndInside) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<WorkspaceBuffer> buffers(10);
    for (WorkspaceBuffer& buffer : buffers) {
      const auto first = static_cast<int>(random() % 8);
      buffer = {1 + random() % 500, first, first + static_cast<int>(random() % 4)};
    }
    std::vector<uint64_t> offsets(buffers.size());
    const uint64_t total = planWorkspace(buffers, offsets.data());
    for (size_t a = 0; a < buffers.size(); ++a) {
      ASSERT_EQ(offsets[a] % kWorkspaceAlignment, 0U);
      ASSERT_LE(alignedWorkspace(1) - 1 + offsets[a] + buffers[a].bytes, total);
      for (size_t b = 0; b < a; ++b) {
        const bool together =
            buffers[a].firstNode <= buffers[b].lastNode && buffers[b].firstNode <= buffers[a].lastNode;
        const bool meet = offsets[a] < offsets[b] + buffers[b].bytes && offsets[b] < offsets[a] + buffers[a].bytes;
        ASSERT_FALSE(together && meet) << trial;
      }
    }
  }
}

}  // namespace
}  // namespace foothill
