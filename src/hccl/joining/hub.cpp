#include "hccl/joining/hub.h"

#include <algorithm>
#include <list>

#include "base/error.h"
#include "base/own_threads.h"
#include "base/recent_errors.h"
#include "hccl/engine.h"
#include "hccl/environment.h"
#include "hccl/failure.h"
#include "hccl/joining/door.h"
#include "hccl/joining/vacancy.h"

namespace foothill::hccl {
namespace {

// Time enough to hand a root info to the ranks, however short their timeout.
constexpr Duration kLeastVacancy = std::chrono::seconds(2);

class Hub {
 public:
  explicit Hub(Invitation& invitation) : door_(invitation.door, invitation.token) {}

  void serve() {
    awaitFirstRank();
    while (door_.isOpen() || !guests_.empty()) {
      std::vector<pollfd> entries = door_.watchList();
      for (const Guest& guest : guests_) entries.push_back(guest.channel.socket().watchFor(POLLIN));
      anyBecomesReady(entries, Clock::time_point::max());
      for (Guest& guest : guests_) hear(guest);
      guests_.remove_if([](const Guest& guest) { return guest.isDismissed; });
      if (std::optional<Door::Arrival> arrival = door_.admit()) join(std::move(*arrival));
    }
  }

 private:
  struct Guest {
    Channel channel;
    int rank;
    bool sharesProcess = false;
    bool isDismissed = false;
    std::optional<std::string> round = {};
  };

  void awaitFirstRank() {
    std::optional<Door::Arrival> first;
    while (!first && Clock::now() < expiry_ && !vacancy_.isWithdrawn()) {
      std::vector<pollfd> entries = door_.watchList();
      anyBecomesReady(entries, expiry_);
      first = door_.admit();
    }
    if (vacancy_.end() && first) return join(std::move(*first));
    door_.close();
  }

  void hear(Guest& guest) {
    if (const std::optional<Note> note = guest.channel.receive(Clock::now())) answer(guest, *note);
    if (!guest.channel.hasEnded()) return;
    guest.isDismissed = true;
    tellAll({Note::kDeath, guest.rank});
  }

  void join(Door::Arrival arrival) {
    const Note& note = arrival.note;
    if (joined_.empty()) {
      joined_.resize(note.number);
      firstRank_ = note.rank;
    }
    guests_.push_back({std::move(arrival.channel), note.rank});
    Guest& guest = guests_.back();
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
    if (std::find(joined_.begin(), joined_.end(), false) == joined_.end()) door_.close();
  }

  void answer(Guest& guest, const Note& note) {
    if (note.kind == Note::kRound) {
      guest.round = note.text(0);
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
    Note note{Note::kRound, 0, 0, std::vector<std::string>(joined_.size())};
    for (Guest& guest : guests_) note.texts[guest.rank] = std::exchange(guest.round, {}).value_or("");
    tellAll(note);
  }

  void giveUp(HcclResult status, const std::string& text) { giveUp({Note::kFailure, 0, status, {text}}); }

  // The first failure is the one that every rank hears of, even one that joins later.
  void giveUp(const Note& failure) {
    if (failure_) return;
    failure_ = failure;
    // Ranks that have timed out may try again at once, and then need the port.
    if (failure.number == HCCL_E_TIMEOUT) door_.close();
    tellAll(failure);
  }

  void tellAll(const Note& note) {
    forEachMember([&](const Guest& guest) { guest.channel.send(note); });
    if (note.kind != Note::kDeath && note.kind != Note::kFarewell) return;
    if (door_.isOpen()) giveUp(HCCL_E_REMOTE, format("rank {} ended before all ranks had arrived", note.rank));
    // Nobody is left who could still succeed, and the port may be wanted again.
    const auto remains = [&](const Guest& guest) { return guest.rank != note.rank && !guest.isDismissed; };
    if (std::none_of(guests_.begin(), guests_.end(), remains)) door_.close();
  }

  // The ranks of this process come last, since they may end it as soon as they have heard.
  template <class Visit>
  void forEachMember(Visit visit) const {
    for (const bool sharesProcess : {false, true}) {
      for (const Guest& guest : guests_) {
        if (!guest.isDismissed && guest.sharesProcess == sharesProcess) visit(guest);
      }
    }
  }

  const Clock::time_point expiry_ = Clock::now() + std::max(connectTimeout(), kLeastVacancy);
  Door door_;
  Vacancy vacancy_{door_.listener()};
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
  startThread([hub = std::make_shared<Hub>(invitation)] { guarded("the meeting of ranks", [&] { hub->serve(); }); });
  return invitation;
}

Invitation openHub() { return openHub({{ownHost(), 0}, randomToken()}); }

}  // namespace foothill::hccl
