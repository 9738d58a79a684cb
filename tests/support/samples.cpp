#include "tests/support/samples.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace foothill::test {
namespace {

using Json = nlohmann::json;

Json save(const char* kind, const HostTensor& tensor, aclFormat format = ACL_FORMAT_ND) {
  return {
      {"kind", kind}, {"dtype", tensor.dtype}, {"shape", tensor.shape}, {"bytes", tensor.bytes}, {"format", format}};
}

Json save(const Arg& arg) {
  if (const Upload* tensor = arg.upload()) return save("tensor", tensor->values, tensor->format);
  if (const Descriptor* bare = arg.descriptor())
    return save("descriptor", {bare->dtype, bare->shape, {}}, bare->format);
  if (const HostScalar* scalar = arg.hostScalar()) return save("scalar", scalar->element);
  if (const Array* array = arg.array()) return save("array", array->elements);
  if (const std::string* text = arg.text()) return *text;
  if (arg.members() == nullptr) return nullptr;
  Json members = Json::array();
  for (const Arg& member : *arg.members()) members.push_back(save(member));
  return members;
}

Arg load(const Json& saved) {
  if (saved.is_null()) return nullptr;
  if (saved.is_string()) return saved.get<std::string>().c_str();
  if (saved.is_array()) {
    Args members;
    for (const Json& member : saved) members.push_back(load(member));
    return listOf(members);
  }
  const HostTensor tensor{saved.at("dtype"), saved.at("shape").get<Shape>(),
                          saved.at("bytes").get<std::vector<uint8_t>>()};
  if (saved.at("kind") == "descriptor")
    return Descriptor{.dtype = tensor.dtype, .shape = tensor.shape, .format = saved.at("format")};
  if (saved.at("kind") == "array") return Array{tensor};
  if (saved.at("kind") == "scalar") return HostScalar(tensor.dtype, tensor.get(0));
  return Upload{.values = tensor, .format = saved.at("format")};
}

}  // namespace

bool canBeSaved(const Arg& arg) {
  return arg.deviceTensor() == nullptr && arg.descriptor() == nullptr &&
         (arg.pointer() == nullptr || *arg.pointer() == nullptr);
}

void writeSamples(const std::string& path, const std::vector<SampleCall>& samples) {
  Json saved = Json::array();
  for (const auto& [op, args] : samples) saved.push_back({{"name", op.name}, {"args", save(listOf(args))}});
  std::ofstream(path) << saved;
}

std::vector<SampleCall> readSamples(const std::string& path) {
  std::ifstream file(path);
  if (!file) failTest("No conformance run has written \"" + path + '"');
  std::vector<SampleCall> samples;
  for (const Json& sample : Json::parse(file)) {
    samples.push_back({findOp(sample.at("name").get<std::string>().c_str()), *load(sample.at("args")).members()});
  }
  return samples;
}

const std::vector<SampleCall>& sampleCalls() {
  const char* path = std::getenv("CONFORMANCE_SAMPLES");
  static const std::vector<SampleCall> kSamples = readSamples(path != nullptr ? path : "");
  if (kSamples.empty()) failTest("CONFORMANCE_SAMPLES names a file that holds no call");
  return kSamples;
}

}  // namespace foothill::test
