#include "hccl/operations/windows.h"

#include <unistd.h>

#include <future>

#include "base/own_threads.h"
#include "hccl/messages.h"
#include "runtime/memory/shared_memory.h"
#include "runtime/streams/standstill.h"

namespace foothill::hccl {
namespace {

struct WindowOffer {
  uint64_t machine;
  int64_t process;
  FoothillAddress address;
  FoothillAddress allocation;
  uint64_t bytes;
  std::array<char, runtime::kKeyLength> key;
};

const runtime::Block& allocationOf(const runtime::Lock& lock, const Window& window) {
  const runtime::Block* block = runtime::blockAt(lock, window.address);
  if (block == nullptr || block->kind != runtime::Block::Kind::kDevice || window.bytes == 0 ||
      window.bytes > block->address + block->paddedBytes - window.address) {
    fail(HCCL_E_PARA, "the window is {} bytes at {}, but must be part of a live allocation from aclrtMalloc",
         window.bytes, runtime::asPointer(window.address));
  }
  return *block;
}

void exportWindow(const Window& own, const std::vector<int32_t>& importers, WindowOffer& offer) {
  std::string key;
  {
    runtime::Lock lock;
    offer.allocation = allocationOf(lock, own).address;
    const runtime::Standstill still(lock, offer.allocation, allocationOf(lock, own).paddedBytes);
    key = runtime::exportMemory(lock, runtime::blockToExport(lock, offer.allocation, own.bytes), false);
  }
  runtime::admitImporters(key, importers);
  key.copy(offer.key.data(), offer.key.size());
}

// Returns each peer's.
std::vector<WindowOffer> tradeOffers(Communicator& communicator, const Call& call, const std::vector<int>& peers,
                                     WindowOffer own) {
  std::vector<WindowOffer> theirs(peers.size());
  std::vector<Message> messages;
  for (size_t index = 0; index < peers.size(); ++index) {
    messages.push_back({peers[index], false, slotFor(Purpose::kWindow), &theirs[index], sizeof own});
    messages.push_back({peers[index], true, slotFor(Purpose::kWindow), &own, sizeof own});
  }
  const auto task = std::make_shared<std::packaged_task<void()>>(
      [&] { communicator.perform(call, [&](Mesh& mesh) { exchangeAll(mesh, messages, communicator.timeout()); }); });
  std::future<void> traded = task->get_future();
  startThread([task] { (*task)(); });
  traded.get();
  return theirs;
}

}  // namespace

void registerWindow(Communicator& communicator, const Window& own) {
  allocationOf(runtime::Lock(), own);
  if (!communicator.windows().empty()) fail(HCCL_E_PARA, "comm has a window; HcclCommDeregister comes first");
  communicator.replaceWindows({{communicator.rank(), own}});
}

void shareWindow(Communicator& communicator, const std::vector<int>& peers) {
  communicator.requireUsable();
  std::map<int, Window> windows = communicator.windows();
  for (const int peer : peers) {
    if (windows.contains(peer)) fail(HCCL_E_PARA, "peerRanks holds {}, whose window this rank already has", peer);
  }
  const Call call = Call::current(format("{} peers", peers.size()));
  const Window own = windows.at(communicator.rank());
  WindowOffer offer{std::hash<std::string>()(communicator.machine()), getpid(), own.address, 0, own.bytes, {}};

  std::vector<int32_t> importers;
  for (const WindowOffer& theirs : tradeOffers(communicator, call, peers, offer)) {
    if (theirs.machine != offer.machine) {
      fail(HCCL_E_NOT_SUPPORT, "peerRanks holds a rank on another machine, but a window is shared only on its own");
    }
    if (theirs.process != offer.process) importers.push_back(static_cast<int32_t>(theirs.process));
  }
  if (!importers.empty()) exportWindow(own, importers, offer);

  const std::vector<WindowOffer> offers = tradeOffers(communicator, call, peers, offer);
  for (size_t index = 0; index < peers.size(); ++index) {
    const WindowOffer& theirs = offers[index];
    Window window{theirs.address, theirs.bytes};
    if (theirs.process != offer.process) {
      window.importedBy.assign(theirs.key.data(), theirs.key.size());
      window.address += runtime::importMemory(communicator.device(), window.importedBy) - theirs.allocation;
    }
    windows[peers[index]] = window;
    communicator.replaceWindows(windows);
  }
  // No rank frees its window while another is yet to import it.
  tradeOffers(communicator, call, peers, offer);
}

void closeWindows(Communicator& communicator) {
  for (const auto& [rank, window] : communicator.replaceWindows({})) {
    if (!window.importedBy.empty()) runtime::closeKey(window.importedBy);
  }
}

}  // namespace foothill::hccl
