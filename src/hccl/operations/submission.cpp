#include "hccl/operations/submission.h"

#include "runtime/streams/stream_calls.h"

namespace foothill::hccl {
namespace {

void runInTurn(Communicator& communicator, const Call& call, const Turns::Ticket& ticket,
               const std::function<void(Mesh&)>& work) {
  Turns& turns = communicator.turns();
  const auto finish = [&](const Turns::Ticket* held) { turns.finish(*held); };
  const std::unique_ptr<const Turns::Ticket, decltype(finish)> finishing(&ticket, finish);
  try {
    communicator.perform(call, [&](Mesh& mesh) {
      // An earlier call that is waiting for another rank times out first, and can name it.
      if (!turns.await(ticket, 2 * communicator.timeout())) {
        fail(HCCL_E_TIMEOUT, "it must follow an earlier call on the communicator, whose stream is held up");
      }
      work(mesh);
    });
  } catch (const Error& error) {
    throw Error(FOOTHILL_FAULT, error.what());
  }
}

}  // namespace

Target::Target(std::shared_ptr<Communicator> communicator, aclrtStream stream) : communicator(std::move(communicator)) {
  if (stream == nullptr) fail(HCCL_E_PTR, "stream is null, but must not be");
  this->communicator->requireUsable();
  runtime::Lock lock;
  this->stream = runtime::ownStream(lock, stream);
  if (const int32_t device = this->stream->context->device; device != this->communicator->device()) {
    fail(HCCL_E_PARA, "stream is on device {}, but comm was made on device {}", device, this->communicator->device());
  }
}

int Target::requireRank(const char* name, uint32_t rank) const {
  if (rank >= static_cast<uint32_t>(size()))
    fail(HCCL_E_PARA, "{} is {}, but must be a rank from 0 to {}", name, rank, size() - 1);
  return static_cast<int>(rank);
}

void enqueue(Submission submission) {
  runtime::Lock lock;
  runtime::Stream& stream = *submission.target.stream;
  const std::shared_ptr<Communicator>& communicator = submission.target.communicator;
  const Turns::Ticket ticket = stream.capture() ? nullptr : communicator->turns().reserve(submission.lanes, false);
  runtime::Exchange exchange{
      std::move(submission.spans),
      format("{} as rank {} of {}", submission.call.text, communicator->rank(), communicator->size()),
      [communicator, ticket, call = submission.call, lanes = submission.lanes, work = std::move(submission.work)] {
        runInTurn(*communicator, call, ticket ? ticket : communicator->turns().reserve(lanes, true), work);
      }};
  runtime::dispatch(lock, stream, {submission.call.name, std::move(exchange)});
}

}  // namespace foothill::hccl
