#include "hccl/joining/door.h"

#include <algorithm>
#include <thread>

#include "hccl/joining/invitation.h"

namespace foothill::hccl {
namespace {

constexpr size_t kMostStrangers = kMaxRanks;
constexpr size_t kMostJoinBytes = 256;

bool isSoundJoin(const Note& note) {
  return note.kind == Note::kJoin && note.rank >= 0 && note.rank < note.number && note.number <= kMaxRanks;
}

}  // namespace

std::vector<pollfd> Door::watchList() const {
  std::vector<pollfd> entries{listener_.watchFor(POLLIN)};
  for (const Channel& stranger : strangers_) entries.push_back(stranger.socket().watchFor(POLLIN));
  return entries;
}

std::optional<Door::Arrival> Door::admit() {
  for (auto stranger = strangers_.begin(); stranger != strangers_.end();) {
    const std::optional<Note> note = stranger->receive(Clock::now(), kMostJoinBytes);
    if (!note && !stranger->hasEnded()) {
      ++stranger;
      continue;
    }
    Channel channel = std::move(*stranger);
    stranger = strangers_.erase(stranger);
    if (note && isSoundJoin(*note) && isToken(note->text(0))) return Arrival{std::move(channel), *note};
  }
  if (isOpen()) takeCaller();
  return {};
}

// A rank speaks as soon as it has connected, so the stranger that has been silent longest makes room.
void Door::takeCaller() {
  Socket caller = listener_.accept();
  const bool lacksDescriptors = !caller.isOpen() && (errno == EMFILE || errno == ENFILE);
  if (strangers_.size() >= (lacksDescriptors ? 1 : kMostStrangers)) strangers_.pop_front();
  if (lacksDescriptors) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  if (caller.isOpen()) strangers_.emplace_back(std::move(caller));
}

// Its time must not depend on where the two differ.
bool Door::isToken(const std::string& text) const {
  unsigned difference = text.size() == token_.size() ? 0 : 1;
  for (size_t i = 0; i < std::min(text.size(), token_.size()); ++i)
    difference |= static_cast<uint8_t>(text[i] ^ token_[i]);
  return difference == 0;
}

void Door::close() {
  listener_ = Socket();
  strangers_.clear();
}

}  // namespace foothill::hccl
