#include "check/python_stack.h"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <system_error>

#include "base/fork.h"
#include "base/immortal.h"
#include "base/own_threads.h"

namespace foothill::check {
namespace {

constexpr size_t kMostPythonFrames = 96;
constexpr const char* kRunningStateSince313 = "PyThreadState_GetUnchecked";

// The interpreter's public functions, if the process has them. All its objects are void* here.
class Interpreter {
 public:
  // Null unless this thread is known to a running interpreter.
  void* stateOfThisThread() const { return complete_ && isInitialized_() != 0 ? thisThreadState_() : nullptr; }
  // PyGILState_Check will not do: it always says yes once a second interpreter has existed.
  bool holdsLock(void* threadState) const { return runningState_() == threadState; }
  // Another interpreter may have a lock and a heap of its own, which `withLock` does not give.
  bool isOfMainInterpreter(void* threadState) const { return interpreterOf_(threadState) == mainInterpreter_(); }

  template <class Body>
  void withLock(Body body) const {
    const int before = ensureLock_();
    body();
    releaseLock_(before);
  }

  // Needs the interpreter's lock, and runs no Python code.
  std::vector<Frame> stackOf(void* threadState) const noexcept {
    // A collection could free tensors, and so come back into the library. Before 3.10 nothing here starts one.
    const bool collects = disableCollector_ != nullptr && disableCollector_() != 0;
    void* error[3] = {};
    fetchError_(&error[0], &error[1], &error[2]);
    std::vector<Frame> frames;
    void* frame = topFrame_(threadState);
    while (frame != nullptr && frames.size() < kMostPythonFrames) {
      void* const code = codeOf_(frame);
      frames.push_back({textOf(code, "co_name"), textOf(code, "co_filename"), lineOf_(frame)});
      release_(code);
      release_(std::exchange(frame, callerOf_(frame)));
    }
    release_(frame);
    restoreError_(error[0], error[1], error[2]);
    if (collects) enableCollector_();
    return frames;
  }

 private:
  template <class Function>
  Function* find(const char* name, bool needed = true) {
    void* const function = dlsym(RTLD_DEFAULT, name);
    complete_ = complete_ && (function != nullptr || !needed);
    return reinterpret_cast<Function*>(function);
  }

  std::string textOf(void* object, const char* attribute) const {
    void* const value = attribute_(object, attribute);
    const char* const text = value != nullptr ? utf8Of_(value) : nullptr;
    std::string result = text != nullptr ? text : "?";
    release_(value);
    return result;
  }

  bool complete_ = true;
  int (*isInitialized_)() = find<int()>("Py_IsInitialized");
  void* (*thisThreadState_)() = find<void*()>("PyGILState_GetThisThreadState");
  void* (*runningState_)() = find<void*()>(dlsym(RTLD_DEFAULT, kRunningStateSince313) != nullptr
                                               ? kRunningStateSince313
                                               : "_PyThreadState_UncheckedGet");
  void* (*interpreterOf_)(void*) = find<void*(void*)>("PyThreadState_GetInterpreter");
  void* (*mainInterpreter_)() = find<void*()>("PyInterpreterState_Main");
  int (*ensureLock_)() = find<int()>("PyGILState_Ensure");
  void (*releaseLock_)(int) = find<void(int)>("PyGILState_Release");
  void* (*topFrame_)(void*) = find<void*(void*)>("PyThreadState_GetFrame");
  void* (*callerOf_)(void*) = find<void*(void*)>("PyFrame_GetBack");
  void* (*codeOf_)(void*) = find<void*(void*)>("PyFrame_GetCode");
  int (*lineOf_)(void*) = find<int(void*)>("PyFrame_GetLineNumber");
  void* (*attribute_)(void*, const char*) = find<void*(void*, const char*)>("PyObject_GetAttrString");
  const char* (*utf8Of_)(void*) = find<const char*(void*)>("PyUnicode_AsUTF8");
  void (*release_)(void*) = find<void(void*)>("Py_DecRef");
  void (*fetchError_)(void**, void**, void**) = find<void(void**, void**, void**)>("PyErr_Fetch");
  void (*restoreError_)(void*, void*, void*) = find<void(void*, void*, void*)>("PyErr_Restore");
  int (*disableCollector_)() = find<int()>("PyGC_Disable", false);
  int (*enableCollector_)() = find<int()>("PyGC_Enable", false);
};

// Frameworks let go of the interpreter's lock before they call, and may hold locks of their own that its next holder
// wants. Taking it back could therefore deadlock. So a thread of ours takes it, and the caller waits only for a while.
class StackReader {
 public:
  std::vector<Frame> read(void* threadState) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, patience_, [&] { return wanted_ == nullptr; }) || isStuck_ || !start()) return {};
    wanted_ = threadState;
    isAnswered_ = false;
    changed_.notify_all();
    if (!changed_.wait_for(lock, patience_, [&] { return isAnswered_; })) {
      isStuck_ = true;
      patience_ = std::max(patience_ / 2, kLeastPatience);
    }
    wanted_ = nullptr;
    changed_.notify_all();
    return std::exchange(answer_, {});
  }

 private:
  // A few of the interpreter's turns between threads.
  static constexpr std::chrono::milliseconds kLeastPatience{20};

  bool start() {
    try {
      if (!isStarted_) startThread([this] { serve(); });
      isStarted_ = true;
    } catch (const std::system_error&) {
      return false;
    }
    return true;
  }

  [[noreturn]] void serve() {
    const auto isAsked = [&] { return wanted_ != nullptr && !isAnswered_; };
    while (true) {
      {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return isAsked() || isStuck_; });
      }
      immortal<Interpreter>().withLock([&] {
        // The asking thread cannot leave meanwhile, so its state stays.
        const std::lock_guard lock(mutex_);
        if (isAsked()) answer_ = immortal<Interpreter>().stackOf(wanted_);
        isAnswered_ = true;
        isStuck_ = false;
      });
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::chrono::milliseconds patience_{640};
  bool isStarted_ = false;
  void* wanted_ = nullptr;
  bool isAnswered_ = false;
  bool isStuck_ = false;  // the reader is still waiting for the lock, on behalf of a caller that gave up
  std::vector<Frame> answer_;
};

constexpr ForkHandlers kNewStackReader{.inChild = [] { new (&immortal<StackReader>()) StackReader; }};

}  // namespace

std::vector<Frame> pythonStack() {
  const Interpreter& interpreter = immortal<Interpreter>();
  void* const state = interpreter.stateOfThisThread();
  if (state == nullptr) return {};
  if (interpreter.holdsLock(state)) return interpreter.stackOf(state);
  if (!interpreter.isOfMainInterpreter(state)) return {};
  atFork(Part::kCallSites, kNewStackReader);
  return immortal<StackReader>().read(state);
}

}  // namespace foothill::check
