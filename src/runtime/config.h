#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace foothill::runtime {

// What matters in the JSON file that aclInit is given.
struct Config {
  std::string text;
  std::optional<int32_t> defaultDevice;
  bool sharedErrors = false;
};

// A null or empty path is no configuration.
Config readConfig(const char* path);

}  // namespace foothill::runtime
