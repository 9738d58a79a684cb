#pragma once

#include <cstdint>
#include <span>

#include "base/dtype.h"
#include "kernels/cpu/row.h"

// Several elementwise nodes in one loop. A block of F32 vectors stays in registers, and each link combines it with
// blocks in memory, by the functors of the row kernels. A BOOL is held as a lane of equal bits.
namespace foothill::kernels::cpu {

// X(the node's ENUMERATOR, its functor, its inputs, how many of the first may be the block in registers)
#define FOOTHILL_CHAINED_NODES(X) \
  X(ADD, Add, 2, 2)               \
  X(SUB, Sub, 2, 2)               \
  X(MUL, Mul, 2, 2)               \
  X(DIV, Div, 2, 2)               \
  X(MAXIMUM, Maximum, 2, 2)       \
  X(MINIMUM, Minimum, 2, 2)       \
  X(LESS, Less, 2, 2)             \
  X(LESS_EQUAL, LessEqual, 2, 2)  \
  X(EQUAL, Equal, 2, 2)           \
  X(NOT_EQUAL, NotEqual, 2, 2)    \
  X(BIT_AND, BitAnd, 2, 2)        \
  X(BIT_OR, BitOr, 2, 2)          \
  X(BIT_XOR, BitXor, 2, 2)        \
  X(SELECT, SelectByLanes, 3, 3)  \
  X(AXPY, Axpy, 3, 3)             \
  X(LERP, Lerp, 3, 1)             \
  X(ADDCMUL, Addcmul, 4, 1)       \
  X(ADDCDIV, Addcdiv, 4, 1)       \
  X(NEG, Neg, 1, 1)               \
  X(ABS, Abs, 1, 1)               \
  X(SQRT, Sqrt, 1, 1)             \
  X(FLOOR, Floor, 1, 1)           \
  X(TRUNC, Trunc, 1, 1)           \
  X(EXP, Exp, 1, 1)               \
  X(SIGMOID, Sigmoid, 1, 1)       \
  X(SILU, Silu, 1, 1)             \
  X(NORMAL_CDF, NormalCdf, 1, 1)

// A Select together with the comparison that makes its condition. The inputs are its two choices, and then the two
// sides.
#define FOOTHILL_CHAINED_CHOICES(X)      \
  X(LESS, ChooseIfLess, 4, 2)            \
  X(LESS_EQUAL, ChooseIfLessEqual, 4, 2) \
  X(EQUAL, ChooseIfEqual, 4, 2)          \
  X(NOT_EQUAL, ChooseIfNotEqual, 4, 2)

inline constexpr DTypeSet kChainedTypes = kSingleOrHalf | DTypeSet{DType::kBool};

// A row runs quickest if it is a multiple of this many elements.
inline constexpr int64_t kLongestChainBlock = 256;

struct Link {
  enum Action : uint8_t {
    kLoad,    // from operand 0
    kStore,   // to operand 0
    kFinish,  // the same, as the last link
    kWiden,   // operand 0 to operand 1, past the registers
    kRound,
    kCount,  // 1 for true and 0 for false
    kSquare,
    kReplaceNaN,  // by operand 0
#define FOOTHILL_ACTION(upper, functor, ...) k##functor,
    FOOTHILL_CHAINED_NODES(FOOTHILL_ACTION) FOOTHILL_CHAINED_CHOICES(FOOTHILL_ACTION)
#undef FOOTHILL_ACTION
  };

  // A node's variant is the position of the input that is in registers. The others take that of a dtype.
  static constexpr uint8_t codeOf(Action action, int variant) { return static_cast<uint8_t>(4 * action + variant); }
  static constexpr uint8_t codeOf(Action action, DType dtype) {
    return codeOf(action, dtype == DType::kF32 ? 0 : dtype == DType::kF16 ? 1 : dtype == DType::kBF16 ? 2 : 3);
  }

  uint8_t code;
  uint8_t operands[kMaxRowInputs - 1];  // places
};

// A place that is the caller's memory. All other places are blocks of F32 that the chain keeps to itself.
struct Port {
  uint8_t place;
  uint8_t slot;  // in the caller's table of addresses
  uint8_t size;  // of an element
  bool isResult;
};

struct Chain {
  static constexpr int kMaxPlaces = 24;

  const Link* links;
  std::span<const Port> ports;  // the last is the one that kFinish writes
  int placeCount;
};

// As Row, with a bit of `repeated` and an entry of `ahead` for each slot, up to `aheadCount` of them.
struct ChainRow {
  std::byte* const* slots;
  uint64_t repeated;
  int64_t count;
  const int64_t* ahead;
  int aheadCount;
  bool streaming;
  // Further rows, whose slots lie this many bytes on.
  int64_t rows = 1;
  const int64_t* rowSteps = nullptr;
};

// Touches no byte outside the row.
void runChain(const Chain& chain, const ChainRow& row);

}  // namespace foothill::kernels::cpu
