#include <cmath>
#include <numeric>

#include "tests/hccl/ranks.h"

namespace foothill::test {
namespace {

using Ints = std::vector<int32_t>;
constexpr HcclDataType kInt32 = HCCL_DATA_TYPE_INT32;
constexpr int32_t kUntouched = -7;

// Elements `first` onwards of the endless vector that is each rank's input.
Ints inputOf(uint32_t rank, uint64_t count, uint64_t first = 0) {
  Ints values(count);
  std::iota(values.begin(), values.end(), static_cast<int32_t>(uint64_t{1000} * rank + first));
  return values;
}

Ints sumOfInputs(uint32_t size, uint64_t count, uint64_t first = 0) {
  Ints values(count);
  for (uint64_t i = 0; i < count; ++i)
    values[i] = static_cast<int32_t>(uint64_t{500} * size * (size - 1) + size * (first + i));
  return values;
}

void place(Ints& whole, uint64_t first, const Ints& part) { std::copy(part.begin(), part.end(), whole.data() + first); }

void checkEvenCollectives(Rank& rank, uint64_t count, bool inPlace) {
  SCOPED_TRACE(testing::Message() << "count " << count << (inPlace ? ", in place" : ""));
  const uint32_t root = rank.size - 1;
  const uint64_t total = count * rank.size;
  const uint64_t own = count * rank.id;
  const Ints input = inputOf(rank.id, total);
  int32_t* from = nullptr;
  int32_t* to = nullptr;
  const auto renew = [&] {
    from = rank.upload(input);
    to = inPlace ? from : rank.upload(Ints(total, kUntouched));
  };
  const auto expectResult = [&](const char* name, const int32_t* memory, const Ints& wanted) {
    EXPECT_EQ(rank.download(memory, wanted.size()), wanted) << name;
    EXPECT_TRUE(inPlace || rank.download(from, total) == input) << name << " changed its input";
    renew();
  };
  renew();

  must(HcclAllReduce(from, to, total, kInt32, HCCL_REDUCE_SUM, rank.comm, rank.stream));
  expectResult("AllReduce", to, sumOfInputs(rank.size, total));

  must(HcclReduce(from, to, total, kInt32, HCCL_REDUCE_SUM, root, rank.comm, rank.stream));
  expectResult("Reduce", to,
               rank.id == root ? sumOfInputs(rank.size, total)
               : inPlace       ? input
                               : Ints(total, kUntouched));

  must(HcclReduceScatter(from, to + own, count, kInt32, HCCL_REDUCE_SUM, rank.comm, rank.stream));
  expectResult("ReduceScatter", to + own, sumOfInputs(rank.size, count, own));

  int32_t* const shared = rank.id == root ? from : to;
  must(HcclBroadcast(shared, total, kInt32, root, rank.comm, rank.stream));
  expectResult("Broadcast", shared, inputOf(root, total));

  must(HcclScatter(rank.id == root ? from : nullptr, to, count, kInt32, root, rank.comm, rank.stream));
  expectResult("Scatter", to, inputOf(root, count, own));

  Ints wanted(total);
  for (uint32_t peer = 0; peer < rank.size; ++peer) place(wanted, peer * count, inputOf(peer, count, peer * count));
  must(HcclAllGather(from + own, to, count, kInt32, rank.comm, rank.stream));
  expectResult("AllGather", to, wanted);

  for (uint32_t peer = 0; peer < rank.size; ++peer) place(wanted, peer * count, inputOf(peer, count, own));
  must(HcclAlltoAll(from, count, kInt32, to, count, kInt32, rank.comm, rank.stream));
  expectResult("AlltoAll", to, wanted);
}

// The parts are in reverse order with gaps between them, and some are empty.
void checkUnevenCollectives(Rank& rank) {
  const uint32_t size = rank.size;
  const uint64_t room = uint64_t{5} * size;
  const auto sent = [](uint32_t from, uint32_t to) -> uint64_t { return (2 * from + to + 1) % 4; };
  Counts places(size);
  Counts counts(size);
  Counts outgoing(size);
  Counts incoming(size);
  Counts matrix;
  for (uint32_t peer = 0; peer < size; ++peer) {
    places[peer] = uint64_t{5} * (size - 1 - peer);
    counts[peer] = (peer + 2) % 3;
    outgoing[peer] = sent(rank.id, peer);
    incoming[peer] = sent(peer, rank.id);
    for (uint32_t to = 0; to < size; ++to) matrix.push_back(sent(peer, to));
  }
  int32_t* from = rank.upload(inputOf(rank.id, room));
  const Ints blank(room, kUntouched);

  Ints wanted = blank;
  int32_t* to = rank.upload(blank);
  for (uint32_t peer = 0; peer < size; ++peer) place(wanted, places[peer], inputOf(peer, counts[peer]));
  must(HcclAllGatherV(from, counts[rank.id], to, counts.data(), places.data(), kInt32, rank.comm, rank.stream));
  EXPECT_EQ(rank.download(to, room), wanted) << "AllGatherV";

  to = rank.upload(wanted = blank);
  place(wanted, 0, sumOfInputs(size, counts[rank.id], places[rank.id]));
  must(HcclReduceScatterV(from, counts.data(), places.data(), to, counts[rank.id], kInt32, HCCL_REDUCE_SUM, rank.comm,
                          rank.stream));
  EXPECT_EQ(rank.download(to, room), wanted) << "ReduceScatterV";

  to = rank.upload(wanted = blank);
  for (uint32_t peer = 0; peer < size; ++peer)
    place(wanted, places[peer], inputOf(peer, incoming[peer], places[rank.id]));
  must(HcclAlltoAllV(from, outgoing.data(), places.data(), kInt32, to, incoming.data(), places.data(), kInt32,
                     rank.comm, rank.stream));
  EXPECT_EQ(rank.download(to, room), wanted) << "AlltoAllV";

  to = rank.upload(wanted = blank);
  for (uint64_t peer = 0, filled = 0; peer < size; filled += incoming[peer++]) {
    const uint64_t* row = &matrix[peer * size];
    place(wanted, filled, inputOf(peer, incoming[peer], std::accumulate(row, row + rank.id, uint64_t{0})));
  }
  must(HcclAlltoAllVC(from, matrix.data(), kInt32, to, kInt32, rank.comm, rank.stream));
  EXPECT_EQ(rank.download(to, room), wanted) << "AlltoAllVC";

  const Counts zeros(size);
  must(HcclAlltoAllV(nullptr, zeros.data(), zeros.data(), kInt32, nullptr, zeros.data(), zeros.data(), kInt32,
                     rank.comm, rank.stream));
  must(HcclAllReduce(nullptr, nullptr, 0, kInt32, HCCL_REDUCE_SUM, rank.comm, rank.stream));
  must(aclrtSynchronizeStream(rank.stream));
}

// Every rank sends first, which only a batch or a group allows. One rank alone is its own neighbour.
void checkRing(Rank& rank) {
  const uint32_t next = (rank.id + 1) % rank.size;
  const uint32_t previous = (rank.id + rank.size - 1) % rank.size;
  int32_t* data = rank.upload(inputOf(rank.id, 9));
  HcclSendRecvItem items[] = {{HCCL_SEND, data, 9, kInt32, next}, {HCCL_RECV, data, 9, kInt32, previous}};
  must(HcclBatchSendRecv(items, 2, rank.comm, rank.stream));
  EXPECT_EQ(rank.download(data, 9), inputOf(previous, 9));

  items[0].count = items[1].count = 0;
  must(HcclBatchSendRecv(items, 2, rank.comm, rank.stream));

  int32_t* back = rank.upload(Ints(9));
  must(HcclGroupStart());
  must(HcclSend(data, 4, kInt32, previous, rank.comm, rank.stream));
  must(HcclGroupStart());
  must(HcclSend(data + 4, 5, kInt32, previous, rank.comm, rank.stream));
  must(HcclGroupEnd());
  must(HcclBarrier(rank.comm, rank.stream));
  must(HcclRecv(back, 4, kInt32, next, rank.comm, rank.stream));
  must(HcclRecv(back + 4, 5, kInt32, next, rank.comm, rank.stream));
  must(HcclGroupEnd());
  EXPECT_EQ(rank.download(back, 9), inputOf(rank.id, 9));
}

void checkEverything(Rank& rank) {
  rank.join();
  uint32_t id = 99;
  uint32_t size = 99;
  must(HcclGetRankId(rank.comm, &id));
  must(HcclGetRankSize(rank.comm, &size));
  EXPECT_EQ(id, rank.id);
  EXPECT_EQ(size, rank.size);
  for (const uint64_t count : {0, 1, 37}) {
    for (const bool inPlace : {false, true}) checkEvenCollectives(rank, count, inPlace);
  }
  checkUnevenCollectives(rank);
  checkRing(rank);
}

TEST(Collectives, AcrossProcesses) {
  for (const uint32_t size : {1, 2, 3, 8}) onRanks(size, {}, checkEverything);
}

TEST(Collectives, AcrossThreads) { onThreads(3, {}, checkEverything); }

TEST(Collectives, InCheckingModeWithNoReport) {
  for (const Ending& ending : runRanks(3, {"FOOTHILL_CHECK=1"}, checkEverything)) {
    EXPECT_EQ(ending.status, 0);
    EXPECT_EQ(ending.output, "");
  }
}

TEST(Collectives, OnABackendFromOutside) { onRanks(2, {"FOOTHILL_BACKEND=" TOY_BACKEND}, checkEverything); }

TEST(Collectives, LargerThanTheSocketsBuffers) {
  onRanks(3, {}, [](Rank& rank) {
    rank.join();
    checkEvenCollectives(rank, 700001, true);
  });
}

// `inputs` has an element for each of three ranks, and `wanted` one for each of SUM, PROD, MAX and MIN.
template <class T>
void checkReductions(Rank& rank, HcclDataType type, const std::vector<T>& inputs, const std::vector<T>& wanted) {
  constexpr size_t kCount = 211;
  T* from = rank.upload(std::vector<T>(kCount, inputs[rank.id]));
  T* to = rank.upload(std::vector<T>(kCount));
  for (const HcclReduceOp op : {HCCL_REDUCE_SUM, HCCL_REDUCE_PROD, HCCL_REDUCE_MAX, HCCL_REDUCE_MIN}) {
    must(HcclAllReduce(from, to, kCount, type, op, rank.comm, rank.stream));
    EXPECT_EQ(rank.download(to, kCount), std::vector<T>(kCount, wanted[op])) << "type " << type << ", op " << op;
  }
}

TEST(Reductions, OfEveryType) {
  onRanks(3, {}, [](Rank& rank) {
    rank.join();
    constexpr int64_t kBig = (int64_t{1} << 53) + 1;
    checkReductions<int8_t>(rank, HCCL_DATA_TYPE_INT8, {100, -3, 50}, {-109, 104, 100, -3});
    checkReductions<int16_t>(rank, HCCL_DATA_TYPE_INT16, {300, -3, 5}, {302, -4500, 300, -3});
    checkReductions<int32_t>(rank, HCCL_DATA_TYPE_INT32, {70000, -3, 5}, {70002, -1050000, 70000, -3});
    checkReductions<int64_t>(rank, HCCL_DATA_TYPE_INT64, {kBig, -3, 5}, {kBig + 2, -15 * kBig, kBig, -3});
    checkReductions<uint8_t>(rank, HCCL_DATA_TYPE_UINT8, {200, 3, 100}, {47, 96, 200, 3});
    checkReductions<uint16_t>(rank, HCCL_DATA_TYPE_UINT16, {65535, 3, 5}, {7, 65521, 65535, 3});
    checkReductions<uint32_t>(rank, HCCL_DATA_TYPE_UINT32, {UINT32_MAX, 3, 5}, {7, UINT32_MAX - 14, UINT32_MAX, 3});
    checkReductions<uint64_t>(rank, HCCL_DATA_TYPE_UINT64, {UINT64_MAX, 3, 5}, {7, UINT64_MAX - 14, UINT64_MAX, 3});
    // -1.5, -4 and 0.5 give -5, 3, 0.5 and -4.
    checkReductions<float>(rank, HCCL_DATA_TYPE_FP32, {-1.5, -4, 0.5}, {-5, 3, 0.5, -4});
    checkReductions<double>(rank, HCCL_DATA_TYPE_FP64, {-1.5, -4, 0.5}, {-5, 3, 0.5, -4});
    checkReductions<uint16_t>(rank, HCCL_DATA_TYPE_FP16, {0xBE00, 0xC400, 0x3800}, {0xC500, 0x4200, 0x3800, 0xC400});
    checkReductions<uint16_t>(rank, HCCL_DATA_TYPE_BFP16, {0xBFC0, 0xC080, 0x3F00}, {0xC0A0, 0x4040, 0x3F00, 0xC080});

    for (const HcclReduceOp op : {HCCL_REDUCE_MAX, HCCL_REDUCE_MIN}) {
      std::vector<float> values{INFINITY, -INFINITY, 1};
      values[rank.id] = rank.id == 1 ? -NAN : NAN;
      float* data = rank.upload(values);
      must(HcclAllReduce(data, data, 3, HCCL_DATA_TYPE_FP32, op, rank.comm, rank.stream));
      for (const float value : rank.download(data, 3)) EXPECT_TRUE(std::isnan(value));
    }
  });
}

TEST(Transfers, ABatchMeetsSingleCallsThatDependOnEachOther) {
  onRanks(3, {}, [](Rank& rank) {
    rank.join();
    int32_t* data = rank.upload(inputOf(rank.id, 6));
    if (rank.id == 0) {
      HcclSendRecvItem items[] = {{HCCL_RECV, data + 3, 3, kInt32, 2}, {HCCL_SEND, data, 3, kInt32, 1}};
      must(HcclBatchSendRecv(items, 2, rank.comm, rank.stream));
      EXPECT_EQ(rank.download(data, 6), (Ints{0, 1, 2, 0, 1, 2}));
    } else {
      must(HcclRecv(data, 3, kInt32, rank.id - 1, rank.comm, rank.stream));
      must(HcclSend(data, 3, kInt32, (rank.id + 1) % 3, rank.comm, rank.stream));
    }
  });
}

}  // namespace
}  // namespace foothill::test
