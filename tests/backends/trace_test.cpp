#include <aclnnop/aclnn_scatter.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "tests/backends/common.h"
#include "tests/support/process.h"

namespace foothill::test {
namespace {

using Json = nlohmann::json;

// Runs `body` in a child that traces to a file with stale contents, and hands over the parsed file.
void withTrace(Settings settings, const std::function<void()>& body, const std::function<void(const Json&)>& inspect,
               int exitStatus = 0) {
  const std::string path = testing::TempDir() + "foothill trace " + std::to_string(getpid()) + ".json";
  if (!isChildProcess()) std::ofstream(path) << std::string(100000, '?');
  settings.push_back("FOOTHILL_TRACE=" + path);
  inChild(settings, body, [&](const ChildResult& child) {
    EXPECT_EQ(child.exitStatus, exitStatus) << child.output << child.errors;
    inspect(Json::parse(std::ifstream(path)));
  });
  unlink(path.c_str());
}

std::vector<Json> eventsNamed(const Json& trace, const std::string& name) {
  std::vector<Json> found;
  for (const Json& event : trace) {
    if (event.at("name") == name) found.push_back(event);
  }
  return found;
}

Json onlyEvent(const Json& trace, const std::string& name) {
  const std::vector<Json> found = eventsNamed(trace, name);
  if (found.size() != 1) failTest("Expected one " + name + " in " + trace.dump());
  return found[0];
}

// How many slices with this name each named track of each process holds.
std::multiset<int> slicesPerTrack(const Json& trace, const std::string& name) {
  const auto trackOf = [](const Json& event) { return event.at("pid").dump() + "/" + event.at("tid").dump(); };
  std::map<std::string, int> counts;
  for (const Json& label : eventsNamed(trace, "thread_name")) counts[trackOf(label)] = 0;
  for (const Json& slice : eventsNamed(trace, name)) ++counts.at(trackOf(slice));
  std::multiset<int> used;
  for (const auto& entry : counts) {
    if (entry.second > 0) used.insert(entry.second);
  }
  return used;
}

void multiplyOnANewStream(int times) {
  require(aclrtSetDevice(0), "aclrtSetDevice");
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream), "aclrtCreateStream");
  Call call(OP(Mul), smallProduct());
  for (int i = 0; i < times; ++i) {
    require(call.prepare(), "Phase one");
    require(call.launch(stream), "Phase two");
  }
  require(aclrtDestroyStream(stream), "aclrtDestroyStream");
}

TEST(Trace, GivesACallsShapesTypesBytesAndPath) {
  const auto body = [] {
    const DeviceTensor columns = upload(counting(kF16, {6})).view({{2, 3}, {1, 2}});
    run(OP(Mul), {columns, f32({1, 2, 3}), blank(kF32, {2, 3})});
  };
  for (const std::string backend : {"cpu", "reference"}) {
    withTrace({"FOOTHILL_BACKEND=" + backend}, body, [&](const Json& trace) {
      Json slice = onlyEvent(trace, "aclnnMul");
      EXPECT_EQ(slice.at("ph"), "X");
      EXPECT_EQ(slice.at("cat"), backend);
      EXPECT_GT(slice.at("ts"), 0);
      EXPECT_GT(slice.at("dur"), 0);
      EXPECT_NE(slice.at("args").at("path"), "");
      EXPECT_EQ(slice.at("args").at("workspace") == 0, backend == "cpu") << "only cpu fuses the cast";
      slice["args"].erase("path");
      slice["args"].erase("workspace");
      EXPECT_EQ(slice.at("args"), Json({{"self", "FLOAT16 [2, 3] strides [1, 2]"},
                                        {"other", "FLOAT [3]"},
                                        {"out", "FLOAT [2, 3]"},
                                        {"bytes", 6 * 2 + 3 * 4 + 6 * 4}}));
    });
  }
}

TEST(Trace, CountsOnlyTheBytesThatAnInPlaceScatterReaches) {
  withTrace(
      {},
      [] {
        run(OP(InplaceScatter), {full(kF32, {1000}, 0), 0, i64({7, 9}), f32({1, 2}), 1});
      },
      [](const Json& trace) {
        EXPECT_EQ(onlyEvent(trace, "aclnnInplaceScatter").at("args").at("bytes"), 2 * (8 + 4 + 4 + 4));
      });
}

TEST(Trace, ShowsCopiesAndFills) {
  const auto body = [] {
    const aclrtStream stream = testStream();
    const DeviceBuffer buffer(64);
    buffer.write(0, std::vector<uint8_t>(48));
    require(aclrtMemsetAsync(buffer.at(), 64, 0, 24, stream), "aclrtMemsetAsync");
    require(aclrtSynchronizeStream(stream), "aclrtSynchronizeStream");
    EXPECT_EQ(buffer.read(0, 8), std::vector<uint8_t>(8));
  };
  withTrace({}, body, [](const Json& trace) {
    EXPECT_EQ(onlyEvent(trace, "copy to device").at("args").at("bytes"), 48);
    EXPECT_EQ(onlyEvent(trace, "fill").at("args").at("bytes"), 24);
    EXPECT_EQ(onlyEvent(trace, "copy to host").at("args").at("bytes"), 8);
    EXPECT_NE(onlyEvent(trace, "fill").at("tid"), onlyEvent(trace, "copy to host").at("tid"));
  });
}

TEST(Trace, HasATrackForEachStream) {
  const auto body = [] {
    std::thread first(multiplyOnANewStream, 100);
    std::thread second(multiplyOnANewStream, 200);
    multiplyOnANewStream(300);
    first.join();
    second.join();
  };
  withTrace({}, body, [](const Json& trace) {
    EXPECT_EQ(slicesPerTrack(trace, "aclnnMul"), std::multiset({100, 200, 300}));
  });
}

TEST(Trace, IsSharedWithAForkedChild) {
  const auto body = [] {
    multiplyOnce();
    const pid_t child = forkWhenIdle();
    for (int i = 0; i < (child == 0 ? 50 : 70); ++i) multiplyOnce();
    if (child == 0) _exit(0);
    waitpid(child, nullptr, 0);
  };
  withTrace({}, body, [](const Json& trace) { EXPECT_EQ(slicesPerTrack(trace, "aclnnMul"), std::multiset({50, 71})); });
}

TEST(Trace, IsSharedByProcessesThatStartTheLibrarySeparately) {
  const auto body = [] {
    int started[2];
    ASSERT_EQ(pipe(started), 0);
    char signal = 0;
    const pid_t child = fork();
    if (child == 0) {
      if (read(started[0], &signal, 1) == 1) multiplyOnANewStream(2);
      _exit(0);
    }
    multiplyOnANewStream(1);
    ASSERT_EQ(write(started[1], &signal, 1), 1);
    waitpid(child, nullptr, 0);
  };
  withTrace({}, body, [](const Json& trace) { EXPECT_EQ(slicesPerTrack(trace, "aclnnMul"), std::multiset({1, 2})); });
}

TEST(Trace, IsCompleteWhenTheProcessIsKilled) {
  const auto body = [] {
    multiplyOnce();
    raise(SIGKILL);
  };
  withTrace(
      {}, body, [](const Json& trace) { onlyEvent(trace, "aclnnMul"); }, 128 + SIGKILL);
}

TEST(Trace, OfNoWorkIsAnEmptyArray) {
  withTrace({}, openDevice, [](const Json& trace) { EXPECT_EQ(trace, Json::array()); });
}

TEST(Trace, EndsEarlyButWholeWhenTheFileCannotGrow) {
  const auto body = [] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{4000, 4000};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    multiplyOnANewStream(100);
    expectMentions(recentError(), {"FOOTHILL_TRACE ends early", "File too large"});
    multiplyOnce();
  };
  withTrace({}, body, [](const Json& trace) { EXPECT_FALSE(eventsNamed(trace, "aclnnMul").empty()); });
}

TEST(Trace, KeepsABackendsTextAsText) {
  const auto body = [] {
    Call call(OP(Mul), smallProduct());
    require(call.prepare(), "Phase one");
    require(call.launch(), "Phase two");
    EXPECT_NE(aclrtSynchronizeStream(testStream()), ACL_SUCCESS);
  };
  withTrace(probe("odd-text"), body, [](const Json& trace) {
    const Json slice = onlyEvent(trace, "aclnnMul");
    EXPECT_EQ(slice.at("cat"), "na\"me\n");
    EXPECT_EQ(slice.at("args").at("path"), "a \"path\"\t");
    EXPECT_EQ(slice.at("args").at("error"), "\"\\\n\uFFFD]" + std::string(507, 'x'));
  });
}

TEST(Trace, ShowsWhereADeferringBackendFinishes) {
  withTrace(probe("deferring"), multiplyOnce, [](const Json& trace) {
    EXPECT_EQ(eventsNamed(trace, "finish").at(0).at("tid"), onlyEvent(trace, "aclnnMul").at("tid"));
  });
}

TEST(Trace, ThatCannotBeWrittenStopsTheStart) {
  expectNoStart({"FOOTHILL_TRACE=/no/such/folder/t.json"},
                {"FOOTHILL_TRACE", "/no/such/folder/t.json", "No such file"});
  expectNoStart({"FOOTHILL_TRACE=" + testing::TempDir()}, {"FOOTHILL_TRACE", "Is a directory"});
}

TEST(Trace, TheBlockingCallsOfTwoThreadsNeverCrossOnATrack) {
  const auto copyOften = [] {
    require(aclrtSetDevice(0), "aclrtSetDevice");
    const std::vector<uint8_t> bytes(4 << 20);
    const DeviceBuffer buffer(bytes);
    for (int copy = 1; copy < 40; ++copy) buffer.write(0, bytes);
  };
  const auto body = [&] {
    openDevice();
    std::thread other(copyOften);
    copyOften();
    other.join();
  };
  withTrace({"FOOTHILL_CHECK"}, body, [](const Json& trace) {
    std::map<int, std::map<double, double>> slices;
    for (const Json& slice : eventsNamed(trace, "copy to device"))
      slices[slice.at("tid")][slice.at("ts")] = slice.at("dur");
    size_t count = 0;
    for (const auto& [track, durations] : slices) {
      double end = 0;
      for (const auto& [start, duration] : durations) EXPECT_GE(start, std::exchange(end, start + duration)) << track;
      count += durations.size();
    }
    EXPECT_EQ(count, 80U);
    EXPECT_EQ(slicesPerTrack(trace, "copy to device").size(), slices.size());
  });
}

}  // namespace
}  // namespace foothill::test
