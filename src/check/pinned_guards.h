#pragma once

#include <list>

#include "check/allocations.h"
#include "check/uses.h"

namespace foothill::check {

// Watches the pinned side of async copies until the host knows that they are over. Pages that a copy covers wholly are
// protected. The rest of a source is compared with a snapshot; reading the rest of a destination goes unseen.
class PinnedGuards {
 public:
  explicit PinnedGuards(const Allocations& allocations) : allocations_(allocations) {}

  // Does nothing unless the use is one run of pinned bytes.
  void arm(const Use& use);
  void liftUpTo(int32_t stream, uint64_t position);
  void liftOver(const Footprint& bytes);
  // For a page fault: reports the access and lifts the guard. False if there is none at the address.
  bool trip(FoothillAddress address, const Site& site);

 private:
  struct Guard {
    Use use;
    FoothillAddress firstPage;
    FoothillAddress endPage;
    std::string edges = {};

    std::string readEdges() const;
    void protect(int protection) const;
  };

  template <class Chosen>
  void lift(Chosen chosen);
  void reportTouch(const Guard& guard, const Site& site, const char* deed) const;

  const Allocations& allocations_;
  std::list<Guard> guards_;
};

}  // namespace foothill::check
