#include "tests/support/expect.h"

#include <gtest/gtest.h>

#include <algorithm>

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

// Applies `change` to each host tensor, in lists too.
Arg withUploads(const Arg& arg, const std::function<Upload(Upload)>& change) {
  if (arg.upload() != nullptr) return change(*arg.upload());
  if (arg.members() == nullptr) return arg;
  Args members;
  for (const Arg& member : *arg.members()) members.push_back(withUploads(member, change));
  return listOf(members);
}

// A row, with each output as it starts and with its result in `after`.
class Row {
 public:
  Row(const Op& op, const Args& args, Tolerance tolerance) : op_(op), args_(args), tolerance_(tolerance) {
    if (args.size() != op.parameters().size()) failTest("Wrong number of arguments");
    for (size_t position = 0; position < args.size(); ++position) {
      if (!op.parameters()[position].isOutput) continue;
      args_[position] = withUploads(args[position], [](Upload output) {
        if (!output.after && !output.isUnchecked) {
          output.after = std::exchange(output.values, blank(output.values.dtype, output.values.shape));
        }
        return output;
      });
    }
  }

  // Stops at the first wrong result, since the rest would mostly repeat it.
  void check(const std::vector<Layout>& layouts, std::optional<Overlay> overlay = {}) const {
    Call call(op_, args_, layouts, overlay);
    call.run();
    const std::vector<HostTensor> results = call.results();
    auto result = results.begin();
    int compared = 0;
    for (size_t position = 0; position < args_.size(); ++position) {
      if (!op_.parameters()[position].isOutput) continue;
      for (const Arg& output : args_[position].flattened()) {
        if (output.deviceTensor() != nullptr) ++result;
        if (output.upload() == nullptr) continue;
        const HostTensor& actual = *result++;
        if (!output.upload()->after) continue;
        ++compared;
        const std::string wrong = difference(actual, *output.upload()->after, tolerance_);
        if (wrong.empty()) continue;
        failTest(op_.parameters()[position].name + ": " + wrong + ", with layouts " + testing::PrintToString(layouts) +
                 (overlay ? " and an output on top of " + op_.parameters()[overlay->input].name : ""));
      }
    }
    if (compared == 0) failTest("The row states no result");
  }

  void checkEveryWay() const {
    for (const Layout layout : kEveryLayout) check({layout});
    check({kTransposed, kUnaligned, kStrided, kReversed});
    for (size_t output = 0; output < args_.size(); ++output) {
      for (size_t input = 0; input < args_.size(); ++input) {
        if (!fitsOnTop(output, input)) continue;
        for (const Layout layout : {kDense, kStrided}) check({layout}, Overlay{output, input});
      }
    }
  }

  // Tensors with the shape of the output become one long row.
  void checkRepeated() {
    constexpr size_t kTimes = 277;
    const HostTensor* output = args_[op_.outputPosition()].hostTensor();
    if (output == nullptr) failTest("An elementwise row needs a host tensor as its output");
    const Shape shape = output->shape;
    for (Arg& arg : args_) {
      arg = withUploads(arg, [&](Upload tensor) {
        if (tensor.values.shape != shape) return tensor;
        tensor.values = tensor.values.repeated(kTimes);
        if (tensor.after) tensor.after = tensor.after->repeated(kTimes);
        return tensor;
      });
    }
    check({kDense});
  }

 private:
  // An output whose first contents matter cannot share an input's memory.
  [[nodiscard]] bool fitsOnTop(size_t output, size_t input) const {
    if (!op_.parameters()[output].isOutput || op_.parameters()[input].isOutput || op_.isInPlace()) return false;
    return std::ranges::equal(
        args_[output].flattened(), args_[input].flattened(), [](const Arg& top, const Arg& below) {
          const Upload* out = top.upload();
          const HostTensor* in = below.hostTensor();
          return out != nullptr && in != nullptr && out->after && out->after->shape == in->shape &&
                 out->values.shape == in->shape && out->values.dtype == in->dtype &&
                 out->values.bytes == blank(in->dtype, in->shape).bytes;
        });
  }

  Op op_;
  Args args_;
  Tolerance tolerance_;
};

Args withResult(const Op& op, Args args, const HostTensor& expected) {
  Arg& output = args.at(op.outputPosition());
  output = withUploads(output, [&](Upload tensor) {
    tensor.after = expected;
    return tensor;
  });
  return args;
}

void expectMessage(const Op& op, const std::vector<std::string>& fragments) {
  const std::string message = recentError();
  expectMentions(message, {op.name});
  expectMentions(message, fragments);
}

}  // namespace

DTypes numericExcept(const DTypes& excluded) {
  DTypes rest(kNumeric.begin(), kNumeric.end());
  for (const aclDataType dtype : excluded) std::erase(rest, dtype);
  return rest;
}

HostTensor any(aclDataType dtype) { return blank(dtype, {1}); }

Arg becomes(const HostTensor& before, const HostTensor& after) { return Upload{before, after}; }

Arg unchecked(const HostTensor& before) { return Upload{.values = before, .isUnchecked = true}; }

HostTensor run(const Op& op, const Args& args, Layout layout) {
  SCOPED_TRACE(toString(op, args));
  Call call(op, args, {layout});
  call.run();
  return call.result();
}

void expectRow(const Op& op, const Args& args, const char* why) { expectRow(op, args, Tolerance{}, why); }

void expectRow(const Op& op, const Args& args, Tolerance tolerance, const char* why) {
  checkRow(op, args, why, [&] { Row(op, args, tolerance).checkEveryWay(); });
}

void expectRowIn(Layout layout, const Op& op, const Args& args, Tolerance tolerance, const char* why) {
  checkRow(op, args, why, [&] { Row(op, args, tolerance).check({layout}); });
}

void expectElementwiseRow(const Op& op, const Args& args, const char* why) {
  expectElementwiseRow(op, args, Tolerance{}, why);
}

void expectElementwiseRow(const Op& op, const Args& args, Tolerance tolerance, const char* why) {
  checkRow(op, args, why, [&] {
    Row row(op, args, tolerance);
    row.checkEveryWay();
    row.checkRepeated();
  });
}

void expectEqual(const HostTensor& actual, const HostTensor& expected, const std::string& why) {
  expectNear(actual, expected, {}, why);
}

void expectNear(const HostTensor& actual, const HostTensor& expected, Tolerance tolerance, const std::string& why) {
  const std::string wrong = difference(actual, expected, tolerance);
  if (!wrong.empty()) ADD_FAILURE() << why << (why.empty() ? "" : ": ") << wrong;
}

void expectResult(const Op& op, const Args& args, const HostTensor& expected, const std::string& why) {
  if (args.at(op.outputPosition()).upload() == nullptr) return expectResultIn(kDense, op, args, expected, why);
  expectRow(op, withResult(op, args, expected), why.c_str());
}

void expectResultIn(Layout layout, const Op& op, const Args& args, const HostTensor& expected, const std::string& why) {
  checkRow(op, args, why, [&] { expectEqual(run(op, args, layout), expected); });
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

void expectOnly(const DTypes& accepted, const Op& op, const std::function<Args(aclDataType)>& argsWith) {
  for (const aclDataType dtype : kNumeric) {
    if (std::ranges::count(accepted, dtype) != 0) {
      expectAccepted(op, argsWith(dtype));
    } else {
      expectRefusal(op, argsWith(dtype), kInvalid, {vendorNameOf(dtype)});
    }
  }
}

void expectFault(const Op& op, const Args& args, const std::vector<std::string>& fragments, const std::string& why) {
  checkRow(op, args, why, [&] {
    for (const Layout layout : {kDense, kStrided}) {
      Call call(op, args, {layout});
      const std::vector<HostTensor> before = call.results();
      recentError();
      require(call.prepare(), "Phase one");
      require(call.launch(), "Phase two");
      ASSERT_EQ(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION) << layout;
      expectMessage(op, fragments);
      EXPECT_TRUE(std::ranges::equal(call.results(), before, {}, &HostTensor::bytes, &HostTensor::bytes))
          << "The output was written, in layout " << layout;
    }
  });
}

void expectResults(const std::vector<ResultRow>& rows) {
  for (const ResultRow& row : rows) expectResult(row.op, row.args, row.expected, row.why);
}

void expectElementwiseResults(const std::vector<ResultRow>& rows) {
  for (const ResultRow& row : rows) {
    expectElementwiseRow(row.op, withResult(row.op, row.args, row.expected), row.why.c_str());
  }
}

void expectRefusals(const std::vector<RefusalRow>& rows) {
  for (const RefusalRow& row : rows) expectRefusal(row.op, row.args, row.status, row.fragments, row.why);
}

}  // namespace foothill::test
