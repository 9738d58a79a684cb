#pragma once

#include <string>
#include <string_view>

namespace foothill::backends {

// A JSON array on disk that is complete after every append, so a trace survives a crash. Threads and other processes
// may append at once. A process has one, which is never closed: work may still run while it exits.
class TraceFile {
 public:
  // Empties the file unless a running process traces to it. Throws an Error with the cause if it cannot be written.
  explicit TraceFile(const std::string& path);

  // Throws std::system_error if the disk refuses.
  void append(std::string_view element) const;

 private:
  int descriptor_;
};

}  // namespace foothill::backends
