#include "hccl/joining/channel.h"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <cstring>
#include <nlohmann/json.hpp>

namespace foothill::hccl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, kind, rank, number, texts)

// A note travels as its length and then its MessagePack form.
void Channel::send(const Note& note) const {
  std::string body;
  nlohmann::json::to_msgpack(note, body);
  const uint32_t length = htonl(static_cast<uint32_t>(body.size()));
  const std::string frame = std::string(reinterpret_cast<const char*>(&length), sizeof length) + body;
  const auto deadline = Clock::now() + std::chrono::seconds(10);
  for (size_t sent = 0; sent < frame.size();) {
    const ssize_t count = ::send(socket_.descriptor(), frame.data() + sent, frame.size() - sent, MSG_NOSIGNAL);
    if (count >= 0) {
      sent += count;
    } else if (errno != EAGAIN || !socket_.becomesReady(POLLOUT, deadline)) {
      return socket_.shutDown();
    }
  }
}

bool Channel::readUpTo(size_t bytes, Clock::time_point deadline) {
  while (unread_.size() < bytes && !hasEnded_ && socket_.becomesReady(POLLIN, deadline)) {
    char chunk[4096];
    const ssize_t count = recv(socket_.descriptor(), chunk, std::min(sizeof chunk, bytes - unread_.size()), 0);
    if (count > 0) unread_.append(chunk, count);
    hasEnded_ = count == 0 || (count < 0 && errno != EAGAIN);
  }
  return unread_.size() >= bytes;
}

std::optional<Note> Channel::receive(Clock::time_point deadline, size_t mostBytes) {
  uint32_t length = 0;
  if (hasEnded_ || !readUpTo(sizeof length, deadline)) return {};
  std::memcpy(&length, unread_.data(), sizeof length);
  length = ntohl(length);
  hasEnded_ = length > mostBytes;
  if (hasEnded_ || !readUpTo(sizeof length + length, deadline)) return {};
  try {
    return nlohmann::json::from_msgpack(std::exchange(unread_, {}).substr(sizeof length)).get<Note>();
  } catch (const nlohmann::json::exception&) {
    hasEnded_ = true;
    return {};
  }
}

}  // namespace foothill::hccl
