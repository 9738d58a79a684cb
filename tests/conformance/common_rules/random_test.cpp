// The backend under test against the reference backend, which makes the same seeded calls in a child process.
#include <algorithm>
#include <cstdio>

#include "tests/support/elementwise.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

struct RandomCall {
  Op op;
  Args args;
  // All the memory that the call may write.
  std::optional<DeviceTensor> written;
  bool overlaps = false;
};

struct CallRecipe {
  Shape shape;
  // Of most tensors.
  aclDataType dtype;
  // One tensor in so many has another dtype, and one in so many another layout or shape.
  int oddDTypes;
  int oddLayouts;
  bool overlaps = false;
};

class CallMaker {
 public:
  CallMaker(Generator& random, const ElementwiseOp& op, CallRecipe recipe)
      : random_(random), op_(op), recipe_(std::move(recipe)), call_{op.op} {}

  RandomCall make() {
    const size_t outPosition = op_.op.outputPosition();
    const char outRole = op_.roles[outPosition];
    const aclDataType outDType = op_.op.isInPlace() ? recipe_.dtype : dtypeFor(outRole);
    const DeviceTensor out = makeOutput(outDType);
    for (size_t position = 0; position < op_.roles.size(); ++position) {
      const char role = op_.roles[position];
      if (position == outPosition) {
        call_.args.emplace_back(out);
      } else if (role == 'd') {
        call_.args.emplace_back(outDType);
      } else if (role == 's') {
        call_.args.emplace_back(random_.scalar(random_.oneIn(3) ? random_.pick(kNumeric) : recipe_.dtype));
      } else {
        call_.args.emplace_back(makeInput(dtypeFor(role), out));
      }
    }
    return call_;
  }

 private:
  aclDataType dtypeFor(char role) {
    const bool converts = role == 'o' && op_.roles.find('d') != std::string_view::npos;
    if (converts || random_.oneIn(recipe_.oddDTypes)) return random_.pick(kNumeric);
    return role == 'm' || role == 'b' ? kBool : recipe_.dtype;
  }

  View viewOf(const Shape& shape) {
    return random_.oneIn(recipe_.oddLayouts) ? random_.view(shape) : arrange(shape, kDense);
  }

  DeviceTensor makeOutput(aclDataType dtype) {
    View view = viewOf(recipe_.shape);
    if (!recipe_.overlaps) {
      const HostTensor values = random_.tensor(dtype, view.shape);
      return call_.written.emplace(values, view, random_.oneIn(4));
    }
    view.offset += random_.between(0, 20);
    // With room for an input of wider elements.
    return call_.written.emplace(upload(random_.tensor(dtype, {4 * storageCount(view) + 32}))).view(view);
  }

  DeviceTensor makeInput(aclDataType dtype, const DeviceTensor& out) {
    const Descriptor& like = out.descriptor();
    if (dtype == like.dtype && random_.oneIn(12)) return out.view({like.shape, like.strides, like.offset});
    // One operand has the whole shape, so that out has the shape they broadcast to.
    const bool mayBroadcast = op_.op.isInPlace() || std::exchange(hasWholeInput_, true);
    const bool odd = mayBroadcast && random_.oneIn(2 * recipe_.oddLayouts);
    const Shape stored = odd ? random_.broadcastable(recipe_.shape) : recipe_.shape;
    const View placed = viewOf(stored);
    if (recipe_.overlaps &&
        bytesOf(placed, dtype) <= bytesOf(arrange(call_.written->descriptor().shape, kDense), like.dtype)) {
      call_.overlaps = true;
      return call_.written->view(placed, dtype);
    }
    const HostTensor values = random_.tensor(dtype, stored);
    const DeviceTensor input(values, placed, random_.oneIn(4));
    return stored.size() == recipe_.shape.size() && random_.oneIn(3) ? input.view(expanded(placed)) : input;
  }

  [[nodiscard]] View expanded(View view) const {
    for (size_t axis = 0; axis < view.shape.size(); ++axis) {
      if (view.shape[axis] == 1) view.strides[axis] = 0;
    }
    view.shape = recipe_.shape;
    return view;
  }

  static size_t bytesOf(const View& view, aclDataType dtype) {
    return static_cast<size_t>(storageCount(view)) * sizeOf(dtype);
  }

  Generator& random_;
  const ElementwiseOp& op_;
  CallRecipe recipe_;
  RandomCall call_;
  bool hasWholeInput_ = false;
};

using Visit = std::function<void(const RandomCall&)>;

// Empty if the call is refused.
std::optional<HostTensor> outcomeOf(const RandomCall& random) {
  Call call(random.op, random.args);
  recentError();
  if (call.prepare() != 0) return std::nullopt;
  if (!random.overlaps && !isReferenceBackend() && !isPlugInBackend() && !isCheckingMode()) {
    EXPECT_EQ(call.workspaceSize(), 0) << toString(random.op, random.args);
  }
  require(call.launch(), "Phase two");
  require(aclrtSynchronizeStream(testStream()), "aclrtSynchronizeStream");
  static_cast<void>(call.result());
  return random.written->download();
}

constexpr std::string_view kResultsFollow = "Results follow\n";

void printOutcome(const RandomCall& call) {
  const std::optional<HostTensor> result = outcomeOf(call);
  std::putchar(result ? 'y' : 'n');
  if (result) std::fwrite(result->bytes.data(), 1, result->bytes.size(), stdout);
}

// Takes the reference backend's outcome from the front of `printed`. False if it refused the call.
bool expectSameOutcome(const RandomCall& call, std::string_view& printed) {
  const bool accepted = printed.at(0) == 'y';
  const Descriptor& written = call.written->descriptor();
  const size_t size = accepted ? static_cast<size_t>(elementCount(written.shape)) * sizeOf(written.dtype) : 0;
  const HostTensor want = fromBytes(written.dtype, printed.data() + 1, size);
  printed.remove_prefix(1 + size);
  try {
    const std::optional<HostTensor> result = outcomeOf(call);
    EXPECT_EQ(result.has_value(), accepted) << toString(call.op, call.args) << ": " << recentError();
    if (result && accepted) expectEqual(*result, want.reshaped(written.shape), toString(call.op, call.args));
  } catch (const testing::AssertionException&) {
    // Already reported, as a failure or a skip.
  }
  return accepted;
}

void expectSameAsReference(const std::function<void(const Visit&)>& generate) {
  if (isReferenceBackend() && !isChildProcess()) GTEST_SKIP() << "There is nothing to compare.";
  const auto inReference = [&] {
    std::fwrite(kResultsFollow.data(), 1, kResultsFollow.size(), stdout);
    generate(printOutcome);
  };
  const auto compare = [&](const ChildResult& child) {
    ASSERT_EQ(child.exitStatus, 0) << child.errors;
    std::string_view printed = child.output;
    printed.remove_prefix(printed.find(kResultsFollow) + kResultsFollow.size());
    std::map<std::string_view, int> acceptedCalls;
    generate([&](const RandomCall& call) { acceptedCalls[call.op.name] += expectSameOutcome(call, printed) ? 1 : 0; });
    EXPECT_EQ(printed.size(), 0);
    for (const auto& [name, count] : acceptedCalls) EXPECT_GT(count, 0) << name << " was always refused";
  };
  inChild({"FOOTHILL_BACKEND=reference", "FOOTHILL_CHECK", "FOOTHILL_TRACE", "ASCEND_GLOBAL_LOG_LEVEL=4"}, inReference,
          compare);
}

// Set CONFORMANCE_SEED to try other calls.
uint64_t seedFor(uint64_t test) {
  const char* seed = std::getenv("CONFORMANCE_SEED");
  return test + (seed != nullptr ? 100 * std::strtoull(seed, nullptr, 10) : 0);
}

Shape smallShape(Generator& random) {
  Shape shape(static_cast<size_t>(random.oneIn(8) ? random.between(0, 8) : random.between(1, 3)));
  for (int64_t& extent : shape) extent = random.between(1, shape.size() > 3 ? 3 : 7);
  if (!shape.empty() && shape.size() < 4) shape[random.bits() % shape.size()] = random.between(1, 150);
  return shape;
}

TEST(RandomCalls, AgreeInEveryDType) {
  expectSameAsReference([](const Visit& visit) {
    Generator random(seedFor(1));
    for (const ElementwiseOp& op : elementwiseOps()) {
      for (const aclDataType dtype : kNumeric) {
        visit(CallMaker(random, op, {{random.between(600, 1100)}, dtype, 1000, 1000}).make());
      }
    }
  });
}

// A complex dtype gets every pairing of a few special parts.
HostTensor hardValues(aclDataType dtype) {
  if (!isComplex(dtype)) return model::edgeValues(dtype);
  constexpr std::array kParts{0.0, -0.0, 1.0, -0.3, 1e-40, 3e38, kInf, -kInf, kNaN};
  std::vector<Number> values;
  for (const double real : kParts) {
    for (const double imaginary : kParts) values.emplace_back(real, imaginary);
  }
  return tensorOf(dtype, values);
}

// The first operand is a column of such values and the second a row of them.
RandomCall crossingCall(Generator& random, const ElementwiseOp& op, aclDataType dtype) {
  const HostTensor values = hardValues(dtype);
  const int64_t count = values.shape[0];
  const Shape shape{count, std::ranges::count(op.roles, 'x') > 1 ? count : 1};
  const std::array operands{values.reshaped({count, 1}), values, random.tensor(dtype, shape)};
  RandomCall call{op.op, {}, upload(blank(op.roles.back() == 'b' ? kBool : dtype, shape))};
  size_t used = 0;
  for (const char role : op.roles) {
    if (role == 'x') call.args.emplace_back(operands.at(used++));
    if (role == 'm') call.args.emplace_back(random.tensor(kBool, shape));
    if (role == 's') call.args.emplace_back(random.scalar(dtype));
    if (role == 'd') call.args.emplace_back(dtype);
  }
  call.args.emplace_back(*call.written);
  return call;
}

TEST(RandomCalls, AgreeOnEveryPairOfEdgeValues) {
  expectSameAsReference([](const Visit& visit) {
    Generator random(seedFor(6));
    for (const ElementwiseOp& op : elementwiseOps()) {
      if (op.op.isInPlace()) continue;
      for (const aclDataType dtype : kNumeric) visit(crossingCall(random, op, dtype));
    }
  });
}

TEST(RandomCalls, AgreeInMixedDTypesAndAnyViews) {
  expectSameAsReference([](const Visit& visit) {
    Generator random(seedFor(2));
    for (const ElementwiseOp& op : elementwiseOps()) {
      for (int i = 0; i < 40; ++i) {
        visit(CallMaker(random, op, {smallShape(random), i % 4 == 0 ? kF32 : random.pick(kCore12), 4, 1}).make());
      }
    }
  });
}

TEST(RandomCalls, AgreeWhenInputsOverlapTheOutput) {
  expectSameAsReference([](const Visit& visit) {
    Generator random(seedFor(3));
    constexpr std::array kDTypes{kF32, kF32, kF16, kBF16, kF64, kI32, kI8};
    for (const ElementwiseOp& op : elementwiseOps()) {
      for (int i = 0; i < 16; ++i) {
        visit(CallMaker(random, op, {smallShape(random), random.pick(kDTypes), 8, 1, true}).make());
      }
    }
  });
}

const ElementwiseOp& elementwiseOp(std::string_view name) {
  return *std::ranges::find(elementwiseOps(), name, [](const ElementwiseOp& each) { return each.op.name; });
}

// Large enough for several tiles, blocks and threads.
TEST(RandomCalls, AgreeOnLargerTensors) {
  expectSameAsReference([](const Visit& visit) {
    Generator random(seedFor(4));
    const std::vector<Shape> shapes{{263, 277}, {23011, 3}, {5, 13003}, {3, 131, 2, 97}};
    for (const char* name : {"aclnnMul", "aclnnInplaceAddcmul", "aclnnLeTensor", "aclnnCast", "aclnnSWhere"}) {
      for (const Shape& shape : shapes) {
        const aclDataType dtype = random.pick(std::array{kF32, kF32, kF16, kI8, kF64});
        visit(CallMaker(random, elementwiseOp(name), {shape, dtype, 8, 1}).make());
      }
    }
  });
}

// Outputs of more than 11 MiB, which may be written around the cache.
TEST(RandomCalls, AgreeOnTensorsLargerThanACache) {
  expectSameAsReference([](const Visit& visit) {
    Generator random(seedFor(5));
    visit(CallMaker(random, elementwiseOp("aclnnMul"), {{2'900'003}, kF32, 1000, 1000}).make());
    visit(CallMaker(random, elementwiseOp("aclnnMul"), {{1361, 1069}, kF64, 1000, 1}).make());
  });
}

}  // namespace
}  // namespace foothill::test
