#include <aclnnop/aclnn_mul.h>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Settings, ABadValueStopsStartUpAndListsTheValidOnes) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> rows{
      {"FOOTHILL_BACKEND=gpu", {"gpu", "cpu", "reference"}},
      {"FOOTHILL_ISA=avx", {"avx512", "avx2", "sse4", "neon", "scalar"}},
      {"FOOTHILL_NUM_THREADS=0", {"from 1"}},
      {"FOOTHILL_NUM_THREADS=2x", {"2x"}},
      {"FOOTHILL_NUM_THREADS=99999999999999999999", {"from 1"}},
      {"FOOTHILL_DEVICE_COUNT=-1", {"-1", "from 1"}},
      {"FOOTHILL_CHECK=2", {"warn"}},
      {"FOOTHILL_SOC=Ascend310P3", {"Ascend310P3", "Ascend910B", "Ascend950"}},
      {"FOOTHILL_ISA={}%s\x1b[2J", {"{}%s"}},
  };
  for (const auto& row : rows) {
    inChild({row.first}, [&] {
      const auto expectStopped = [&](aclError status, const char* call) {
        const std::string message = recentError();
        EXPECT_NE(status, 0) << call;
        expectMentions(message, {call, row.first.substr(0, row.first.find('='))});
        expectMentions(message, row.second);
        EXPECT_EQ(message.find('\x1b'), std::string::npos);
      };
      expectStopped(aclInit(nullptr), "aclInit");
      expectStopped(aclrtSetDevice(0), "aclrtSetDevice");
      expectStopped(Call(OP(InplaceMuls), {Descriptor{}, 2}).prepare(), "aclnnInplaceMuls");
    });
  }
}

TEST(Settings, MayBeInAnyLetterCaseEmptyOrPadded) {
  const std::vector<Settings> rows{
      {"FOOTHILL_BACKEND=Reference", "FOOTHILL_CHECK=WARN"},
      {"FOOTHILL_BACKEND=CPU", "FOOTHILL_ISA=AVX2", "FOOTHILL_NUM_THREADS= 2\r"},
      {"FOOTHILL_BACKEND=cpu ", "FOOTHILL_ISA=Neon"},
      {"FOOTHILL_BACKEND=", "FOOTHILL_ISA=", "FOOTHILL_NUM_THREADS=", "FOOTHILL_SOC=", "FOOTHILL_TRACE="},
  };
  for (const Settings& settings : rows) {
    inChild(settings, [] { expectResult(OP(InplaceMuls), {f32({2}), 3}, f32({6})); });
  }
}

TEST(Settings, NameTheChipAsTheVendorSpellsIt) {
  const std::pair<const char*, const char*> rows[] = {{"FOOTHILL_SOC", "Ascend950PR_9599"},
                                                      {"FOOTHILL_SOC=ascend910b3", "Ascend910B3"},
                                                      {"FOOTHILL_SOC=Ascend910_9391", "Ascend910_9391"}};
  for (const auto& row : rows) {
    inChild({row.first}, [&] {
      EXPECT_STREQ(aclrtGetSocName(), row.second);
      const bool is910B = std::string_view(row.second).starts_with("Ascend910");
      EXPECT_EQ(Call(OP(Mul), {f32({1}), f32({1}), i32({0})}).prepare(), is910B ? kInvalid : 0);
    });
  }
}

TEST(Settings, ChooseWhereARefusalIsLogged) {
  struct Row {
    Settings settings;
    bool onOutput;
    bool onErrors;
  };
  const std::vector<Row> rows{
      {{}, false, true},
      {{"ASCEND_GLOBAL_LOG_LEVEL=4"}, false, false},
      {{"ASCEND_GLOBAL_LOG_LEVEL=loud"}, false, true},
      {{"ASCEND_SLOG_PRINT_TO_STDOUT=1"}, true, false},
      {{"ASCEND_SLOG_PRINT_TO_STDOUT=1", "ASCEND_LOG_PRINT_TO_STDOUT=0"}, false, true},
  };
  for (const Row& row : rows) {
    Settings settings{"ASCEND_GLOBAL_LOG_LEVEL", "ASCEND_SLOG_PRINT_TO_STDOUT", "ASCEND_LOG_PRINT_TO_STDOUT"};
    settings.insert(settings.end(), row.settings.begin(), row.settings.end());
    inChild(
        settings,
        [] {
          expectRefusal(OP(InplaceMuls), {Descriptor{.dtype = kU16}, 2}, kInvalid, {"UINT16"});
        },
        [&](const ChildResult& result) {
          EXPECT_EQ(result.exitStatus, 0) << result.output;
          EXPECT_EQ(result.output.find("UINT16") != std::string::npos, row.onOutput) << result.output;
          EXPECT_EQ(result.errors.find("UINT16") != std::string::npos, row.onErrors) << result.errors;
        });
  }
}

}  // namespace
}  // namespace foothill::test
