#pragma once

#include <cstdint>

#include "runtime/state/lock.h"

// The devices that the program sees, numbered from 0 after ASCEND_RT_VISIBLE_DEVICES has been applied.
namespace foothill::runtime {

// Also the first use of the settings and the backend, so it throws if either is bad.
uint32_t deviceCount();
void requireDevice(const char* name, int32_t device);
// The backend's number for a visible device.
int32_t backendDevice(int32_t device);

void requirePeers(int32_t device, int32_t peer);
// Lets `device` reach the memory of `peer`, or stops it.
void setPeerAccess(int32_t device, int32_t peer, bool enabled);
bool arePeers(const Lock& lock, int32_t device, int32_t other);

}  // namespace foothill::runtime
