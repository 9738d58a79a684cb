#include "abi/opapi/parameters.h"

#include <charconv>

#include "abi/handles.h"
#include "abi/opapi/collectives.h"
#include "backends/select.h"

namespace foothill::abi {
namespace {

constexpr uint64_t kAbsent = ~uint64_t{0};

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

}  // namespace

// resolve(member's name, handle) for each member.
template <class Member, class Table, class Resolve>
ops::NamedArray<Member> Parameters::list(Table& table, const char* name, const void* handle, Resolve resolve) {
  if (number(handle == nullptr)) return ops::NamedArray<Member>(name);
  const auto handles = lookUp(table, name, handle);
  const size_t size = number(handles->size());
  if (size > ops::kMaxListSize) refuse("{} has {} members, but the most is {}", name, size, ops::kMaxListSize);
  hasLists_ = true;
  auto* const members = executor_.arena().allocate<Member>(size);
  for (size_t index = 0; index < size; ++index) {
    new (members + index) Member(resolve(memberName(executor_.arena(), name, index), (*handles)[index]));
  }
  return {name, {members, size}};
}

template <class Item, class Table>
ops::NamedArray<Item> Parameters::items(Table& table, const char* name, const void* handle) {
  if (number(handle == nullptr)) return ops::NamedArray<Item>(name);
  const auto given = lookUp(table, name, handle);
  const std::span<Item> copies = executor_.arena().copy<Item>({given->data(), given->size()});
  number(copies.size());
  for (const Item item : copies) number(item);
  return {name, copies};
}

Operand Parameters::tensor(const char* name, const aclTensor* handle) {
  if (handle == nullptr) {
    key_.add(kAbsent);
    return executor_.bindAbsent(name);
  }
  runtime::TensorTable::Ref found = lookUp(runtime::tensors, name, handle);
  const TensorView& view = found->view();
  key_.add(found->numbers().size() << 32 | view.shape.size());
  key_.add(uint64_t{static_cast<uint32_t>(view.format)} << 32 | static_cast<uint32_t>(view.dtype));
  key_.add(view.offset);
  for (const int64_t entry : found->numbers()) key_.add(entry);
  return executor_.bind(name, std::move(found));
}

ops::NamedArray<Operand> Parameters::tensors(const char* name, const aclTensorList* handle, bool membersMayBeNull) {
  return list<Operand>(runtime::tensorLists, name, handle, [&](const char* member, const void* pointer) {
    if (!membersMayBeNull) requireNonNull(member, pointer);
    return tensor(member, static_cast<const aclTensor*>(pointer));
  });
}

ops::NamedScalar Parameters::scalar(const char* name, const aclScalar* handle) {
  if (handle == nullptr) {
    key_.add(kAbsent);
    return ops::NamedScalar(name);
  }
  const ops::NamedScalar value(name, *lookUp(runtime::scalars, name, handle));
  if (!kNumbers.contains(number(value.dtype()))) {
    refuse("{} has dtype {}, but a scalar must be one of {}", name, value.dtype(), kNumbers);
  }
  uint64_t words[Scalar::kMaxBytes / sizeof(uint64_t)];
  std::memcpy(words, value.bytes(), sizeof words);
  for (const uint64_t word : words) key_.add(word);
  return value;
}

ops::NamedArray<ops::NamedScalar> Parameters::scalars(const char* name, const aclScalarList* handle) {
  return list<ops::NamedScalar>(runtime::scalarLists, name, handle, [&](const char* member, const void* pointer) {
    requireNonNull(member, pointer);
    return scalar(member, static_cast<const aclScalar*>(pointer));
  });
}

ops::NamedArray<int64_t> Parameters::array(const char* name, const aclIntArray* handle) {
  return items<int64_t>(runtime::intArrays, name, handle);
}

ops::NamedArray<float> Parameters::array(const char* name, const aclFloatArray* handle) {
  return items<float>(runtime::floatArrays, name, handle);
}

ops::NamedArray<uint8_t> Parameters::array(const char* name, const aclBoolArray* handle) {
  return items<uint8_t>(runtime::boolArrays, name, handle);
}

const char* Parameters::text(const char* characters) {
  if (number(characters == nullptr)) return nullptr;
  for (const char* next = characters; number(*next) != '\0' && key_.isWhole();) ++next;
  return characters;
}

Ranks Parameters::ranks(const char* name, const char* group) {
  ranks_ = ranksOf(name, text(group), collectives_);
  number(ranks_.rank());
  number(ranks_.size());
  return ranks_;
}

// So that a call is not given a plan that was made for another overlap. That would be right too, but slow.
void Parameters::noteOverlaps() {
  const auto bound = executor_.bound();
  if (!key_.isWhole()) return;
  struct Reach {
    FoothillAddress begin;
    uint64_t bytes;
  } reaches[runtime::CallKey::kMostWords / 3];  // each tensor has added three words or more
  for (size_t later = 0; later < bound.size(); ++later) {
    const TensorView& view = bound[later].tensor->view();
    const uint64_t size = sizeOf(view.dtype);
    const uint64_t lowest = view.facts.lowest;
    const Reach reach =
        reaches[later] = {bound[later].tensor->address() + lowest * size, (view.facts.highest - lowest + 1) * size};
    for (size_t earlier = 0; earlier < later; ++earlier) {
      const uint64_t distance = reach.begin - reaches[earlier].begin;
      if (distance >= reaches[earlier].bytes && -distance >= reach.bytes) continue;
      key_.add(later << 32 | earlier);
      key_.add(distance);
    }
  }
}

Graph* Parameters::graphToBuild() {
  noteOverlaps();
  runtime::PlannedCall::Ref planned = isTrial_ ? nullptr : runtime::findPlanned(key_);
  isNew_ = planned == nullptr;
  if (isNew_) planned.reset(new runtime::PlannedCall(call_, chip_, offers_.expanded()));
  executor_.adopt(std::move(planned));
  if (isNew_ && takesLongest_) executor_.planned().builder().takeLongestSequences();
  return isNew_ ? &executor_.planned().builder() : nullptr;
}

Errand& Parameters::errand() {
  Errand& added = executor_.planned().addErrand();
  if (ranks_.size() > 1) added.findWindows = [group = std::string(ranks_.name())] { return windowsOf(group); };
  return added;
}

bool Parameters::plan() {
  if (!isNew_) return true;
  runtime::PlannedCall& planned = executor_.planned();
  planned.builder().finish();
  if (hasLists_) planned.builder().copyArgumentNames();
  if (!collectives_.empty()) planned.cutIntoStages(ranks_, std::move(collectives_));
  if (!planned.plan(backends::active(), executor_.addresses(0).data(), offers_)) return false;
  runtime::keepPlanned(key_, planned);
  return true;
}

}  // namespace foothill::abi
