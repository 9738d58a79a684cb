// No argument makes an operator crash or hang, and every refusal says which call it came from.
#include <algorithm>

#include "tests/support/generator.h"
#include "tests/support/harness.h"
#include "tests/support/samples.h"

namespace foothill::test {
namespace {

using Type = Parameter::Type;

// The log would drown the tests' own output.
void quietly(const std::function<void()>& body) { inChild({"ASCEND_GLOBAL_LOG_LEVEL=4"}, body); }

// Calls check(operator, its arguments, a pointer parameter's position, the parameter) for all of them.
void forEachPointer(const std::function<void(const Op&, Args, size_t, const Parameter&)>& check) {
  for (const auto& [op, args] : sampleCalls()) {
    for (size_t position = 0; position < args.size(); ++position) {
      if (op.parameters()[position].isPointer()) check(op, args, position, op.parameters()[position]);
    }
  }
}

// Success, or a refusal that names the call. Null is a cause only where an optional argument is left out.
aclnnStatus expectAnswer(const Op& op, const Args& args) {
  const aclnnStatus status = Call(op, args).prepare();
  const std::string message = recentError();
  const bool hasNull = std::ranges::any_of(args, [](const Arg& arg) { return arg.pointer() != nullptr; });
  const bool isTooLarge = status == ACLNN_ERR_INNER_CREATE_EXECUTOR && message.find("workspace") != std::string::npos;
  const bool isRefusal = status == kInvalid || isTooLarge || (status == kNull && hasNull);
  EXPECT_TRUE(status == 0 || (isRefusal && message.find(op.name) != std::string::npos))
      << toString(op, args) << " gave " << status << ": " << message;
  return status;
}

TEST(Arguments, ThatAreNullAreRefusedByName) {
  quietly([] {
    forEachPointer([](const Op& op, Args args, size_t position, const Parameter& parameter) {
      args[position] = nullptr;
      if (!parameter.isOptional) return expectRefusal(op, args, kNull, {parameter.name, "null"});
      expectAnswer(op, args);
    });
  });
}

TEST(Arguments, ForTheResultsOfPhaseOneAreCheckedFirst) {
  quietly([] {
    for (const SampleCall& sample : sampleCalls()) {
      const std::vector<RawArg> nulls(sample.args.size());
      uint64_t size = 0;
      aclOpExecutor* executor = nullptr;
      EXPECT_EQ(sample.op.phaseOne(nulls.data(), nullptr, &executor), kNull);
      expectMentions(recentError(), {sample.op.name, "workspaceSize"});
      EXPECT_EQ(sample.op.phaseOne(nulls.data(), &size, nullptr), kNull);
      expectMentions(recentError(), {sample.op.name, "executor"});
    }
  });
}

TEST(Arguments, ThatAreStaleOrWildAreRefusedByName) {
  quietly([] {
    const void* staleTensor = createTensor({}).get();
    const void* staleScalar = createScalar(1).get();
    const auto tensor = createTensor({});
    const auto scalar = createScalar(1);
    forEachPointer([&](const Op& op, Args args, size_t position, const Parameter& parameter) {
      const std::string& name = parameter.name;
      if (parameter.type == Type::kText) return;
      const void* otherKind = parameter.type == Type::kTensor ? static_cast<const void*>(scalar.get()) : tensor.get();
      for (const void* wild : {staleTensor, staleScalar, otherKind, static_cast<const void*>(&name),
                               reinterpret_cast<const void*>(1), reinterpret_cast<const void*>(UINTPTR_MAX)}) {
        args[position] = static_cast<const aclTensor*>(wild);
        expectRefusal(op, args, kInvalid, {name});
      }
    });
  });
}

TEST(Arguments, OfPhaseTwoAreRefusedWhenStaleOrWild) {
  quietly([] {
    aclrtStream staleStream = nullptr;
    openDevice();
    require(aclrtCreateStream(&staleStream), "aclrtCreateStream");
    require(aclrtDestroyStream(staleStream), "aclrtDestroyStream");
    int junk = 0;
    for (const auto& [op, args] : sampleCalls()) {
      for (aclrtStream stream : {staleStream, static_cast<aclrtStream>(&junk)}) {
        Call call(op, args);
        const std::vector<HostTensor> before = call.results();
        require(call.prepare(), op.name);
        aclOpExecutor* const usedUp = call.executor();
        EXPECT_EQ(call.launch(stream), ACLNN_ERR_RUNTIME_ERROR) << op.name;
        expectMentions(recentError(), {op.name, "stream"});
        for (void* executor : {static_cast<void*>(usedUp), stream, static_cast<void*>(nullptr)}) {
          EXPECT_EQ(
              op.phaseTwo(call.workspace(), call.workspaceSize(), static_cast<aclOpExecutor*>(executor), testStream()),
              executor != nullptr ? kInvalid : kNull);
          expectMentions(recentError(), {op.name, "executor"});
        }
        EXPECT_EQ(call.results(), before) << op.name;
      }
    }
  });
}

int64_t wildInteger(Generator& random) {
  constexpr int64_t kWild[] = {INT64_MIN,        INT64_MIN + 1,    INT32_MIN,        -9,
                               INT32_MAX,        int64_t{1} << 31, int64_t{1} << 32, int64_t{1} << 61,
                               int64_t{1} << 62, INT64_MAX};
  return random.oneIn(2) ? random.pick(kWild) : random.between(-3, 4);
}

// One thing about the tensor is changed, to anything at all.
void mutate(Generator& random, Descriptor& tensor) {
  const auto changeOne = [&](Shape& values) {
    if (!values.empty()) values[random.bits() % values.size()] = wildInteger(random);
  };
  switch (random.between(0, 5)) {
    case 0:
      tensor.dtype = static_cast<aclDataType>(random.between(-2, 45));
      break;
    case 1:
      tensor.shape.resize(static_cast<size_t>(random.oneIn(4) ? random.between(8, 25) : random.between(0, 4)), 1);
      tensor.strides.clear();
      break;
    case 2:
      changeOne(tensor.shape);
      break;
    case 3:
      tensor.strides.resize(tensor.shape.size(), random.between(0, 1));
      changeOne(tensor.strides);
      break;
    case 4:
      tensor.offset = wildInteger(random);
      break;
    default:
      tensor.storage = {wildInteger(random), wildInteger(random)};
  }
}

using Change = std::function<Arg(const Arg&, const Parameter&)>;

// Lists are changed member by member, and now and then lose one.
Args changeEach(Generator& random, const SampleCall& sample, const Change& change) {
  Args args;
  for (size_t position = 0; position < sample.args.size(); ++position) {
    Args members;
    for (const Arg& member : sample.args[position].flattened())
      members.push_back(change(member, sample.op.parameters()[position]));
    const bool isList = sample.args[position].members() != nullptr;
    if (isList && !members.empty() && random.oneIn(12)) members.pop_back();
    args.push_back(isList ? listOf(members) : members[0]);
  }
  return args;
}

// A number or an array of integers, with one value from `next`, or another length.
Arg withOtherInteger(Generator& random, const Arg& arg, const Parameter& parameter,
                     const std::function<int64_t()>& next) {
  if (parameter.type == Type::kInteger) return next();
  if (parameter.type != Type::kIntArray || arg.array() == nullptr) return arg;
  Shape values = arg.array()->elements.as<int64_t>();
  if (random.oneIn(4)) values.resize(static_cast<size_t>(random.between(0, 10)), 1);
  if (!values.empty()) values[random.bits() % values.size()] = next();
  return ints(values);
}

// With `alike`, every tensor suffers the same changes, which lets absurd shapes past the checks that they match.
Args mutatedArgs(Generator& random, const SampleCall& sample, bool alike) {
  const uint64_t seed = random.bits();
  return changeEach(random, sample, [&](const Arg& arg, const Parameter& parameter) -> Arg {
    if (const Upload* tensor = arg.upload()) {
      Descriptor descriptor{.dtype = tensor->values.dtype, .shape = tensor->values.shape, .format = tensor->format};
      Generator changes(alike ? seed : random.bits());
      for (int64_t count = changes.between(alike ? 1 : -1, 3); count > 0; --count) mutate(changes, descriptor);
      return descriptor;
    }
    if (parameter.type == Type::kScalar || parameter.type == Type::kScalarList) {
      return arg.hostScalar() != nullptr ? random.scalar(random.pick(kNumeric)) : arg;
    }
    if (!random.oneIn(4)) return arg;
    if (parameter.type == Type::kReal) return random.scalar(kF32);
    // C++ does not let an enum hold just any number.
    if (parameter.cType == "aclDataType") return random.between(-2, 45);
    return withOtherInteger(random, arg, parameter, [&] { return wildInteger(random); });
  });
}

// Many tries for each of a few operators, and fewer for each of hundreds.
int triesEach(int inAll, int most) { return std::min(most, inAll / static_cast<int>(sampleCalls().size())); }

TEST(Arguments, ThatAreAbsurdGetAnAnswerFromPhaseOne) {
  for (const char* setting : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference", "FOOTHILL_SOC=Ascend910B3"}) {
    inChild({setting, "ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
      Generator random(1);
      int accepted = 0;
      for (const SampleCall& sample : sampleCalls()) {
        for (int i = 0; i < triesEach(20'000, 120); ++i) {
          accepted += static_cast<int>(expectAnswer(sample.op, mutatedArgs(random, sample, i % 2 == 0)) == 0);
        }
      }
      EXPECT_GT(accepted, sampleCalls().size());
    });
  }
}

// Tensors that really exist, so that what phase one accepts can run between guard bytes.
Args oddButRealArgs(Generator& random, const SampleCall& sample) {
  return changeEach(random, sample, [&](const Arg& arg, const Parameter& parameter) -> Arg {
    const Upload* tensor = arg.upload();
    if (tensor == nullptr) {
      return random.oneIn(4) ? withOtherInteger(random, arg, parameter, [&] { return random.between(-3, 5); }) : arg;
    }
    Shape shape = tensor->values.shape;
    if (!shape.empty() && random.oneIn(5)) shape[random.bits() % shape.size()] = random.between(0, 4);
    if (random.oneIn(12)) shape.resize(static_cast<size_t>(random.between(0, 4)), 1);
    HostTensor values = random.tensor(random.oneIn(12) ? random.pick(kNumeric) : tensor->values.dtype, shape);
    const bool wildIndices = random.oneIn(4);
    for (size_t i = 0; (values.dtype == kI64 || values.dtype == kI32) && i < values.size(); ++i) {
      values.set(i, wildIndices ? wildInteger(random) : random.between(0, 1));
    }
    return Upload{.values = values, .format = tensor->format};
  });
}

TEST(Arguments, ThatAreAcceptedWriteNothingButTheOutput) {
  for (const char* backend : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference"}) {
    inChild({backend, "ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
      Generator random(2);
      for (const SampleCall& sample : sampleCalls()) {
        const bool hasIntegers = std::ranges::any_of(sample.op.parameters(), [](const Parameter& parameter) {
          return parameter.type == Type::kInteger || parameter.type == Type::kIntArray;
        });
        int launched = 0;
        for (int i = 0; i < (hasIntegers ? triesEach(25'000, 300) : 20); ++i) {
          const Args args = i == 0 ? sample.args : oddButRealArgs(random, sample);
          Call call(
              sample.op, args,
              i == 0 ? std::vector{kDense} : std::vector{random.pick(kEveryLayout), random.pick(kEveryLayout), kDense});
          const std::vector<HostTensor> before = call.results();
          if (call.prepare() != 0) continue;
          SCOPED_TRACE(toString(sample.op, args));
          ++launched;
          // An operator that sets its output's shape waits for the work, and so reports a fault itself.
          const aclnnStatus launchStatus = call.launch();
          const aclError status = aclrtSynchronizeStream(testStream());
          const std::vector<HostTensor> results = call.results();
          if (status == 0 && launchStatus == 0) continue;
          EXPECT_EQ(launchStatus != 0 ? launchStatus : status, ACL_ERROR_RT_AICPU_EXCEPTION) << recentError();
          EXPECT_EQ(results, before);
        }
        EXPECT_GT(launched, 0) << sample.op.name;
      }
    });
  }
}

}  // namespace
}  // namespace foothill::test
