// For the names that mean one operator to the vendor and another to vLLM-Ascend: see GenerateOperators.cmake.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <string_view>

extern "C" bool isCodeOfVllmAscend(const void* address) {
  struct Answer {
    const void* address;
    bool isVllms;
  };
  // dladdr reads all symbols of a library, and a model calls from a few places.
  thread_local std::array<Answer, 16> recent{};
  thread_local size_t asked = 0;
  const auto* known = std::ranges::find(recent, address, &Answer::address);
  if (known != recent.end()) return known->isVllms;

  Dl_info found{};
  const std::string_view path = dladdr(address, &found) != 0 ? found.dli_fname : "";
  const bool isVllms = path.substr(path.rfind('/') + 1).starts_with("vllm_ascend_C.");
  recent[asked++ % recent.size()] = {address, isVllms};
  return isVllms;
}
