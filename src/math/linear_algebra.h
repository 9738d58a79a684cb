#pragma once

#include "ir/graph.h"

// Factorisations of each matrix on the last two axes. They take floating and complex types, and give F64 or C128.
namespace foothill {

enum class Triangle { kLower, kUpper };

// The x for which a x = b, where only that triangle of a is read. Leading axes broadcast.
Value solveTriangular(Value a, Triangle triangle, bool unitDiagonal, Value b);
Value inverse(Value a);

struct LogDeterminant {
  Value sign;
  Value logOfSize;  // F64
};
// Without the last two axes.
LogDeterminant logDeterminant(Value a);

Value cholesky(Value a, Triangle triangle);

struct QrFactors {
  Value q;
  Value r;
};
// q is square if `complete`.
QrFactors qr(Value a, bool complete);

// a = u diag(s) v^H
struct SvdFactors {
  Value u;
  Value s;
  Value v;
};
// u and v are square if `complete`.
SvdFactors svd(Value a, bool complete);

}  // namespace foothill
