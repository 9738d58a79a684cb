#include "tests/bench/pytorch/peer.h"

#include <ATen/Parallel.h>
#include <ATen/ScalarOps.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/stack.h>
#include <torch/version.h>

#include "tests/bench/pytorch/operands.h"

namespace foothill::test::pytorch {
namespace {

std::optional<at::ScalarType> scalarTypeOf(aclDataType dtype) {
  static const std::map<aclDataType, at::ScalarType> kTypes{{kBool, at::kBool},
                                                            {kU8, at::kByte},
                                                            {kI8, at::kChar},
                                                            {kI16, at::kShort},
                                                            {kI32, at::kInt},
                                                            {kI64, at::kLong},
                                                            {kU16, at::kUInt16},
                                                            {kU32, at::kUInt32},
                                                            {kU64, at::kUInt64},
                                                            {kF16, at::kHalf},
                                                            {kBF16, at::kBFloat16},
                                                            {kF32, at::kFloat},
                                                            {kF64, at::kDouble},
                                                            {kC32, at::kComplexHalf},
                                                            {kC64, at::kComplexFloat},
                                                            {kC128, at::kComplexDouble},
                                                            {kE4M3, at::kFloat8_e4m3fn},
                                                            {kE5M2, at::kFloat8_e5m2}};
  const auto found = kTypes.find(dtype);
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

at::Scalar toScalar(const HostTensor& element) {
  const Number value = element.get(0);
  if (element.dtype == kBool) return value.re != 0;
  if (isInteger(element.dtype)) return static_cast<int64_t>(value.re);
  if (isFloating(element.dtype)) return static_cast<double>(value.re);
  return c10::complex<double>(static_cast<double>(value.re), static_cast<double>(value.im));
}

// Undefined if PyTorch lacks the dtype. A dense INT4 tensor, which is only ever read, becomes a copy in I8.
at::Tensor toTensor(const Tensor& given) {
  if (given.dtype == ACL_INT4) {
    const at::Tensor bytes = at::from_blob(given.data, {elementCount(given.view.shape) / 2}, at::kChar);
    const at::Tensor pairs = at::stack({bytes.bitwise_left_shift(4), bytes}, 1).bitwise_right_shift(4);
    return pairs.as_strided(given.view.shape, given.view.strides);
  }
  const std::optional<at::ScalarType> type = scalarTypeOf(given.dtype);
  if (!type) return {};
  void* first = static_cast<uint8_t*>(given.data) + given.view.offset * sizeOf(given.dtype);
  return at::from_blob(first, given.view.shape, given.view.strides, at::TensorOptions(*type));
}

}  // namespace

std::string version() { return TORCH_VERSION; }

void setThreads(int count) { at::set_num_threads(count); }

Equivalent equivalentOf(std::string_view call, const std::vector<Argument>& arguments) {
  const auto operands = std::make_shared<Operands>();
  for (const Argument& argument : arguments) {
    at::Tensor& tensor = operands->t.emplace_back();
    at::Scalar& scalar = operands->s.emplace_back();
    std::vector<at::Tensor>& list = operands->lists.emplace_back();
    std::vector<int64_t>& ints = operands->ints.emplace_back();
    if (const auto* given = std::get_if<Tensor>(&argument)) {
      tensor = toTensor(*given);
      if (!tensor.defined()) return {};
    } else if (const auto* number = std::get_if<HostScalar>(&argument)) {
      scalar = toScalar(number->element);
      tensor = at::native::wrapped_scalar_tensor(scalar);
    } else if (const auto* tensors = std::get_if<TensorList>(&argument)) {
      for (const Tensor& member : tensors->members) list.push_back(toTensor(member));
    } else if (const auto* array = std::get_if<IntArray>(&argument)) {
      ints = array->values;
    }
  }
  operands->t.push_back(operands->t[0]);
  for (const std::string_view prefix : {"aclnn", "Inplace"}) {
    if (call.starts_with(prefix)) call.remove_prefix(prefix.size());
  }
  Equivalents equivalents = pointwiseAndIndexedEquivalents();
  equivalents.merge(layerEquivalents());
  if (!equivalents.contains(call)) return {};
  const auto deliver = [operands] {
    for (size_t i = 0; i < operands->outputs.size(); ++i) operands->outputs[i].copy_(operands->results.at(i));
  };
  return {[run = equivalents.at(call), operands] { run(*operands); }, deliver};
}

}  // namespace foothill::test::pytorch
