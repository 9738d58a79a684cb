#include "runtime/process.h"

#include "backends/select.h"
#include "base/recent_errors.h"
#include "runtime/config.h"
#include "runtime/device/device.h"
#include "runtime/state/routine_failure.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

using Session = State::Session;

void endSession(Session& session) {
  session.references = 0;
  session.finalised = true;
  session.implicitDevice.reset();
}

void refuseRepeatedInit(Session& session) {
  if (session.references == 0) return;
  failRoutinely(ACL_ERROR_REPEAT_INITIALIZE, "the process is already initialised; this call counts as reference {}",
                ++session.references);
}

}  // namespace

void initialise(const char* configPath) {
  backends::active();
  refuseRepeatedInit(Lock().state().session);
  Config config = readConfig(configPath);
  if (config.defaultDevice) requireDevice("default_device", *config.defaultDevice);

  const Lock lock;
  Session& session = lock.state().session;
  refuseRepeatedInit(session);
  if (session.firstConfigText && config.text != *session.firstConfigText) {
    fail(ACL_ERROR_INVALID_PARAM, "configPath is {}, but must hold the same text as at the first aclInit",
         quoted(configPath != nullptr ? configPath : ""));
  }
  session.firstConfigText = std::move(config.text);
  session.references = 1;
  session.finalised = false;
  session.implicitDevice = config.defaultDevice;
  shareRecentErrors(config.sharedErrors);
}

void finalise() {
  const Lock lock;
  Session& session = lock.state().session;
  if (session.finalised) fail(ACL_ERROR_REPEAT_FINALIZE, "the process is already finalised; aclInit comes first");
  endSession(session);
}

uint64_t dropInitReference() {
  const Lock lock;
  Session& session = lock.state().session;
  if (session.references == 0) fail(ACL_ERROR_REPEAT_FINALIZE, "no reference is left to drop; aclInit comes first");
  if (--session.references == 0) endSession(session);
  return session.references;
}

Options& processOptions(const Lock& lock) { return lock.state().session.options; }

}  // namespace foothill::runtime
