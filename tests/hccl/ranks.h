// Runs a test's body once for each rank, in forked processes with settings of their own.
#pragma once

#include <gtest/gtest.h>
#include <hccl/hccl.h>

#include <functional>
#include <string>
#include <vector>

namespace foothill::test {

using Settings = std::vector<std::string>;  // "NAME=value"
using Counts = std::vector<uint64_t>;

inline constexpr int kCheckerStatus = 86;
inline constexpr int kSkipStatus = 77;

// Ends the rank as failed unless the status is success.
void must(int status);
// Expects the status, and a message that holds every fragment.
void expectFailure(int status, int wanted, const std::vector<std::string>& fragments);
void expectHolds(const std::string& text, const std::vector<std::string>& fragments);

// A file that lasts as long as this object.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& contents = "");
  ScratchFile(const ScratchFile&) = delete;
  ~ScratchFile();

  const char* path() const { return path_.c_str(); }
  std::string contents() const;

 private:
  std::string path_;
};

// What the ranks of one run share, outside the library.
struct Blackboard;

class Rank {
 public:
  Rank(uint32_t id, uint32_t size, Blackboard& board) : id(id), size(size), board_(board) {}
  Rank(const Rank&) = delete;
  ~Rank();

  void openDevice();
  // Rank 0's root info. All ranks call this, and it opens the device.
  HcclRootInfo shareRootInfo();
  // All of the above, and `comm`.
  void join();
  // Waits for the other ranks, without the library.
  void meet();
  // Rank 0's value. All ranks call this.
  template <class T>
  T fromFirst(T value) {
    spread(&value, sizeof value);
    return value;
  }
  pid_t processOf(uint32_t rank) const;

  template <class T>
  T* upload(const std::vector<T>& values) {
    return static_cast<T*>(uploadBytes(values.data(), values.size() * sizeof(T)));
  }
  // Synchronises the stream first.
  template <class T>
  std::vector<T> download(const T* memory, size_t count) {
    std::vector<T> values(count);
    must(aclrtSynchronizeStream(stream));
    if (count > 0)
      must(aclrtMemcpy(values.data(), count * sizeof(T), memory, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

  const uint32_t id;
  const uint32_t size;
  int32_t device = static_cast<int32_t>(id);
  aclrtStream stream = nullptr;
  HcclComm comm = nullptr;

 private:
  void spread(void* value, size_t bytes);
  void* uploadBytes(const void* values, size_t bytes);

  Blackboard& board_;
  uint32_t meetings_ = 0;
  std::vector<void*> allocations_;
};

// The sum of every member's `value`.
int32_t totalOver(Rank& rank, HcclComm comm, uint32_t value);

struct Ending {
  int status;  // 128 plus the signal's number if one killed it
  std::string output;
};

using RankBody = std::function<void(Rank&)>;

// There is a device for each rank, unless the settings say otherwise.
std::vector<Ending> runRanks(uint32_t size, const Settings& settings, const RankBody& body);
// These expect every rank to end well. In the second, the ranks are threads of one process.
void onRanks(uint32_t size, const Settings& settings, const RankBody& body);
void onThreads(uint32_t size, const Settings& settings, const RankBody& body);

}  // namespace foothill::test
