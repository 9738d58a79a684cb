#pragma once

#include "math/routing.h"
#include "ops/moe/calls.h"

namespace foothill::ops {

// The rows that a routing fills.
struct RoutedRows {
  Value tokens;   // the token of each, or kNowhere
  Value experts;  // as Routes::expertOfRow
  int64_t expertCount;
  Shape shape;  // the axes that they take in the output
};

// Stores the tokens in those rows, and their scales, as the call's quantMode says.
void storeRoutedTokens(Graph& g, const InitRouting& call, const RoutedRows& rows);

}  // namespace foothill::ops
