#include <unistd.h>

#include <bit>
#include <cmath>
#include <fstream>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// A configuration file that lasts as long as the object.
class ConfigFile {
 public:
  explicit ConfigFile(const std::string& text) : path_(testing::TempDir() + "configXXXXXX") {
    close(mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << text;
  }
  ConfigFile(const ConfigFile&) = delete;
  ConfigFile& operator=(const ConfigFile&) = delete;
  ~ConfigFile() { unlink(path_.c_str()); }
  operator const char*() const { return path_.c_str(); }

 private:
  std::string path_;
};

TEST(Process, InitIsCountedEvenWhenItIsRefused) {
  inChild({}, [] {
    uint64_t left = 9;
    EXPECT_FAILS(aclFinalizeReference(&left), ACL_ERROR_REPEAT_FINALIZE, "aclInit");
    MUST(aclInit(""));
    EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE, "already");
    EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE, "reference 3");
    MUST(aclFinalizeReference(&left));
    EXPECT_EQ(left, 2U);
    MUST(aclFinalizeReference(nullptr));
    MUST(aclFinalizeReference(&left));
    EXPECT_EQ(left, 0U);
    EXPECT_FAILS(aclFinalize(), ACL_ERROR_REPEAT_FINALIZE, "already");
    MUST(aclInit(nullptr));
    MUST(aclFinalize());
  });
}

TEST(Process, NeedsNoInitAndFreesAfterFinalize) {
  inChild({}, [] {
    MUST(aclrtSetDevice(0));
    void* memory = nullptr;
    MUST(aclrtMalloc(&memory, 8, kAnyPages));
    MUST(aclrtResetDevice(0));
    MUST(aclFinalize());
    MUST(aclrtFree(memory));
  });
}

TEST(Process, BadConfigurationIsNamed) {
  inChild({}, [] {
    EXPECT_FAILS(aclInit("/no/such/acl.json"), ACL_ERROR_INVALID_FILE, "/no/such/acl.json", "No such file");
    EXPECT_FAILS(aclInit("/"), ACL_ERROR_INVALID_FILE, "directory");
    EXPECT_FAILS(aclInit(ConfigFile("{\"dump\": ")), ACL_ERROR_PARSE_FILE, "JSON");
    EXPECT_FAILS(aclInit(ConfigFile(R"({"err_msg_mode": "yes"})")), ACL_ERROR_INVALID_PARAM, "err_msg_mode", "yes");
    EXPECT_FAILS(aclInit(ConfigFile(R"({"defaultDevice": {"default_device": "99"}})")), ACL_ERROR_RT_INVALID_DEVICEID,
                 "default_device is 99");
    MUST(aclInit(ConfigFile("{}")));
    MUST(aclFinalize());
    EXPECT_FAILS(aclInit(ConfigFile(R"({"dump": {}})")), ACL_ERROR_INVALID_PARAM, "same text");
    MUST(aclInit(ConfigFile("{}")));
  });
}

TEST(Process, ConfigurationAsAnEditorSavesIt) {
  inChild({"FOOTHILL_DEVICE_COUNT=2", "FOOTHILL_BACKEND"}, [] {
    MUST(
        aclInit(ConfigFile("\xEF\xBB\xBF{\r\n \"defaultDevice\": {\"default_device\": \"1\"},\r\n"
                           " \"err_msg_mode\": 1\r\n}\r\n")));
    onNewThread([] {
      int32_t device = -1;
      MUST(aclrtGetDevice(&device));
      EXPECT_EQ(device, 1);
      EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM);
    });
    expectMentions(recentError(), {"aclrtFree"});
  });
}

TEST(Process, ARefusedInitChangesNothing) {
  inChild({}, [] {
    MUST(aclInit(nullptr));
    MUST(aclFinalize());
    EXPECT_FAILS(aclInit(ConfigFile(R"({"err_msg_mode": "1"})")), ACL_ERROR_INVALID_PARAM, "same text");
    onNewThread([] { EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM); });
    EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  });
}

TEST(Process, AHandledErrorLastsOnlyUntilTheNext) {
  const auto failAndGoOn = [] {
    void* memory = nullptr;
    EXPECT_EQ(aclrtMalloc(&memory, SIZE_MAX / 4, kAnyPages), ACL_ERROR_RT_MEMORY_ALLOCATION);
    const Floats smaller{1};
  };
  failAndGoOn();
  expectMentions(recentError(), {"aclrtMalloc"});
  failAndGoOn();
  EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(recentError(), "aclrtFree: devPtr is null, but must not be");
  failAndGoOn();
  onNewThread([] { EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM); });
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST(Process, ABadSettingStopsInitAndSetDevice) {
  inChild({"FOOTHILL_CHECK=perhaps"}, [] {
    EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_INVALID_PARAM, "FOOTHILL_CHECK", "perhaps", "warn");
    EXPECT_FAILS(aclrtSetDevice(0), ACL_ERROR_INVALID_PARAM, "FOOTHILL_CHECK", "perhaps", "warn");
  });
}

TEST(Process, DescribesItself) {
  int32_t version[3] = {};
  MUST(aclrtGetVersion(&version[0], &version[1], &version[2]));
  EXPECT_EQ(std::tuple(version[0], version[1], version[2]), std::tuple(1, 17, 0));
  aclrtRunMode mode = ACL_DEVICE;
  MUST(aclrtGetRunMode(&mode));
  EXPECT_EQ(mode, ACL_HOST);
  EXPECT_STREQ(aclrtGetSocName(), "Ascend950PR_9599");
}

TEST(Process, ErrorsBelongToTheirThreadAndComeNewestFirst) {
  aclrtGetLastError(ACL_RT_THREAD_LEVEL);
  EXPECT_EQ(aclrtSetDevice(-1), ACL_ERROR_RT_INVALID_DEVICEID);
  EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM);
  onNewThread([] {
    EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
    EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 0);
  });
  const std::string text = recentError();
  expectMentions(text, {"aclrtFree", "aclrtSetDevice"});
  EXPECT_LT(text.find("aclrtFree"), text.find("aclrtSetDevice"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);

  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_RT_INVALID_DEVICEID);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_RT_INVALID_DEVICEID);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 0);
  EXPECT_FAILS(aclrtGetLastError(aclrtLastErrLevel{1}), ACL_ERROR_INVALID_PARAM, "level is 1");
}

TEST(Process, RoutineStatusesLeaveTheTerminalQuiet) {
  inChild(
      {"ASCEND_GLOBAL_LOG_LEVEL"},
      [] {
        int32_t device = 0;
        EXPECT_FAILS(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL, "context");
        openDevice();
        EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE, "already");
        MUST(aclrtSubscribeReport(pthread_self(), nullptr));
        EXPECT_FAILS(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT, "timeout");
        EXPECT_FAILS(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM, "null");
      },
      [](const ChildResult& result) {
        EXPECT_EQ(result.exitStatus, 0) << result.output;
        expectMentions(result.errors, {"aclrtFree"});
        EXPECT_EQ(std::count(result.errors.begin(), result.errors.end(), '\n'), 1) << result.errors;
      });
}

TEST(Process, OptionsArePerProcessAndPerContext) {
  aclrtContext context = nullptr;
  MUST(aclrtCreateContext(&context, 0));
  int64_t value = -1;
  EXPECT_FAILS(aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value), ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "not been set");
  MUST(aclrtCtxSetSysParamOpt(ACL_OPT_DETERMINISTIC, 1));
  MUST(aclrtCtxSetSysParamOpt(ACL_OPT_DETERMINISTIC, 2));
  MUST(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 3));
  MUST(aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value));
  EXPECT_EQ(value, 2);
  MUST(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value));
  EXPECT_EQ(value, 3);
  EXPECT_FAILS(aclrtSetSysParamOpt(ACL_OPT_ENABLE_DEBUG_KERNEL, 2), ACL_ERROR_RT_PARAM_INVALID, "value is 2");
  EXPECT_FAILS(aclrtSetSysParamOpt(aclSysParamOpt{4}, 0), ACL_ERROR_INVALID_PARAM, "opt is 4");
  EXPECT_FAILS(aclrtCtxSetSysParamOpt(ACL_OPT_ENABLE_KERNEL_EARLY_START, 0), ACL_ERROR_INVALID_PARAM, "opt is 3");
  MUST(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0));
  MUST(aclrtDestroyContext(context));
}

TEST(Process, DataBuffersOwnNothing) {
  int place = 0;
  const aclDataBuffer* buffer = aclCreateDataBuffer(&place, 12);
  EXPECT_EQ(aclGetDataBufferAddr(buffer), &place);
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 12U);
  MUST(aclDestroyDataBuffer(buffer));
  EXPECT_FAILS(aclDestroyDataBuffer(buffer), ACL_ERROR_INVALID_PARAM, "destroyed");
  EXPECT_EQ(aclGetDataBufferAddr(nullptr), nullptr);
  EXPECT_EQ(aclGetDataBufferSizeV2(nullptr), 0U);
}

TEST(Process, DataTypeSizes) {
  const std::vector<std::pair<size_t, std::vector<int>>> typesBySize = {
      {0, {-1, 13}},      {1, {2, 4, 12, 29, 30, 34, 35, 36, 37}},      {2, {1, 6, 7, 27}},
      {4, {0, 3, 8, 33}}, {8, {9, 10, 11, 16, 38, 39, 40, 41, 5, 999}}, {16, {17}}};
  for (const auto& [size, types] : typesBySize) {
    for (const int type : types) EXPECT_EQ(aclDataTypeSize(aclDataType{type}), size) << type;
  }
}

TEST(Process, HalfConversionsRoundToEvenAndSaturate) {
  EXPECT_EQ(aclFloat16ToFloat(0x0001), 0x1p-24F);
  EXPECT_EQ(aclFloat16ToFloat(0x3C01), 1 + 0x1p-10F);
  EXPECT_EQ(aclFloat16ToFloat(0xFBFF), -65504.0F);
  EXPECT_EQ(aclFloat16ToFloat(0x7C00), 65536.0F);
  EXPECT_EQ(aclFloat16ToFloat(0x7E00), 98304.0F);
  for (const float large : {65520.0F, 1e30F, INFINITY, NAN}) {
    EXPECT_EQ(aclFloatToFloat16(large), 0x7BFF) << large;
    EXPECT_EQ(aclFloatToFloat16(-large), 0xFBFF) << large;
  }
  EXPECT_EQ(aclFloatToFloat16(1e-40F), 0);
  for (aclFloat16 half = 0; half < 0x7BFF; ++half) {
    const float low = aclFloat16ToFloat(half);
    const float middle = (low + aclFloat16ToFloat(half + 1)) / 2;
    const std::array<int, 4> got = {aclFloatToFloat16(-low), aclFloatToFloat16(std::nextafter(middle, 0.0F)),
                                    aclFloatToFloat16(middle), aclFloatToFloat16(std::nextafter(middle, INFINITY))};
    ASSERT_EQ(got, (std::array{half | 0x8000, +half, half + half % 2, half + 1}));
  }
}

}  // namespace
}  // namespace foothill::test
