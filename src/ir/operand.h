#pragma once

#include "base/tensor_view.h"

namespace foothill {

// A tensor parameter of the call that is being planned. An optional one may be absent, and then converts to false.
class Operand {
 public:
  Operand() = default;
  Operand(const char* name, const TensorView* view, int slot) : name_(name), view_(view), slot_(slot) {}

  explicit operator bool() const { return view_ != nullptr; }
  const char* name() const { return name_; }
  const TensorView& view() const { return *view_; }
  // Which of the call's descriptors supplies the address.
  int slot() const { return slot_; }

  DType dtype() const { return view_->dtype; }
  Dims shape() const { return view_->shape; }
  Dims strides() const { return view_->strides; }
  int rank() const { return view_->shape.size(); }
  bool empty() const { return count() == 0; }
  int64_t count() const { return view_->facts.count; }
  bool contiguous() const { return view_->facts.contiguous; }

  void checkRank() const {
    if (rank() > kMaxRank) refuseRank();
  }
  // Refuses a negative extent, a size or reach past 63 bits, and a non-contiguous view that leaves its storage shape.
  void checkAddressable() const {
    const ViewFlaw flaw = view_->facts.flaw;
    if (flaw != ViewFlaw::kNone && (bounded_ || flaw != ViewFlaw::kOutsideStorage)) refuseFlaw();
  }
  // The same tensor, not held to its storage shape, for what the vendor reads or writes in place.
  Operand unbounded() const {
    Operand copy = *this;
    copy.bounded_ = false;
    return copy;
  }

 private:
  [[noreturn]] void refuseRank() const;
  [[noreturn]] void refuseFlaw() const;

  const char* name_ = "";
  const TensorView* view_ = nullptr;
  int slot_ = -1;
  bool bounded_ = true;
};

}  // namespace foothill
