// The caller's floating-point mode neither affects a result nor is changed by a call.
#include <aclnnop/aclnn_addcmul.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_mul.h>
#include <fpu_control.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <cfenv>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

#if defined(__x86_64__)
constexpr unsigned kFlushToZero = 0x8040;
constexpr unsigned kStickyFlags = 0x3F;
unsigned controlBits() { return _mm_getcsr() & ~kStickyFlags; }
void setControlBits(unsigned bits) { _mm_setcsr(bits); }
#else
constexpr unsigned kFlushToZero = 1U << 24 | 1U << 19;
unsigned controlBits() {
  fpu_control_t bits = 0;
  _FPU_GETCW(bits);
  return bits;
}
void setControlBits(unsigned bits) { _FPU_SETCW(bits); }
#endif

struct CallerMode {
  const char* name;
  void (*enter)();
};

constexpr CallerMode kCallerModes[] = {
    {"upward", [] { std::fesetround(FE_UPWARD); }},
    {"downward", [] { std::fesetround(FE_DOWNWARD); }},
    {"toward zero", [] { std::fesetround(FE_TOWARDZERO); }},
    {"flush to zero", [] { setControlBits(controlBits() | kFlushToZero); }},
    {"trapping", [] { feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO); }},
};

void expectUnaffectedBy(const CallerMode& mode, const ResultRow& row) {
  SCOPED_TRACE(std::string(mode.name) + ", " + row.why);
  Call call(row.op, row.args);
  std::feclearexcept(FE_ALL_EXCEPT);
  mode.enter();
  const std::pair before{controlBits(), std::fegetround()};
  const std::shared_ptr<void> restore(nullptr, [](void*) { std::fesetenv(FE_DFL_ENV); });
  call.run();
  const std::pair after{controlBits(), std::fegetround()};
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(after, before);
  expectEqual(call.result(), row.expected);
}

// Each has results on both sides of zero that any other rounding, or flushing, would change.
std::vector<ResultRow> modeSensitiveRows(size_t times) {
  const auto many = [times](const HostTensor& values) { return values.repeated(times); };
  constexpr double kUlp = 0x1p-23;
  return {
      {"F32 products",
       OP(InplaceMul),
       {many(f32({1 + kUlp, 1 + 3 * kUlp, 0x1p-149, 0x1p-126, 1e30, kInf})),
        many(f32({1.5, 1.5, 0x1p30, 0.5, 1e30, 0}))},
       many(f32({1.5 + 2 * kUlp, 1.5 + 4 * kUlp, 0x1p-119, 0x1p-127, kInf, kNaN}))},
      {"F16 products",
       OP(InplaceMul),
       {many(f16({3, 7, 0x1p-24})), many(f16({683, 293, 2}))},
       many(f16({2048, 2052, 0x1p-23}))},
      {"BF16 products", OP(InplaceMuls), {many(bf16({0x1p-133, 1})), 2}, many(bf16({0x1p-132, 2}))},
      {"a scalar rounded up", OP(InplaceMuls), {many(f32({1})), 0.1}, many(f32({0.1F}))},
      {"a scalar rounded down", OP(InplaceMuls), {many(f32({1})), 16777217}, many(f32({16777216}))},
      {"a subnormal scalar", OP(InplaceMuls), {many(f32({0x1p30})), 0x1p-149F}, many(f32({0x1p-119}))},
      {"casts", OP(Muls), {many(i64({16777217, 16777219})), 1.0, many(f64({0, 0}))}, many(f64({16777216, 16777220}))},
      {"a cast that clamps", OP(Muls), {many(f32({kNaN, 3e9})), 1, many(i32({0, 0}))}, many(i32({0, INT32_MAX}))},
      {"an exact zero", OP(InplaceAddcmul), {many(f32({-1})), many(f32({1})), many(f32({1})), 1}, many(f32({0}))},
      {"comparisons", OP(InplaceLeScalar), {many(f32({0x1p-149, kNaN, 0})), 0}, many(f32({0, 0, 1}))},
  };
}

TEST(FloatMode, LeavesResultsAlone) {
  for (const ResultRow& row : modeSensitiveRows(33)) {
    for (const CallerMode& mode : kCallerModes) expectUnaffectedBy(mode, row);
  }
}

TEST(FloatMode, SurvivesARefusal) {
  Call call(OP(Muls), {f32({1}), 0.1, f32({1, 2})});
  std::fesetround(FE_UPWARD);
  const unsigned before = controlBits();
  const aclnnStatus status = call.prepare();
  const unsigned after = controlBits();
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(status, kInvalid);
  EXPECT_EQ(after, before);
}

// A thread starts in the mode of the one that made it, so the first large call is made in an odd mode.
TEST(FloatMode, DoesNotReachWorkerThreads) {
  if (isReferenceBackend()) GTEST_SKIP() << "The reference backend has no threads.";
  inChild({"FOOTHILL_NUM_THREADS=3"}, [] {
    const ResultRow small = modeSensitiveRows(1).front();
    constexpr size_t kTimes = 250'000;
    const Args args{small.args[0].hostTensor()->repeated(kTimes), small.args[1].hostTensor()->repeated(kTimes)};
    const CallerMode odd{"upward and flushing", [] {
                           std::fesetround(FE_UPWARD);
                           setControlBits(controlBits() | kFlushToZero);
                         }};
    expectUnaffectedBy(odd, {small.why, small.op, args, small.expected.repeated(kTimes)});
  });
}

}  // namespace
}  // namespace foothill::test
