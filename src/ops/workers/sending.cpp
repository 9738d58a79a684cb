// Writing tokens to the window of a worker of the other kind, which takes no part.
#include "ir/collectives.h"
#include "math/bytes.h"
#include "math/indexed.h"
#include "ops/common/row_codes.h"
#include "ops/workers/schedule.h"

namespace foothill::ops {
namespace {

// So that the bytes of a table of four such extents fit 63 bits.
constexpr int64_t kMostInWindow = 1 << 14;

// A window holds a table of I32, and from the next multiple of 512 bytes the tokens.
struct WindowLayout {
  DeviceBytes numbers(DeviceBytes window, int64_t first, int64_t count = 1) const {
    return window.part(0, tableBytes()).part(first * sizeof(int32_t), count * sizeof(int32_t));
  }
  DeviceBytes token(DeviceBytes window, int64_t index) const {
    const uint64_t start = (tableBytes() + 511) / 512 * 512;
    return window.part(start, window.size - std::min(start, window.size)).record(index, tokenBytes);
  }
  uint64_t tableBytes() const { return tableCount * sizeof(int32_t); }

  int64_t tableCount;
  int64_t tokenBytes;
};

void requireExtents(IntArray given, Dims wanted) {
  if (!std::ranges::equal(given, wanted)) refuse("{} is {}, but must be {}", given.name(), given.dims(), wanted);
}

// Of a table whose last extent has room for a row of `rows`.
int64_t tokenBytesIn(IntArray shape, Value rows) {
  if (shape.back() < rows.extent(1)) {
    refuse("{} is {}, but must end with at least {}", shape.name(), shape.dims(), rows.extent(1));
  }
  return shape.back() * sizeOf(rows.dtype());
}

// I8 [rows, H + 4], each with its scale at the end.
Value codesWithScales(Value rows) {
  const Value scales = rowPeaks(rows) / largestCode(DType::kI8);
  return concat({quantized(rows / scales, DType::kI8), asBytes(scales)}, 1);
}

}  // namespace

extern constexpr Rules aclnnAttentionToFFNRules{
    kExact,
    {rule::dtypes("x", kHalves),
     rule::dtypes("sessionId microBatchId layerId expertIds expertRankTable", {DType::kI32}),
     rule::dtypes("scales", {DType::kF32}), rule::dtypes("activeMask", {DType::kBool}),
     rule::rank("x expertIds expertRankTable", 3), rule::rank("sessionId microBatchId layerId", 1),
     rule::extent("x sessionId microBatchId layerId expertRankTable", 0, 1, 1), rule::notEmpty("expertRankTable"),
     rule::extent("x", 2, 0, kMostInWindow), rule::extent("x", 1, 0, 512).on(kChips),
     rule::extent("x", 2, 1024, 8192).on(kChips), rule::extent("expertIds", 2, 1, 16).on(kChips),
     rule::length("ffnTokenDataShape", 5, 5), rule::range("ffnTokenDataShape", 0, kMostInWindow),
     rule::range("moeExpertNum", 1), rule::range("moeExpertNum", 1, 1024).on(kChips), rule::oneOf("quantMode", {0, 2}),
     rule::oneOf("syncFlag", {0, 1}), rule::oneOf("ffnStartRankId", {0})}};
void aclnnAttentionToFFN(Errand& errand, Input x, Input sessionId, Input microBatchId, Input layerId, Input expertIds,
                         Input expertRankTable, OptionalInput scales, OptionalInput activeMask, Ranks group,
                         int64_t worldSize, IntArray ffnTokenInfoTableShape, IntArray ffnTokenDataShape,
                         IntArray attnTokenInfoTableShape, int64_t moeExpertNum, int64_t quantMode,
                         int64_t /*syncFlag*/, int64_t /*ffnStartRankId*/) {
  Graph& g = errand.graph;
  const Value table = pick(g.load(expertRankTable), 0, 0);
  const int64_t sessions = ffnTokenDataShape[0];
  const int64_t microBatches = ffnTokenDataShape[1];
  const int64_t tokens = ffnTokenDataShape[2];
  const int64_t choices = ffnTokenDataShape[3];
  const int64_t tableWidth = table.extent(1);
  const int64_t shared = table.extent(0) - moeExpertNum;
  require::within("worldSize", worldSize, group.size(), group.size());
  require::within("ffnTokenDataShape[0]", sessions, 1, worldSize);
  require::within("expertRankTable's extent 1 less moeExpertNum", shared, 0, choices);
  require::shapeIs(x, Shape{1, tokens, x.shape()[2]});
  require::shapeIs(expertIds, Shape{1, tokens, choices - shared});
  requireExtents(ffnTokenInfoTableShape, Shape{sessions, microBatches, 2 + tokens * choices});
  requireExtents(attnTokenInfoTableShape, Shape{microBatches, tokens, choices});
  if (activeMask) require::shapeIs(activeMask, Shape{1, tokens});
  if (scales) require::shapeIs(scales, Shape{1, table.extent(0), x.shape()[2]});
  if (scales && quantMode == 0) refuse("{} is given, but quantMode must then be 2", scales.name());

  const Value sharedIds = broadcastTo(iota(g, shared, DType::kI32) + moeExpertNum, Shape{tokens, shared});
  const Value experts = concat({pick(g.load(expertIds), 0, 0), sharedIds}, 1);
  Value rows = pick(quantMode == 0 ? g.load(x) : g.loadWide(x), 0, 0);
  if (scales) {
    // The errand faults on a bad expert, unless its token is masked.
    const Value factors = selectAlong(pick(g.load(scales), 0, 0), 0, flatten(clamp(experts, 0, table.extent(0) - 1)));
    rows = flatten(unsqueeze(rows, 1) * splitAxis(factors, 0, Shape{tokens, choices}), 0, 1);
  }
  if (quantMode != 0) rows = codesWithScales(rows);

  const WindowLayout theirs{elementCount(ffnTokenInfoTableShape.dims()), tokenBytesIn(ffnTokenDataShape, rows)};
  const WindowLayout own{elementCount(attnTokenInfoTableShape.dims()), 0};
  const int64_t choicesPerRow = scales ? 1 : choices;
  const int64_t rowBytes = rows.extent(1) * sizeOf(rows.dtype());
  const Delivery sentRows = errand.handOver(rows);
  const Delivery sentIds = errand.handOver(concat({g.load(sessionId), g.load(microBatchId), g.load(layerId)}, 0));
  const Delivery sentExperts = errand.handOver(experts);
  const Delivery sentTable = errand.handOver(table);
  const Delivery sentMask =
      errand.handOver(activeMask ? g.load(activeMask, DType::kI32) : full(g, Shape{tokens}, 1, DType::kI32));
  errand.attempt = [=, ownRank = group.rank(), ffnRanks = worldSize - sessions](Attempt& attempt) {
    const DeviceBytes workspace = attempt.workspace();
    const std::vector<int32_t> ids = attempt.readInts(sentIds.in(workspace));
    const std::vector<int32_t> chosen = attempt.readInts(sentExperts.in(workspace));
    const std::vector<int32_t> places = attempt.readInts(sentTable.in(workspace));
    const std::vector<int32_t> isActive = attempt.readInts(sentMask.in(workspace));
    const int32_t session = ids[0];
    const int32_t microBatch = ids[1];
    faultUnlessWithin("sessionId", session, 0, sessions - 1);
    faultUnlessWithin("microBatchId", microBatch, 0, microBatches - 1);
    const int64_t batch = session * microBatches + microBatch;
    const int64_t notice = batch * (2 + tokens * choices);
    for (int64_t choice = 0; choice < tokens * choices; ++choice) {
      if (isActive[choice / choices] == 0) {
        attempt.writeInts(own.numbers(attempt.windowOf(ownRank), microBatch * tokens * choices + choice), {1});
        continue;
      }
      if (choice % choices < choices - shared) faultUnlessWithin("an expert id", chosen[choice], 0, moeExpertNum - 1);
      const int32_t* const replicas = &places[chosen[choice] * tableWidth];
      faultUnlessWithin("a count in expertRankTable", replicas[0], 1, (tableWidth - 1) / 2);
      const int32_t* const replica = replicas + 1 + int64_t{2} * (session % replicas[0]);
      faultUnlessWithin("a rank in expertRankTable", replica[0], 0, ffnRanks - 1);
      const DeviceBytes window = attempt.windowOf(replica[0]);
      attempt.copy(theirs.token(window, batch * tokens * choices + choice),
                   sentRows.in(workspace).record(choice / choicesPerRow, rowBytes));
      attempt.writeInts(theirs.numbers(window, notice + 2 + choice), {replica[1]});
    }
    for (int64_t rank = 0; rank < ffnRanks; ++rank) {
      const DeviceBytes window = attempt.windowOf(rank);
      attempt.writeInts(theirs.numbers(window, notice + 1), {ids[2]});
      attempt.writeInts(theirs.numbers(window, notice), {1});
    }
    return Errand::kDone;
  };
}

extern constexpr Rules aclnnFFNToAttentionRules{
    kExact,
    {rule::dtypes("x", kHalves),
     rule::dtypes("sessionIds microBatchIds tokenIds expertOffsets attnRankTable", {DType::kI32}),
     rule::dtypes("actualTokenNum", {DType::kI64}), rule::rank("x", 2), rule::rank("attnRankTable", 1),
     rule::length("tokenDataShape", 4, 4), rule::range("tokenDataShape", 1, kMostInWindow)}};
void aclnnFFNToAttention(Errand& errand, Input x, Input sessionIds, Input microBatchIds, Input tokenIds,
                         Input expertOffsets, Input actualTokenNum, OptionalInput attnRankTable, Ranks group,
                         int64_t worldSize, IntArray tokenInfoTableShape, IntArray tokenDataShape) {
  Graph& g = errand.graph;
  const Value rows = g.load(x);
  const int64_t rowCount = rows.extent(0);
  const int64_t microBatches = tokenDataShape[0];
  const int64_t tokens = tokenDataShape[1];
  const int64_t choices = tokenDataShape[2];
  require::within("worldSize", worldSize, group.size(), group.size());
  requireExtents(tokenInfoTableShape, Shape{microBatches, tokens, choices});
  require::shapeIs(actualTokenNum, Shape{1});
  std::vector<Value> columns;
  for (const Operand* each : {&sessionIds, &microBatchIds, &tokenIds, &expertOffsets}) {
    require::shapeIs(*each, Shape{rowCount});
    columns.push_back(unsqueeze(g.load(*each), 1));
  }

  const WindowLayout theirs{microBatches * tokens * choices, tokenBytesIn(tokenDataShape, rows)};
  const Delivery sentRows = errand.handOver(rows);
  const Delivery sentIds = errand.handOver(concat(columns, 1));
  const Delivery sentCount = errand.handOver(g.load(actualTokenNum));
  const Delivery sentRanks = errand.handOver(attnRankTable ? g.load(attnRankTable) : iota(g, worldSize, DType::kI32));
  errand.attempt = [=](Attempt& attempt) {
    const DeviceBytes workspace = attempt.workspace();
    const std::vector<int32_t> ranks = attempt.readInts(sentRanks.in(workspace));
    int64_t count = 0;
    attempt.read(&count, sentCount.in(workspace));
    faultUnlessWithin("actualTokenNum", count, 0, rowCount);
    for (int64_t row = 0; row < count; ++row) {
      const std::vector<int32_t> ids = attempt.readInts(sentIds.in(workspace).record(row, sentIds.bytes / rowCount));
      faultUnlessWithin("a session id", ids[0], 0, std::ssize(ranks) - 1);
      faultUnlessWithin("a micro batch id", ids[1], 0, microBatches - 1);
      faultUnlessWithin("a token id", ids[2], 0, tokens - 1);
      faultUnlessWithin("an expert offset", ids[3], 0, choices - 1);
      const int64_t place = (ids[1] * tokens + ids[2]) * choices + ids[3];
      const DeviceBytes window = attempt.windowOf(ranks[ids[0]]);
      attempt.copy(theirs.token(window, place), sentRows.in(workspace).record(row, sentRows.bytes / rowCount));
      attempt.writeInts(theirs.numbers(window, place), {1});
    }
    return Errand::kDone;
  };
}

}  // namespace foothill::ops
