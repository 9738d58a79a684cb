#include "ops/sparse/sequences.h"

#include <algorithm>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/products.h"
#include "ops/common/elements.h"
#include "ops/common/images.h"

namespace foothill::ops {
namespace {

Shape axesBeforeHeads(Input tokens, std::string_view layout) {
  if (layout.empty()) refuse("the layout of {} is empty, but must be named", tokens.name());
  require::rankIs(tokens, layout == "TND" ? 3 : 4);
  return Shape(tokens.shape().part(0, tokens.rank() - 2));
}

Dims lastTwoOf(Input x) {
  require::rankIn(x, 3, 4);
  const Dims heads = x.shape().part(x.rank() - 2, x.rank());
  if (elementCount(heads) > INT32_MAX)
    refuse("{} has shape {}, but a token may have at most {} numbers", x.name(), x.shape(), INT32_MAX);
  return heads;
}

int64_t tokenRoomOf(const TokenSide& side) {
  if (side.packs) return side.axes[0];
  return side.axes.size() == 1 ? 1 : side.axes[1];
}

}  // namespace

TokenSide::TokenSide(Input tokens, std::string_view layout, OptionalInput lengths)
    : tokens(tokens), axes(axesBeforeHeads(tokens, layout)), packs(layout == "TND"), tensor(lengths) {}

TokenSide::TokenSide(Input tokens, std::string_view layout, OptionalIntArray lengths)
    : tokens(tokens), axes(axesBeforeHeads(tokens, layout)), packs(layout == "TND"), numbers(lengths) {}

Sequences::Sequences(Graph& g, const TokenSide& queries, const TokenSide& keys, OptionalInput table, bool isCausal)
    : g_(g), queries_(queries), keys_(keys), isCausal_(isCausal), longest_(tokenRoomOf(keys)) {
  const int64_t count = countSequences();
  if (isFilled(table)) {
    loadTable(table, count);
  } else if (keys.packs != queries.packs || (!keys.packs && keys.axes[0] != count)) {
    refuse("{} has shape {}, but must have the layout and the sequences of {}, {}", keys.tokens.name(),
           keys.tokens.shape(), queries.tokens.name(), queries.tokens.shape());
  }
  std::vector<int64_t> knownQueries;
  std::vector<int64_t> knownKeys;
  const Value queryLengths = lengthsOf(queries, count, tokenRoomOf(queries), knownQueries);
  const Value keyLengths = lengthsOf(keys, count, longest_, knownKeys);
  if (!knownKeys.empty()) longest_ = std::max<int64_t>(std::ranges::max(knownKeys), 1);
  findRuns(count, knownQueries, knownKeys);

  if (queries.packs) {
    places_ = placesInSequences(queryLengths, rows());
  } else {
    const Shape shape{count, tokenRoomOf(queries)};
    places_ = {flatten(broadcastTo(iotaAlong(g, shape, 0), shape)),
               flatten(broadcastTo(iotaAlong(g, shape, 1), shape))};
  }
  queryCounts_ = selectAlong(queryLengths, 0, places_.sequence);
  Value visible = selectAlong(keyLengths, 0, places_.sequence);
  if (isCausal) visible = maximum(visible - queryCounts_ + places_.place + 1, 0);
  visible_ = where(places_.place < queryCounts_, visible, 0);
  if (keys.packs) firstKeys_ = selectAlong(beginningsOf(keyLengths), 0, places_.sequence);
}

int64_t Sequences::countSequences() const {
  // Each takes memory while the call is planned.
  constexpr int64_t kMostSequences = 1 << 16;
  int64_t count = queries_.axes[0];
  if (queries_.packs) count = isFilled(queries_.tensor) ? queries_.tensor.count() : queries_.numbers.count();
  if (count == 0) refuse("{} is not given, but packed sequences need their running totals", queries_.nameOfLengths());
  require::within("the number of sequences", count, 1, kMostSequences);
  return count;
}

void Sequences::loadTable(Input table, int64_t count) {
  if (table.rank() != 2 || table.shape()[0] < count) {
    refuse("{} has shape {}, but needs a row for each of {} sequences", table.name(), table.shape(), count);
  }
  if (!keys_.hasLengths()) refuse("{} is given, but {} is not", table.name(), keys_.nameOfLengths());
  table_ = g_.strided(table);
  longest_ = extentProduct(table.name(), table.shape()[1], keys_.axes[1]);
}

Value Sequences::lengthsOf(const TokenSide& side, int64_t count, int64_t room, std::vector<int64_t>& known) const {
  if (isFilled(side.tensor)) {
    require::shapeIs(side.tensor, Shape{count});
    return loadLengths(g_, side.tensor, side.packs, room);
  }
  if (side.packs && side.numbers.count() != count) {
    refuse("{} must have a running total for each of {} sequences", side.nameOfLengths(), count);
  }
  known = side.packs ? lengthsFromTotals(side.numbers, room) : lengthsOfEach(side.numbers, count, room);
  return lengthsAsValue(g_, known);
}

void Sequences::findRuns(int64_t count, const std::vector<int64_t>& queries, const std::vector<int64_t>& keys) {
  if (queries_.packs ? queries.empty() : tokenRoomOf(queries_) == 1) return;
  const bool known = !queries.empty() && !keys.empty();
  int64_t left = rows();
  for (size_t item = 0; item < static_cast<size_t>(count); ++item) {
    const int64_t own = queries_.packs ? queries[item] : tokenRoomOf(queries_);
    runs_.push_back({own, known ? queries[item] : 0, keys.empty() ? longest_ : keys[item]});
    left -= own;
  }
  runs_.push_back({left, 0, 0});
}

Shape Sequences::withQueryAxes(Dims rest) const { return joined(queries_.axes, rest); }

Value Sequences::loadRows(Input x, Dims rest) const {
  require::shapeIs(x, withQueryAxes(rest));
  const Value given = g_.strided(x);
  return flatten(sizeOf(x.dtype()) == 1 ? asFloatFactor(given) : given, 0, queries_.axes.size() - 1);
}

void Sequences::storeRows(Value x, Output out) const {
  require::shapeIs(out, withQueryAxes(x.shape().part(1, x.rank())));
  g_.store(splitAxis(x, 0, queries_.axes), out);
}

Value Sequences::loadQueries(Input x, Value keys) const {
  const Value heads = loadRows(x, lastTwoOf(x));
  const int64_t groups = keys.extent(2);
  if (heads.extent(1) % groups != 0 || heads.extent(2) != keys.extent(3)) {
    refuse("{} has shape {}, but must have a multiple of its keys' {} heads, each of {}", x.name(), x.shape(), groups,
           keys.extent(3));
  }
  return splitAxis(heads, 1, Shape{groups, heads.extent(1) / groups});
}

Value Sequences::loadLike(Input x, Value model) const {
  const Shape heads{model.extent(1), model.extent(2)};
  return splitAxis(loadRows(x, Shape{elementCount(heads), lastTwoOf(x)[1]}), 1, heads);
}

Value Sequences::loadKeys(Input x) const {
  require::shapeIs(x, joined(keys_.axes, lastTwoOf(x)));
  const Value elements = elementsOf(g_, x.unbounded());
  return keys_.packs ? unsqueeze(elements, 0) : elements;
}

Value Sequences::loadKeysLike(Input x, Value model) const {
  const Value cache = loadKeys(x);
  requireSameRows(cache, x, model, keys_.tokens);
  return cache;
}

void Sequences::storeKeys(Value x, Output out) const {
  const Value tokens = keys_.packs ? pick(x, 0, 0) : x;
  require::shapeIs(out, tokens.shape());
  g_.store(tokens, out);
}

Value Sequences::loadByGroup(Input x, Dims rest) const {
  const int last = queries_.axes.size() - 1;
  Shape shape = withQueryAxes(rest);
  std::swap(shape[last], shape[last + 1]);
  require::shapeIs(x, shape);
  return flatten(transpose(g_.loadWide(x), last, last + 1), 0, last);
}

void Sequences::storeByGroup(Value x, Output out) const {
  const int last = queries_.axes.size() - 1;
  const Value arranged = transpose(splitAxis(x, 0, queries_.axes), last, last + 1);
  require::shapeIs(out, arranged.shape());
  g_.store(arranged, out);
}

KeySelection Sequences::locate(int64_t first, int64_t count, Value positions, Value limits) const {
  const auto ofRows = [&](Value x) { return withUnitAxes(slice(x, 0, first, limits.count()), 2); };
  const Value used = (positions >= 0) & (positions < withUnitAxes(limits, 2));
  const Value places = where(used, positions, 0);
  KeySelection s{first, count, ofRows(places_.sequence), places, used, unsqueeze(used, 2)};
  if (table_) {
    const int64_t pageKeys = keys_.axes[1];
    const Value columns = places / pageKeys;
    const Value pages =
        selectAt(table_, 0, {flatten(broadcastTo(s.pages, used.shape())), flatten(columns)}, NegativeIndices::kFault);
    s.pages = cast(reshape(pages, used.shape()), DType::kI64);
    s.slots = places - columns * pageKeys;
  } else if (keys_.packs) {
    s.pages = g_.constant(0, DType::kI64);
    s.slots = where(used, places + ofRows(firstKeys_), 0);
  }
  s.pages = where(used, s.pages, 0);
  return s;
}

void Sequences::forSelected(Value blocks, int64_t blockSize, const ElementsOfKey& elements, const Visit& visit) const {
  const int64_t ofRow = elementCount(Shape{blocks.extent(2), blockSize, std::max(elements.scores, elements.read)});
  const int64_t step = rowsOfChunk(rows(), ofRow, elements.totals);
  for (int64_t first = 0; first < rows(); first += step) {
    const int64_t count = std::min(step, rows() - first);
    const Value begins = unsqueeze(cast(slice(blocks, 0, first, count), DType::kI64), 3) * blockSize;
    visit(locate(first, count, flatten(begins + iota(g_, blockSize), 2, 3), slice(visible_, 0, first, count)));
  }
}

void Sequences::forAll(const ElementsOfKey& elements, const Visit& visit) const {
  const auto firstPlaces = [&](int64_t keys) { return reshape(iota(g_, keys), Shape{1, 1, keys}); };
  if (runs_.empty()) return forSelected(full(g_, Shape{rows(), 1, 1}, 0, DType::kI64), longest_, elements, visit);
  int64_t before = 0;
  for (const Run& run : runs_) {
    const int64_t step = rowsOfChunk(rows(), elementCount(Shape{run.keys, elements.scores}), elements.totals);
    for (int64_t first = 0; first < run.rows; first += step) {
      const int64_t count = std::min(step, run.rows - first);
      const int64_t unreached = isCausal_ ? std::max<int64_t>(run.queries - first - count, 0) : 0;
      const Value positions = firstPlaces(std::max<int64_t>(run.keys - unreached, 1));
      const Value visible = slice(visible_, 0, before + first, count);
      KeySelection shared = locate(before + first, count, positions, amax(visible, 0));
      shared.seen = positions < withUnitAxes(visible, 3);
      visit(shared);
    }
    before += run.rows;
  }
}

void requireTableFor(std::string_view keyLayout, OptionalInput table, Input pages, Chip chip) {
  if ((keyLayout == "PA_BSND") != isFilled(table)) {
    refuse("the keys' layout is {}, but {} must be given with PA_BSND, and only then", keyLayout, table.name());
  }
  if (chip == Chip::kAny || !isFilled(table)) return;
  if (const int64_t slots = pages.shape()[1]; slots % 16 != 0 || slots > 1024) {
    refuse("{} has shape {}, but its blocks must hold a multiple of 16 tokens, up to 1024", pages.name(),
           pages.shape());
  }
}

}  // namespace foothill::ops
