#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hccl/joining/socket.h"

// The notes by which ranks meet and tell each other of failures.
namespace foothill::hccl {

struct Note {
  enum Kind {
    kJoin,       // from `rank` of `number` ranks; texts: the token, and the rank's process
    kWelcome,    // some rank has joined; `rank` is one in the hub's own process, or -1
    kRound,      // texts: one, for all ranks. The answer, once all have sent theirs, has each rank's
    kImpatient,  // the rank's time for the round has run out; texts: how long that was
    kFailure,    // with the status in `number`; texts: what happened, and where if it was the program's mistake
    kFarewell,   // `rank` has left; texts: by which call, and where
    kDeath,      // the connection to `rank` ended with no farewell
  };

  int kind = kJoin;
  int rank = 0;
  int number = 0;
  std::vector<std::string> texts = {};

  std::string text(size_t index) const { return index < texts.size() ? texts[index] : ""; }
};

class Channel {
 public:
  explicit Channel(Socket socket = Socket()) : socket_(std::move(socket)) {}

  // A failure shows as the end of the channel, on its reading side.
  void send(const Note& note) const;
  // Nothing if the deadline came first or the channel has ended. Anything but a note of up to `mostBytes` ends it.
  std::optional<Note> receive(Clock::time_point deadline, size_t mostBytes = size_t{1} << 20);

  bool hasEnded() const { return hasEnded_; }
  const Socket& socket() const { return socket_; }
  Socket takeSocket() && { return std::move(socket_); }

 private:
  bool readUpTo(size_t bytes, Clock::time_point deadline);

  Socket socket_;
  std::string unread_;
  bool hasEnded_ = false;
};

}  // namespace foothill::hccl
