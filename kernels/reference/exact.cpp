#include "kernels/reference/exact.h"

#include <cmath>
#include <numeric>

#include "base/error.h"
#include "kernels/reference/convert.h"

namespace foothill::reference {
namespace {

// Each result is one that the operands' own type holds.
double ofFloats(FoothillOp op, double a, double b) {
  switch (op) {
    case FOOTHILL_OP_ABS:
      return std::fabs(a);
    case FOOTHILL_OP_FLOOR:
      return std::floor(a);
    case FOOTHILL_OP_CEIL:
      return std::ceil(a);
    case FOOTHILL_OP_TRUNC:
      return std::trunc(a);
    case FOOTHILL_OP_ROUND:
      return std::nearbyint(a);
    case FOOTHILL_OP_MAXIMUM:
      return a < b || std::isnan(b) ? b : a;
    case FOOTHILL_OP_MINIMUM:
      return b < a || std::isnan(b) ? b : a;
    case FOOTHILL_OP_FMOD:
      return std::fmod(a, b);
    default:
      fail(FOOTHILL_DECLINED, "node kind {} is not defined for floating types", static_cast<int>(op));
  }
}

// Holds every integer dtype, and the negation of each of its values.
__extension__ using AnyInteger = __int128;

AnyInteger integerOf(const Element& element) {
  return element.dtype == DType::kU64 ? AnyInteger{valueOf<uint64_t>(element)} : valueOf<int64_t>(element);
}

uint64_t magnitudeOf(AnyInteger x) { return static_cast<uint64_t>(x < 0 ? -x : x); }

uint64_t powerOf(uint64_t base, uint64_t exponent) {
  if (exponent == 0) return 1;
  const uint64_t root = powerOf(base, exponent / 2);
  return root * root * (exponent % 2 == 1 ? base : 1);
}

AnyInteger ofIntegers(FoothillOp op, AnyInteger a, AnyInteger b) {
  const int count = b < 0 || b > 64 ? 64 : static_cast<int>(b);
  switch (op) {
    case FOOTHILL_OP_ABS:
      return magnitudeOf(a);
    case FOOTHILL_OP_MAXIMUM:
      return a < b ? b : a;
    case FOOTHILL_OP_MINIMUM:
      return b < a ? b : a;
    case FOOTHILL_OP_BIT_AND:
      return a & b;
    case FOOTHILL_OP_BIT_OR:
      return a | b;
    case FOOTHILL_OP_BIT_XOR:
      return a ^ b;
    case FOOTHILL_OP_SHIFT_LEFT:
      return count == 64 ? 0 : static_cast<uint64_t>(a) << count;
    case FOOTHILL_OP_SHIFT_RIGHT:
      return a >> count;
    case FOOTHILL_OP_FMOD:
      return b == 0 ? 0 : a % b;
    case FOOTHILL_OP_INTEGER_POW:
      return b < 0 && magnitudeOf(a) != 1 ? 0 : powerOf(static_cast<uint64_t>(a), magnitudeOf(b));
    case FOOTHILL_OP_GCD:
      return std::gcd(magnitudeOf(a), magnitudeOf(b));
    default:
      fail(FOOTHILL_DECLINED, "node kind {} is not defined for integers", static_cast<int>(op));
  }
}

}  // namespace

Element evaluateExact(FoothillOp op, std::span<const Element> operands, DType result) {
  Element a = operands.front();
  const Element& b = operands.back();
  switch (op) {
    case FOOTHILL_OP_BITCAST:
      a.dtype = result;
      return a;
    case FOOTHILL_OP_MAKE_COMPLEX:
      return elementOf(std::complex(valueOf<double>(a), valueOf<double>(b)), result);
    case FOOTHILL_OP_REAL_PART:
      return elementOf(valueOf<std::complex<double>>(a).real(), result);
    case FOOTHILL_OP_IMAGINARY_PART:
      return elementOf(valueOf<std::complex<double>>(a).imag(), result);
    default:
      if (isFloating(result)) return elementOf(ofFloats(op, valueOf<double>(a), valueOf<double>(b)), result);
      return elementOf(static_cast<uint64_t>(ofIntegers(op, integerOf(a), integerOf(b))), result);
  }
}

}  // namespace foothill::reference
