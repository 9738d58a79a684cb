// Operators that are called by name. tests/torch runs the rest of them, as the wheel calls them.
#include <acl/acl_op_compiler.h>
#include <sys/prctl.h>

#include <cmath>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

using Integers = std::vector<int64_t>;

// Runs an operator on [[0, 1, 2], [3, 4, 5]] and lists of integers on the host.
struct ByName {
  const char* name;
  std::vector<Integers> lists;
  Integers shape;
  std::vector<std::pair<const char*, int64_t>> attributes = {};
  aclFormat storedAs = ACL_FORMAT_ND;

  aclError runInto(const Floats& out) {
    const Floats in{0, 1, 2, 3, 4, 5};
    const int64_t dims[] = {2, 3};
    std::vector<aclTensorDesc*> descs = {aclCreateTensorDesc(ACL_FLOAT, 2, dims, ACL_FORMAT_ND)};
    std::vector<aclDataBuffer*> buffers = {aclCreateDataBuffer(in.data(), in.bytes())};
    for (Integers& list : lists) {
      const auto count = static_cast<int64_t>(list.size());
      MUST(aclSetTensorPlaceMent(descs.emplace_back(aclCreateTensorDesc(ACL_INT64, 1, &count, ACL_FORMAT_ND)),
                                 ACL_MEMTYPE_HOST));
      buffers.push_back(aclCreateDataBuffer(list.data(), 8 * list.size()));
    }
    const int inputs = static_cast<int>(descs.size());
    descs.push_back(aclCreateTensorDesc(ACL_FLOAT, static_cast<int>(shape.size()), shape.data(), ACL_FORMAT_ND));
    buffers.push_back(aclCreateDataBuffer(out.data(), out.bytes()));
    MUST(aclSetTensorFormat(descs.back(), storedAs));
    aclopAttr* attr = aclopCreateAttr();
    for (const auto& [key, value] : attributes) MUST(aclopSetAttrInt(attr, key, value));
    const aclError status =
        aclopCompileAndExecute(name, inputs, descs.data(), buffers.data(), 1, &descs.back(), &buffers.back(), attr,
                               ACL_ENGINE_SYS, ACL_COMPILE_SYS, nullptr, testStream());
    MUST(aclrtSynchronizeStream(testStream()));
    aclopDestroyAttr(attr);
    for (const aclTensorDesc* desc : descs) aclDestroyTensorDesc(desc);
    for (const aclDataBuffer* buffer : buffers) aclDestroyDataBuffer(buffer);
    return status;
  }
};

TEST(OlderOperators, MoveElementsAsTheirListsAndMasksSay) {
  if (isPlugInBackend()) skipTest("It need not have these operators.");
  std::pair<ByName, Values> cases[] = {
      {{"Identity", {}, {2, 3}, {}, ACL_FORMAT_FRACTAL_NZ}, {0, 1, 2, 3, 4, 5}},
      {{"Transpose", {{-1, 0}}, {3, 2}}, {0, 3, 1, 4, 2, 5}},
      {{"BroadcastTo", {{2, 2, 3}}, {2, 2, 3}}, {0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5}},
      {{"Slice", {{1, 1}, {1, -1}}, {1, 2}}, {4, 5}},
      {{"Pad", {{1, 0, 0, 1}}, {3, 4}}, {0, 0, 0, 0, 0, 1, 2, 0, 3, 4, 5, 0}},
      {{"StridedSlice", {{0, -3}, {9, 3}, {1, 2}}, {2, 2}}, {0, 2, 3, 5}},
      {{"StridedSlice", {{-1, 0}, {0, 0}, {1, -1}}, {3}, {{"shrink_axis_mask", 1}, {"begin_mask", 2}, {"end_mask", 2}}},
       {5, 4, 3}}};
  for (auto& [call, want] : cases) {
    const Floats out{Values(want.size(), -1)};
    MUST(call.runInto(out));
    EXPECT_EQ(out.read(), want) << call.name;
  }
}

TEST(OlderOperators, RefuseWhatTheyCannotObey) {
  std::pair<ByName, const char*> cases[] = {
      {{"Identity", {}, {2, 2}}, "as many elements"},
      {{"Identity", {}, {7}}, "fit its buffer"},
      {{"Identity", {}, {2, 3}, {}, ACL_FORMAT_NHWC}, "reorder"},
      {{"Identity", {}, {2, 3}, {{"axis", 0}}}, "\"axis\""},
      {{"Transpose", {}, {3, 2}}, "1 inputs"},
      {{"Transpose", {{0, 0}}, {2, 2}}, "no order"},
      {{"Slice", {{0, 2}, {2, 2}}, {2, 2}}, "axis 1"},
      {{"StridedSlice", {{0}, {2}, {1}}, {2, 3}, {{"ellipsis_mask", 1}}}, "ellipsis_mask"},
      {{"Mish", {}, {3, 2}}, "aclnnMish"}};
  for (auto& [call, cause] : cases) {
    const Floats out{Values(6, -1)};
    EXPECT_NE(call.runInto(out), ACL_SUCCESS) << cause;
    expectMentions(recentError(), {call.name, cause});
    EXPECT_EQ(out.read(), Values(6, -1));
  }
}

TEST(OlderOperators, OneRefusedOnTheWheelsQueueLeavesNoOldValuesInItsOutput) {
  inChild({"FOOTHILL_CHECK"}, [] {
    openDevice();
    const Floats out{1, 2};
    testStream();
    onNewThread([&] {
      prctl(PR_SET_NAME, "acl_thread");
      MUST(aclrtSetDevice(0));
      ByName absent{"SubSample", {}, {2}};
      MUST(absent.runInto(out));
    });
    EXPECT_FAILS(aclrtSynchronizeDevice(), ACL_ERROR_API_NOT_SUPPORT, "SubSample");
    for (const float value : out.read()) EXPECT_TRUE(std::isnan(value));
  });
}

}  // namespace
}  // namespace foothill::test
