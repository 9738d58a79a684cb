#include "triton/wheel/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "base/settings.h"
#include "triton/ir/ir.h"

namespace foothill::triton {

std::optional<std::string> readFile(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return {};
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void writeFile(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  if (!file) reject("{} cannot be written: {}", path.string(), std::strerror(errno));
}

fs::path findProgram(std::string_view name) {
  std::istringstream folders{std::string(variable("PATH"))};
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path path = fs::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

std::string runCommand(const std::vector<std::string>& arguments, const fs::path& log) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) reject("{} cannot be run: {}", arguments[0], std::strerror(error));
  // A program that ignores SIGCHLD is given no status, so callers judge by the files that were made.
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return readFile(log).value_or("");
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::error_code ignored;
  for (const fs::path& place : {parent, fs::temp_directory_path(ignored)}) {
    fs::create_directories(place, ignored);
    std::string name = place / "foothill.XXXXXX";
    if (mkdtemp(name.data()) == nullptr) continue;
    path_ = name;
    return;
  }
  reject("no folder can be made in {}: {}", parent.string(), std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace foothill::triton
