#include "tests/support/expect.h"

#include <gtest/gtest.h>

#include <functional>

namespace foothill::test {
namespace {

void checkRow(const Op& op, const Args& args, const std::string& why, const std::function<void()>& check) {
  SCOPED_TRACE(why + (why.empty() ? "" : ": ") + toString(op, args));
  try {
    check();
  } catch (const testing::AssertionException&) {
    // Already reported, as a failure or a skip.
  }
}

// Stops at the first wrong result, since the rest would mostly repeat it.
void expectResultInEach(const std::vector<std::vector<Layout>>& arrangements, const Op& op, const Args& args,
                        const HostTensor& expected) {
  for (const std::vector<Layout>& layouts : arrangements) {
    Call call(op, args, layouts);
    call.run();
    const std::string wrong = difference(call.result(), expected);
    if (!wrong.empty()) failTest(wrong + ", with layouts " + testing::PrintToString(layouts));
  }
}

void expectMessage(const Op& op, const std::vector<std::string>& fragments) {
  const std::string message = recentError();
  expectMentions(message, {op.name});
  expectMentions(message, fragments);
}

}  // namespace

HostTensor run(const Op& op, const Args& args, Layout layout) {
  SCOPED_TRACE(toString(op, args));
  Call call(op, args, {layout});
  call.run();
  return call.result();
}

void expectEqual(const HostTensor& actual, const HostTensor& expected, const std::string& why) {
  const std::string wrong = difference(actual, expected);
  if (!wrong.empty()) ADD_FAILURE() << why << (why.empty() ? "" : ": ") << wrong;
}

void expectResult(const Op& op, const Args& args, const HostTensor& expected, const std::string& why) {
  std::vector<std::vector<Layout>> arrangements;
  arrangements.reserve(kEveryLayout.size() + 1);
  for (const Layout layout : kEveryLayout) arrangements.push_back({layout});
  arrangements.push_back({kTransposed, kUnaligned, kStrided, kReversed});
  checkRow(op, args, why, [&] { expectResultInEach(arrangements, op, args, expected); });
}

void expectResultIn(Layout layout, const Op& op, const Args& args, const HostTensor& expected, const std::string& why) {
  checkRow(op, args, why, [&] { expectResultInEach({{layout}}, op, args, expected); });
}

void expectAccepted(const Op& op, const Args& args, const std::string& why) {
  checkRow(op, args, why, [&] { require(Call(op, args).prepare(), "Phase one"); });
}

void expectRefusal(const Op& op, const Args& args, aclnnStatus status, const std::vector<std::string>& fragments,
                   const std::string& why) {
  checkRow(op, args, why, [&] {
    Call call(op, args);
    recentError();
    const aclnnStatus actual = call.prepare();
    ASSERT_EQ(actual, status) << recentError();
    expectMessage(op, fragments);
  });
}

void expectFault(const Op& op, const Args& args, const std::vector<std::string>& fragments, const std::string& why) {
  checkRow(op, args, why, [&] {
    for (const Layout layout : {kDense, kStrided}) {
      Call call(op, args, {layout});
      const HostTensor before = call.result();
      recentError();
      require(call.prepare(), "Phase one");
      require(call.launch(), "Phase two");
      ASSERT_EQ(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION) << layout;
      expectMessage(op, fragments);
      EXPECT_TRUE(call.result().bytes == before.bytes) << "The output was written, in layout " << layout;
    }
  });
}

void expectResults(const std::vector<ResultRow>& rows) {
  for (const ResultRow& row : rows) expectResult(row.op, row.args, row.expected, row.why);
}

void expectElementwiseResults(const std::vector<ResultRow>& rows) {
  constexpr size_t kTimes = 277;
  expectResults(rows);
  for (const ResultRow& row : rows) {
    Args args = row.args;
    for (Arg& arg : args) {
      const HostTensor* tensor = arg.hostTensor();
      if (tensor != nullptr && tensor->shape == row.expected.shape) arg = tensor->repeated(kTimes);
    }
    expectResultIn(kDense, row.op, args, row.expected.repeated(kTimes), row.why);
  }
}

void expectRefusals(const std::vector<RefusalRow>& rows) {
  for (const RefusalRow& row : rows) expectRefusal(row.op, row.args, row.status, row.fragments, row.why);
}

}  // namespace foothill::test
