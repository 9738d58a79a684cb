#pragma once

#include <foothill/backend.h>

#include <atomic>
#include <vector>

#include "base/handle_table.h"
#include "base/scalar.h"
#include "base/small_vector.h"
#include "base/tensor_view.h"

// What stands behind the handles of aclnn's descriptors. Handle tags 1 to 15 are taken here and in executor.h.
namespace foothill::runtime {

// Usually without the heap, which is slow when one thread makes descriptors and another destroys them, as in torch_npu.
using Numbers = SmallVector<int64_t, 11>;

// An aclTensor. Executors hold a Ref to it and read its address at each launch, which is how rebinding works.
class Tensor {
 public:
  // Operators refuse more than kMaxRank; this bounds what a descriptor copies.
  static constexpr uint64_t kMaxAxes = 1024;

  // `strides` holds one stride for each extent of `view.shape`, or is null for a dense view.
  Tensor(const TensorView& view, const int64_t* strides, FoothillAddress address) : address_(address) {
    describeAs(view, strides);
  }
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;

  const TensorView& view() const { return view_; }
  // The extents, the strides and the storage extents.
  const Numbers& numbers() const { return numbers_; }
  // The shapes may be this tensor's own.
  void describeAs(const TensorView& view, const int64_t* strides);

  FoothillAddress address() const { return address_.load(std::memory_order_relaxed); }
  void setAddress(FoothillAddress address) { address_.store(address, std::memory_order_relaxed); }

 private:
  TensorView view_;
  Numbers numbers_;  // which view_ points into
  std::atomic<FoothillAddress> address_;
};

// A list keeps the handles of its members.
using TensorTable = HandleTable<Tensor, 1>;
using ScalarTable = HandleTable<Scalar, 2>;
using IntArrayTable = HandleTable<Numbers, 3>;
using FloatArrayTable = HandleTable<std::vector<float>, 4>;
using BoolArrayTable = HandleTable<std::vector<uint8_t>, 5>;
using TensorListTable = HandleTable<std::vector<const void*>, 6>;
using ScalarListTable = HandleTable<std::vector<const void*>, 7>;

inline constinit TensorTable tensors;
inline constinit ScalarTable scalars;
inline constinit IntArrayTable intArrays;
inline constinit FloatArrayTable floatArrays;
inline constinit BoolArrayTable boolArrays;
inline constinit TensorListTable tensorLists;
inline constinit ScalarListTable scalarLists;

}  // namespace foothill::runtime
