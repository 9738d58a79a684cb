// Parts of a captured graph that depend on a word of device memory, and the listing of a graph.
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// Adds a branch to the capture of `outer`, begins its capture on `inner`, and returns its word.
uint64_t* beginBranch(aclrtStream outer, aclrtStream inner, uint32_t flag = 0) {
  aclmdlRI parent = nullptr;
  aclmdlRI branch = nullptr;
  aclmdlRICondHandle condition = nullptr;
  uint64_t* word = nullptr;
  MUST(aclmdlRICaptureGetInfo(outer, nullptr, &parent));
  MUST(aclmdlRICondHandleCreate(parent, 1, flag, &condition));
  MUST(aclmdlRICondHandleGetCondPtr(condition, &word));
  MUST(aclmdlRIAddCondTask({condition, ACL_MODEL_RI_COND_TYPE_IF, 1, &branch}, outer, 0));
  MUST(aclmdlRICaptureToModelRIBegin(inner, branch, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  return word;
}

aclmdlRI endedCapture(aclrtStream stream) {
  aclmdlRI model = nullptr;
  MUST(aclmdlRICaptureEnd(stream, &model));
  return model;
}

TEST(Branches, RunOnlyIfTheirWordsAndThoseAroundThemAreSet) {
  const Floats x{1}, two{2}, three{3}, five{5};
  const Lane lane, middle, inner;
  const size_t freeBefore = freeDeviceBytes();
  MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  uint64_t* const outerWord = beginBranch(lane, middle);
  middle.mul(x, two, x);
  uint64_t* const innerWord = beginBranch(middle, inner);
  inner.mul(x, three, x);
  endedCapture(inner);
  aclmdlRI branch = endedCapture(middle);
  lane.mul(x, five, x);
  aclmdlRI model = endedCapture(lane);

  for (const auto& [outerIsSet, innerIsSet, wanted] : {std::tuple(1, 1, 30.0F), {0, 1, 5.0F}, {1, 0, 10.0F}}) {
    writeFloats(x.data(), {1});
    MUST(aclrtMemsetAsync(outerWord, 8, outerIsSet, 8, lane));
    MUST(aclrtMemsetAsync(innerWord, 8, innerIsSet, 8, lane));
    MUST(aclmdlRIExecuteAsync(model, lane));
    lane.synchronize();
    EXPECT_EQ(x.read(), Values{wanted});
  }
  EXPECT_FAILS(aclmdlRIExecuteAsync(branch, lane), ACL_ERROR_RT_PARAM_INVALID, "branch");
  MUST(aclmdlRIDestroy(model));
  uint32_t id = 0;
  EXPECT_FAILS(aclmdlRIGetId(branch, &id), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
  pollUntil([&] { return freeDeviceBytes() == freeBefore; });
}

TEST(Branches, MayHaveTheirWordSetByEachReplay) {
  const Floats x{3};
  const Lane lane, inner;
  MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  uint64_t* const word = beginBranch(lane, inner, ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT);
  inner.mul(x, x, x);
  MUST(aclrtMemsetAsync(word, 8, 0, 8, inner));
  endedCapture(inner);
  aclmdlRI model = endedCapture(lane);
  for (int replay = 0; replay < 2; ++replay) MUST(aclmdlRIExecuteAsync(model, lane));
  MUST(aclmdlRIDestroy(model));
  EXPECT_EQ(x.read(), Values{81});
}

TEST(Models, HaveTheirOwnIdsAndListTheirTasks) {
  const Floats x{3};
  const std::shared_ptr<float> host = pinnedFloats(1);
  const Lane lane;
  const std::string path = testing::TempDir() + "model" + std::to_string(getpid()) + ".json";
  uint32_t ids[2] = {};
  for (uint32_t& id : ids) {
    MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
    lane.mul(x, x, x);
    MUST(aclrtMemcpyAsyncWithCondition(host.get(), 4, x.data(), 4, kToHost, lane));
    aclmdlRI model = endedCapture(lane);
    MUST(aclmdlRIGetId(model, &id));
    MUST(aclmdlRIDebugPrint(model));
    MUST(aclmdlRIDebugJsonPrint(model, path.c_str(), 1));
    EXPECT_FAILS(aclmdlRIDebugJsonPrint(model, (path + "/below").c_str(), 1), ACL_ERROR_RT_PARAM_INVALID, "path");
    MUST(aclmdlRIExecuteAsync(model, lane));
    lane.synchronize();
    MUST(aclmdlRIDestroy(model));
  }
  EXPECT_NE(ids[0], ids[1]);
  EXPECT_EQ(*host, 81);
  const auto tasks = nlohmann::json::parse(std::ifstream(path));
  unlink(path.c_str());
  ASSERT_EQ(tasks.size(), 2U);
  EXPECT_EQ(tasks[0]["name"], "aclnnMul");
  EXPECT_EQ(tasks[1]["name"], "aclrtMemcpyAsyncWithCondition");
}

}  // namespace
}  // namespace foothill::test
