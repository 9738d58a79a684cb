#pragma once

#include "triton/emit/emitter.h"

namespace foothill::triton {

// Loads, stores and atomics through blocks of pointers. The code finds out as it runs whether a row's mask is one
// stretch and its addresses are consecutive. Such a row moves in vectors, and any other lane by lane.
class Memory {
 public:
  explicit Memory(Emitter& out) : out_(out) {}

  // All tensors have one shape. `other` is what a masked lane gives, and so has the element type.
  Tensor load(const Tensor& pointers, const Tensor& mask, const Tensor& other, bool isVolatile = false);
  void store(const Tensor& pointers, const Tensor& mask, const Tensor& values);
  // False only if no row of any of the masks is on. In checking mode it is true, so that every load is looked at.
  Tensor mayStore(const std::vector<Tensor>& masks);
  // Replaces each element by update(element, index), atomically, and returns those that were there.
  Tensor exchange(const Tensor& pointers, const Tensor& mask, Element element,
                  const std::function<Tensor(const Tensor&, const Index&)>& update);

  // A load of one row borrows it in place of copying, until a store is about to overlap it.
  bool mayBorrow = false;
  size_t loanCount() const { return loans_.size(); }
  // Copies the rows that were borrowed since then, whose names the code that follows may not know.
  void endLoansSince(size_t count);

  // Where a borrowed row ends, as a C pointer: the next program is likely to read on from there. Each row is named
  // once, and the text is empty if none of this length is left.
  std::string takeUpcoming(int64_t length);

  // Whether long rows are stored around the cache in a large launch.
  bool mayStream = false;

 private:
  struct Loan {
    std::weak_ptr<const void> isLive;
    std::string block;
    std::string copy;
    int64_t bytes;
    int64_t length;
    std::string end;
    std::string stretch = {};   // the name of the lanes that were loaded
    std::string isLoaded = {};  // the test for the lane `j`, if users of the row make one
  };
  class Rows;

  void storeDense(Rows& rows, const Tensor& values);
  // `written` is a C pointer, which is 0 if anything may be written.
  void detach(const std::string& written, const std::string& bytes, size_t since = 0);

  Emitter& out_;
  std::vector<Loan> loans_;
};

}  // namespace foothill::triton
