#include "runtime/process.h"

#include "backends/select.h"
#include "base/immortal.h"
#include "base/recent_errors.h"
#include "runtime/config.h"
#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/routine_failure.h"

namespace foothill::runtime {
namespace {

struct Process {
  uint64_t references = 0;
  bool finalised = false;
  std::optional<std::string> firstConfigText;
  Options options = Options::ofProcess();
};

void endSession(const Lock& lock, Process& process) {
  process.references = 0;
  process.finalised = true;
  setImplicitDevice(lock, {});
}

void refuseRepeatedInit(Process& process) {
  if (process.references == 0) return;
  failRoutinely(ACL_ERROR_REPEAT_INITIALIZE, "the process is already initialised; this call counts as reference {}",
                ++process.references);
}

}  // namespace

void initialise(const char* configPath) {
  backends::active();
  auto& process = immortal<Process>();
  {
    const Lock lock;
    refuseRepeatedInit(process);
  }
  Config config = readConfig(configPath);
  if (config.defaultDevice) requireDevice("default_device", *config.defaultDevice);
  shareRecentErrors(config.sharedErrors);

  const Lock lock;
  refuseRepeatedInit(process);
  if (process.firstConfigText && config.text != *process.firstConfigText) {
    fail(ACL_ERROR_INVALID_PARAM, "configPath is {}, but must hold the same text as at the first aclInit",
         quoted(configPath != nullptr ? configPath : ""));
  }
  process.firstConfigText = std::move(config.text);
  process.references = 1;
  process.finalised = false;
  setImplicitDevice(lock, config.defaultDevice);
}

void finalise() {
  const Lock lock;
  auto& process = immortal<Process>();
  if (process.finalised) fail(ACL_ERROR_REPEAT_FINALIZE, "the process is already finalised; aclInit comes first");
  endSession(lock, process);
}

uint64_t dropInitReference() {
  const Lock lock;
  auto& process = immortal<Process>();
  if (process.references == 0) fail(ACL_ERROR_REPEAT_FINALIZE, "no reference is left to drop; aclInit comes first");
  if (--process.references == 0) endSession(lock, process);
  return process.references;
}

Options& processOptions(const Lock& /*lock*/) { return immortal<Process>().options; }

}  // namespace foothill::runtime
