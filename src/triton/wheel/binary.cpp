#include "triton/wheel/binary.h"

#include <nlohmann/json.hpp>

#include "triton/ir/ir.h"

namespace foothill::triton {
namespace {

// Then come a line of JSON, and the IR.
constexpr std::string_view kFirstLine = "foothill-triton 1\n";

}  // namespace

std::string packed(const Binary& binary) {
  const nlohmann::json head{{"cache", binary.cache.string()}, {"stage", binary.stage}};
  return format("{}{}\n{}", kFirstLine, head.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), binary.ir);
}

Binary unpacked(std::string_view bytes) {
  if (!bytes.starts_with(kFirstLine)) {
    reject("Foothill does not support custom kernels that are machine code for a chip; it runs those of Triton");
  }
  bytes.remove_prefix(kFirstLine.size());
  const size_t end = std::min(bytes.find('\n'), bytes.size());
  try {
    const nlohmann::json head = nlohmann::json::parse(bytes.substr(0, end));
    return {head.at("cache").get<std::string>(), head.at("stage"), std::string(bytes.substr(end))};
  } catch (const nlohmann::json::exception& error) {
    reject("the kernel's binary is damaged: {}", error.what());
  }
}

std::string digestOf(std::string_view text) {
  const std::hash<std::string_view> hash;
  return format("{:016x}{:016x}", hash(text), hash(std::string(text.rbegin(), text.rend())));
}

}  // namespace foothill::triton
