#include "hccl/operations/transfers.h"

#include <algorithm>
#include <deque>

#include "hccl/operations/statement.h"

namespace foothill::hccl {
namespace {

std::string termsOf(const Transfer& transfer) {
  return format("{} bytes of {}", transfer.buffer.bytes(), transfer.type.name);
}

// For each transfer of the rank to itself, the indices of the send and of the receive.
std::vector<std::pair<size_t, size_t>> pairWithItself(const std::vector<Transfer>& transfers, int rank) {
  std::vector<size_t> sends;
  std::vector<size_t> receives;
  for (size_t index = 0; index < transfers.size(); ++index) {
    if (transfers[index].peer == rank) (transfers[index].sends ? sends : receives).push_back(index);
  }
  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t i = 0; i < std::max(sends.size(), receives.size()); ++i) {
    if (i >= std::min(sends.size(), receives.size()) ||
        termsOf(transfers[sends[i]]) != termsOf(transfers[receives[i]])) {
      fail(HCCL_E_PARA,
           "rank {} is its own peer, which takes a send and a receive of one count and dataType in the same batch or "
           "group",
           rank);
    }
    pairs.emplace_back(sends[i], receives[i]);
  }
  return pairs;
}

// Data and statements are posted together, so that no transfer has to wait for another. The data's slot holds its size
// and type, so that it can never meet a message that it does not fit.
class UnderWay {
 public:
  UnderWay(Mesh& mesh, const Transfer& transfer, void* data)
      : peer_(transfer.peer), own_(transfer.call, termsOf(transfer)) {
    const size_t bytes = transfer.buffer.bytes();
    hearing_ = mesh.post(theirs_.receiveFrom(peer_, transfer.sends ? Purpose::kReceiveCall : Purpose::kSendCall));
    telling_ = mesh.post(own_.sendTo(peer_, transfer.sends ? Purpose::kSendCall : Purpose::kReceiveCall));
    data_ = mesh.post({peer_, transfer.sends, slotFor(Purpose::kData, bytes << 8 | transfer.type.code), data, bytes});
  }

  void compare(int rank, Duration limit) {
    hearing_->wait(limit);
    telling_->wait(limit);
    if (!own_.fits(theirs_)) refuseDisagreement({{rank, own_}, {peer_, theirs_}});
  }
  void finish(Duration limit) { data_->wait(limit); }

 private:
  const int peer_;
  Statement own_;
  Statement theirs_;
  std::unique_ptr<Mesh::Posted> hearing_;
  std::unique_ptr<Mesh::Posted> telling_;
  std::unique_ptr<Mesh::Posted> data_;
};

std::vector<Workspace> loadWorkspaces(const std::vector<Transfer>& transfers, int rank) {
  std::vector<Workspace> workspaces;
  workspaces.reserve(transfers.size());
  for (const Transfer& transfer : transfers) {
    const auto overwrites = [&](const Transfer& other) {
      return !other.sends && other.buffer.overlaps(transfer.buffer);
    };
    const bool needsCopy =
        transfer.sends && (transfer.peer == rank || std::any_of(transfers.begin(), transfers.end(), overwrites));
    workspaces.emplace_back(transfer.buffer, sharedUnless(needsCopy));
    if (transfer.sends) workspaces.back().load();
  }
  return workspaces;
}

}  // namespace

Submission transferAll(const Target& target, const Call& call, std::vector<Transfer> transfers) {
  Submission submission{target, call};
  for (const Transfer& transfer : transfers) {
    submission.lanes.push_back(Turns::laneOf(transfer.peer, transfer.sends));
    transfer.buffer.addSpans(submission.spans, !transfer.sends);
  }
  const int rank = target.rank();
  const auto ownPairs = pairWithItself(transfers, rank);
  submission.work = [transfers = std::move(transfers), ownPairs, rank,
                     limit = target.communicator->timeout()](Mesh& mesh) {
    const std::vector<Workspace> workspaces = loadWorkspaces(transfers, rank);
    std::deque<UnderWay> underWay;
    for (size_t i = 0; i < transfers.size(); ++i) {
      if (transfers[i].peer != rank) underWay.emplace_back(mesh, transfers[i], workspaces[i].data());
    }
    for (UnderWay& transfer : underWay) transfer.compare(rank, limit);
    for (UnderWay& transfer : underWay) transfer.finish(limit);
    for (size_t i = 0; i < transfers.size(); ++i) {
      if (transfers[i].peer != rank && !transfers[i].sends) workspaces[i].store();
    }
    for (const auto& [send, receive] : ownPairs) transfers[receive].buffer.copyFrom(workspaces[send].data());
  };
  return submission;
}

}  // namespace foothill::hccl
