#include "tests/hccl/ranks.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <deque>
#include <fstream>
#include <sstream>
#include <thread>

namespace foothill::test {

struct Blackboard {
  std::atomic<uint32_t> arrivals = 0;
  std::byte note[sizeof(HcclRootInfo)] = {};
  pid_t processes[8] = {};
};

namespace {

std::string recentMessage() {
  const char* message = aclGetRecentErrMsg();
  return message != nullptr ? message : "";
}

// The caller's own settings could send a rank beyond this machine, or change what a test expects.
void replaceSettings(const Settings& settings) {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (text.starts_with("HCCL_") || text.starts_with("FOOTHILL_") || text.starts_with("ASCEND_")) {
      names.push_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    setenv(setting.substr(0, equals).c_str(), setting.c_str() + equals + 1, 1);
  }
}

Settings withDevices(uint32_t count, Settings settings) {
  settings.insert(settings.begin(), "FOOTHILL_DEVICE_COUNT=" + std::to_string(count));
  return settings;
}

}  // namespace

void must(int status) {
  if (status == 0) return;
  ADD_FAILURE() << "status " << status << ": " << recentMessage();
  std::exit(EXIT_FAILURE);
}

void expectHolds(const std::string& text, const std::vector<std::string>& fragments) {
  for (const std::string& fragment : fragments) {
    EXPECT_NE(text.find(fragment), std::string::npos) << "\"" << fragment << "\" is not in: " << text;
  }
}

void expectFailure(int status, int wanted, const std::vector<std::string>& fragments) {
  const std::string message = recentMessage();
  EXPECT_EQ(status, wanted) << message;
  expectHolds(message, fragments);
}

ScratchFile::ScratchFile(const std::string& contents) : path_(testing::TempDir() + "hccl test XXXXXX") {
  close(mkstemp(path_.data()));
  std::ofstream(path_) << contents;
}

ScratchFile::~ScratchFile() { unlink(path()); }

std::string ScratchFile::contents() const {
  std::ostringstream text;
  text << std::ifstream(path_).rdbuf();
  return text.str();
}

Rank::~Rank() {
  if (comm != nullptr) {
    EXPECT_EQ(HcclCommDestroy(comm), HCCL_SUCCESS);
  }
  if (stream != nullptr) aclrtDestroyStream(stream);
  for (void* memory : allocations_) aclrtFree(memory);
}

void Rank::openDevice() {
  if (stream != nullptr) return;
  must(aclrtSetDevice(device));
  must(aclrtCreateStream(&stream));
}

HcclRootInfo Rank::shareRootInfo() {
  openDevice();
  HcclRootInfo rootInfo{};
  meet();
  if (id == 0) must(HcclGetRootInfo(&rootInfo));
  return fromFirst(rootInfo);
}

void Rank::spread(void* value, size_t bytes) {
  meet();
  if (id == 0) std::memcpy(board_.note, value, bytes);
  meet();
  std::memcpy(value, board_.note, bytes);
}

void Rank::join() {
  const HcclRootInfo rootInfo = shareRootInfo();
  must(HcclCommInitRootInfo(size, &rootInfo, id, &comm));
}

void Rank::meet() {
  board_.processes[id] = getpid();
  ++board_.arrivals;
  for (++meetings_; board_.arrivals < meetings_ * size;) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

pid_t Rank::processOf(uint32_t rank) const { return board_.processes[rank]; }

void* Rank::uploadBytes(const void* values, size_t bytes) {
  void* memory = nullptr;
  if (bytes == 0) return memory;
  must(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  must(aclrtMemcpy(memory, bytes, values, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  allocations_.push_back(memory);
  return memory;
}

int32_t totalOver(Rank& rank, HcclComm comm, uint32_t value) {
  int32_t* data = rank.upload(std::vector{static_cast<int32_t>(value)});
  must(HcclAllReduce(data, data, 1, HCCL_DATA_TYPE_INT32, HCCL_REDUCE_SUM, comm, rank.stream));
  return rank.download(data, 1)[0];
}

std::vector<Ending> runRanks(uint32_t size, const Settings& settings, const RankBody& body) {
  auto* board =
      new (mmap(nullptr, sizeof(Blackboard), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) Blackboard;
  const std::deque<ScratchFile> outputs(size);
  const auto failures = [] {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
  };
  const int failuresBefore = failures();
  std::vector<pid_t> children;
  std::fflush(nullptr);
  for (uint32_t id = 0; id < size; ++id) {
    children.push_back(fork());
    if (children.back() != 0) continue;
    const int output = open(outputs[id].path(), O_WRONLY | O_APPEND);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    alarm(100);  // Less than the library's default timeouts, so a test cannot pass by waiting for one.
    replaceSettings(withDevices(size, settings));
    {
      Rank rank(id, size, *board);
      body(rank);
    }
    std::exit(failures() > failuresBefore ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  std::vector<Ending> endings;
  for (uint32_t id = 0; id < size; ++id) {
    int status = 0;
    EXPECT_EQ(waitpid(children[id], &status, 0), children[id]);
    endings.push_back({WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), outputs[id].contents()});
  }
  munmap(board, sizeof(Blackboard));
  return endings;
}

void onRanks(uint32_t size, const Settings& settings, const RankBody& body) {
  const std::vector<Ending> endings = runRanks(size, settings, body);
  for (uint32_t id = 0; id < size; ++id) {
    if (endings[id].status == kSkipStatus) GTEST_SKIP() << endings[id].output;
    EXPECT_EQ(endings[id].status, 0) << "rank " << id << " of " << size << ":\n" << endings[id].output;
  }
}

void onThreads(uint32_t size, const Settings& settings, const RankBody& body) {
  onRanks(1, withDevices(size, settings), [&](Rank& /*process*/) {
    Blackboard board;
    std::vector<std::thread> threads;
    threads.reserve(size);
    for (uint32_t id = 0; id < size; ++id) {
      threads.emplace_back([&, id] {
        Rank rank(id, size, board);
        body(rank);
      });
    }
    for (std::thread& thread : threads) thread.join();
  });
}

}  // namespace foothill::test
