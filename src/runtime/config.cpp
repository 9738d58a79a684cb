#include "runtime/config.h"

#include <acl/acl_base.h>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace foothill::runtime {
namespace {

constexpr uintmax_t kLargestConfig = uintmax_t{10} << 20;

std::string readConfigText(const char* path) {
  const auto refuseFile = [&](std::string_view why) {
    fail(ACL_ERROR_INVALID_FILE, "configPath is {}, but must name a readable file of at most 10 MiB: {}", quoted(path),
         why);
  };
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuseFile(error.message());
  if (size > kLargestConfig) refuseFile(format("it has {} bytes", size));
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
    refuseFile(std::generic_category().message(errno));
  }
  return text;
}

// The vendor writes numbers as strings; both forms are taken.
std::optional<int32_t> numberAt(const nlohmann::json& root, const char* pointer, int32_t most) {
  const nlohmann::json::json_pointer place(pointer);
  if (!root.contains(place)) return {};
  const nlohmann::json& value = root[place];
  const std::string text = value.is_string()      ? value.get<std::string>()
                           : value.is_primitive() ? value.dump()
                                                  : value.type_name();
  int32_t number = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 0 || number > most) {
    fail(ACL_ERROR_INVALID_PARAM, "{} in the configuration is {}, but must be a whole number from 0 to {}", pointer,
         quoted(text), most);
  }
  return number;
}

}  // namespace

Config readConfig(const char* path) {
  Config config;
  if (path == nullptr || *path == '\0') return config;
  config.text = readConfigText(path);
  if (config.text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string::npos) return config;
  try {
    const auto root = nlohmann::json::parse(config.text);
    config.defaultDevice = numberAt(root, "/defaultDevice/default_device", INT32_MAX);
    config.sharedErrors = numberAt(root, "/err_msg_mode", 1) == 1;
  } catch (const nlohmann::json::exception& error) {
    fail(ACL_ERROR_PARSE_FILE, "configPath is {}, but must hold JSON: {}", quoted(path), quoted(error.what()));
  }
  return config;
}

}  // namespace foothill::runtime
