#include <chrono>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

TEST(Sleep, HoldsItsStreamForItsCycles) {
  Call(OP(Sleep), {ints({1})}).run();
  const auto start = std::chrono::steady_clock::now();
  Call(OP(Sleep), {ints({20'000'000})}).run();
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(20));
}

TEST(Sleep, HoldsNeitherTheCallerNorOtherStreamsAndEndsWithItsOwn) {
  Call call(OP(Sleep), {ints({INT64_MAX})});
  Lane lane;
  MUST(call.prepare());
  MUST(call.launch(lane));
  Call(OP(Sleep), {ints({1'000'000})}).run();
  EXPECT_FALSE(lane.isDone());
  MUST(aclrtDestroyStreamForce(lane.release()));
}

}  // namespace
}  // namespace foothill::test
