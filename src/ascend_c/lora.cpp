#include "ascend_c/lora.h"

#include <cstring>

#include "ascend_c/operands.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "base/float_mode.h"
#include "runtime/state/lookup.h"

namespace foothill::ascend_c {
namespace {

using backends::cpu::saturatedProduct;
using kernels::cpu::Matrix;

constexpr LoraKernel kLoraKernels[] = {
    {"bgmv_shrink_half", DType::kF16, false, false}, {"bgmv_shrink_bfloat16_t", DType::kBF16, false, false},
    {"bgmv_expand_half", DType::kF16, true, false},  {"bgmv_expand_bfloat16_t", DType::kBF16, true, false},
    {"sgmv_shrink_half", DType::kF16, false, true},  {"sgmv_shrink_bfloat16_t", DType::kBF16, false, true},
    {"sgmv_expand_half", DType::kF16, true, true},   {"sgmv_expand_bfloat16_t", DType::kBF16, true, true},
};

// A launch's arguments lie as the members of a struct do.
class ArgumentReader {
 public:
  explicit ArgumentReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  template <class T>
  T next() {
    place_ += -place_ % sizeof(T);
    T value{};
    if (place_ + sizeof(T) <= bytes_.size()) std::memcpy(&value, &bytes_[place_], sizeof(T));
    place_ += sizeof(T);
    return value;
  }
  int64_t count() { return next<uint32_t>(); }
  Operands::Pointer pointer(const char* name, DType dtype) { return {name, next<FoothillAddress>(), dtype}; }
  void requireEnd() const {
    if (place_ != bytes_.size())
      fail(ACL_ERROR_RT_PARAM_INVALID, "argsSize is {}, but must be {}", bytes_.size(), place_);
  }

 private:
  std::span<const std::byte> bytes_;
  size_t place_ = 0;
};

struct LoraCall {
  const LoraKernel* kernel;
  Operands::Pointer x, weight, indices, lengths, yIn, y;
  int64_t indexCount, lengthCount;
  int64_t tokens, inputs, outputs;
  int64_t firstColumn, columns;  // of y
  float scale;
};

LoraCall readCall(const LoraKernel& kernel, uint32_t blocks, std::span<const std::byte> arguments) {
  ArgumentReader given(arguments);
  LoraCall call{};
  call.kernel = &kernel;
  call.x = given.pointer("x", kernel.expands ? DType::kF32 : kernel.dtype);
  call.weight = given.pointer("weight", kernel.dtype);
  call.indices = given.pointer("indices", DType::kI64);
  call.indexCount = given.count();
  if (kernel.segmented) {
    call.lengths = given.pointer("seq_len", DType::kI64);
    call.lengthCount = given.count();
  }
  if (kernel.expands) call.yIn = given.pointer("y", kernel.dtype);
  call.y = given.pointer("y", kernel.expands ? kernel.dtype : DType::kF32);
  const uint64_t batch = given.count(), tokensOfBlock = given.count();
  call.tokens = static_cast<int64_t>(std::min(batch, blocks * tokensOfBlock));
  call.inputs = given.count();
  call.columns = call.outputs = given.count();
  if (kernel.expands) {
    call.firstColumn = given.count();
    call.columns = given.count();
  } else {
    call.scale = given.next<float>();
  }
  given.next<FoothillAddress>();  // of a flag for overflows, which the launcher frees unread
  given.requireEnd();
  return call;
}

void requireSound(const LoraCall& call) {
  const char* const name = call.kernel->name;
  if (call.inputs == 0 || call.outputs == 0) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "{} has matrices of {} by {}, but they must not be empty", name, call.outputs,
         call.inputs);
  }
  if (call.firstColumn + call.outputs > call.columns) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "{} has a slice of {} columns from {} on, but y has {}", name, call.outputs,
         call.firstColumn, call.columns);
  }
  if (call.kernel->expands && !(std::has_single_bit<uint64_t>(call.inputs) && call.inputs >= 8 && call.inputs <= 64)) {
    runtime::refuseOnChip(ACL_ERROR_RT_PARAM_INVALID, "{} has rank {}, but adds up only the ranks 8, 16, 32 and 64",
                          name, call.inputs);
  }
}

// Consecutive tokens with one adapter.
struct TokenRun {
  int64_t first;
  int64_t count;
  int64_t adapter;
};

std::span<const int64_t> numbersAt(Operands& operands, const Operands::Pointer& pointer, int64_t count) {
  if (count == 0) return {};
  return {reinterpret_cast<const int64_t*>(operands.read(pointer, {0, 1, count, count}).data),
          static_cast<size_t>(count)};
}

std::vector<TokenRun> runsOf(const LoraCall& call, Operands& operands) {
  const bool segmented = call.kernel->segmented;
  const auto indices = numbersAt(operands, call.indices, call.indexCount);
  const auto lengths = numbersAt(operands, call.lengths, call.lengthCount);
  std::vector<TokenRun> runs;
  int64_t token = 0;
  for (size_t place = 0; token < call.tokens && (!segmented || place < lengths.size()); ++place) {
    const int64_t count = segmented ? std::min(lengths[place], call.tokens - token) : 1;
    if (count < 0) fail(FOOTHILL_FAULT, "seq_len[{}] is {}, but must not be negative", place, count);
    if (count == 0) continue;
    if (place >= indices.size())
      fail(FOOTHILL_FAULT, "token {} needs indices[{}], but there are only {}", token, place, indices.size());
    if (runs.empty() || runs.back().adapter != indices[place]) runs.push_back({token, 0, indices[place]});
    runs.back().count += count;
    token += count;
  }
  return runs;
}

void multiplyRun(const LoraCall& call, const TokenRun& run, Operands& operands) {
  const auto rowsFrom = [](int64_t row, int64_t count, int64_t width) {
    return Operands::Rows{static_cast<uint64_t>(saturatedProduct(row, width)), count, width, width};
  };
  const Operands::Rows results{static_cast<uint64_t>(run.first) * call.columns + call.firstColumn, run.count,
                               call.outputs, call.columns};
  const Matrix weight =
      operands.read(call.weight, rowsFrom(saturatedProduct(run.adapter, call.outputs), call.outputs, call.inputs));
  const backends::cpu::ProductOperands product{
      .a = operands.read(call.x, rowsFrom(run.first, run.count, call.inputs)),
      .b = {weight.transposed()},
      .bias = call.kernel->expands ? operands.read(call.yIn, results) : Matrix(),
      .c = operands.write(call.y, results)};
  backends::cpu::multiply({1, run.count, call.outputs, call.inputs}, [&](int64_t /*item*/) { return product; });
  if (call.kernel->expands) return;
  for (float& sum : std::span(reinterpret_cast<float*>(product.c.data), run.count * call.outputs)) sum *= call.scale;
}

}  // namespace

const LoraKernel* loraKernelNamed(std::string_view name) {
  const auto* const found = std::ranges::find(kLoraKernels, name, &LoraKernel::name);
  return found != std::end(kLoraKernels) ? found : nullptr;
}

runtime::CompiledKernel loraLaunch(const LoraKernel& kernel, uint32_t blocks, std::span<const std::byte> arguments) {
  const LoraCall call = readCall(kernel, blocks, arguments);
  requireSound(call);
  runtime::CompiledKernel work;
  for (const Operands::Pointer& pointer : {call.x, call.weight, call.indices, call.lengths, call.yIn, call.y}) {
    if (pointer.address != 0) work.pointers.push_back(pointer.address);
  }
  if (!settings().tracePath.empty())
    work.details = format("tokens={} inputs={} outputs={}", call.tokens, call.inputs, call.outputs);
  work.run = [call](const runtime::KernelTurn& turn) {
    const StandardFloatMode mode;
    Operands operands;
    for (const TokenRun& run : runsOf(call, operands)) {
      if (run.adapter >= 0) multiplyRun(call, run, operands);
    }
    operands.tellTouches(turn);
  };
  return work;
}

}  // namespace foothill::ascend_c
