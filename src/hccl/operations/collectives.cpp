#include "hccl/operations/collectives.h"

#include <algorithm>

#include "hccl/operations/statement.h"

namespace foothill::hccl {
namespace {

// What all ranks compare before a collective.
struct Agreement {
  Agreement(const Target& target, Call call, std::string terms)
      : rank(target.rank()),
        size(target.size()),
        limit(target.communicator->timeout()),
        call(std::move(call)),
        terms(std::move(terms)),
        sends(size),
        expects(size) {}

  void reach(Mesh& mesh) const {
    std::vector<Statement> own;
    std::map<int, Statement> theirs;
    std::vector<Message> messages;
    own.reserve(size);
    for (int peer = 0; peer < size; ++peer) {
      own.emplace_back(call, terms, sends[peer], expects[peer]);
      if (peer == rank) continue;
      messages.push_back(theirs[peer].receiveFrom(peer, Purpose::kCollectiveCall));
      messages.push_back(own[peer].sendTo(peer, Purpose::kCollectiveCall));
    }
    theirs[rank] = own[rank];
    try {
      exchangeAll(mesh, messages, limit);
    } catch (Stalled& stalled) {
      if (!stalled.timedOut) throw;
      compare(own, theirs);
      for (const auto& [peer, statement] : theirs) {
        if (!statement.hasArrived() && peer != stalled.peers.front()) stalled.peers.push_back(peer);
      }
      throw;
    }
    compare(own, theirs);
  }

  void compare(const std::vector<Statement>& own, const std::map<int, Statement>& theirs) const {
    for (const auto& [peer, statement] : theirs) {
      if (!statement.hasArrived() || statement.fits(own[peer])) continue;
      if (!statement.hasTermsOf(own[peer])) refuseDisagreement(theirs);
      const bool isOutgoing = sends[peer] != statement.expects();
      refuseDisagreement({{rank, own[peer]}, {peer, statement}},
                         format("rank {} sends {} bytes to rank {}, which expects {}", isOutgoing ? rank : peer,
                                isOutgoing ? sends[peer] : statement.sends(), isOutgoing ? peer : rank,
                                isOutgoing ? statement.expects() : expects[peer]));
    }
  }

  int rank;
  int size;
  Duration limit;
  Call call;
  std::string terms;
  std::vector<size_t> sends;  // bytes to and from each rank, where those may differ
  std::vector<size_t> expects;
};

Submission collective(const Target& target, const Agreement& agreement, const Buffer& from, const Buffer& to,
                      std::function<void(Mesh&)> move) {
  std::vector<runtime::Exchange::Span> spans;
  from.addSpans(spans, false);
  to.addSpans(spans, true);
  return {target,
          agreement.call,
          {Turns::kCollectiveLane},
          std::move(spans),
          [agreement, move = std::move(move)](Mesh& mesh) {
            agreement.reach(mesh);
            move(mesh);
          }};
}

}  // namespace

// No rank has every statement before all have come.
Submission barrier(const Target& target, const Call& call, const std::string& terms) {
  return collective(target, {target, call, terms}, {}, {}, [](Mesh& /*mesh*/) {});
}

Submission allReduce(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                     const Buffer& to, const ElementType& type, const Combine& combine) {
  return collective(target, {target, call, terms}, from, to, [=](Mesh& mesh) {
    if (to.bytes() == 0) return;
    const Workspace sum(to);
    from.copyTo(sum.data());
    mesh.allReduce(sum.data(), to.bytes() / type.bytes, type.bytes, combine);
    sum.store();
  });
}

Submission reduce(const Target& target, const Call& call, const Buffer& from, const Buffer& to, const ElementType& type,
                  const Combine& combine, int root) {
  return collective(target, {target, call, call.text}, from, to, [=, isRoot = target.rank() == root](Mesh& mesh) {
    if (from.bytes() == 0) return;
    const Workspace sum = isRoot ? Workspace(to) : Workspace(from, Workspace::Sharing::kForbidden);
    from.copyTo(sum.data());
    mesh.reduce(sum.data(), from.bytes() / type.bytes, type.bytes, combine, root);
    if (isRoot) sum.store();
  });
}

// The engine has no such collective over unequal parts, so every rank gets the whole and keeps its share.
Submission reduceScatter(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                         const Buffer& to, const ElementType& type, const Combine& combine) {
  return collective(target, {target, call, terms}, from, to, [=, rank = target.rank()](Mesh& mesh) {
    if (from.bytes() == 0) return;
    const Workspace sum(from, Workspace::Sharing::kForbidden);
    sum.load();
    mesh.allReduce(sum.data(), from.bytes() / type.bytes, type.bytes, combine);
    to.copyFrom(sum.data() + from.bytesBefore(rank));
  });
}

Submission broadcast(const Target& target, const Call& call, const Buffer& buffer, int root) {
  const bool isRoot = target.rank() == root;
  return collective(target, {target, call, call.text}, isRoot ? buffer : Buffer(), isRoot ? Buffer() : buffer,
                    [=](Mesh& mesh) {
                      if (buffer.bytes() == 0) return;
                      const Workspace data(buffer);
                      if (isRoot) data.load();
                      mesh.broadcast(data.data(), buffer.bytes(), root);
                      if (!isRoot) data.store();
                    });
}

Submission scatter(const Target& target, const Call& call, const Buffer& from, const Buffer& to, int root) {
  return collective(target, {target, call, call.text}, from, to, [=](Mesh& mesh) {
    if (to.bytes() == 0) return;
    const Workspace parts(from);
    const Workspace own(to, sharedUnless(to.overlaps(from)));
    parts.load();
    mesh.scatter(parts.data(), own.data(), to.bytes(), root);
    own.store();
  });
}

Submission allGather(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                     const Buffer& to) {
  return collective(target, {target, call, terms}, from, to, [=, rank = target.rank()](Mesh& mesh) {
    if (to.bytes() == 0) return;
    const Workspace whole(to);
    from.copyTo(whole.data() + to.bytesBefore(rank));
    mesh.allGather(whole.data(), to.partBytes());
    whole.store();
  });
}

Submission allToAll(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                    const Buffer& to) {
  Agreement agreement(target, call, terms);
  agreement.sends = from.partBytes();
  agreement.expects = to.partBytes();
  return collective(target, agreement, from, to, [=](Mesh& mesh) {
    const Workspace outgoing(from, sharedUnless(from.overlaps(to)));
    const Workspace incoming(to);
    outgoing.load();
    mesh.allToAll(outgoing.data(), from.partBytes(), incoming.data(), to.partBytes());
    incoming.store();
  });
}

}  // namespace foothill::hccl
