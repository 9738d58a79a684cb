#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "check/footprint.h"

namespace foothill::check {

// Finds the footprints that may share a byte with another, in time that does not grow with those that do not. For each
// byte it keeps only the last that was added among those of one shape.
//
// A footprint is one run of bytes, repeated along its outer axes. Footprints that differ only in where that run lies
// within the period of the repeats, as do the positions of a cache, share a lattice, which keeps their runs in order.
class FootprintIndex {
 public:
  using Visit = std::function<bool(uint64_t tag)>;

  void add(const Footprint& bytes, uint64_t tag);
  // Visits the tags of the candidates until `visit` returns true, and returns whether it did.
  bool anyNear(const Footprint& bytes, const Visit& visit) const;

 private:
  class Runs {
   public:
    void assign(uint64_t begin, uint64_t end, uint64_t tag);
    // Those that meet [begin, end). With a period, only where they meet the first `length` bytes of a repeat.
    bool anyWithin(uint64_t begin, uint64_t end, const Visit& visit, uint64_t period = 0, uint64_t length = 0) const;

   private:
    struct Run {
      uint64_t end;
      uint64_t tag;
    };
    std::map<uint64_t, Run>::const_iterator firstEndingAfter(uint64_t place) const;

    std::map<uint64_t, Run> byBegin_;
  };
  // By size class and then by address, so that a search need look only a little below its own first byte.
  using LatticeKey = std::tuple<int, Footprint, uint64_t>;

  Runs dense_;
  std::map<LatticeKey, Runs> lattices_;
};

}  // namespace foothill::check
