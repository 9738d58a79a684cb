#include "triton/run/functions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/cpu/pointwise/library.h"

namespace foothill::triton {
namespace {

// Newton's method on the logarithm, which is concave, so that it closes in from above.
double inverseErfc(double y) {
  if (y > 1) return -inverseErfc(2 - y);
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  double x = std::sqrt(-std::log(y));
  for (int step = 0; step < 8; ++step) {
    const double tail = std::erfc(x);
    x += std::log(tail / y) * tail * std::exp(x * x) / (2 * std::numbers::inv_sqrtpi);
  }
  return x;
}

double inverseErf(double y) {
  if (std::abs(y) < 1e-5) return y / (2 * std::numbers::inv_sqrtpi);
  return inverseErfc(1 - y);
}

double scaledErfc(double x) {
  if (x < 25) return std::exp(x * x) * std::erfc(x);
  const double small = 0.5 / (x * x);
  return std::numbers::inv_sqrtpi / x * (1 - small + 3 * small * small);
}

double besselI(double order, double x) {
  constexpr double kOverflowsFloat = 100;
  return std::isnan(x) ? x : std::cyl_bessel_i(order, std::min(std::abs(x), kOverflowsFloat));
}

// Exact wherever the result is 0.
double sinePi(double x) {
  const double half = std::remainder(x, 2.0);
  return std::sin(std::numbers::pi * (std::abs(half) > 0.5 ? std::copysign(1.0, half) - half : half));
}

// Those that Foothill's kernels lack, and that SLEEF lacks too or has for only part of their range. The wheel offers
// them for F32 alone.
const std::map<std::string_view, double (*)(double)> kRare = {
    {"acosh", [](double x) { return std::acosh(x); }},
    {"asinh", [](double x) { return std::asinh(x); }},
    {"cosh", [](double x) { return std::cosh(x); }},
    {"sinh", [](double x) { return std::sinh(x); }},
    {"cospi", [](double x) { return sinePi(0.5 - std::abs(std::remainder(x, 2.0))); }},
    {"sinpi", sinePi},
    {"cyl_bessel_i0", [](double x) { return besselI(0, x); }},
    {"cyl_bessel_i1", [](double x) { return std::copysign(besselI(1, x), x); }},
    {"erfcinv", inverseErfc},
    {"erfcx", scaledErfc},
    {"erfinv", inverseErf},
    {"normcdf", [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }},
    {"normcdfinv", [](double x) { return -std::numbers::sqrt2 * inverseErfc(2 * x); }},
    {"rcbrt", [](double x) { return 1 / std::cbrt(x); }},
};

kernels::cpu::Kernel kernelNamed(std::string name, DType dtype) {
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  for (const kernels::cpu::Family family : {kernels::cpu::functionKernels(), kernels::cpu::libraryKernels()}) {
    const auto found = std::ranges::find(family, name, &kernels::cpu::NodeKernels::node);
    if (found != family.end()) return found->byType[static_cast<size_t>(dtype)];
  }
  return {};
}

}  // namespace

Routine routineOf(const service::Function& function) {
  const int64_t count = function.count;
  const bool isSingle = function.element == Element::kF32;
  if (const kernels::cpu::Kernel kernel = kernelNamed(function.name, isSingle ? DType::kF32 : DType::kF64)) {
    return [kernel, count](void* out, const void* a, const void* b) {
      runRow(
          kernel,
          {static_cast<std::byte*>(out), {static_cast<const std::byte*>(a), static_cast<const std::byte*>(b)}, count});
    };
  }
  const auto rare = kRare.find(function.name);
  if (rare == kRare.end() || !isSingle) reject("Foothill has no function {} for this type", function.name);
  return [scalar = rare->second, count](void* out, const void* a, const void* /*b*/) {
    const auto* const x = static_cast<const float*>(a);
    std::transform(x, x + count, static_cast<float*>(out),
                   [&](float value) { return static_cast<float>(scalar(value)); });
  };
}

}  // namespace foothill::triton
