// What clients ask of the toolkit besides streams, memory and operators.
#include <acl/acl_op_compiler.h>
#include <gtest/gtest.h>

#include <future>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

TEST(Toolkit, GivesOneVersionInThreeForms) {
  aclCANNPackageVersion version{};
  ASSERT_EQ(aclsysGetCANNVersion(ACL_PKG_NAME_OPP, &version), ACL_SUCCESS);
  EXPECT_STREQ(version.version, "9.1.0");
  EXPECT_STREQ(version.minorVersion, "1");

  char package[] = "ops-nn";
  char text[ACL_PKG_VERSION_MAX_SIZE] = "";
  int32_t number = 0;
  EXPECT_EQ(aclsysGetVersionStr(package, text), ACL_SUCCESS);
  EXPECT_EQ(aclsysGetVersionNum(package, &number), ACL_SUCCESS);
  EXPECT_STREQ(text, "9.1.0");
  EXPECT_EQ(number, 9 * 10000000 + 1 * 100000);

  char absent[] = "ge-compiler";
  EXPECT_EQ(aclsysGetVersionStr(absent, text), ACL_ERROR_INVALID_FILE);
  EXPECT_EQ(recentError().find("ge-compiler"), std::string::npos) << "a probe must leave no message behind";
}

TEST(Toolkit, DescribesTheChipThatItStandsInFor) {
  inChild({"FOOTHILL_SOC=Ascend910B3"}, [] {
    openDevice();
    int64_t value = 0;
    for (const auto& [info, wanted] : {std::pair{ACL_DEVICE_INFO_AI_CORE_NUM, 20},
                                       {ACL_DEVICE_INFO_VECTOR_CORE_NUM, 40},
                                       {ACL_DEVICE_INFO_L2_SIZE, 192 << 20}}) {
      EXPECT_EQ(aclGetDeviceCapability(0, info, &value), ACL_SUCCESS);
      EXPECT_EQ(value, wanted);
    }
    size_t free = 0;
    size_t total = 0;
    require(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total), "aclrtGetMemInfo");
    EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, &value), ACL_SUCCESS);
    EXPECT_EQ(static_cast<size_t>(value), total);
    EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_MAINBOARD_ID, &value), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    EXPECT_EQ(aclGetDeviceCapability(64, ACL_DEVICE_INFO_L2_SIZE, &value), ACL_ERROR_RT_INVALID_DEVICEID);

    const auto limit = [] {
      uint32_t cores = 0;
      require(aclrtGetDeviceResLimit(0, ACL_RT_DEV_RES_VECTOR_CORE, &cores), "aclrtGetDeviceResLimit");
      return cores;
    };
    EXPECT_EQ(aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_VECTOR_CORE, 8), ACL_SUCCESS);
    EXPECT_EQ(aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_VECTOR_CORE, 41), ACL_ERROR_RT_PARAM_INVALID);
    EXPECT_EQ(limit(), 8U);
    EXPECT_EQ(aclrtResetDeviceResLimit(0), ACL_SUCCESS);
    EXPECT_EQ(limit(), 40U);
  });
}

TEST(Toolkit, AThreadsLimitOnCoresIsItsStreamsOrElseItsDevices) {
  inChild({"FOOTHILL_SOC=Ascend910B3"}, [] {
    constexpr aclrtDevResLimitType kCube = ACL_RT_DEV_RES_CUBE_CORE;
    const aclrtStream stream = testStream();
    const auto limits = [&] {
      std::pair<uint32_t, uint32_t> cores;
      MUST(aclrtGetStreamResLimit(stream, kCube, &cores.first));
      MUST(aclrtGetResInCurrentThread(kCube, &cores.second));
      return cores;
    };
    EXPECT_EQ(limits(), std::pair(20U, 20U));
    MUST(aclrtSetDeviceResLimit(0, kCube, 10));
    MUST(aclrtSetStreamResLimit(stream, kCube, 4));
    EXPECT_FAILS(aclrtSetStreamResLimit(stream, kCube, 21), ACL_ERROR_RT_PARAM_INVALID, "20 such cores");
    EXPECT_EQ(limits(), std::pair(4U, 10U));
    MUST(aclrtUseStreamResInCurrentThread(stream));
    EXPECT_EQ(limits(), std::pair(4U, 4U));
    MUST(aclrtUnuseStreamResInCurrentThread(stream));
    EXPECT_EQ(limits(), std::pair(4U, 10U));
    MUST(aclrtResetStreamResLimit(stream));
    EXPECT_EQ(limits(), std::pair(10U, 10U));
  });
}

TEST(Toolkit, HintsAreCheckedAndReadBack) {
  inChild({"FOOTHILL_DEVICE_COUNT=3", "ASCEND_RT_VISIBLE_DEVICES=2"}, [] {
    const Floats x{1};
    const Lane lane;
    MUST(aclrtCmoAsync(x.data(), 4, ACL_RT_CMO_TYPE_PREFETCH, lane));
    EXPECT_FAILS(aclrtCmoAsync(x.data(), 4096, ACL_RT_CMO_TYPE_PREFETCH, lane), ACL_ERROR_RT_PARAM_INVALID, "4096");
    aclrtStreamAttrValue five{5};
    uint32_t value = 0;
    MUST(aclrtSetStreamAttribute(lane, ACL_STREAM_ATTR_PRIORITY, &five));
    MUST(aclrtStreamGetPriority(lane, &value));
    EXPECT_EQ(value, 5U);
    MUST(aclrtGetStreamOverflowSwitch(lane, &value));
    EXPECT_EQ(value, 0U);
    uint64_t timeout = 0;
    MUST(aclrtSetOpExecuteTimeOutV2(1000, &timeout));
    EXPECT_EQ(timeout, UINT64_MAX);
    int32_t device = 0;
    MUST(aclrtGetLogicDevIdByUserDevId(0, &device));
    EXPECT_EQ(device, 2);
  });
}

TEST(Toolkit, ADeviceIsBusyWhileAStreamHasWork) {
  openDevice();
  aclrtStream stream = nullptr;
  std::promise<void> release;
  require(aclrtCreateStream(&stream), "aclrtCreateStream");
  const auto hold = [](void* promise) { static_cast<std::promise<void>*>(promise)->get_future().wait(); };
  require(aclrtLaunchHostFunc(stream, hold, &release), "aclrtLaunchHostFunc");
  aclrtUtilizationInfo info{};
  EXPECT_EQ(aclrtGetDeviceUtilizationRate(0, &info), ACL_SUCCESS);
  EXPECT_EQ(info.vectorUtilization, 100);
  release.set_value();
  require(aclrtDestroyStream(stream), "aclrtDestroyStream");
  EXPECT_EQ(aclrtGetDeviceUtilizationRate(0, &info), ACL_SUCCESS);
  EXPECT_EQ(info.vectorUtilization, 0);
}

TEST(Toolkit, OverflowGivesInfinityAndNothingElseCanBeChosen) {
  int32_t present = 0;
  EXPECT_EQ(aclGetCannAttribute(ACL_CANN_ATTR_INF_NAN, &present), ACL_SUCCESS);
  EXPECT_EQ(present, 1);
  aclrtStreamAttrValue on{1};
  EXPECT_EQ(aclrtSetStreamAttribute(testStream(), ACL_STREAM_ATTR_CACHE_OP_INFO, &on), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetStreamAttribute(testStream(), ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK, &on),
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_EQ(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_INFNAN), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  expectMentions(recentError(), {"does not saturate", "no overflow flag"});
}

TEST(Toolkit, WhatNeedsAChipFailsAndSaysSo) {
  const auto expectRefusal = [](int status, const char* call, const char* what) {
    EXPECT_EQ(status, ACL_ERROR_RT_FEATURE_NOT_SUPPORT) << call;
    expectMentions(recentError(), {call, "does not support", what});
  };
  expectRefusal(aclmdlInitDump(), "aclmdlInitDump", "dumps");
  expectRefusal(aclrtBinaryLoadFromData("", 1, nullptr, nullptr), "aclrtBinaryLoadFromData", "custom kernels");
  expectRefusal(aclrtMemImportFromShareableHandle(1, 0, nullptr), "aclrtMemImportFromShareableHandle",
                "between processes");
}

aclError compileAndExecute(const char* name, const aclTensorDesc* desc = nullptr, const aclopAttr* attr = nullptr) {
  return aclopCompileAndExecute(name, 1, &desc, nullptr, 0, nullptr, nullptr, attr, ACL_ENGINE_SYS, ACL_COMPILE_SYS,
                                nullptr, nullptr);
}

TEST(Toolkit, AnOlderCallCanBePreparedAndIsThenRefusedByName) {
  const int64_t dims[] = {4, 7};
  aclTensorDesc* desc = aclCreateTensorDesc(ACL_BF16, 2, dims, ACL_FORMAT_ND);
  aclopAttr* attr = aclopCreateAttr();
  int64_t extent = 0;
  EXPECT_EQ(aclGetTensorDescType(desc), ACL_BF16);
  EXPECT_EQ(aclGetTensorDescNumDims(desc), 2U);
  EXPECT_EQ(aclGetTensorDescDimV2(desc, 1, &extent), ACL_SUCCESS);
  EXPECT_EQ(extent, 7);
  EXPECT_EQ(aclGetTensorDescDimV2(desc, 2, &extent), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclopSetAttrListInt(attr, "axes", 2, dims), ACL_SUCCESS);
  EXPECT_EQ(aclSetCompileopt(ACL_OP_JIT_COMPILE, "disable"), ACL_SUCCESS);

  EXPECT_EQ(compileAndExecute("SubSample", desc, attr), ACL_ERROR_API_NOT_SUPPORT);
  expectMentions(recentError(), {"aclopCompileAndExecute", "\"SubSample\""});
  aclDestroyTensorDesc(desc);
  aclopDestroyAttr(attr);
  EXPECT_EQ(aclopSetAttrInt(attr, "axis", 0), ACL_ERROR_INVALID_PARAM);
  expectMentions(recentError(), {"destroyed"});
}

TEST(Toolkit, AProgramsOwnLogShowsOnlyWhenAskedFor) {
  const auto write = [] {
    ACL_APP_LOG(ACL_ERROR, "step %d of %s", 3, "five");
    ACL_APP_LOG(ACL_INFO, "detail");
  };
  inChild({"ASCEND_GLOBAL_LOG_LEVEL"}, write, [](const ChildResult& result) { EXPECT_EQ(result.errors, ""); });
  inChild({"ASCEND_GLOBAL_LOG_LEVEL=2"}, write, [](const ChildResult& result) {
    expectMentions(result.errors, {"toolkit_test.cpp", "step 3 of five"});
    EXPECT_EQ(result.errors.find("detail"), std::string::npos);
  });
}

}  // namespace
}  // namespace foothill::test
