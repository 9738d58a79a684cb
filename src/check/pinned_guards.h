#pragma once

#include <set>

#include "check/allocations.h"
#include "check/uses.h"

namespace foothill::check {

// Watches the pinned side of async copies until the host knows that they are over. A destination's pages are
// protected, and a page that it shares is opened again once the host touches the rest of it. A source's whole pages are
// protected from writing, and the rest is compared with a snapshot.
class PinnedGuards {
 public:
  explicit PinnedGuards(const Allocations& allocations) : allocations_(allocations) {}

  // Does nothing unless the use is one run of pinned bytes.
  void arm(const Use& use);
  void liftUpTo(int32_t stream, uint64_t position);
  // Lets the library at these bytes.
  void liftOver(const Footprint& bytes);
  // For a page fault in live pinned memory: reports a guarded access, and lets the instruction go on in any case.
  void trip(FoothillAddress address);

 private:
  struct Guard {
    Use use;
    FoothillAddress firstPage;  // of those that it protects
    FoothillAddress endPage;
    std::string snapshot = {};
  };
  using Guards = std::map<FoothillAddress, Guard>;  // by first byte; they never overlap

  Guards::iterator firstEndingAfter(FoothillAddress address);
  std::string unprotectedBytesOf(const Guard& guard);
  // Gives a page the protection that the guards on it call for.
  void restorePage(FoothillAddress page);
  void remove(Guards::iterator guard);
  void lift(Guards::iterator guard);
  void reportTouch(const Guard& guard, const char* call, const char* deed) const;

  const Allocations& allocations_;
  Guards guards_;
  std::set<std::tuple<int32_t, uint64_t, FoothillAddress>> inOrder_;  // stream, position and first byte
};

}  // namespace foothill::check
