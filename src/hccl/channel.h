#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/state/lock.h"

// The connections over which ranks meet and tell each other of failures. No tensor's data passes over them.
namespace foothill::hccl {

using runtime::Clock;

struct Endpoint {
  std::string host;  // numeric
  uint16_t port = 0;
};
std::string describe(const Endpoint& endpoint);

struct Note {
  enum Kind {
    kJoin,       // from `rank` of `number` ranks; texts: the token, and the rank's process
    kWelcome,    // some rank has joined; `rank` is one in the hub's own process, or -1
    kRound,      // texts: one for each rank. The answer, once all have sent theirs, has what each had for this rank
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

class Socket {
 public:
  explicit Socket(int descriptor = -1) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  // Port 0 is replaced by a free one.
  static Socket listenOn(Endpoint& endpoint);
  // Not open, with errno set, if nobody answers.
  static Socket connectTo(const Endpoint& endpoint, Clock::time_point deadline);
  Socket accept() const;

  bool isOpen() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  // Ends it even if a forked child holds a copy, and wakes any thread that waits on it.
  void shutDown() const;

 private:
  int descriptor_;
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

 private:
  bool readUpTo(size_t bytes, Clock::time_point deadline);

  Socket socket_;
  std::string unread_;
  bool hasEnded_ = false;
};

}  // namespace foothill::hccl
