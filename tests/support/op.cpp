#include "tests/support/op.h"

#include <dlfcn.h>
#include <ffi.h>

#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace foothill::test {

// The text of forwarders/operators.json.
extern const char* const kOperatorTable;

struct Op::Signature {
  std::string name;
  std::string family;
  std::string header;
  std::string library;
  std::vector<Parameter> parameters;
  std::vector<ffi_type*> types;
  mutable ffi_cif interface;
};

namespace {

constexpr size_t kMostParameters = 80;

std::pair<Parameter::Type, ffi_type*> typesOf(const std::string& cType) {
  using enum Parameter::Type;
  static const std::map<std::string, std::pair<Parameter::Type, ffi_type*>> kTypes{
      {"aclTensor*", {kTensor, &ffi_type_pointer}},
      {"aclTensorList*", {kTensorList, &ffi_type_pointer}},
      {"aclScalar*", {kScalar, &ffi_type_pointer}},
      {"aclScalarList*", {kScalarList, &ffi_type_pointer}},
      {"aclIntArray*", {kIntArray, &ffi_type_pointer}},
      {"aclFloatArray*", {kFloatArray, &ffi_type_pointer}},
      {"aclBoolArray*", {kBoolArray, &ffi_type_pointer}},
      {"char*", {kText, &ffi_type_pointer}},
      {"int64_t", {kInteger, &ffi_type_sint64}},
      {"uint64_t", {kInteger, &ffi_type_uint64}},
      {"int32_t", {kInteger, &ffi_type_sint32}},
      {"int", {kInteger, &ffi_type_sint32}},
      {"aclDataType", {kInteger, &ffi_type_sint32}},
      {"int8_t", {kInteger, &ffi_type_sint8}},
      {"bool", {kInteger, &ffi_type_uint8}},
      {"float", {kReal, &ffi_type_float}},
      {"double", {kReal, &ffi_type_double}},
  };
  const auto found = kTypes.find(cType);
  if (found == kTypes.end()) throw std::invalid_argument("The tests cannot pass a parameter of type " + cType);
  return found->second;
}

Op describe(const nlohmann::json& entry, Op::Signature& signature) {
  signature.name = entry.at("name");
  signature.family = entry.at("family");
  signature.header = entry.at("header");
  signature.library = entry.at("library");
  for (const nlohmann::json& parameter : entry.at("parameters")) {
    std::string cType = parameter.at("type");
    if (cType.starts_with("const ")) cType.erase(0, cType.find(' '));
    std::erase(cType, ' ');
    const std::string kind = parameter.at("kind");
    const auto [type, passedAs] = typesOf(cType);
    signature.parameters.push_back({parameter.at("name"), parameter.at("member"), parameter.at("type"), cType, type,
                                    kind.find("Output") != std::string::npos, kind.starts_with("Optional")});
    signature.types.push_back(passedAs);
  }
  signature.types.insert(signature.types.end(), 2, &ffi_type_pointer);
  if (signature.types.size() > kMostParameters ||
      ffi_prep_cif(&signature.interface, FFI_DEFAULT_ABI, static_cast<unsigned>(signature.types.size()),
                   &ffi_type_sint32, signature.types.data()) != FFI_OK) {
    throw std::invalid_argument("The tests cannot call " + signature.name);
  }
  return {signature.name.c_str(),
          signature.family.c_str(),
          signature.header.c_str(),
          signature.library.c_str(),
          &signature,
          dlsym(RTLD_DEFAULT, (signature.name + "GetWorkspaceSize").c_str()),
          reinterpret_cast<PhaseTwo>(dlsym(RTLD_DEFAULT, signature.name.c_str()))};
}

struct OperatorTable {
  OperatorTable() {
    for (const nlohmann::json& entry : nlohmann::json::parse(kOperatorTable)) {
      ops.push_back(describe(entry, signatures.emplace_back()));
      positions[ops.back().name] = ops.size() - 1;
    }
  }

  std::deque<Op::Signature> signatures;
  std::vector<Op> ops;
  std::map<std::string_view, size_t> positions;
};

// Never destroyed, since tests call operators from exit handlers.
const OperatorTable& operatorTable() {
  static const OperatorTable* const kTable = new OperatorTable;
  return *kTable;
}

}  // namespace

const std::vector<Parameter>& Op::parameters() const { return signature->parameters; }

aclnnStatus Op::phaseOne(const RawArg* args, uint64_t* workspaceSize, aclOpExecutor** executor) const {
  union Word {
    const void* pointer;
    int64_t integer;  // little-endian, so a narrower type reads its low bits
    double real;
    float single;
  };
  Word words[kMostParameters];
  void* addresses[kMostParameters];
  const size_t count = parameters().size();
  for (size_t i = 0; i < count; ++i) {
    const ffi_type* type = signature->types[i];
    if (type == &ffi_type_pointer) {
      words[i].pointer = args[i].pointer;
    } else if (type == &ffi_type_double) {
      words[i].real = args[i].real;
    } else if (type == &ffi_type_float) {
      words[i].single = static_cast<float>(args[i].real);
    } else {
      words[i].integer = type == &ffi_type_uint8 ? static_cast<int64_t>(args[i].integer != 0) : args[i].integer;
    }
    addresses[i] = &words[i];
  }
  addresses[count] = &workspaceSize;
  addresses[count + 1] = &executor;
  ffi_sarg status = 0;
  ffi_call(&signature->interface, reinterpret_cast<void (*)()>(phaseOneAddress), &status, addresses);
  return static_cast<aclnnStatus>(status);
}

bool Op::isInPlace() const { return signature->name.starts_with("aclnnInplace"); }

size_t Op::outputPosition() const {
  size_t last = 0;
  for (size_t position = 0; position < parameters().size(); ++position) {
    if (!parameters()[position].isOutput) continue;
    if (isInPlace()) return position;
    last = position;
  }
  return last;
}

const std::vector<Op>& everyOp() { return operatorTable().ops; }

const Op& findOp(const char* name) {
  const OperatorTable& table = operatorTable();
  const auto found = table.positions.find(name);
  if (found == table.positions.end()) throw std::invalid_argument(std::string("No header declares ") + name);
  return table.ops[found->second];
}

}  // namespace foothill::test
