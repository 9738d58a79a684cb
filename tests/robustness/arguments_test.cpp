// No argument makes an operator crash or hang, and every refusal says which call it came from.
#include <algorithm>
#include <set>
#include <sstream>

#include "tests/support/catalogue.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// The names of phase one's parameters, by operator, as the vendor declares them.
std::map<std::string, std::vector<std::string>> parameterNames() {
  std::istringstream table(
#include "data/operators.csv.inc"
  );
  std::map<std::string, std::vector<std::string>> names;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::erase(line, '"');
    std::istringstream cells(line);
    std::vector<std::string>& parameters = names[line.substr(0, line.find(','))];
    for (std::string cell; std::getline(cells, cell, ',');) {
      if (cell.find(' ') != std::string::npos) parameters.push_back(cell.substr(cell.rfind(' ') + 1));
    }
  }
  return names;
}

// The log would drown the tests' own output.
void quietly(const std::function<void()>& body) { inChild({"ASCEND_GLOBAL_LOG_LEVEL=4"}, body); }

// Calls check(operator, its arguments, a pointer parameter's position, its name) for all of them.
void forEachPointer(const std::function<void(const Op&, Args, size_t, const std::string&)>& check) {
  const auto names = parameterNames();
  for (const auto& [op, args] : sampleCalls()) {
    for (size_t position = 0; position < args.size(); ++position) {
      if (op.parameters[position] != 'I') check(op, args, position, names.at(op.name).at(position));
    }
  }
}

TEST(Catalogue, HoldsEveryOperatorOfTheTable) {
  std::set<std::string> sampled;
  std::set<std::string> listed;
  for (const SampleCall& sample : sampleCalls()) sampled.insert(sample.op.name);
  for (const auto& entry : parameterNames()) listed.insert(entry.first);
  EXPECT_EQ(sampled, listed);
}

TEST(Arguments, ThatAreNullAreRefusedByName) {
  quietly([] {
    forEachPointer([](const Op& op, Args args, size_t position, const std::string& name) {
      args[position] = nullptr;
      if (name == "quantZeroPoints" || name == "offset") return expectAccepted(op, args);
      expectRefusal(op, args, kNull, {name, "null"});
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
    forEachPointer([&](const Op& op, Args args, size_t position, const std::string& name) {
      if (op.parameters[position] == 'P') return;
      const void* otherKind = op.parameters[position] == 'T' ? static_cast<const void*>(scalar.get()) : tensor.get();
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
        const HostTensor before = call.result();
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
        expectEqual(call.result(), before, op.name);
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

// With `alike`, every tensor suffers the same changes, which lets absurd shapes past the checks that they match.
Args mutatedArgs(Generator& random, const SampleCall& sample, bool alike) {
  const uint64_t seed = random.bits();
  Args args = sample.args;
  for (size_t position = 0; position < args.size(); ++position) {
    if (const HostTensor* tensor = args[position].hostTensor()) {
      Descriptor descriptor{.dtype = tensor->dtype, .shape = tensor->shape};
      Generator changes(alike ? seed : random.bits());
      for (int64_t count = changes.between(alike ? 1 : -1, 3); count > 0; --count) mutate(changes, descriptor);
      args[position] = descriptor;
    } else if (sample.op.parameters[position] == 'S') {
      args[position] = random.scalar(random.pick(kNumeric));
    } else if (sample.op.parameters[position] == 'I' && random.oneIn(4)) {
      // Cast's integer is an enum, which C++ does not let a test fill with just any number.
      args[position] = sample.op.name == std::string_view("aclnnCast") ? random.between(-2, 45) : wildInteger(random);
    }
  }
  return args;
}

TEST(Arguments, ThatAreAbsurdGetAnAnswerFromPhaseOne) {
  for (const char* setting : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference", "FOOTHILL_SOC=Ascend910B3"}) {
    inChild({setting, "ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
      Generator random(1);
      int accepted = 0;
      for (const SampleCall& sample : sampleCalls()) {
        for (int i = 0; i < 120; ++i) {
          const Args args = mutatedArgs(random, sample, i % 2 == 0);
          const aclnnStatus status = Call(sample.op, args).prepare();
          const std::string message = recentError();
          accepted += static_cast<int>(status == 0);
          EXPECT_TRUE(status == 0 || (status == kInvalid && message.find(sample.op.name) != std::string::npos))
              << toString(sample.op, args) << " gave " << status << ": " << message;
        }
      }
      EXPECT_GT(accepted, 500);
    });
  }
}

// Tensors that really exist, so that what phase one accepts can run between guard bytes.
Args oddButRealArgs(Generator& random, const SampleCall& sample) {
  Args args = sample.args;
  for (size_t position = 0; position < args.size(); ++position) {
    if (const HostTensor* tensor = args[position].hostTensor()) {
      Shape shape = tensor->shape;
      if (random.oneIn(5)) shape[random.bits() % shape.size()] = random.between(0, 4);
      if (random.oneIn(12)) shape.resize(static_cast<size_t>(random.between(0, 4)), 1);
      HostTensor values = random.tensor(random.oneIn(12) ? random.pick(kNumeric) : tensor->dtype, shape);
      const bool wildIndices = random.oneIn(4);
      for (size_t i = 0; values.dtype == kI64 && i < values.size(); ++i) {
        values.set(i, wildIndices ? wildInteger(random) : random.between(0, 1));
      }
      args[position] = values;
    } else if (sample.op.parameters[position] == 'I' && random.oneIn(4)) {
      args[position] = random.between(-3, 5);
    }
  }
  return args;
}

TEST(Arguments, ThatAreAcceptedWriteNothingButTheOutput) {
  for (const char* backend : {"FOOTHILL_BACKEND=cpu", "FOOTHILL_BACKEND=reference"}) {
    inChild({backend, "ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
      Generator random(2);
      for (const SampleCall& sample : sampleCalls()) {
        const bool indexed = sample.op.parameters.find('I') != std::string_view::npos;
        int launched = 0;
        for (int i = 0; i < (indexed ? 300 : 20); ++i) {
          const Args args = oddButRealArgs(random, sample);
          Call call(sample.op, args, {random.pick(kEveryLayout), random.pick(kEveryLayout), kDense});
          if (call.prepare() != 0) continue;
          SCOPED_TRACE(toString(sample.op, args));
          ++launched;
          require(call.launch(), "Phase two");
          const aclError status = aclrtSynchronizeStream(testStream());
          const HostTensor result = call.result();
          if (status == 0) continue;
          EXPECT_EQ(status, ACL_ERROR_RT_AICPU_EXCEPTION) << recentError();
          EXPECT_TRUE(result.bytes == args[sample.op.outputPosition()].hostTensor()->bytes);
        }
        EXPECT_GT(launched, 0) << sample.op.name;
      }
    });
  }
}

}  // namespace
}  // namespace foothill::test
