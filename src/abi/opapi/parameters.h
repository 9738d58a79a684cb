#pragma once

#include <aclnn/acl_meta.h>

#include <cstring>

#include "ops/common/parameters.h"
#include "runtime/calls/executor.h"
#include "runtime/calls/plan_cache.h"

namespace foothill::abi {

// One pass through phase one. It turns the C parameters into those of a definition, a null pointer into an absent one,
// and notes in the call's key all that a definition can see of each.
class Parameters {
 public:
  Parameters(runtime::Executor& executor, const char* call, Chip chip, Offers& offers)
      : executor_(executor), call_(call), chip_(chip), offers_(offers) {
    key_.add(std::bit_cast<uint64_t>(call));
  }

  Operand tensor(const char* name, const aclTensor* handle);
  ops::NamedArray<Operand> tensors(const char* name, const aclTensorList* handle, bool membersMayBeNull);
  ops::NamedScalar scalar(const char* name, const aclScalar* handle);
  ops::NamedArray<ops::NamedScalar> scalars(const char* name, const aclScalarList* handle);
  ops::NamedArray<int64_t> array(const char* name, const aclIntArray* handle);
  ops::NamedArray<float> array(const char* name, const aclFloatArray* handle);
  ops::NamedArray<uint8_t> array(const char* name, const aclBoolArray* handle);
  const char* text(const char* characters);
  Ranks ranks(const char* name, const char* group);
  template <class T>
  T number(T value) {
    uint64_t word = 0;
    std::memcpy(&word, &value, sizeof value);
    key_.add(word);
    return value;
  }

  // Before the first parameter, for a graph that only tells the size of its workspace.
  void takeLongestSequences() {
    takesLongest_ = true;
    key_.add(std::bit_cast<uint64_t>(call_));
  }
  // For a graph that is built only to see whether its definition refuses. It is neither planned nor taken from the
  // cache.
  void onlyTry() { isTrial_ = true; }
  // After the last parameter. Null if an equal call was planned lately, and the executor has that one.
  Graph* graphToBuild();
  Errand& errand();
  // After the definition. False if the backend declined the graph, and another form of it is to be built.
  bool plan();

 private:
  template <class Member, class Table, class Resolve>
  ops::NamedArray<Member> list(Table& table, const char* name, const void* handle, Resolve resolve);
  template <class Item, class Table>
  ops::NamedArray<Item> items(Table& table, const char* name, const void* handle);
  void noteOverlaps();

  runtime::Executor& executor_;
  const char* call_;
  Chip chip_;
  Offers& offers_;
  bool isNew_ = false;
  bool hasLists_ = false;
  bool takesLongest_ = false;
  bool isTrial_ = false;
  Ranks ranks_;
  std::vector<Collective> collectives_;
  runtime::CallKey key_;
};

}  // namespace foothill::abi
