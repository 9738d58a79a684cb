#pragma once

#include "hccl/membership.h"

namespace foothill::hccl {

// What a message on a mesh is for. It goes in the top byte of the slot.
enum class Purpose : uint64_t { kPassword, kInvitation, kCollectiveCall, kSendCall, kReceiveCall, kData };

inline uint64_t slotFor(Purpose purpose, uint64_t detail = 0) {
  constexpr int kDetailBits = 56;
  return static_cast<uint64_t>(purpose) << kDetailBits | (detail & ((uint64_t{1} << kDetailBits) - 1));
}

// Posts all the messages, and then waits for each in turn.
void exchangeAll(Mesh& mesh, const std::vector<Message>& messages, Duration limit);

// Connects the ranks, which have all arrived at the hub, to one another.
std::unique_ptr<Mesh> connectRanks(Membership& membership, const MeshOptions& options);

}  // namespace foothill::hccl
