#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Files and child processes, for the two steps that need them: linking a kernel and building it.
namespace foothill::triton {

namespace fs = std::filesystem;

std::optional<std::string> readFile(const fs::path& path);
void writeFile(const fs::path& path, std::string_view content);

// The first executable of this name on PATH, or an empty path.
fs::path findProgram(std::string_view name);
// Runs a program without a shell, and returns what it printed, by way of the file `log`.
std::string runCommand(const std::vector<std::string>& arguments, const fs::path& log);

// A new folder that goes, with all in it, when this does.
class TemporaryFolder {
 public:
  // Inside `parent`, or if that cannot be written, among the system's temporary files.
  explicit TemporaryFolder(const fs::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_;
};

}  // namespace foothill::triton
