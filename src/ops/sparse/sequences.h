#pragma once

#include <functional>
#include <string_view>

#include "ops/common/heads.h"
#include "ops/common/lengths.h"
#include "ops/sparse/selection.h"

// Where the tokens of a call lie, and which keys each query may see. The queries of all sequences are R rows.
namespace foothill::ops {

inline constexpr ChipDTypes kSparseTokens{.any = kSingleOrHalf, .chips = kHalves};
inline constexpr int64_t kCausalMode = 3;
// Limits on the parameters that multiply positions.
inline constexpr int64_t kLargestBlock = 1 << 20;

// The queries or the keys. Lengths are a tensor or an array, and either may be absent.
struct TokenSide {
  TokenSide(Input tokens, std::string_view layout, OptionalInput lengths);
  TokenSide(Input tokens, std::string_view layout, OptionalIntArray lengths);
  // `axes` is [B, S], or [B] for one token each, or [pages, slots].
  TokenSide(Input tokens, Dims axes, OptionalIntArray lengths) : tokens(tokens), axes(axes), numbers(lengths) {}

  bool hasLengths() const { return isFilled(tensor) || !numbers.empty(); }
  const char* nameOfLengths() const { return *tensor.name() != '\0' ? tensor.name() : numbers.name(); }

  Operand tokens;
  Shape axes;  // those before the heads
  bool packs = false;
  Operand tensor;
  NamedArray<int64_t> numbers{""};
};

// The elements that work on one key takes, for each query.
struct ElementsOfKey {
  int64_t scores;
  int64_t read;
  int64_t totals = 0;  // of the gradients that each chunk adds to
};

class Sequences {
 public:
  using Visit = std::function<void(const KeySelection&)>;

  // With a table, the keys are pages. A causal sequence's last query is its last key.
  Sequences(Graph& g, const TokenSide& queries, const TokenSide& keys, OptionalInput table, bool isCausal);

  Graph& graph() const { return g_; }
  int64_t rows() const { return elementCount(queries_.axes); }
  // The most keys that a sequence can have.
  int64_t longest() const { return longest_; }
  // These are I64 [R].
  Value placeOfRow() const { return places_.place; }
  Value visibleKeys() const { return visible_; }
  Value queriesBesideRow() const { return queryCounts_; }

  // [R, rest...], from a tensor with the queries' axes and then those. Bytes come as floats.
  Value loadRows(Input x, Dims rest) const;
  void storeRows(Value x, Output out) const;
  // [R, G, g, D], for the G heads of the cache `keys`, which has the same D.
  Value loadQueries(Input x, Value keys) const;
  // The same of a tensor that has the heads of `model`, and any D.
  Value loadLike(Input x, Value model) const;
  void storeHeads(Value x, Output out) const { storeRows(flatten(x, 1, 2), out); }
  // As a cache, with the elements of elementsOf.
  Value loadKeys(Input x) const;
  Value loadKeysLike(Input x, Value model) const;
  void storeKeys(Value x, Output out) const;
  // [R, G, ...] in a tensor that has G before the tokens.
  Value loadByGroup(Input x, Dims rest) const;
  void storeByGroup(Value x, Output out) const;

  // `blocks` is [R, G or 1, C], and names runs of `blockSize` keys. A key that its query may not see is left out.
  void forSelected(Value blocks, int64_t blockSize, const ElementsOfKey& elements, const Visit& visit) const;
  // Key k of a selection is key k of its sequence, and all that a query may see are there.
  void forAll(const ElementsOfKey& elements, const Visit& visit) const;

 private:
  // Rows of one sequence. If its lengths are data, `queries` is 0 and `keys` a limit.
  struct Run {
    int64_t rows;
    int64_t queries;
    int64_t keys;
  };

  Shape withQueryAxes(Dims rest) const;
  int64_t countSequences() const;
  void loadTable(Input table, int64_t count);
  Value lengthsOf(const TokenSide& side, int64_t count, int64_t room, std::vector<int64_t>& known) const;
  void findRuns(int64_t count, const std::vector<int64_t>& queries, const std::vector<int64_t>& keys);
  // `positions` is [n, G or 1, K], and `limits` has n elements.
  KeySelection locate(int64_t first, int64_t count, Value positions, Value limits) const;

  Graph& g_;
  TokenSide queries_;
  TokenSide keys_;
  bool isCausal_;
  Value table_;
  int64_t longest_ = 0;
  PlacesInSequences places_;
  Value queryCounts_;
  Value visible_;
  Value firstKeys_;        // of each row, if the keys are packed
  std::vector<Run> runs_;  // none if each row finds its own keys
};

// Refuses a table without the layout PA_BSND, and that layout without a table.
void requireTableFor(std::string_view keyLayout, OptionalInput table, Input pages, Chip chip);

}  // namespace foothill::ops
