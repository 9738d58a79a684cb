#include "tests/hccl/ranks.h"

namespace foothill::test {
namespace {

// Each call has one buffer that is too short.
void overrunEachBuffer(Rank& rank) {
  constexpr uint64_t kCount = 256;
  constexpr HcclDataType kType = HCCL_DATA_TYPE_FP32;
  constexpr HcclReduceOp kSum = HCCL_REDUCE_SUM;
  rank.join();
  HcclComm comm = rank.comm;
  aclrtStream stream = rank.stream;
  float* small = rank.upload(std::vector<float>(kCount / 4));  // as if the count were in bytes
  float* part = rank.upload(std::vector<float>(kCount));       // room for only one rank's
  float* large = rank.upload(std::vector<float>(2 * kCount));
  const uint32_t peer = 1 - rank.id;
  const uint64_t counts[] = {kCount, kCount, kCount, kCount};
  const uint64_t places[] = {0, kCount};
  const uint64_t ones[] = {1, 1};
  const auto placeOfLarge = static_cast<uint64_t>(std::abs(large - small));
  const uint64_t intoAnother[] = {0, placeOfLarge};
  const auto refused = [](int status, const char* name) { expectFailure(status, HCCL_E_PARA, {name, "needs"}); };

  refused(HcclAllReduce(small, large, kCount, kType, kSum, comm, stream), "sendBuf");
  refused(HcclAllReduce(large, small, kCount, kType, kSum, comm, stream), "recvBuf");
  refused(HcclAllReduce(part + 64, large, kCount, kType, kSum, comm, stream), "sendBuf");
  refused(HcclReduce(small, large, kCount, kType, kSum, 0, comm, stream), "sendBuf");
  refused(HcclReduce(large, small, kCount, kType, kSum, rank.id, comm, stream), "recvBuf");
  refused(HcclReduceScatter(part, large, kCount, kType, kSum, comm, stream), "sendBuf");
  refused(HcclReduceScatter(large, small, kCount, kType, kSum, comm, stream), "recvBuf");
  refused(HcclReduceScatterV(part, counts, places, large, kCount, kType, kSum, comm, stream), "sendBuf");
  refused(HcclReduceScatterV(large, counts, places, small, kCount, kType, kSum, comm, stream), "recvBuf");
  refused(HcclBroadcast(small, kCount, kType, 0, comm, stream), "buf");
  refused(HcclScatter(part, large, kCount, kType, rank.id, comm, stream), "sendBuf");
  refused(HcclScatter(large, small, kCount, kType, 0, comm, stream), "recvBuf");
  refused(HcclAllGather(small, large, kCount, kType, comm, stream), "sendBuf");
  refused(HcclAllGather(large, part, kCount, kType, comm, stream), "recvBuf");
  refused(HcclAllGatherV(small, kCount, large, counts, places, kType, comm, stream), "sendBuf");
  refused(HcclAllGatherV(large, 1, small, ones, places, kType, comm, stream), "recvBuf");
  refused(HcclAlltoAll(part, kCount, kType, large, kCount, kType, comm, stream), "sendBuf");
  refused(HcclAlltoAll(large, kCount, kType, part, kCount, kType, comm, stream), "recvBuf");
  refused(HcclAlltoAllV(small, ones, places, kType, large, ones, places, kType, comm, stream), "sendBuf");
  refused(HcclAlltoAllV(large, ones, places, kType, small, ones, places, kType, comm, stream), "recvBuf");
  EXPECT_EQ(HcclAlltoAllV(std::min(small, large), ones, intoAnother, kType, large, ones, places, kType, comm, stream),
            HCCL_E_PARA);
  refused(HcclAlltoAllVC(part, counts, kType, large, kType, comm, stream), "sendBuf");
  refused(HcclAlltoAllVC(large, counts, kType, part, kType, comm, stream), "recvBuf");
  refused(HcclSend(small, kCount, kType, peer, comm, stream), "sendBuf");
  HcclSendRecvItem items[] = {{HCCL_SEND, large, kCount, kType, peer}, {HCCL_RECV, small, kCount, kType, peer}};
  refused(HcclBatchSendRecv(items, 2, comm, stream), "buf");
  must(HcclGroupStart());
  refused(HcclRecv(small, kCount, kType, peer, comm, stream), "recvBuf");
  must(HcclGroupEnd());

  float onHost = 0;
  void* freed = nullptr;
  must(aclrtMalloc(&freed, 4, ACL_MEM_MALLOC_HUGE_FIRST));
  must(aclrtFree(freed));
  for (void* memory : {static_cast<void*>(&onHost), freed})
    expectFailure(HcclBroadcast(memory, 1, kType, 0, comm, stream), HCCL_E_PARA, {"buf", "live"});
  EXPECT_EQ(totalOver(rank, comm, 1 + rank.id), 3);
}

TEST(Buffers, ThatAreTooShortAreRefusedAndTheCommunicatorGoesOn) {
  for (const char* setting : {"FOOTHILL_CHECK=0", "FOOTHILL_CHECK=warn", "FOOTHILL_BACKEND=" TOY_BACKEND})
    onRanks(2, {setting}, overrunEachBuffer);
}

}  // namespace
}  // namespace foothill::test
