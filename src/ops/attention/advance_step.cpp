// The tokens, positions and cache slots of a decoder's next step.
#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

// One that lies outside the block tables is a fault, and then nothing that follows from the result is written.
Value checkedPositions(Value positions, int64_t blocks, int64_t blockSize) {
  return checkedIndex(floorDivide(positions, blockSize), blocks) * blockSize + positions % blockSize;
}

}  // namespace

extern constexpr Rules aclnnAdvanceStepRules{
    kExact,
    {rule::dtypes("@inputs @outputs", DTypeSet{DType::kI64}), rule::rank("sampledTokenIds blockTables", 2),
     rule::notEmpty("sampledTokenIds blockTables"), rule::range("numSeqs numQueries blockSize", 1)}};
void aclnnAdvanceStep(Graph& g, Output inputTokens, Input sampledTokenIds, Output inputPositions, Output seqLens,
                      Output slotMapping, Input blockTables, int64_t numSeqs, int64_t numQueries, int64_t blockSize) {
  require::within("numQueries", numQueries, 1, g.chip() == Chip::kAny ? numSeqs : numSeqs - 1);
  for (const Operand* each : {&inputTokens, &inputPositions, &seqLens, &slotMapping}) {
    require::shapeIs(*each, Shape{numSeqs});
  }
  require::shapeIs(sampledTokenIds, Shape{numQueries, 1});
  const int64_t width = blockTables.shape()[1];
  require::shapeIs(blockTables, Shape{numSeqs, width});

  const Value positions = checkedPositions(slice(g.load(seqLens), 0, 0, numQueries), width, blockSize);
  const Value firstBlocks = selectAlong(pick(g.load(blockTables), 0, 0), 0, floorDivide(positions, blockSize));
  const Value slots = (firstBlocks + iota(g, numQueries) * width) * blockSize + positions % blockSize;
  const auto padded = [&](Value x, int64_t fill) {
    return pad(x, Shape{0}, Shape{numSeqs - numQueries}, Scalar::ofInteger(fill));
  };
  g.store(padded(slots, -1), slotMapping);
  g.store(padded(where(positions >= 0, flatten(g.load(sampledTokenIds)), 0), 0), inputTokens);
  g.store(padded(positions, 0), inputPositions);
  g.store(positions + 1, slice(g.target(seqLens), 0, 0, numQueries));
}

extern constexpr Rules aclnnAdvanceStepV2Rules = aclnnAdvanceStepRules;
void aclnnAdvanceStepV2(Graph& g, Output inputTokens, Input sampledTokenIds, Output inputPositions, Output seqLens,
                        Output slotMapping, Input blockTables, Input specToken, Input acceptedNum, int64_t numSeqs,
                        int64_t numQueries, int64_t blockSize) {
  require::within("numQueries", numQueries, numSeqs, numSeqs);
  const Shape table{numSeqs, sampledTokenIds.shape()[1]};
  require::shapeIs(sampledTokenIds, table);
  const Value sampled = g.load(sampledTokenIds);
  for (const Operand* each : {&inputTokens, &inputPositions, &seqLens, &slotMapping}) {
    require::shapeIs(*each, Shape{sampled.count()});
  }
  require::shapeIs(blockTables, Shape{numSeqs, blockTables.shape()[1]});
  require::shapeIs(specToken, Shape{numSeqs, table[1] - 1});
  require::shapeIs(acceptedNum, Shape{numSeqs});

  const Value valid = amin(where(sampled < 0, iota(g, table[1]), table[1]), 1);
  const Value last = gather(sampled, 1, valid - 1, NegativeIndices::kWrap);
  const Value positions =
      checkedPositions(reshape(g.load(inputPositions), table) + unsqueeze(g.load(acceptedNum), 1) + 1,
                       blockTables.shape()[1], blockSize);
  const Value blocks = gather(g.load(blockTables), 1, floorDivide(positions, blockSize));
  g.store(flatten(blocks * blockSize + positions % blockSize), slotMapping);
  g.store(flatten(where(positions >= 0, concat({last, g.load(specToken)}, 1), 0)), inputTokens);
  g.store(flatten(positions), inputPositions);
  g.store(flatten(positions + 1), seqLens);
}

}  // namespace foothill::ops
