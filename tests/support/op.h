// Any two-phase pair behind one type, found by name in the table that the build generates from the headers.
#pragma once

#include <aclnn/aclnn_base.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// OP(Mul) stands for aclnnMulGetWorkspaceSize and aclnnMul. It needs no header of the operator.
#define OP(name) ::foothill::test::findOp("aclnn" #name)

namespace foothill::test {

struct Parameter {
  enum class Type : uint8_t {
    kTensor,
    kTensorList,
    kScalar,
    kScalarList,
    kIntArray,
    kFloatArray,
    kBoolArray,
    kText,
    kInteger,  // or an enum or a bool
    kReal,
  };

  std::string name;
  std::string member;  // of the definition's struct, or else the name less "Optional"
  std::string declaredType;
  std::string cType;  // without const or spaces
  Type type;
  bool isOutput;
  bool isOptional;

  [[nodiscard]] bool isPointer() const { return type != Type::kInteger && type != Type::kReal; }
};

// An argument of phase one. The parameter's type decides which member is read.
struct RawArg {
  const void* pointer = nullptr;
  int64_t integer = 0;
  double real = 0;
};

using PhaseTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

// Cheap to copy.
struct Op {
  struct Signature;

  const char* name;
  const char* family;
  const char* header;
  const char* library;  // "math" for libopapi_math.so
  const Signature* signature;
  void* phaseOneAddress;
  PhaseTwo phaseTwo;

  // Those before workspaceSize.
  [[nodiscard]] const std::vector<Parameter>& parameters() const;
  // Allocates nothing.
  aclnnStatus phaseOne(const RawArg* args, uint64_t* workspaceSize, aclOpExecutor** executor) const;

  [[nodiscard]] bool isInPlace() const;
  // The first output of an in-place form, and otherwise the last.
  [[nodiscard]] size_t outputPosition() const;
};

// Every operator of this build's headers. The entry points are null where the loaded library lacks them.
const std::vector<Op>& everyOp();
// Throws std::invalid_argument if there is none.
const Op& findOp(const char* name);

}  // namespace foothill::test
