#include "hccl/joining/devices.h"

#include <algorithm>

#include "runtime/device/device.h"
#include "runtime/state/chip_refusals.h"

namespace foothill::hccl {

void compareDevices(Membership& membership, const Call& call, const std::string& machine, int32_t device) {
  // Ranks may each see another device as their device 0.
  const std::vector<std::string> seats = membership.round(format("{} {}", runtime::backendDevice(device), machine));
  const auto isShared = [&](const std::string& seat) { return std::count(seats.begin(), seats.end(), seat) > 1; };
  const auto shared = std::find_if(seats.begin(), seats.end(), isShared);
  if (shared == seats.end()) return;
  std::vector<int> ranks;
  for (int rank = 0; rank < membership.size(); ++rank) {
    if (seats[rank] == *shared) ranks.push_back(rank);
  }
  const std::string text = format(
      "{} share device {}, but on chips each needs its own; call aclrtSetDevice (in PyTorch, torch.npu.set_device) "
      "first, and see FOOTHILL_DEVICE_COUNT",
      nameRanks(ranks), shared->substr(0, shared->find(' ')));
  runtime::tell(&runtime::Observer::provedWrong, call.origin, runtime::MistakeKind::kSharedDevice, text);
  if (runtime::chosenChipRefuses(runtime::everyChip, [&] { return std::string(text); })) throw Error(HCCL_E_PARA, text);
}

}  // namespace foothill::hccl
