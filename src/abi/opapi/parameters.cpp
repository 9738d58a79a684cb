#include "abi/opapi/parameters.h"

#include <charconv>

#include "abi/handles.h"

namespace foothill::abi {
namespace {

// Such as "x[2]".
const char* memberName(Arena& arena, std::string_view list, size_t index) {
  constexpr size_t kMostDigits = 8;
  char* const name = arena.allocate<char>(list.size() + kMostDigits + sizeof "[]");
  char* end = name + list.copy(name, list.size());
  *end++ = '[';
  end = std::to_chars(end, end + kMostDigits, index).ptr;
  std::copy_n("]", sizeof "]", end);
  return name;
}

// resolve(member's name, handle) for each member.
template <class Member, class Table, class Resolve>
ops::NamedArray<Member> resolvedList(Arena& arena, Table& table, const char* name, const void* handle,
                                     Resolve resolve) {
  if (handle == nullptr) return ops::NamedArray<Member>(name);
  const auto list = lookUp(table, name, handle);
  if (list->size() > ops::kMaxListSize) {
    refuse("{} has {} members, but the most is {}", name, list->size(), ops::kMaxListSize);
  }
  auto* const members = arena.allocate<Member>(list->size());
  for (size_t index = 0; index < list->size(); ++index) {
    new (members + index) Member(resolve(memberName(arena, name, index), (*list)[index]));
  }
  return {name, {members, list->size()}};
}

template <class Item, class Table>
ops::NamedArray<Item> copiedArray(Arena& arena, Table& table, const char* name, const void* handle) {
  if (handle == nullptr) return ops::NamedArray<Item>(name);
  return {name, arena.copy<Item>(*lookUp(table, name, handle))};
}

}  // namespace

Operand Parameters::tensor(const char* name, const aclTensor* handle) const {
  return handle == nullptr ? executor_.bindAbsent(name) : executor_.bind(name, lookUp(runtime::tensors, name, handle));
}

ops::NamedArray<Operand> Parameters::tensors(const char* name, const aclTensorList* handle,
                                             bool membersMayBeNull) const {
  return resolvedList<Operand>(executor_.arena(), runtime::tensorLists, name, handle,
                               [&](const char* member, const void* pointer) {
                                 if (!membersMayBeNull) requireNonNull(member, pointer);
                                 return tensor(member, static_cast<const aclTensor*>(pointer));
                               });
}

ops::NamedScalar Parameters::scalar(const char* name, const aclScalar* handle) {
  if (handle == nullptr) return ops::NamedScalar(name);
  const ops::NamedScalar value(name, *lookUp(runtime::scalars, name, handle));
  if (!kNumbers.contains(value.dtype())) {
    refuse("{} has dtype {}, but a scalar must be one of {}", name, value.dtype(), kNumbers);
  }
  return value;
}

ops::NamedArray<ops::NamedScalar> Parameters::scalars(const char* name, const aclScalarList* handle) const {
  return resolvedList<ops::NamedScalar>(executor_.arena(), runtime::scalarLists, name, handle,
                                        [](const char* member, const void* pointer) {
                                          requireNonNull(member, pointer);
                                          return scalar(member, static_cast<const aclScalar*>(pointer));
                                        });
}

ops::NamedArray<int64_t> Parameters::array(const char* name, const aclIntArray* handle) const {
  return copiedArray<int64_t>(executor_.arena(), runtime::intArrays, name, handle);
}

ops::NamedArray<float> Parameters::array(const char* name, const aclFloatArray* handle) const {
  return copiedArray<float>(executor_.arena(), runtime::floatArrays, name, handle);
}

ops::NamedArray<uint8_t> Parameters::array(const char* name, const aclBoolArray* handle) const {
  return copiedArray<uint8_t>(executor_.arena(), runtime::boolArrays, name, handle);
}

}  // namespace foothill::abi
