#pragma once

#include "ir/collectives.h"

namespace foothill {

// The part of a graph that runs between two collectives, as a graph of its own.
struct Stage {
  FoothillGraph graph;
  std::span<const int32_t> arguments;  // the position of each among those of the whole graph
};

// Of a finished graph with `collectives` of them. Stage `number` computes what the collective of that number sends, and
// the one after the last collective computes the outputs. It points into `whole`.
Stage stageOf(Arena& arena, const Graph& whole, int number, int collectives);

}  // namespace foothill
