#pragma once

#include "base/error.h"

namespace foothill::runtime {

enum class MistakeKind {
  kMissingSynchronise,
  kStreamRace,
  kFreedInUse,
  kUseAfterFree,
  kBadFree,
  kHostPointer,
  kDeviceDereference,
  kWrongDevice,
  kOutOfBounds,
  kWrongDirection,
  kShortWorkspace,
  kStaleExecutor,
  kWrongExecutor,
  kStaleDescriptor,
  kBadRebinding,
  kNeverRecorded,
  kNoContext,
  kCollectiveMismatch,
  kSharedDevice,
  kWrongContents,
  kLostFault,
};

// A refusal of something that a chip would let pass or leave unexplained, and so one that an Observer hears of.
class Mistake : public Error {
 public:
  // `subject` is the handle or address at fault, if there is one.
  Mistake(MistakeKind kind, Status status, std::string message, const void* subject = nullptr)
      : Error(status, std::move(message)), kind(kind), subject(subject) {}

  MistakeKind kind;
  const void* subject;
};

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void failAs(MistakeKind kind, Status status, FormatString<Args...> pattern,
                                                   const Args&... arguments) {
  throw Mistake(kind, status, format(pattern, arguments...));
}

}  // namespace foothill::runtime
