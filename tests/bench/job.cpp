#include "tests/bench/job.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace foothill::bench {
namespace {

// Values repeat after this many, a prime so that no two rows of a case are alike.
constexpr int64_t kPeriod = 65521;

Bytes bytesOf(const Tensor& tensor) {
  const auto count = static_cast<size_t>(storageCount(tensor.view));
  return {static_cast<uint8_t*>(tensor.data), tensor.dtype == ACL_INT4 ? count / 2 : count * sizeOf(tensor.dtype)};
}

// Through the API, since checking mode keeps device memory out of the host's reach.
void upload(Bytes to, const void* from) {
  mustSucceed(aclrtMemcpy(to.data(), to.size(), from, to.size(), ACL_MEMCPY_HOST_TO_DEVICE));
}

// PyTorch orders some operations differently, and errors add up over a workload's steps.
double toleranceOf(aclDataType dtype) {
  if (dtype == kF16) return 4e-3;
  if (dtype == kBF16) return 3e-2;
  return isFloating(dtype) || isComplex(dtype) ? 1e-5 : 0;
}

void requireClose(aclDataType dtype, const std::vector<uint8_t>& ours, Bytes theirs, double leastTolerance) {
  if (std::ranges::equal(ours, theirs)) return;
  const size_t size = sizeOf(dtype);
  const double tolerance = isFloating(dtype) ? std::max(toleranceOf(dtype), leastTolerance) : toleranceOf(dtype);
  HostTensor pair = blank(dtype, {2});
  for (size_t at = 0; at < ours.size(); at += size) {
    if (std::memcmp(&ours[at], &theirs[at], size) == 0) continue;
    std::memcpy(pair.bytes.data(), &ours[at], size);
    std::memcpy(&pair.bytes[size], &theirs[at], size);
    const Number a = pair.get(0);
    const Number b = pair.get(1);
    if (std::abs(a.re - b.re) + std::abs(a.im - b.im) <= tolerance * (1 + std::abs(b.re) + std::abs(b.im))) continue;
    throw std::runtime_error("element " + std::to_string(at / size) + " is " + std::to_string(a.re) +
                             ", but PyTorch gives " + std::to_string(b.re));
  }
}

aclTensor* describeTensor(const Tensor& tensor) {
  const View& view = tensor.view;
  const int64_t storage = storageCount(view);
  return aclCreateTensor(view.shape.data(), view.shape.size(), tensor.dtype, view.strides.data(), view.offset,
                         tensor.format, &storage, 1, tensor.data);
}

std::vector<Tensor> tensorsOf(const Argument& argument) {
  if (const auto* list = std::get_if<TensorList>(&argument)) return list->members;
  const auto* tensor = std::get_if<Tensor>(&argument);
  return tensor != nullptr ? std::vector{*tensor} : std::vector<Tensor>{};
}

// libffi would add a tenth to a small call. On x86-64 and AArch64 every pointer and integer is passed as a word.
constexpr size_t kMostWords = 9;

template <size_t... kPositions>
aclnnStatus callWithWords(void* function, const int64_t* words, uint64_t* workspaceSize, aclOpExecutor** executor,
                          std::index_sequence<kPositions...> /*positions*/) {
  using Function = aclnnStatus (*)(decltype(static_cast<int64_t>(kPositions))..., uint64_t*, aclOpExecutor**);
  return reinterpret_cast<Function>(function)(words[kPositions]..., workspaceSize, executor);
}

template <size_t kCount>
aclnnStatus callerOf(void* function, const int64_t* words, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return callWithWords(function, words, workspaceSize, executor, std::make_index_sequence<kCount>());
}

}  // namespace

void mustSucceed(int status) {
  if (status != 0) throw std::runtime_error(aclGetRecentErrMsg());
}

Job::Job() {
  mustSucceed(aclrtCreateStream(&stream_));
  owned_.emplace_back(stream_, aclrtDestroyStream);
}

// All three contestants work on this same memory, which the built-in backends keep where the host can address it.
void* Job::allocate(size_t bytes) {
  void* memory = nullptr;
  mustSucceed(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return owned_.emplace_back(memory, aclrtFree).get();
}

Tensor Job::output(aclDataType dtype, const Shape& shape) {
  const size_t skipped = misaligned_ ? sizeOf(dtype) : 0;
  void* memory = allocate(skipped + static_cast<size_t>(elementCount(shape)) * sizeOf(dtype));
  Tensor tensor{dtype, arrange(shape, kDense), static_cast<uint8_t*>(memory) + skipped};
  mustSucceed(aclrtMemset(tensor.data, bytesOf(tensor).size(), 1, bytesOf(tensor).size()));
  return tensor;
}

Tensor Job::random(aclDataType dtype, const Shape& shape, double low, double high) {
  Tensor tensor = output(dtype, shape);
  if (dtype == kI64) {
    // Indices have no period, which would be kinder to the cache than real ones are.
    std::vector<int64_t> indices(static_cast<size_t>(elementCount(shape)));
    std::ranges::generate(indices, [&] { return static_cast<int64_t>(generator_.real(low, high)); });
    upload(bytesOf(tensor), indices.data());
    return tensor;
  }
  HostTensor period = blank(dtype, {std::min(elementCount(shape), kPeriod)});
  for (size_t i = 0; i < period.size(); ++i) period.set(i, {generator_.real(low, high), generator_.real(low, high)});
  const Bytes bytes = bytesOf(tensor);
  for (size_t at = 0; at < bytes.size(); at += period.bytes.size()) {
    upload(bytes.subspan(at, std::min(period.bytes.size(), bytes.size() - at)), period.bytes.data());
  }
  return tensor;
}

Tensor Job::permutation(int64_t count) {
  Tensor tensor = output(kI64, {count});
  std::vector<int64_t> indices(static_cast<size_t>(count));
  std::iota(indices.begin(), indices.end(), 0);
  for (int64_t i = count; i > 1; --i) std::swap(indices[i - 1], indices[generator_.between(0, i - 1)]);
  upload(bytesOf(tensor), indices.data());
  return tensor;
}

Tensor Job::holding(const HostTensor& values) {
  Tensor tensor = output(values.dtype, values.shape);
  upload(bytesOf(tensor), values.bytes.data());
  return tensor;
}

RawArg Job::describe(const Argument& argument, const Parameter& parameter) {
  if (const auto* tensor = std::get_if<Tensor>(&argument)) {
    return {owned_.emplace_back(describeTensor(*tensor), aclDestroyTensor).get()};
  }
  if (const auto* list = std::get_if<TensorList>(&argument)) {
    hasLists_ = true;
    std::vector<aclTensor*> members(list->members.size());
    std::ranges::transform(list->members, members.begin(), describeTensor);
    return {owned_.emplace_back(aclCreateTensorList(members.data(), members.size()), aclDestroyTensorList).get()};
  }
  if (const auto* array = std::get_if<IntArray>(&argument)) {
    return {
        owned_.emplace_back(aclCreateIntArray(array->values.data(), array->values.size()), aclDestroyIntArray).get()};
  }
  if (const auto* scalar = std::get_if<HostScalar>(&argument)) {
    HostTensor element = scalar->element;
    if (parameter.type == Parameter::Type::kInteger) return {.integer = static_cast<int64_t>(element.get(0).re)};
    if (parameter.type == Parameter::Type::kReal) return {.real = static_cast<double>(element.get(0).re)};
    return {owned_.emplace_back(aclCreateScalar(element.bytes.data(), element.dtype), aclDestroyScalar).get()};
  }
  const auto* text = std::get_if<const char*>(&argument);
  return {text != nullptr ? *text : nullptr};
}

// The largest output is what the streaming loop writes.
void Job::noteTraffic(Step& step, const std::vector<Argument>& arguments) {
  Traffic& traffic = step.traffic;
  std::vector<Bytes> read;
  for (size_t position = 0; position < arguments.size(); ++position) {
    for (const Tensor& tensor : tensorsOf(arguments[position])) {
      const Bytes bytes = bytesOf(tensor);
      const auto isThis = [&](const Tensor& known) { return known.data == tensor.data; };
      if (!step.op.parameters()[position].isOutput) {
        if (std::ranges::count(read, bytes.data(), &Bytes::data) == 0) read.push_back(bytes);
        continue;
      }
      if (std::ranges::none_of(outputs_, isThis)) outputs_.push_back(tensor);
      if (bytes.size() > traffic.written.size()) traffic.written = bytes;
    }
  }
  const auto isWritten = [&](Bytes range) { return range.data() == traffic.written.data(); };
  traffic.inPlace = std::erase_if(read, isWritten) > 0 || step.op.isInPlace();
  traffic.reads = read;
}

aclnnStatus Job::phaseOne(const Step& step, uint64_t* workspaceSize, aclOpExecutor** executor) {
  if (step.words.empty()) return step.op.phaseOne(step.arguments.data(), workspaceSize, executor);
  using Caller = aclnnStatus (*)(void*, const int64_t*, uint64_t*, aclOpExecutor**);
  static constexpr auto kCallers = []<size_t... kCounts>(std::index_sequence<kCounts...>) {
    return std::array<Caller, sizeof...(kCounts)>{callerOf<kCounts>...};
  }
  (std::make_index_sequence<kMostWords + 1>());
  return kCallers[step.words.size()](step.op.phaseOneAddress, step.words.data(), workspaceSize, executor);
}

void Job::call(const std::string& name, const std::vector<Argument>& arguments) {
  const auto found = std::ranges::find(everyOp(), "aclnn" + name, &Op::name);
  if (found == everyOp().end()) throw MissingOperator(name);
  call(*found, arguments);
}

void Job::call(const Op& op, const std::vector<Argument>& arguments) {
  if (op.phaseOneAddress == nullptr) throw MissingOperator(op.name);
  if (arguments.size() != op.parameters().size()) throw std::logic_error("wrong number of arguments");
  Step step{op, {}, pytorch::equivalentOf(op.name, arguments), {}, {}};
  for (size_t position = 0; position < arguments.size(); ++position) {
    const RawArg raw = step.arguments.emplace_back(describe(arguments[position], op.parameters()[position]));
    step.words.push_back(raw.integer | reinterpret_cast<int64_t>(raw.pointer));
  }
  const bool hasReals = std::ranges::count(op.parameters(), Parameter::Type::kReal, &Parameter::type) > 0;
  if (hasReals || step.words.size() > kMostWords) step.words.clear();
  noteTraffic(step, arguments);

  uint64_t wanted = 0;
  aclOpExecutor* executor = nullptr;
  mustSucceed(op.phaseOne(step.arguments.data(), &wanted, &executor));
  mustSucceed(aclDestroyAclOpExecutor(executor));
  if (wanted > workspaceBytes_) {
    workspace_ = allocate(wanted);
    workspaceBytes_ = wanted;
  }
  steps_.push_back(std::move(step));
}

void Job::writesOnly(size_t bytes) {
  Traffic& traffic = steps_.back().traffic;
  traffic.written = traffic.written.first(bytes);
  traffic.inPlace = false;
}

void Job::runFoothill() const {
  for (const Step& step : steps_) {
    uint64_t wanted = 0;
    aclOpExecutor* executor = nullptr;
    mustSucceed(phaseOne(step, &wanted, &executor));
    mustSucceed(step.op.phaseTwo(workspace_, wanted, executor, stream_));
  }
  mustSucceed(aclrtSynchronizeStream(stream_));
}

void Job::runPyTorch() const {
  for (const Step& step : steps_) step.pytorch.run();
}

void Job::runStreaming(LoopStyle style, int threads) const {
  for (const Step& step : steps_) stream(step.traffic, style, threads);
}

bool Job::hasPyTorchEquivalent() const {
  return std::ranges::all_of(steps_, [](const Step& step) { return step.pytorch.run != nullptr; });
}

size_t Job::bytesMoved() const {
  size_t bytes = 0;
  for (const Step& step : steps_) bytes += step.traffic.total();
  return bytes;
}

void Job::checkAgainstPyTorch() const {
  std::vector<std::vector<uint8_t>> kept;
  kept.reserve(outputs_.size());
  for (const Tensor& out : outputs_) kept.emplace_back(bytesOf(out).begin(), bytesOf(out).end());
  runFoothill();
  for (size_t i = 0; i < outputs_.size(); ++i) std::ranges::swap_ranges(kept[i], bytesOf(outputs_[i]));
  runPyTorch();
  for (const Step& step : steps_) step.pytorch.deliver();
  for (size_t i = 0; i < outputs_.size(); ++i)
    requireClose(outputs_[i].dtype, kept[i], bytesOf(outputs_[i]), yardsticks.tolerance);
}

uint64_t Job::digest() const {
  runFoothill();
  uint64_t hash = 0;
  for (const Tensor& out : outputs_) {
    std::string bytes(bytesOf(out).size(), 0);
    mustSucceed(aclrtMemcpy(bytes.data(), bytes.size(), out.data, bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST));
    hash = hash * 31 + std::hash<std::string>()(bytes);
  }
  return hash;
}

}  // namespace foothill::bench
