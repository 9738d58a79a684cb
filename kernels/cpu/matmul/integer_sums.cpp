// The sums of an integer product, on their way out.
#include "kernels/cpu/matmul/integers.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/integer_sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace words;

// A row is scaled in pieces, which stay in the first-level cache from step to step.
constexpr int64_t kPiece = 1024;

// One of the terms of a piece. Most have the same values in each row, and are then converted only once.
template <class T>
class TermRow {
 public:
  TermRow(const Matrix& term, int64_t columns, T absent) : term_(term), columns_(columns) {
    if (!term) std::fill_n(values_, columns, absent);
  }

  const T* at(int64_t row) {
    if (!term_ || (row > 0 && term_.rowStride == 0)) return values_;
    if constexpr (std::is_same_v<T, float>) {
      widenMatrix(term_.from(row, 0), 1, columns_, {values_, 0});
    } else {
      loadIntegers(term_.from(row, 0), columns_, values_);
    }
    return values_;
  }

 private:
  Matrix term_;
  int64_t columns_;
  HWY_ALIGN T values_[kPiece];
};

template <class D>
HWY_INLINE auto biasedSums(D /*floats*/, const uint32_t* sums, const uint32_t* sumBias, int64_t column) {
  const hn::RebindToUnsigned<D> d;
  return bitsAs<int32_t>(hn::Add(hn::LoadU(d, sums + column), hn::LoadU(d, sumBias + column)));
}

template <class T>
void storeIntegers(WordRows sums, int64_t rows, int64_t columns, const SumScaling& scaling, const Matrix to) {
  TermRow<uint32_t> sumBiases(scaling.sumBias, columns, 0);
  for (int64_t row = 0; row < rows; ++row) {
    const uint32_t* sumBias = sumBiases.at(row);
    T* target = reinterpret_cast<T*>(to.from(row, 0).data);
    alongRow(to, columns, [&](auto d, int64_t column) HWY_ATTR {
      hn::StoreU(resized<T>(biasedSums(d, sums[row], sumBias, column)), hn::Rebind<T, decltype(d)>(),
                 target + column * to.columnStride);
    });
  }
}

template <class Target>
void storeScaled(WordRows sums, int64_t rows, int64_t columns, const SumScaling& scaling, const Matrix to) {
  TermRow<uint32_t> sumBiases(scaling.sumBias, columns, 0);
  TermRow<float> columnScales(scaling.columnScale, columns, 1);
  TermRow<float> rowScales(scaling.rowScale, columns, 1);
  // Adding -0 changes nothing, not even the sign of a zero.
  TermRow<float> biases(scaling.bias, columns, -0.0F);
  for (int64_t row = 0; row < rows; ++row) {
    const uint32_t* sumBias = sumBiases.at(row);
    const float* columnScale = columnScales.at(row);
    const float* rowScale = rowScales.at(row);
    const float* bias = biases.at(row);
    std::byte* target = to.from(row, 0).data;
    alongRow(to, columns, [&](auto d, int64_t column) HWY_ATTR {
      const auto sum = hn::ConvertTo(d, biasedSums(d, sums[row], sumBias, column));
      const auto scaled = hn::Mul(hn::Mul(sum, hn::LoadU(d, columnScale + column)), hn::LoadU(d, rowScale + column));
      Target::store(hn::Add(scaled, hn::LoadU(d, bias + column)), target, column * to.columnStride);
    });
  }
}

void storeAnySums(WordRows sums, int64_t rows, int64_t columns, const SumScaling& scaling, const Matrix& to) {
  for (int64_t column = 0; column < columns; column += kPiece) {
    const auto store = [&](auto function) HWY_ATTR {
      function(sums.from(0, column), rows, std::min(kPiece, columns - column), scaling.from(0, column),
               to.from(0, column));
    };
    if (isInteger(to.dtype)) {
      withSigned(to.dtype, [&](auto number) HWY_ATTR { store(storeIntegers<decltype(number)>); });
    } else {
      withFloats(to.dtype, [&](auto target) HWY_ATTR { store(storeScaled<decltype(target)>); });
    }
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void storeSums(WordRows sums, int64_t rows, int64_t columns, const SumScaling& scaling, const Matrix& to) {
  FOOTHILL_DISPATCH(storeAnySums)(sums, rows, columns, scaling, to);
}

}  // namespace foothill::kernels::cpu
#endif
