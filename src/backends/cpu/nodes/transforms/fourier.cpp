// KISS FFT, in F64: its factors of F32 lose digits on long rows.
#include <cmath>
#include <complex>
#include <kissfft/kissfft.hh>
#include <vector>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

View matrixRow(const View& matrix, int64_t row) {
  return {matrix.data + row * matrix.strides[0] * matrix.size(), matrix.dtype, matrix.shape.part(1, 2),
          matrix.strides.part(1, 2)};
}

const char* runFourier(const Job& job) {
  using Complex = std::complex<double>;
  constexpr int64_t kBytesPerElement = 128;
  const View &x = job.inputs[node::Fourier::x], &y = job.outputs[0];
  const auto length = static_cast<size_t>(x.shape[1]);
  // Half the spectrum of a real row takes a transform of half the length.
  const bool halved = !isComplex(x.dtype) && length % 2 == 0 && y.shape[1] <= x.shape[1] / 2 + 1;
  const size_t points = halved ? length / 2 : length;

  forRanges(x.shape[0], saturatedProduct(elementCount(x.shape), kBytesPerElement), [&](int64_t begin, int64_t end) {
    const kissfft<double> plan(points, false);
    std::vector<Complex> signal(points), spectrum(points + 1);
    const Shape unit{1};
    const View in{reinterpret_cast<std::byte*>(signal.data()), halved ? DType::kF64 : DType::kC128, x.shape.part(1, 2),
                  unit};
    const View out{reinterpret_cast<std::byte*>(spectrum.data()), DType::kC128, y.shape.part(1, 2), unit};
    for (int64_t row = begin; row < end; ++row) {
      runProgramHere(ProgramBuilder(in, matrixRow(x, row)));
      if (halved) {
        plan.transform_real(reinterpret_cast<const double*>(signal.data()), spectrum.data());
        // The first and the last bin are real, and come as one number.
        spectrum[points] = spectrum[0].imag();
        spectrum[0].imag(0);
      } else {
        plan.transform(signal.data(), spectrum.data());
      }
      runProgramHere(ProgramBuilder(matrixRow(y, row), out));
    }
  });
  return halved ? "real" : "complex";
}

}  // namespace

const NodeTraits traits::kFourier{.run = runFourier, .writesAnyView = true};

}  // namespace foothill::backends::cpu
