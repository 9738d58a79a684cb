#pragma once

#include "math/segments.h"
#include "ops/common/scaled_blocks.h"

namespace foothill::ops {

struct GroupedProduct {
  InputList x;
  InputList weight;
  OptionalInputList bias;
  OptionalInputList scale;
  OptionalInputList offset;
  OptionalInputList antiquantScale;
  OptionalInputList antiquantOffset;
  OptionalInputList perTokenScale;
  OptionalInput groupList;
  OptionalIntArray groupEnds;  // or groupList
  OptionalInputList activationInput;
  OptionalInputList activationQuantScale;
  OptionalInputList activationQuantOffset;
  int64_t splitItem;
  int64_t groupType = 0;
  int64_t groupListType = 0;
  int64_t actType = 0;
  OptionalIntArray tuningConfig;
  int64_t quantGroupSize = 0;
  OutputList out;  // or y
  OptionalOutputList activationFeatureOut;
  OptionalOutputList dynQuantScaleOut;
};

// The values of groupType and of groupListType.
enum GroupedAxis { kUngrouped = -1, kAlongRows = 0, kAlongDepth = 2 };
enum GroupListType { kEnds = 0, kSizes = 1, kNumberedSizes = 2 };

// A member of a list that may be absent or empty. Callers also leave a term out by giving a tensor of shape [0].
Input memberOrAbsent(OptionalInputList list, size_t index);

// Refuses lists whose lengths or dtypes do not go together.
void checkGroupedLists(Chip chip, const GroupedProduct& call);

// The right sides of some groups with all their terms, on a first axis that counts the groups.
struct GroupWeights {
  QuantizedMatrix matrices;
  Scaling scaling;

  GroupWeights part(int64_t group) const;
};
// A member of `weight` without its terms. One of rank 5 is arranged in blocks: [groups, N / c, K / 16, 16, c].
QuantizedMatrix loadGroupCodes(Graph& g, const GroupedProduct& call, Input weight, int64_t depth);
// Those that one member of `weight` holds.
GroupWeights loadGroupWeights(Graph& g, const GroupedProduct& call, size_t member, int64_t depth);
// Both in F32, for one x and one result, whatever `out` holds. `ends` gets those of the groups.
Value multiplyByRows(Graph& g, const GroupedProduct& call, Value& ends);
Value multiplyByDepth(Graph& g, const GroupedProduct& call);

// The scaling alone, for results of that many groups and columns.
Scaling loadGroupScaling(Graph& g, const GroupedProduct& call, int64_t groups, int64_t columns);

}  // namespace foothill::ops
