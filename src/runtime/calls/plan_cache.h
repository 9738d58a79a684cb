#pragma once

#include <bit>

#include "runtime/calls/planned_call.h"

// Recent small calls, ready to run again: a model makes the same few dozen over and over, with fresh descriptors.
namespace foothill::runtime {

// All that a call's graph and plan depend on. A call that needs more words than it holds is not kept.
class CallKey {
 public:
  static constexpr size_t kMostWords = 1024;

  CallKey() {}  // not defaulted, which would clear the words

  void add(uint64_t word) {
    if (size_ < kMostWords) words_[size_] = word;
    ++size_;
    hash_ = std::rotl(hash_, 9) + word;
  }

  bool isWhole() const { return size_ <= kMostWords; }
  std::span<const uint64_t> words() const { return {words_, size_}; }
  uint64_t hash() const { return hash_; }

 private:
  size_t size_ = 0;
  uint64_t hash_ = 0;
  uint64_t words_[kMostWords];
};

// Null if there is none. Neither function takes a lock.
PlannedCall::Ref findPlanned(const CallKey& key);
void keepPlanned(const CallKey& key, PlannedCall& call);

}  // namespace foothill::runtime
