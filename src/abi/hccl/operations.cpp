#include "abi/hccl/entry.h"
#include "hccl/operations/collectives.h"
#include "hccl/operations/group.h"

using namespace foothill;
using hccl::Buffer;
using hccl::Call;
using hccl::ElementType;
using hccl::elementType;
using hccl::Target;

namespace {

using Counts = Buffer::Counts;

template <class Body>
HcclResult onTarget(const char* call, HcclComm comm, aclrtStream stream, Body body) {
  return abi::hcclCall(call, [&] { body(Target(abi::communicatorOf(comm), stream)); });
}

Counts readCounts(const char* name, const void* array, size_t length) {
  abi::requirePointer(name, array);
  Counts counts(length);
  std::memcpy(counts.data(), array, length * sizeof(uint64_t));
  return counts;
}

std::string listCounts(const Counts& counts, size_t mostShown = SIZE_MAX) {
  std::string text;
  for (size_t i = 0; i < std::min(counts.size(), mostShown); ++i) text += format("{}{}", i > 0 ? ", " : "", counts[i]);
  return format("[{}{}]", text, counts.size() > mostShown ? ", ..." : "");
}

std::string showCounts(const Counts& counts) { return listCounts(counts, 8); }

void requireOwnEntry(const char* name, uint64_t count, const char* arrayName, const Counts& counts, int rank) {
  if (count != counts[rank])
    fail(HCCL_E_PARA, "{} is {}, but must equal {}[{}], which is {}", name, count, arrayName, rank, counts[rank]);
}

hccl::Transfer transferOf(const Target& target, const char* bufferName, const char* rankName,
                          const HcclSendRecvItem& item) {
  if (item.sendRecvType != HCCL_SEND && item.sendRecvType != HCCL_RECV) {
    fail(HCCL_E_PARA, "sendRecvType is {}, but must be HCCL_SEND or HCCL_RECV", static_cast<int>(item.sendRecvType));
  }
  const bool sends = item.sendRecvType == HCCL_SEND;
  const int peer = target.requireRank(rankName, item.remoteRank);
  const ElementType type = elementType("dataType", item.dataType);
  return {Call::current(format("count {}, {}, {} rank {}", item.count, type.name, sends ? "to" : "from", peer)), peer,
          sends, type, Buffer(bufferName, item.buf, type, {item.count})};
}

void transferOne(const Target& target, const char* bufferName, const char* rankName, const HcclSendRecvItem& item) {
  const hccl::Transfer transfer = transferOf(target, bufferName, rankName, item);
  hccl::submit(target, transfer.call, {transfer});
}

}  // namespace

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const Call call = Call::current("");
    hccl::submit(hccl::barrier(target, call, call.text));
  });
}

HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const hccl::Reduction reduction = hccl::reductionOf(op, type);
    const Call call = Call::current(format("count {}, {}, {}", count, type.name, reduction.name));
    hccl::submit(hccl::allReduce(target, call, call.text, {"sendBuf", sendBuf, type, {count}},
                                 {"recvBuf", recvBuf, type, {count}}, type, reduction.combine));
  });
}

HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const hccl::Reduction reduction = hccl::reductionOf(op, type);
    const int rootRank = target.requireRank("root", root);
    const Call call = Call::current(format("count {}, {}, {}, root {}", count, type.name, reduction.name, root));
    const Buffer to = target.rank() == rootRank ? Buffer("recvBuf", recvBuf, type, {count}) : Buffer();
    hccl::submit(
        hccl::reduce(target, call, {"sendBuf", sendBuf, type, {count}}, to, type, reduction.combine, rootRank));
  });
}

HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, HcclReduceOp op,
                             HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const hccl::Reduction reduction = hccl::reductionOf(op, type);
    const Call call = Call::current(format("recvCount {}, {}, {}", recvCount, type.name, reduction.name));
    hccl::submit(hccl::reduceScatter(target, call, call.text,
                                     {"sendBuf", sendBuf, type, Counts(target.size(), recvCount)},
                                     {"recvBuf", recvBuf, type, {recvCount}}, type, reduction.combine));
  });
}

HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls, void* recvBuf,
                              uint64_t recvCount, HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const hccl::Reduction reduction = hccl::reductionOf(op, type);
    const Counts counts = readCounts("sendCounts", sendCounts, target.size());
    requireOwnEntry("recvCount", recvCount, "sendCounts", counts, target.rank());
    const Buffer from("sendBuf", sendBuf, type, counts, readCounts("sendDispls", sendDispls, target.size()));
    const Call call = Call::current(format("sendCounts {}, {}, {}", showCounts(counts), type.name, reduction.name));
    hccl::submit(hccl::reduceScatter(target, call, call.text + listCounts(counts), from,
                                     {"recvBuf", recvBuf, type, {recvCount}}, type, reduction.combine));
  });
}

HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root, HcclComm comm,
                         aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const int rootRank = target.requireRank("root", root);
    const Call call = Call::current(format("count {}, {}, root {}", count, type.name, root));
    hccl::submit(hccl::broadcast(target, call, {"buf", buf, type, {count}}, rootRank));
  });
}

HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, uint32_t root,
                       HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const int rootRank = target.requireRank("root", root);
    const Call call = Call::current(format("recvCount {}, {}, root {}", recvCount, type.name, root));
    const Buffer from =
        target.rank() == rootRank ? Buffer("sendBuf", sendBuf, type, Counts(target.size(), recvCount)) : Buffer();
    hccl::submit(hccl::scatter(target, call, from, {"recvBuf", recvBuf, type, {recvCount}}, rootRank));
  });
}

HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType, HcclComm comm,
                         aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const Call call = Call::current(format("sendCount {}, {}", sendCount, type.name));
    hccl::submit(hccl::allGather(target, call, call.text, {"sendBuf", sendBuf, type, {sendCount}},
                                 {"recvBuf", recvBuf, type, Counts(target.size(), sendCount)}));
  });
}

HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                          const void* recvDispls, HcclDataType dataType, HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType type = elementType("dataType", dataType);
    const Counts counts = readCounts("recvCounts", recvCounts, target.size());
    requireOwnEntry("sendCount", sendCount, "recvCounts", counts, target.rank());
    const Buffer to("recvBuf", recvBuf, type, counts, readCounts("recvDispls", recvDispls, target.size()));
    const Call call = Call::current(format("recvCounts {}, {}", showCounts(counts), type.name));
    hccl::submit(
        hccl::allGather(target, call, call.text + listCounts(counts), {"sendBuf", sendBuf, type, {sendCount}}, to));
  });
}

HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType, const void* recvBuf,
                        uint64_t recvCount, HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType sent = elementType("sendType", sendType);
    const ElementType received = elementType("recvType", recvType);
    if (sendCount != recvCount || sendType != recvType) {
      fail(HCCL_E_PARA, "sendCount and sendType are {} and {}, but must equal recvCount and recvType, {} and {}",
           sendCount, sent.name, recvCount, received.name);
    }
    const Counts counts(target.size(), sendCount);
    const Call call = Call::current(format("sendCount {}, {}", sendCount, sent.name));
    hccl::submit(hccl::allToAll(target, call, call.text, {"sendBuf", sendBuf, sent, counts},
                                {"recvBuf", recvBuf, received, counts}));
  });
}

HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls, HcclDataType sendType,
                         const void* recvBuf, const void* recvCounts, const void* rdispls, HcclDataType recvType,
                         HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType sent = elementType("sendType", sendType);
    const ElementType received = elementType("recvType", recvType);
    const Counts outgoing = readCounts("sendCounts", sendCounts, target.size());
    const Counts incoming = readCounts("recvCounts", recvCounts, target.size());
    const Buffer from("sendBuf", sendBuf, sent, outgoing, readCounts("sdispls", sdispls, target.size()));
    const Buffer to("recvBuf", recvBuf, received, incoming, readCounts("rdispls", rdispls, target.size()));
    const Call call = Call::current(format("sendCounts {}, {}, recvCounts {}, {}", showCounts(outgoing), sent.name,
                                           showCounts(incoming), received.name));
    hccl::submit(hccl::allToAll(target, call, format("{} {} {}", call.name, sent.name, received.name), from, to));
  });
}

HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType, const void* recvBuf,
                          HcclDataType recvType, HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    const ElementType sent = elementType("sendType", sendType);
    const ElementType received = elementType("recvType", recvType);
    const size_t size = target.size();
    const Counts matrix = readCounts("sendCountMatrix", sendCountMatrix, size * size);
    Counts outgoing(size);
    Counts incoming(size);
    for (size_t peer = 0; peer < size; ++peer) {
      outgoing[peer] = matrix[target.rank() * size + peer];
      incoming[peer] = matrix[peer * size + target.rank()];
    }
    const Call call = Call::current(format("sendCountMatrix {}, {}, {}", showCounts(matrix), sent.name, received.name));
    hccl::submit(hccl::allToAll(target, call, call.text + listCounts(matrix), {"sendBuf", sendBuf, sent, outgoing},
                                {"recvBuf", recvBuf, received, incoming}));
  });
}

HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank, HcclComm comm,
                    aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    transferOne(target, "sendBuf", "destRank", {HCCL_SEND, sendBuf, count, dataType, destRank});
  });
}

HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank, HcclComm comm,
                    aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    transferOne(target, "recvBuf", "srcRank", {HCCL_RECV, recvBuf, count, dataType, srcRank});
  });
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm, aclrtStream stream) {
  return onTarget(__func__, comm, stream, [&](const Target& target) {
    abi::requirePointer("sendRecvInfo", sendRecvInfo);
    std::vector<hccl::Transfer> transfers;
    transfers.reserve(itemNum);
    for (uint32_t i = 0; i < itemNum; ++i)
      transfers.push_back(transferOf(target, "buf", "remoteRank", sendRecvInfo[i]));
    hccl::submit(target, Call::current(format("{} items", itemNum)), std::move(transfers));
  });
}
