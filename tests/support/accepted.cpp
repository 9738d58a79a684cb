#include "tests/support/accepted.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "tests/support/process.h"
#include "tests/support/samples.h"

namespace foothill::test {
namespace {

const char* callsFolder() {
  static const char* const kFolder = std::getenv("CONFORMANCE_CALLS");
  return kFolder;
}

Arg withoutData(const Arg& arg) {
  if (const Upload* tensor = arg.upload()) {
    return Descriptor{.dtype = tensor->values.dtype, .shape = tensor->values.shape, .format = tensor->format};
  }
  if (const Descriptor* given = arg.deviceTensor() != nullptr ? &arg.deviceTensor()->descriptor() : arg.descriptor()) {
    return Descriptor{.dtype = given->dtype, .shape = given->shape, .format = given->format};
  }
  if (arg.members() == nullptr) return arg;
  Args members;
  for (const Arg& member : *arg.members()) members.push_back(withoutData(member));
  return listOf(members);
}

// Empty for a call that cannot be kept.
std::string mixtureOf(const Args& args) {
  constexpr size_t kMostMembers = 8;
  std::string mixture;
  for (const Arg& arg : args) {
    if (arg.flattened().size() > kMostMembers) return "";
    for (const Arg& member : arg.flattened()) {
      if (member.pointer() != nullptr && *member.pointer() != nullptr) return "";
      if (const Descriptor* tensor = member.descriptor()) {
        const bool isEmpty = std::ranges::count(tensor->shape, 0) > 0;
        mixture += std::to_string(tensor->dtype) + (isEmpty ? "e" : "f") + std::to_string(tensor->format);
      }
      mixture += member.text() != nullptr ? *member.text() : "";
      mixture += member.pointer() != nullptr ? "-" : ",";
    }
  }
  return mixture;
}

struct AcceptedCalls {
  std::mutex mutex;
  std::map<std::string, std::map<std::string, Args>> byOperator;
};

AcceptedCalls& acceptedCalls() {
  static auto* const kCalls = new AcceptedCalls;
  return *kCalls;
}

}  // namespace

void noteAccepted(const Op& op, const Args& args) {
  constexpr size_t kMostMixtures = 64;
  if (callsFolder() == nullptr) return;
  Args bare;
  for (const Arg& arg : args) bare.push_back(withoutData(arg));
  const std::string mixture = mixtureOf(bare);
  const std::lock_guard lock(acceptedCalls().mutex);
  std::map<std::string, Args>& calls = acceptedCalls().byOperator[op.name];
  if (!mixture.empty() && calls.size() < kMostMixtures) calls.emplace(mixture, bare);
}

void writeAccepted(const std::string& program) {
  if (callsFolder() == nullptr) return;
  std::vector<SampleCall> calls;
  for (const auto& [name, mixtures] : acceptedCalls().byOperator) {
    for (const auto& [mixture, args] : mixtures) calls.push_back({findOp(name.c_str()), args});
  }
  const std::filesystem::path folder = callsFolder();
  std::filesystem::create_directories(folder);
  writeSamples(folder / (program + std::to_string(static_cast<int>(chipProfile())) + ".json"), calls);
}

std::map<std::string, std::vector<Args>> readAccepted() {
  if (callsFolder() == nullptr) failTest("CONFORMANCE_CALLS must name the folder that a conformance run has written");
  std::map<std::string, std::vector<Args>> calls;
  for (const auto& file : std::filesystem::directory_iterator(callsFolder())) {
    for (const SampleCall& call : readSamples(file.path())) calls[call.op.name].push_back(call.args);
  }
  return calls;
}

}  // namespace foothill::test
