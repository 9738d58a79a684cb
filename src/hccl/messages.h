#pragma once

#include "hccl/mesh.h"

namespace foothill::hccl {

// What a message on a mesh is for. It goes in the top byte of the slot.
enum class Purpose : uint64_t { kInvitation, kCollectiveCall, kSendCall, kReceiveCall, kData, kWindow };

inline uint64_t slotFor(Purpose purpose, uint64_t detail = 0) {
  constexpr int kDetailBits = 56;
  return static_cast<uint64_t>(purpose) << kDetailBits | (detail & ((uint64_t{1} << kDetailBits) - 1));
}

// Posts all the messages, and then waits for each in turn.
inline void exchangeAll(Mesh& mesh, const std::vector<Message>& messages, Duration limit) {
  std::vector<std::unique_ptr<Mesh::Posted>> posted;
  posted.reserve(messages.size());
  for (const Message& message : messages) posted.push_back(mesh.post(message));
  for (const auto& message : posted) message->wait(limit);
}

}  // namespace foothill::hccl
