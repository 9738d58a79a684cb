// What profilers and test runners call.
#include <acl/acl_tools.h>
#include <aclnnop/aclnn_foreach_neg.h>
#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/backends/common.h"
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// A folder of this process's own.
struct Scratch {
  Scratch() { std::filesystem::create_directory(path); }
  Scratch(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path); }

  std::string path = testing::TempDir() + "foothill tools " + std::to_string(getpid());
};

// Each as "name: path".
std::vector<std::string> slicesIn(const std::string& file) {
  std::vector<std::string> slices;
  for (const nlohmann::json& event : nlohmann::json::parse(std::ifstream(file))) {
    if (event.at("ph") != "X" || !event.at("args").contains("path")) continue;
    slices.push_back(event.at("name").get<std::string>() + ": " + event.at("args").at("path").get<std::string>());
  }
  return slices;
}

// A step for each member, and only the third is more than a tile.
void negateFourTensors() {
  const auto members = [] { return listOf({f32({1}), f32({2, 3}), full(kF32, {1 << 20}, 4), f32({5})}); };
  run(OP(ForeachNeg), {members(), members()});
}

TEST(Profiler, AndTheTraceBothNameEachStepOfWhatTheyCover) {
  inChild({"FOOTHILL_BACKEND=cpu"}, [] {
    const Scratch folder;
    setenv("FOOTHILL_TRACE", (folder.path + "/whole.json").c_str(), 1);
    MUST(aclrtSetDevice(0));
    const uint32_t device = 0;
    const aclprofConfig* const config = aclprofCreateConfig(&device, 1, 0, nullptr, 0);
    EXPECT_FAILS(aclprofStart(config), ACL_ERROR_UNINITIALIZE, "aclprofInit");
    MUST(aclprofInit(folder.path.data(), folder.path.size()));
    negateFourTensors();
    MUST(aclprofStart(config));
    negateFourTensors();
    MUST(aclprofStop(config));
    negateFourTensors();
    MUST(aclprofDestroyConfig(config));
    EXPECT_FAILS(aclprofStart(config), ACL_ERROR_INVALID_PARAM, "live");
    MUST(aclprofFinalize());
    const std::string slice = "aclnnForeachNeg: one tile x 2; rows; one tile";
    EXPECT_EQ(slicesIn(folder.path + "/foothill_trace.json"), std::vector(1, slice));
    EXPECT_EQ(slicesIn(folder.path + "/whole.json"), std::vector(3, slice));
  });
}

void* findInMspti(const char* name) {
  Dl_info runtime{};
  dladdr(dlsym(RTLD_DEFAULT, "aclrtSetDevice"), &runtime);
  const auto path = std::filesystem::path(runtime.dli_fname).replace_filename("libmspti.so");
  return dlsym(dlopen(path.c_str(), RTLD_NOW), name);
}
#define MSPTI(name) reinterpret_cast<decltype(&mspti##name)>(findInMspti("mspti" #name))

template <class T>
T fieldAt(const void* record, size_t offset) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const char*>(record) + offset, sizeof value);
  return value;
}

int64_t nanosecondsNow() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

TEST(Profiler, HandsOverEveryRecordInBuffersThatHoldFew) {
  static constexpr int32_t kKernel = 2, kCorrelation = 8, kCustom = 2;
  static constexpr size_t kBufferBytes = 100;
  static std::vector<std::string> seen;
  static int64_t lastEnd = 0;
  const auto request = [](uint8_t** buffer, size_t* size, size_t* mostRecords) {
    *buffer = new uint8_t[kBufferBytes];
    *size = kBufferBytes;
    *mostRecords = 0;
  };
  const auto completed = [](uint8_t* buffer, size_t /*size*/, size_t validSize) {
    for (void* record = nullptr; MSPTI(ActivityGetNextRecord)(buffer, validSize, &record) == 0;) {
      if (fieldAt<int32_t>(record, 0) == kCorrelation) {
        seen.push_back(std::to_string(fieldAt<uint64_t>(record, 8)));
        continue;
      }
      seen.emplace_back(fieldAt<const char*>(record, 44));
      EXPECT_LE(lastEnd, fieldAt<int64_t>(record, 4));
      lastEnd = fieldAt<int64_t>(record, 12);
    }
    delete[] buffer;
  };
  inChild({}, [&] {
    MUST(aclrtSetDevice(0));
    const Lane lane;
    const Floats x{1};
    lane.mul(x, x, x);
    lastEnd = nanosecondsNow();
    MUST(MSPTI(ActivityRegisterCallbacks)(request, completed));
    for (const int32_t kind : {kKernel, kCorrelation}) MUST(MSPTI(ActivityEnable)(kind));
    for (const uint64_t id : {11, 12}) MUST(MSPTI(ActivityPushExternalCorrelationId)(kCustom, id));
    for (int popped = 0; popped < 3; ++popped) {
      lane.mul(x, x, x);
      EXPECT_EQ(MSPTI(ActivityPopExternalCorrelationId)(kCustom, nullptr) == 0, popped < 2);
    }
    MUST(MSPTI(ActivityDisable)(kKernel));
    lane.mul(x, x, x);
    MUST(MSPTI(ActivityFlushAll)(1));
    EXPECT_EQ(seen, (std::vector<std::string>{"12", "aclnnMul", "11", "aclnnMul", "aclnnMul"}));
    EXPECT_LE(lastEnd, nanosecondsNow());
  });
}

TEST(Recovery, ResumesAContextOnlyOnceItsFaultWasReturned) {
  inChild({}, [] {
    MUST(aclrtSetDevice(0));
    Lane lane;
    const Floats x{3};
    MUST(aclrtSetStreamFailureMode(lane, ACL_STOP_ON_FAILURE));
    for (const int index : {71, 72}) {
      lane.fault(index);
      MUST(foothillRecover());
      EXPECT_FAILS(aclrtSynchronizeStream(lane), ACL_ERROR_RT_AICPU_EXCEPTION, std::to_string(index));
      MUST(foothillRecover());
      lane.mul(x, x, x);
      lane.synchronize();
    }
    EXPECT_EQ(x.read(), Values{81});
  });
}

TEST(Journal, ThatCannotBeWrittenFailsTheFirstCall) {
  inChild({"FOOTHILL_JOURNAL=/dev/null/journal"},
          [] { EXPECT_FAILS(aclrtSetDevice(0), ACL_ERROR_INVALID_PARAM, "FOOTHILL_JOURNAL", "Not a directory"); });
}

}  // namespace
}  // namespace foothill::test
