#include "hccl/hub.h"

#include <poll.h>

#include <algorithm>
#include <list>
#include <thread>

#include "base/error.h"
#include "base/own_threads.h"
#include "base/recent_errors.h"
#include "hccl/engine.h"
#include "hccl/environment.h"

namespace foothill::hccl {
namespace {

class Hub {
 public:
  Hub(Socket listener, std::string token) : listener_(std::move(listener)), token_(std::move(token)) {}

  void serve() {
    while (listener_.isOpen() || !guests_.empty()) {
      awaitActivity();
      for (Guest& guest : guests_) hear(guest);
      guests_.remove_if(
          [&](const Guest& guest) { return guest.isDismissed || (guest.rank < 0 && !listener_.isOpen()); });
      if (listener_.isOpen()) admit();
    }
  }

 private:
  // A stranger, until it has shown the token.
  struct Guest {
    Channel channel;
    int rank = -1;
    bool sharesProcess = false;
    bool isDismissed = false;
    std::optional<Note> round = {};
  };

  static constexpr size_t kMostStrangers = kMaxRanks;
  static constexpr size_t kMostJoinBytes = 256;

  void awaitActivity() const {
    std::vector<pollfd> entries{{listener_.descriptor(), POLLIN, 0}};
    for (const Guest& guest : guests_) entries.push_back({guest.channel.socket().descriptor(), POLLIN, 0});
    poll(entries.data(), entries.size(), -1);
  }

  // A rank speaks as soon as it has connected, so the stranger that has been silent longest makes room.
  void admit() {
    Socket socket = listener_.accept();
    const bool lacksDescriptors = !socket.isOpen() && (errno == EMFILE || errno == ENFILE);
    const auto isStranger = [](const Guest& guest) { return guest.rank < 0; };
    const auto strangers = static_cast<size_t>(std::count_if(guests_.begin(), guests_.end(), isStranger));
    if (strangers >= (lacksDescriptors ? 1 : kMostStrangers))
      guests_.erase(std::find_if(guests_.begin(), guests_.end(), isStranger));
    if (lacksDescriptors) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (socket.isOpen()) guests_.push_back({Channel(std::move(socket))});
  }

  void hear(Guest& guest) {
    const Clock::time_point now = Clock::now();
    if (guest.rank < 0) {
      if (const std::optional<Note> note = guest.channel.receive(now, kMostJoinBytes)) join(guest, *note);
    } else if (const std::optional<Note> note = guest.channel.receive(now)) {
      answer(guest, *note);
    }
    if (!guest.channel.hasEnded()) return;
    guest.isDismissed = true;
    if (guest.rank >= 0) tellAll({Note::kDeath, guest.rank});
  }

  bool isToken(const std::string& text) const {
    // Its time must not depend on where the two differ.
    unsigned difference = text.size() == token_.size() ? 0 : 1;
    for (size_t i = 0; i < std::min(text.size(), token_.size()); ++i)
      difference |= static_cast<uint8_t>(text[i] ^ token_[i]);
    return difference == 0;
  }

  void join(Guest& guest, const Note& note) {
    const bool isSound =
        note.kind == Note::kJoin && note.rank >= 0 && note.rank < note.number && note.number <= kMaxRanks;
    guest.isDismissed = !isSound || !isToken(note.text(0));
    if (guest.isDismissed) return;
    if (joined_.empty()) {
      joined_.resize(note.number);
      firstRank_ = note.rank;
    }
    guest.rank = note.rank;
    guest.sharesProcess = note.text(1) == process_;
    if (guest.sharesProcess && hostRank_ < 0) hostRank_ = note.rank;
    tellAll({Note::kWelcome, hostRank_});
    if (failure_) return guest.channel.send(*failure_);
    if (static_cast<size_t>(note.number) != joined_.size()) {
      return giveUp(HCCL_E_PARA, format("rank {} counts {} ranks, but rank {} counts {}", note.rank, note.number,
                                        firstRank_, joined_.size()));
    }
    if (joined_[note.rank]) return giveUp(HCCL_E_PARA, format("two callers both claim to be rank {}", note.rank));
    joined_[note.rank] = true;
    if (std::find(joined_.begin(), joined_.end(), false) == joined_.end()) stopListening();
  }

  void answer(Guest& guest, const Note& note) {
    if (note.kind == Note::kRound) {
      guest.round = note;
      if (!failure_ && lateRanks().empty()) finishRound();
    } else if (note.kind == Note::kImpatient) {
      if (guest.round)
        giveUp(HCCL_E_TIMEOUT, format("{} did not arrive within {}", nameRanks(lateRanks()), note.text(0)));
    } else if (note.kind == Note::kFailure) {
      giveUp(note);
    } else if (note.kind == Note::kFarewell) {
      tellAll({Note::kFarewell, guest.rank, 0, note.texts});
      guest.isDismissed = true;
    }
  }

  std::vector<int> lateRanks() const {
    std::vector<int> late;
    for (int rank = 0; rank < static_cast<int>(joined_.size()); ++rank) {
      const auto isIn = [&](const Guest& guest) { return guest.rank == rank && guest.round; };
      if (std::none_of(guests_.begin(), guests_.end(), isIn)) late.push_back(rank);
    }
    return late;
  }

  void finishRound() {
    forEachMember([&](const Guest& receiver) {
      Note note{Note::kRound, 0, 0, std::vector<std::string>(joined_.size())};
      for (const Guest& sender : guests_) {
        if (sender.round) note.texts[sender.rank] = sender.round->text(receiver.rank);
      }
      receiver.channel.send(note);
    });
    for (Guest& guest : guests_) guest.round.reset();
  }

  void giveUp(HcclResult status, const std::string& text) { giveUp({Note::kFailure, 0, status, {text}}); }

  // The first failure is the one that every rank hears of, even one that joins later.
  void giveUp(const Note& failure) {
    if (failure_) return;
    failure_ = failure;
    // Ranks that have timed out may try again at once, and then need the port.
    if (failure.number == HCCL_E_TIMEOUT) stopListening();
    tellAll(failure);
  }

  void stopListening() {
    listener_.shutDown();
    listener_ = Socket();
  }

  void tellAll(const Note& note) {
    forEachMember([&](const Guest& guest) { guest.channel.send(note); });
    if (note.kind != Note::kDeath && note.kind != Note::kFarewell) return;
    if (listener_.isOpen()) giveUp(HCCL_E_REMOTE, format("rank {} ended before all ranks had arrived", note.rank));
    // Nobody is left who could still succeed, and the port may be wanted again.
    const auto remains = [&](const Guest& guest) {
      return guest.rank >= 0 && guest.rank != note.rank && !guest.isDismissed;
    };
    if (std::none_of(guests_.begin(), guests_.end(), remains)) stopListening();
  }

  // The ranks of this process come last, since they may end it as soon as they have heard.
  template <class Visit>
  void forEachMember(Visit visit) const {
    for (const bool sharesProcess : {false, true}) {
      for (const Guest& guest : guests_) {
        if (guest.rank >= 0 && !guest.isDismissed && guest.sharesProcess == sharesProcess) visit(guest);
      }
    }
  }

  Socket listener_;
  const std::string token_;
  const std::string process_ = processIdentity();
  std::list<Guest> guests_;
  std::vector<bool> joined_;
  int firstRank_ = 0;
  int hostRank_ = -1;
  std::optional<Note> failure_;
};

}  // namespace

Invitation openHub(Invitation invitation) {
  requireEngine();
  startThread([hub = std::make_shared<Hub>(Socket::listenOn(invitation.hub), invitation.token)] {
    guarded("the meeting of ranks", [&] { hub->serve(); });
  });
  return invitation;
}

Invitation openHub() { return openHub({{ownHost(), 0}, randomToken()}); }

}  // namespace foothill::hccl
