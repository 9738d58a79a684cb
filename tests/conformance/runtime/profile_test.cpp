// What a chip's runtime refuses, but programs written for the default profile may lean on.
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// `expect` takes a call's status and the one that a chip gives.
using ExpectOnChip = std::function<void(aclError actual, aclError onChip)>;

void withAndWithoutProfile(const std::function<void(const ExpectOnChip&)>& body) {
  for (const bool profile : {false, true}) {
    inChild({profile ? "FOOTHILL_SOC=Ascend910B3" : "FOOTHILL_SOC", "ASCEND_GLOBAL_LOG_LEVEL=4"}, [&] {
      openDevice();
      body([&](aclError actual, aclError onChip) { EXPECT_EQ(actual, profile ? onChip : 0) << recentError(); });
    });
  }
}

aclError captureNothing(aclrtStream stream, aclmdlRI* model) {
  const aclError status = aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_RELAXED);
  return status != 0 ? status : aclmdlRICaptureEnd(stream, model);
}

TEST(Profile, RefusesWhatAChipDoes) {
  withAndWithoutProfile([](const ExpectOnChip& expect) {
    const Lane lane;
    aclmdlRI model = nullptr;
    aclmdlRI outer = nullptr;
    MUST(captureNothing(lane, &model));
    MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
    expect(aclmdlRIExecuteAsync(model, lane), ACL_ERROR_RT_STREAM_CAPTURED);
    MUST(aclmdlRICaptureEnd(lane, &outer));

    aclrtStream standard = nullptr;
    MUST(aclrtCtxGetCurrentDefaultStream(&standard));
    expect(captureNothing(standard, &outer), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    expect(aclmdlRICaptureGetInfo(nullptr, nullptr, &outer), ACL_ERROR_INVALID_PARAM);
    const aclError forNull = chipProfile() == Chip::kDefault ? ACL_ERROR_RT_PARAM_INVALID : ACL_ERROR_INVALID_PARAM;
    EXPECT_EQ(captureNothing(nullptr, &outer), forNull);
    EXPECT_EQ(aclmdlRICaptureEnd(nullptr, &outer), forNull);

    const Event external = Event::withFlag(ACL_EVENT_EXTERNAL);
    aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    MUST(aclrtRecordEvent(external, lane));
    expect(aclrtSynchronizeEvent(external), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    expect(aclrtQueryEventStatus(external, &status), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    expect(aclrtRecordEvent(Event::withFlag(ACL_EVENT_DEVICE_USE_ONLY), lane), ACL_ERROR_RT_PARAM_INVALID);

    const Reservation ifTheBackendHasVirtualMemory(1);
    for (const aclrtMemAttr attr : {ACL_DDR_MEM, ACL_HBM_MEM, ACL_DDR_MEM_HUGE}) {
      aclrtPhysicalMemProp properties = kDeviceZeroMemory;
      properties.memAttr = attr;
      aclrtDrvMemHandle handle = nullptr;
      expect(aclrtMallocPhysical(&handle, kGranule, &properties, 0), ACL_ERROR_INVALID_PARAM);
    }
  });
}

TEST(Profile, EachCapturedGraphTakesAStream) {
  withAndWithoutProfile([](const ExpectOnChip& expect) {
    aclmdlRI model = nullptr;
    // The default stream and the tests' own are the other two.
    for (int count = 2; count < 1984; ++count) MUST(captureNothing(testStream(), &model));
    aclmdlRI extra = nullptr;
    aclrtStream stream = nullptr;
    expect(captureNothing(testStream(), &extra), ACL_ERROR_RT_NO_STREAM_RESOURCE);
    expect(aclrtCreateStream(&stream), ACL_ERROR_RT_NO_STREAM_RESOURCE);
    MUST(aclmdlRIDestroy(model));
    MUST(captureNothing(testStream(), &model));
  });
}

TEST(Profile, AFamilysNameStandsForOneOfItsChips) {
  for (const auto& row : {std::pair("ascend910b", "Ascend910B3"), std::pair("Ascend910_93", "Ascend910_9391"),
                          std::pair("Ascend950", "Ascend950PR_9599"), std::pair("Ascend910b4", "Ascend910B4")}) {
    inChild({std::string("FOOTHILL_SOC=") + row.first}, [&] { EXPECT_STREQ(aclrtGetSocName(), row.second); });
  }
}

}  // namespace
}  // namespace foothill::test
