// Calls of attention for inference.
#pragma once

#include "tests/conformance/attention/attending.h"

namespace foothill::test {

// The keys or values of a test in shuffled pages, with a spare one. All unused rows hold NaN, or junk if they are
// integers, and the table's unused entries are out of range.
class Pages {
 public:
  Pages(const Attending& a, int64_t pageKeys);

  // "BSH" or "BNSD", or "NZ" for pieces of 4.
  [[nodiscard]] HostTensor holding(aclDataType dtype, const std::string& layout, const Field& x, int64_t size,
                                   int64_t heads) const;
  [[nodiscard]] Entries call(const Attending& a, const std::string& layout = "BSH") const;

  HostTensor table;

 private:
  int64_t pageKeys_;
  Lengths filled_;                                   // of each page
  std::vector<std::pair<int64_t, int64_t>> owners_;  // each page's sequence and first key
};

// With the result that the formula gives.
Entries inferenceCall(const Attending& a, const std::string& layout);
Entries withLogSums(const Attending& a, const std::string& layout);
Entries withTriangle(int64_t sparseMode);

// Arguments as FusedInferAttentionScoreV5 names them, for that version or another.
Args inferenceArgs(const Op& op, const Entries& call);
// A row of every version that can make the call.
void expectInference(const Entries& call, Tolerance tolerance, const char* why = "");

}  // namespace foothill::test
