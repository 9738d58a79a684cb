#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <set>

#include "abi/hccl/entry.h"
#include "base/busy.h"
#include "base/handle_table.h"
#include "base/recent_errors.h"
#include "hccl/environment.h"
#include "hccl/joining/creation.h"
#include "hccl/joining/hub.h"
#include "hccl/operations/group.h"
#include "hccl/operations/windows.h"
#include "runtime/device/device.h"
#include "runtime/state/lookup.h"
#include "runtime/streams/workers.h"

using namespace foothill;
using abi::communicatorOf;
using abi::hcclCall;
using abi::requirePointer;
using hccl::Communicator;

namespace {

constinit HandleTable<std::shared_ptr<Communicator>, 42> communicators;
constinit std::atomic<int32_t> deterministicSetting = 0;

auto findCommunicator(HcclComm comm) {
  requirePointer("comm", comm);
  return runtime::findLive(communicators, "a communicator", "comm", comm, HCCL_E_PARA);
}

// So that the other ranks can tell a process that ends from one that is killed.
[[gnu::destructor]] void leaveCommunicatorsAtExit() {
  if (Busy::isSet()) return;
  guarded("exit", [] { communicators.forEachOpen([](const auto& entry) { (*entry)->leave({"exit"}); }); });
}

void publish(const hccl::Joining& joining, HcclComm* comm) {
  hccl::conclude([=] { *comm = communicators.create(joining.get()).open(); });
}

void requireRankCount(const char* name, uint32_t count) {
  if (count == 0 || count > hccl::kMaxRanks)
    fail(HCCL_E_PARA, "{} is {}, but must be from 1 to {}", name, count, hccl::kMaxRanks);
}

// A program built with an older header passes a shorter struct, and says how long it is.
void applyConfig(const HcclCommConfig& config, Communicator::Options& options) {
  FoothillHcclConfigInfo info;
  std::memcpy(&info, config.reserved, sizeof info);
  if (info.magicWord != HCCL_COMM_CONFIG_MAGIC_WORD)
    fail(HCCL_E_PARA, "config must be prepared by HcclCommConfigInit, but was not");
  if (info.size >= offsetof(HcclCommConfig, hcclUdi)) {
    options.name.assign(config.hcclCommName, strnlen(config.hcclCommName, COMM_NAME_MAX_LENGTH - 1));
  }
  if (info.size > offsetof(HcclCommConfig, hcclAlgo) && config.hcclExecTimeOut >= 0) {
    options.timeout = config.hcclExecTimeOut > 0 ? std::chrono::seconds(config.hcclExecTimeOut) : hccl::kEndless;
  }
}

Communicator::Options optionsFor(uint32_t rank, uint32_t size, const HcclCommConfig* config) {
  if (rank >= size) fail(HCCL_E_PARA, "the rank is {}, but must be from 0 to {}", rank, size - 1);
  Communicator::Options options{static_cast<int>(rank), static_cast<int>(size)};
  if (config != nullptr) applyConfig(*config, options);
  runtime::Lock lock;
  options.device = runtime::currentContext(lock)->device;
  return options;
}

void initByRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank, const HcclCommConfig* config,
                    HcclComm* comm) {
  requirePointer("rootInfo", rootInfo);
  requirePointer("comm", comm);
  requireRankCount("nRanks", nRanks);
  publish(hccl::joinByInvitation(hccl::fromRootInfo(*rootInfo), optionsFor(rank, nRanks, config)), comm);
}

void initByRankTable(const char* clusterInfo, uint32_t rank, const HcclCommConfig* config, HcclComm* comm) {
  requirePointer("clusterInfo", clusterInfo);
  requirePointer("comm", comm);
  publish(hccl::joinByRankTable(clusterInfo, optionsFor(rank, hccl::kMaxRanks, config)), comm);
}

std::vector<int> membersOf(const Communicator& parent, const char* name, const uint32_t* rankIds, uint32_t rankNum) {
  std::vector<int> members;
  for (uint32_t i = 0; i < rankNum; ++i) {
    const auto member = static_cast<int>(rankIds[i]);
    if (member < 0 || member >= parent.size() || std::count(members.begin(), members.end(), member) > 0) {
      fail(HCCL_E_PARA, "{}[{}] is {}, but each must be a different rank from 0 to {}", name, i, rankIds[i],
           parent.size() - 1);
    }
    members.push_back(member);
  }
  return members;
}

std::shared_ptr<Communicator> registeredWith(HcclComm comm, const void* handle) {
  std::shared_ptr<Communicator> communicator = communicatorOf(comm);
  const std::map<int, hccl::Window> windows = communicator->windows();
  if (windows.empty() || runtime::asPointer(windows.at(communicator->rank()).address) != handle) {
    fail(HCCL_E_PARA, "handle is {}, but must be the one that HcclCommRegister gave for comm", handle);
  }
  return communicator;
}

void requireDeterministicOption(HcclConfig config) {
  if (config != HCCL_DETERMINISTIC)
    fail(HCCL_E_NOT_SUPPORT, "config is {}, but must be HCCL_DETERMINISTIC", static_cast<int>(config));
}

}  // namespace

std::shared_ptr<Communicator> abi::communicatorOf(HcclComm comm) { return *findCommunicator(comm); }

std::shared_ptr<Communicator> abi::communicatorNamed(const char* parameter, std::string_view name) {
  std::vector<std::shared_ptr<Communicator>> found;
  communicators.forEachOpen([&](const auto& entry) {
    if ((*entry)->name() == name) found.push_back(*entry);
  });
  if (found.empty()) {
    refuse("{} is {}, but must be the name of a live communicator, from HcclGetCommName", parameter, quoted(name));
  }
  if (found.size() == 1) return found[0];
  const int32_t device = runtime::currentDevice();
  std::erase_if(found, [&](const auto& communicator) { return communicator->device() != device; });
  if (found.size() != 1) {
    refuse("{} is {}, which names {} communicators on device {}, but must name one", parameter, quoted(name),
           found.size(), device);
  }
  return found[0];
}

HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo) {
  return hcclCall(__func__, [&] {
    requirePointer("rootInfo", rootInfo);
    *rootInfo = hccl::toRootInfo(hccl::openHub());
  });
}

HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank, HcclComm* comm) {
  return hcclCall(__func__, [&] { initByRootInfo(nRanks, rootInfo, rank, nullptr, comm); });
}

HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm) {
  return hcclCall(__func__, [&] {
    requirePointer("config", config);
    initByRootInfo(nRanks, rootInfo, rank, config, comm);
  });
}

HcclResult HcclCommInitClusterInfo(const char* clusterInfo, uint32_t rank, HcclComm* comm) {
  return hcclCall(__func__, [&] { initByRankTable(clusterInfo, rank, nullptr, comm); });
}

HcclResult HcclCommInitClusterInfoConfig(const char* clusterInfo, uint32_t rank, HcclCommConfig* config,
                                         HcclComm* comm) {
  return hcclCall(__func__, [&] {
    requirePointer("config", config);
    initByRankTable(clusterInfo, rank, config, comm);
  });
}

HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms) {
  return hcclCall(__func__, [&] {
    requirePointer("devices", devices);
    requirePointer("comms", comms);
    requireRankCount("ndev", ndev);
    for (uint32_t rank = 0; rank < ndev; ++rank) runtime::requireDevice("an entry of devices", devices[rank]);
    if (std::set(devices, devices + ndev).size() != ndev) fail(HCCL_E_PARA, "devices must not list a device twice");
    const hccl::Invitation invitation = hccl::openHub();
    const auto size = static_cast<int>(ndev);
    std::vector<hccl::Joining> ranks;
    ranks.reserve(ndev);
    for (int rank = 0; rank < size; ++rank)
      ranks.push_back(hccl::joinByInvitation(invitation, {rank, size, devices[rank]}));
    for (int rank = 0; rank < size; ++rank) publish(ranks[rank], &comms[rank]);
  });
}

HcclResult HcclCreateSubCommConfig(HcclComm* comm, uint32_t rankNum, uint32_t* rankIds, uint64_t subCommId,
                                   uint32_t subCommRankId, HcclCommConfig* config, HcclComm* subComm) {
  return hcclCall(__func__, [&] {
    requirePointer("comm", comm);
    requirePointer("rankIds", rankIds);
    requirePointer("config", config);
    requirePointer("subComm", subComm);
    requireRankCount("rankNum", rankNum);
    const std::shared_ptr<Communicator> parent = communicatorOf(*comm);
    parent->requireUsable();
    const std::vector<int> members = membersOf(*parent, "rankIds", rankIds, rankNum);
    Communicator::Options options = optionsFor(subCommRankId, rankNum, config);
    options.device = parent->device();
    options.machine = parent->machine();
    if (members[subCommRankId] != parent->rank()) {
      fail(HCCL_E_PARA, "rankIds[subCommRankId] is {}, but must be the caller's rank, {}", members[subCommRankId],
           parent->rank());
    }
    publish(hccl::joinWithin(parent, members, subCommId, options), subComm);
  });
}

HcclResult HcclCommDestroy(HcclComm comm) {
  return hcclCall(__func__, [&] {
    const auto entry = findCommunicator(comm);
    if ((*entry)->isInherited() || !entry.close()) return;
    {
      runtime::Lock lock;
      runtime::workers::resumeIfPaused(lock);
    }
    (*entry)->close(hccl::Call::current(""));
    hccl::closeWindows(**entry);
  });
}

HcclResult HcclCommRegister(HcclComm comm, void* addr, uint64_t size, void** handle, uint32_t flag) {
  return hcclCall(__func__, [&] {
    requirePointer("addr", addr);
    requirePointer("handle", handle);
    if (flag != 0) fail(HCCL_E_PARA, "flag is {}, but must be 0", flag);
    hccl::registerWindow(*communicatorOf(comm), {std::bit_cast<FoothillAddress>(addr), size});
    *handle = addr;
  });
}

HcclResult HcclCommExchangeMem(HcclComm comm, void* handle, uint32_t* peerRanks, uint32_t peerRankNum) {
  return hcclCall(__func__, [&] {
    requirePointer("peerRanks", peerRanks);
    const std::shared_ptr<Communicator> communicator = registeredWith(comm, handle);
    hccl::shareWindow(*communicator, membersOf(*communicator, "peerRanks", peerRanks, peerRankNum));
  });
}

HcclResult HcclCommDeregister(HcclComm comm, void* handle) {
  return hcclCall(__func__, [&] { hccl::closeWindows(*registeredWith(comm, handle)); });
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
  return hcclCall(__func__, [&] {
    requirePointer("rankSize", rankSize);
    *rankSize = communicatorOf(comm)->size();
  });
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return hcclCall(__func__, [&] {
    requirePointer("rank", rank);
    *rank = communicatorOf(comm)->rank();
  });
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
  return hcclCall(__func__, [&] {
    requirePointer("commName", commName);
    std::snprintf(commName, COMM_NAME_MAX_LENGTH, "%s", communicatorOf(comm)->name().c_str());
  });
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
  return hcclCall(__func__, [&] {
    requirePointer("asyncError", asyncError);
    const std::optional<hccl::Failure> failure = communicatorOf(comm)->failure();
    *asyncError = failure ? failure->status : HCCL_SUCCESS;
    if (failure) recordFailure("HcclGetCommAsyncError", failure->text);
  });
}

const char* HcclGetErrorString(HcclResult code) {
  constexpr const char* kTexts[] = {"success",
                                    "an argument is wrong",
                                    "a pointer is null",
                                    "a memory operation failed",
                                    "an internal failure",
                                    "not supported",
                                    "not found",
                                    "not available",
                                    "a system call failed",
                                    "the time ran out",
                                    "a file cannot be opened",
                                    "a TCP connection cannot be made",
                                    "an RDMA connection cannot be made",
                                    "a TCP transfer failed",
                                    "an RDMA transfer failed",
                                    "a call of the runtime failed",
                                    "a call of the driver failed",
                                    "a call of the profiler failed",
                                    "a call of the kernel library failed",
                                    "a network call failed",
                                    "try again",
                                    "another rank failed or left",
                                    "the communicator is suspended",
                                    "a retry failed",
                                    "out of memory"};
  static_assert(std::size(kTexts) == HCCL_E_RESERVED);
  return code >= HCCL_SUCCESS && code < HCCL_E_RESERVED ? kTexts[code] : "an unknown status";
}

HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue) {
  return hcclCall(__func__, [&] {
    requireDeterministicOption(config);
    if (configValue.value < 0 || configValue.value > 3)
      fail(HCCL_E_PARA, "configValue is {}, but must be from 0 to 3", configValue.value);
    deterministicSetting = configValue.value;
  });
}

HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue) {
  return hcclCall(__func__, [&] {
    requireDeterministicOption(config);
    requirePointer("configValue", configValue);
    configValue->value = deterministicSetting;
  });
}

uint32_t HcclGetCommConfigCapability() { return HCCL_COMM_CONFIG_RESERVED; }

HcclResult HcclGroupStart() { return hcclCall(__func__, hccl::startGroup); }

HcclResult HcclGroupEnd() { return hcclCall(__func__, hccl::endGroup); }
