#pragma once

#include <list>

#include "hccl/joining/channel.h"

namespace foothill::hccl {

// A listener that lets in only ranks which show its token. It never waits, so nobody can hold it up.
class Door {
 public:
  struct Arrival {
    Channel channel;  // read up to the end of the note, and no further
    Note note;        // a sound kJoin
  };

  // Fills in the port if that is 0.
  Door(Endpoint& endpoint, std::string token) : listener_(Socket::listenOn(endpoint)), token_(std::move(token)) {}

  // What to wait for before `admit` has anything to do.
  std::vector<pollfd> watchList() const;
  std::optional<Arrival> admit();

  bool isOpen() const { return listener_.isOpen(); }
  const Socket& listener() const { return listener_; }
  void close();

 private:
  void takeCaller();
  bool isToken(const std::string& text) const;

  Socket listener_;
  const std::string token_;
  std::list<Channel> strangers_;  // oldest first
};

}  // namespace foothill::hccl
