#include "kernels/cpu/transforms/fourier.h"

#include <cmath>
#include <complex>
#include <cstring>
#include <utility>
#include <vector>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/transforms/fourier.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

// The real number that KISS FFT computes with. It calls functions only on its factors, whose lanes are all equal.
struct Lanes {
  using D = hn::ScalableTag<double>;

  Lanes(double value = 0) { hn::Store(hn::Set(D(), value), D(), each); }  // NOLINT(google-explicit-constructor)
  HWY_INLINE explicit Lanes(hn::Vec<D> vector) { hn::Store(vector, D(), each); }
  HWY_INLINE hn::Vec<D> vector() const { return hn::Load(D(), each); }

  alignas(hn::MaxLanes(D()) * sizeof(double)) double each[hn::MaxLanes(D())];
};

HWY_INLINE Lanes operator-(const Lanes& a) { return Lanes(hn::Neg(a.vector())); }
HWY_INLINE Lanes operator+(const Lanes& a, const Lanes& b) { return Lanes(hn::Add(a.vector(), b.vector())); }
HWY_INLINE Lanes operator-(const Lanes& a, const Lanes& b) { return Lanes(hn::Sub(a.vector(), b.vector())); }
HWY_INLINE Lanes operator*(const Lanes& a, const Lanes& b) { return Lanes(hn::Mul(a.vector(), b.vector())); }
HWY_INLINE Lanes operator/(const Lanes& a, const Lanes& b) { return Lanes(hn::Div(a.vector(), b.vector())); }

struct ComplexLanes {
  HWY_INLINE const Lanes& real() const { return realPart; }
  HWY_INLINE const Lanes& imag() const { return imaginaryPart; }
  HWY_INLINE void imag(const Lanes& part) { imaginaryPart = part; }

  ComplexLanes(const Lanes& real = 0, const Lanes& imaginary = 0)  // NOLINT(google-explicit-constructor)
      : realPart(real), imaginaryPart(imaginary) {}
  HWY_INLINE ComplexLanes operator+(const ComplexLanes& b) const { return {real() + b.real(), imag() + b.imag()}; }
  HWY_INLINE ComplexLanes operator-(const ComplexLanes& b) const { return {real() - b.real(), imag() - b.imag()}; }
  HWY_INLINE ComplexLanes operator*(const Lanes& b) const { return {real() * b, imag() * b}; }
  HWY_INLINE ComplexLanes operator*(const ComplexLanes& b) const {
    return {real() * b.real() - imag() * b.imag(), real() * b.imag() + imag() * b.real()};
  }
  HWY_INLINE void operator+=(const ComplexLanes& b) { *this = *this + b; }
  HWY_INLINE void operator*=(const Lanes& b) { *this = *this * b; }

  Lanes realPart;
  Lanes imaginaryPart;
};

HWY_INLINE ComplexLanes operator*(const Lanes& a, const ComplexLanes& b) { return b * a; }

// KISS FFT is compiled here for each instruction set. It is shown a standard library with those numbers, since the real
// one is compiled for the baseline and could not inline their arithmetic.
namespace kiss {
namespace std {
using ::std::size_t, ::std::swap, ::std::vector;
template <class>
using complex = ComplexLanes;
HWY_INLINE Lanes acos(const Lanes& x) { return ::std::acos(x.each[0]); }
HWY_INLINE ComplexLanes conj(const ComplexLanes& x) { return {x.real(), -x.imag()}; }
HWY_INLINE ComplexLanes exp(const ComplexLanes& x) {
  const auto power = ::std::exp(::std::complex(x.real().each[0], x.imag().each[0]));
  return {power.real(), power.imag()};
}
}  // namespace std
#undef KISSFFT_CLASS_HH
#include <kissfft/kissfft.hh>
}  // namespace kiss

int64_t lanesOfDoubles() { return hn::MaxLanes(Lanes::D()); }

void transformInLanes(const Transforms& job) {
  const auto points = static_cast<size_t>(job.points);
  const kiss::kissfft<Lanes> plan(points, false);
  std::vector<ComplexLanes> signal(points), spectrum(points + 1);
  for (int64_t group = job.begin; group < job.end; ++group) {
    job.load(group, reinterpret_cast<double*>(signal.data()));
    if (job.real) {
      plan.transform_real(reinterpret_cast<const Lanes*>(signal.data()), spectrum.data());
      // The first and the last bin are real, and come as one number.
      spectrum[points] = spectrum[0].imag();
      spectrum[0] = spectrum[0].real();
    } else {
      plan.transform(signal.data(), spectrum.data());
    }
    job.store(group, reinterpret_cast<double*>(spectrum.data()));
  }
}

void storeAllSpectra(const double* spectra, int64_t bins, int64_t count, RowsOf<std::byte> to) {
  const hn::Rebind<float, Lanes::D> singles;
  for (int64_t bin = 0; bin < bins; ++bin) {
    const ComplexLanes& each = reinterpret_cast<const ComplexLanes*>(spectra)[bin];
    float pairs[2 * hn::MaxLanes(singles)];
    const bool whole = count == lanesOfDoubles();
    hn::StoreInterleaved2(hn::DemoteTo(singles, each.real().vector()), hn::DemoteTo(singles, each.imag().vector()),
                          singles, whole ? reinterpret_cast<float*>(to[bin]) : pairs);
    if (!whole) std::memcpy(to[bin], pairs, static_cast<size_t>(count) * 2 * sizeof(float));
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

int64_t fourierLanes() { return FOOTHILL_DISPATCH(lanesOfDoubles)(); }

void storeSpectra(const double* spectra, int64_t bins, int64_t count, RowsOf<std::byte> to) {
  FOOTHILL_DISPATCH(storeAllSpectra)(spectra, bins, count, to);
}

void transformGroups(const Transforms& transforms) {
  (transforms.lanes == 1 ? N_SCALAR::transformInLanes : FOOTHILL_DISPATCH(transformInLanes))(transforms);
}

}  // namespace foothill::kernels::cpu
#endif
