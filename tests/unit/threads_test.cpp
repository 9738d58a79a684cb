#include "backends/cpu/loop/threads.h"

#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <thread>

namespace foothill::backends::cpu {
namespace {

using Pieces = std::map<int64_t, int64_t>;

template <class Body>
void onSevenThreads(int64_t count, const Body& body) {
  runInParallel(
      count, 7, [](const void* erased, int64_t begin, int64_t end) { (*static_cast<const Body*>(erased))(begin, end); },
      &body);
}

Pieces piecesOf(int64_t count) {
  std::mutex mutex;
  Pieces pieces;
  onSevenThreads(count, [&](int64_t begin, int64_t end) {
    const std::lock_guard lock(mutex);
    EXPECT_TRUE(pieces.emplace(begin, end).second);
  });
  return pieces;
}

TEST(Threads, WorkIsCutAlikeHoweverManyComeToRunIt) {
  // Four pieces for each thread, and the first two take the remainder.
  Pieces expected{{0, 11}, {11, 22}};
  for (int64_t begin = 22; begin < 282; begin += 10) expected[begin] = begin + 10;
  const auto cutOften = [&] {
    for (int call = 0; call < 300; ++call) ASSERT_EQ(piecesOf(282), expected);
  };
  std::thread rival(cutOften);
  cutOften();
  rival.join();
  onSevenThreads(2, [&](int64_t /*begin*/, int64_t /*end*/) { EXPECT_EQ(piecesOf(282), expected); });
  EXPECT_EQ(piecesOf(3), (Pieces{{0, 1}, {1, 2}, {2, 3}}));
}

TEST(Threads, AnExceptionReachesTheCallerAndSparesTheNextCall) {
  for (int64_t failing = 0; failing < 28; ++failing) {
    const auto failOnce = [&](int64_t begin, int64_t /*end*/) {
      if (begin == failing) throw std::bad_alloc();
    };
    EXPECT_THROW(onSevenThreads(28, failOnce), std::bad_alloc);
    EXPECT_EQ(piecesOf(28).size(), 28U);
  }
}

}  // namespace
}  // namespace foothill::backends::cpu
