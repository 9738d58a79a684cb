// Rotations of queries and keys in one call.
#include <numeric>
#include <vector>

#include "math/indexed.h"
#include "math/rope.h"
#include "ops/common/heads.h"

namespace foothill::ops {
namespace {

constexpr int64_t kLayoutBnsd = 3;
constexpr int64_t kLayoutTnd = 4;

void rotateInPlace(Graph& g, Output x, Input cos, Input sin, int headAxis, std::string_view mode) {
  const int last = x.rank() - 1;
  const int64_t length = cos.shape()[last];
  const int64_t parts = mode == "quarter" ? 4 : 2;
  const Shape shape = spliced(spliced(x.shape(), headAxis, Shape{1}), last, Shape{length});
  g.chip() == Chip::k910B ? require::shapeIs(cos, shape) : require::broadcastable(cos, shape);
  if (length % parts != 0 || length > x.shape()[last]) {
    refuse("cos has shape {}, but its last extent must be a multiple of {}, and at most that of {}, {}", cos.shape(),
           parts, x.name(), x.shape());
  }
  if (x.empty() || length == 0) return;
  const int64_t span = mode == "interleave" ? 1 : length / parts;
  g.store(rope(slice(g.strided(x), last, 0, length), g.strided(cos), g.strided(sin), span),
          slice(g.target(x.unbounded()), last, 0, length));
}

// Of [rows of positions, tokens, 2, angles], the angles that each row gives.
Value mergedSections(Value angles, IntArray sections, bool alternates) {
  const int64_t count = angles.extent(-1);
  if (sections.count() != angles.extent(0) || std::reduce(sections.begin(), sections.end()) != count) {
    refuse("mropeSection must have a member for each of the {} rows of positions, and their sum must be {}",
           angles.extent(0), count);
  }
  if (alternates) {
    if (sections.size() != 3) refuse("cacheMode is 1, but that needs three rows of positions");
    const Value places = iota(*angles.graph, count);
    const Value row = where(places < 3 * sections[1], places % 3, 0);
    return where(equal(row, 0), pick(angles, 0, 0), where(equal(row, 1), pick(angles, 0, 1), pick(angles, 0, 2)));
  }
  std::vector<Value> parts;
  int64_t begin = 0;
  for (const int64_t length : sections) {
    parts.push_back(slice(pick(angles, 0, std::ssize(parts)), -1, begin, length));
    begin += length;
  }
  return concat(parts, -1);
}

// [tokens, 2, angles]: the cosines, and then the sines.
Value anglesAt(Graph& g, Input positions, Input cache, OptionalIntArray sections, bool alternates) {
  const Value rows = selectAlong(g.load(cache), 0, flatten(g.load(positions)));
  const Value angles = splitAxis(splitAxis(rows, 1, Shape{2, rows.extent(1) / 2}), 0, positions.shape());
  if (positions.rank() == 2) return mergedSections(angles, sections, alternates);
  if (std::reduce(sections.begin(), sections.end()) != 0) {
    refuse("mropeSection is {}, but must be zeros, since positions has rank 1", sections.dims());
  }
  return angles;
}

}  // namespace

extern constexpr Rules aclnnApplyRotaryPosEmbRules{
    kExact,
    {rule::dtypes("queryRef keyRef cos sin", kSingleOrHalf), rule::sameDType("queryRef keyRef cos sin").on(kChips),
     rule::range("layout", 1, 4), rule::oneOf("layout", {1, 4}).on(k910B), rule::ranks("queryRef", 3, 4),
     rule::extent("queryRef keyRef cos", -1, 64, 128, 64).on(k910B), rule::extent("queryRef", -1, 0, 1024).on(k950),
     rule::notEmpty("queryRef keyRef").on(k910B)}};
extern constexpr Rules aclnnApplyRotaryPosEmbV2Rules{
    kExact,
    {rule::like(aclnnApplyRotaryPosEmbRules), rule::words("rotaryMode", "half quarter interleave"),
     rule::words("rotaryMode", "half").on(k910B)}};

void aclnnApplyRotaryPosEmbV2(Graph& g, Output queryRef, Output keyRef, Input cos, Input sin, int64_t layout,
                              OptionalText rotaryMode) {
  const int headAxis = layout == kLayoutBnsd || layout == kLayoutTnd ? 1 : 2;
  for (const Operand* each : {&queryRef, &keyRef, &cos}) require::rankIs(*each, layout == kLayoutTnd ? 3 : 4);
  require::shapeIs(keyRef, spliced(queryRef.shape(), headAxis, Shape{keyRef.shape()[headAxis]}));
  require::sameShape(sin, cos);
  for (const Operand* each : {&queryRef, &keyRef}) {
    rotateInPlace(g, *each, cos, sin, headAxis, rotaryMode != nullptr ? rotaryMode : "");
  }
}

void aclnnApplyRotaryPosEmb(Graph& g, Output queryRef, Output keyRef, Input cos, Input sin, int64_t layout) {
  aclnnApplyRotaryPosEmbV2(g, queryRef, keyRef, cos, sin, layout, nullptr);
}

extern constexpr Rules aclnnRopeWithSinCosCacheRules{
    kExact,
    {rule::dtypes("positions", kIndices), rule::dtypes("queryIn cosSinCache", kSingleOrHalf),
     rule::sameDType("queryIn keyIn queryOut keyOut"), rule::sameDType("queryIn cosSinCache").on(kChips),
     rule::ranks("positions", 1, 2), rule::rank("queryIn keyIn cosSinCache", 2),
     rule::extent("cosSinCache", 1, 2, kNoLimit, 2), rule::length("mropeSection", 0, 4),
     rule::range("mropeSection", 0, INT32_MAX), rule::range("headSize", 2)}};
extern constexpr Rules aclnnRopeWithSinCosCacheV2Rules{
    kExact, {rule::like(aclnnRopeWithSinCosCacheRules), rule::range("cacheMode", 0, 1)}};

void aclnnRopeWithSinCosCacheV2(Graph& g, Input positions, Input queryIn, Input keyIn, Input cosSinCache,
                                OptionalIntArray mropeSection, int64_t headSize, bool isNeoxStyle, int64_t cacheMode,
                                Output queryOut, Output keyOut) {
  const int64_t tokens = positions.shape()[positions.rank() - 1];
  const int64_t length = cosSinCache.shape()[1];
  require::within("headSize", headSize, length);
  const int64_t unit = g.chip() == Chip::k910B ? 64 / sizeOf(queryIn.dtype()) : 1;
  if (headSize % unit != 0 || length % unit != 0) {
    refuse("headSize is {} and cosSinCache has rows of {}, but on this chip both must be multiples of {}", headSize,
           length, unit);
  }
  const Value angles = anglesAt(g, positions, cosSinCache, mropeSection, cacheMode == 1);
  const auto forBothOfAPair = [&](int64_t which) {
    const Value once = unsqueeze(pick(angles, 1, which), isNeoxStyle ? 1 : 2);
    return reshape(concat({once, once}, isNeoxStyle ? 1 : 2), Shape{tokens, 1, length});
  };
  const Value cos = forBothOfAPair(0);
  const Value sin = forBothOfAPair(1);
  const auto rotate = [&](Input x, Output out) {
    if (x.shape()[0] != tokens || x.shape()[1] % headSize != 0) {
      refuse("{} has shape {}, but must have {} rows of whole heads of {}", x.name(), x.shape(), tokens, headSize);
    }
    require::sameShape(out, x);
    const Value heads = splitAxis(g.strided(x), 1, Shape{x.shape()[1] / headSize, headSize});
    g.store(reshape(ropeOfFirst(heads, cos, sin, isNeoxStyle ? length / 2 : 1), x.shape()), out);
  };
  rotate(queryIn, queryOut);
  rotate(keyIn, keyOut);
}

void aclnnRopeWithSinCosCache(Graph& g, Input positions, Input queryIn, Input keyIn, Input cosSinCache,
                              OptionalIntArray mropeSection, int64_t headSize, bool isNeoxStyle, Output queryOut,
                              Output keyOut) {
  aclnnRopeWithSinCosCacheV2(g, positions, queryIn, keyIn, cosSinCache, mropeSection, headSize, isNeoxStyle, 0,
                             queryOut, keyOut);
}

}  // namespace foothill::ops
