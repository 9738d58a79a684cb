#pragma once

#include <string>
#include <utility>
#include <vector>

namespace foothill::backends {

// A report names one path. While one of these lives, it gathers the path of each step that its thread runs.
class StepPaths {
 public:
  StepPaths() : outer_(std::exchange(current_, this)) {}
  StepPaths(const StepPaths&) = delete;
  ~StepPaths() { current_ = outer_; }

  static StepPaths* current() { return current_; }

  void add(const char* path);
  // As in "rows; packed x 3; rows". A launch that told of no steps is `reported`, which may be null.
  std::string text(const char* reported) const;

 private:
  struct Run {
    const char* path;
    size_t count;
  };

  static inline constinit thread_local StepPaths* current_ = nullptr;
  StepPaths* outer_;  // a profiler's, around the trace's
  std::vector<Run> runs_;
};

}  // namespace foothill::backends
