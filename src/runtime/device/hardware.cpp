#include "runtime/device/hardware.h"

#include "base/settings.h"

namespace foothill::runtime {

Hardware hardware() {
  const std::string& name = settings().socName;
  if (name.starts_with("Ascend950"))
    return {3510, 36, 72, 6, 248 << 10, 128 << 20, name.starts_with("Ascend950DT") ? 144U : 128U};
  if (name.starts_with("Ascend910B3")) return {2201, 20, 40, 6, 192 << 10, 192 << 20, 64};
  if (name.starts_with("Ascend910B4"))
    return {2201, 20, 40, 6, 192 << 10, 96 << 20, name == "Ascend910B4-1" ? 64U : 32U};
  return {2201, 24, 48, 6, 192 << 10, 192 << 20, 64};
}

}  // namespace foothill::runtime
