#include "kernels/reference/functions.h"

#include <cmath>

#include "base/error.h"
#include "kernels/reference/convert.h"

namespace foothill::reference {
namespace {

template <class T>
T functionOf(FoothillOp op, T a, T b) {
  switch (op) {
    case FOOTHILL_OP_EXP:
      return std::exp(a);
    case FOOTHILL_OP_TANH:
      return std::tanh(a);
    case FOOTHILL_OP_EXPM1:
      return std::expm1(a);
    case FOOTHILL_OP_LOG:
      return std::log(a);
    case FOOTHILL_OP_LOG1P:
      return std::log1p(a);
    case FOOTHILL_OP_LOG2:
      return std::log2(a);
    case FOOTHILL_OP_LOG10:
      return std::log10(a);
    case FOOTHILL_OP_SIN:
      return std::sin(a);
    case FOOTHILL_OP_COS:
      return std::cos(a);
    case FOOTHILL_OP_TAN:
      return std::tan(a);
    case FOOTHILL_OP_ASIN:
      return std::asin(a);
    case FOOTHILL_OP_ACOS:
      return std::acos(a);
    case FOOTHILL_OP_ERF:
      return std::erf(a);
    case FOOTHILL_OP_ERFC:
      return std::erfc(a);
    case FOOTHILL_OP_POW:
      return std::pow(a, b);
    case FOOTHILL_OP_ATAN2:
      return std::atan2(a, b);
    case FOOTHILL_OP_LGAMMA: {
      int sign = 0;  // std::lgamma would write it to a global
      return static_cast<T>(lgammal_r(a, &sign));
    }
    default:
      fail(FOOTHILL_DECLINED, "node kind {} is not a function", static_cast<int>(op));
  }
}

}  // namespace

Element evaluateFunction(FoothillOp op, std::span<const Element> operands, DType result) {
  if (!isFloating(result)) fail(FOOTHILL_DECLINED, "node kind {} is not defined for {}", static_cast<int>(op), result);
  const auto a = valueOf<double>(operands.front());
  const auto b = valueOf<double>(operands.back());
  if (result == DType::kF64) return elementOf(static_cast<double>(functionOf<long double>(op, a, b)), result);
  return elementOf(valueOf<float>(elementOf(functionOf(op, a, b), DType::kF64)), result);
}

}  // namespace foothill::reference
