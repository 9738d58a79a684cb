// The worker that runs experts, and is sent tokens by each session of attention.
#include "math/axis.h"
#include "math/indexed.h"
#include "math/routing.h"
#include "ops/workers/schedule.h"

namespace foothill::ops {
namespace {

constexpr int32_t kNoExpert = INT32_MAX;
constexpr int32_t kLeastMaskedExpert = 1'000'000;

// Micro batches that have come, in the form of the context's lists.
struct SentBatches {
  std::vector<int32_t> layers;
  std::vector<int32_t> sessions;
  std::vector<int32_t> microBatches;
  std::vector<int32_t> experts;
};

// What the sessions say of the tokens that they have sent.
class SessionNotices {
 public:
  explicit SessionNotices(Schedule& schedule)
      : schedule_(schedule), all_(schedule.hold("token_info_buf", schedule.ffnNotices)) {}

  // From each group of sessions that has sent, whole, the micro batch so many turns after the polling index.
  SentBatches collect(int64_t turns, int64_t groupSize) const {
    const auto microBatch = static_cast<int32_t>((schedule_.pollingIndex + turns) % schedule_.microBatches);
    SentBatches sent;
    for (int64_t first = 0; first < schedule_.sessions; first += groupSize) {
      const int64_t end = std::min<int64_t>(first + groupSize, schedule_.sessions);
      int64_t flagged = first;
      while (flagged < end && schedule_.attempt.readInts(flagIn(of(flagged, microBatch)))[0] == 1) ++flagged;
      for (int64_t session = first; flagged == end && session < end; ++session) {
        const std::vector<int32_t> notice = schedule_.attempt.readInts(of(session, microBatch));
        sent.layers.push_back(notice[1]);
        sent.sessions.push_back(static_cast<int32_t>(session));
        sent.microBatches.push_back(microBatch);
        sent.experts.insert(sent.experts.end(), notice.begin() + 2, notice.end());
      }
    }
    return sent;
  }

  // The flag goes last, since it lets its session send again.
  void clear(const SentBatches& sent) const {
    const std::vector<int32_t> none(schedule_.choicesInBatch(), kNoExpert);
    const int32_t microBatch = sent.microBatches.front();
    for (const int32_t session : sent.sessions) {
      const DeviceBytes notice = of(session, microBatch);
      schedule_.attempt.writeInts(notice.part(kHeadBytes, notice.size - kHeadBytes), none);
      schedule_.attempt.writeInts(flagIn(notice), {0});
    }
    schedule_.set(&ScheduleFields::pollingIndex, (microBatch + 1) % schedule_.microBatches);
  }

 private:
  static constexpr uint64_t kHeadBytes = 2 * sizeof(int32_t);

  static DeviceBytes flagIn(DeviceBytes notice) { return notice.part(0, sizeof(int32_t)); }
  DeviceBytes of(int64_t session, int64_t microBatch) const {
    return all_.record(session * schedule_.microBatches + microBatch,
                       kHeadBytes + schedule_.choicesInBatch() * sizeof(int32_t));
  }

  Schedule& schedule_;
  DeviceBytes all_;
};

void writeLists(Schedule& schedule, const SentBatches& sent) {
  Attempt& attempt = schedule.attempt;
  attempt.writeInts(schedule.hold("layer_ids_buf", schedule.listedLayers), sent.layers);
  attempt.writeInts(schedule.hold("session_ids_buf", schedule.listedSessions), sent.sessions);
  attempt.writeInts(schedule.hold("micro_batch_ids_buf", schedule.listedMicroBatches), sent.microBatches);
  attempt.writeInts(schedule.hold("expert_ids_buf", schedule.listedExperts), sent.experts);
  schedule.set(&ScheduleFields::listed, static_cast<uint32_t>(sent.sessions.size()));
}

// Less the layers, which nothing here needs.
SentBatches readLists(const Schedule& schedule) {
  if (schedule.listed == 0) return {};
  const auto list = [&](const char* name, ScheduleFields::Buffer buffer, uint64_t numbersEach) {
    return schedule.attempt.readInts(
        schedule.hold(name, buffer).part(0, schedule.listed * numbersEach * sizeof(int32_t)));
  };
  return {{},
          list("session_ids_buf", schedule.listedSessions, 1),
          list("micro_batch_ids_buf", schedule.listedMicroBatches, 1),
          list("expert_ids_buf", schedule.listedExperts, schedule.choicesInBatch())};
}

// Gives each choice the place that it has in a full batch of the largest shape.
struct BatchFetch {
  std::chrono::nanoseconds operator()(Attempt& attempt) const {
    Schedule schedule(attempt, place);
    faultUnlessWithin("micro_batch_size", schedule.tokens, 1, mostTokens);
    faultUnlessWithin("selected_expert_num", schedule.choices, 1, mostChoices);
    if (!waits) {
      faultUnlessWithin("out_num", schedule.listed, 0, mostSessions);
      fetch(schedule, readLists(schedule));
    } else if (schedule.isRunning == 0) {
      fetch(schedule, {});
    } else {
      faultUnlessWithin("session_num", schedule.sessions, 1, mostSessions);
      const SessionNotices notices(schedule);
      const SentBatches sent = notices.collect(0, schedule.sessions);
      if (sent.sessions.empty()) return schedule.pause();
      fetch(schedule, sent);
      notices.clear(sent);
    }
    return Errand::kDone;
  }

  void fetch(const Schedule& schedule, const SentBatches& sent) const {
    Attempt& attempt = schedule.attempt;
    const DeviceBytes workspace = attempt.workspace();
    const DeviceBytes window =
        sent.sessions.empty() ? DeviceBytes{} : schedule.hold("token_data_buf", schedule.ffnTokens);
    std::vector<int32_t> placed(mostSessions * mostTokens * mostChoices, kNoExpert);
    for (uint64_t index = 0; index < sent.experts.size(); ++index) {
      if (sent.experts[index] >= kLeastMaskedExpert) continue;
      const uint64_t entry = index / schedule.choicesInBatch();
      const uint64_t choice = index % schedule.choicesInBatch();
      faultUnlessWithin("expert id", sent.experts[index], 0, expertCount - 1);
      faultUnlessWithin("session id", sent.sessions[entry], 0, schedule.sessions - 1);
      faultUnlessWithin("micro batch id", sent.microBatches[entry], 0, schedule.microBatches - 1);
      const uint64_t batch =
          static_cast<uint64_t>(sent.sessions[entry]) * schedule.microBatches + sent.microBatches[entry];
      const DeviceBytes token = window.record(batch * schedule.choicesInBatch() + choice, schedule.ffnTokenBytes);
      const uint64_t row = (entry * mostTokens + choice / schedule.choices) * mostChoices + choice % schedule.choices;
      const uint64_t rowBytes = rows.bytes / placed.size();
      placed[row] = sent.experts[index];
      attempt.copy(rows.in(workspace).record(row, rowBytes), token.part(0, rowBytes));
      if (hasScales) attempt.copy(scales.in(workspace).record(row, sizeof(float)), token.part(rowBytes, sizeof(float)));
    }
    attempt.writeInts(experts.in(workspace), placed);
    attempt.writeInts(sessions.in(workspace), sent.sessions);
    attempt.writeInts(microBatches.in(workspace), sent.microBatches);
  }

  SchedulePlace place;
  bool waits;
  bool hasScales;
  int64_t expertCount;
  int64_t mostSessions;
  int64_t mostTokens;
  int64_t mostChoices;
  Delivery rows;
  Delivery scales;
  Delivery experts;
  Delivery sessions;
  Delivery microBatches;
};

// [experts, 2]: those that have tokens, with their counts, and then zeros.
Value busyExperts(Value counts) {
  const Compacted busy = compact(counts > 0);
  const Value pairs = concat({unsqueeze(busy.places, 1), unsqueeze(selectAlong(counts, 0, busy.places), 1)}, 1);
  return where(iotaAlong(*counts.graph, pairs.shape(), 0) < busy.count, pairs, 0);
}

}  // namespace

extern constexpr Rules aclnnInplaceFfnWorkerSchedulerRules{
    kExact,
    {rule::dtypes("scheduleContextRef", {DType::kI8}), rule::rank("scheduleContextRef", 1),
     rule::extent("scheduleContextRef", 0, kScheduleBytes, kScheduleBytes), rule::range("syncGroupSize", 1),
     rule::oneOf("executeMode", {0})}};
void aclnnInplaceFfnWorkerScheduler(Errand& errand, Output scheduleContextRef, int32_t syncGroupSize,
                                    int32_t /*executeMode*/) {
  errand.attempt = [place = SchedulePlace(scheduleContextRef), syncGroupSize](Attempt& attempt) {
    Schedule schedule(attempt, place);
    if (schedule.isRunning == 0) return Errand::kDone;
    const SessionNotices notices(schedule);
    for (int64_t turns = 0; turns < schedule.microBatches; ++turns) {
      const SentBatches sent = notices.collect(turns, syncGroupSize);
      if (sent.sessions.empty()) continue;
      writeLists(schedule, sent);
      notices.clear(sent);
      return Errand::kDone;
    }
    return schedule.pause();
  };
}

extern constexpr Rules aclnnFfnWorkerBatchingRules{
    kExact,
    {rule::dtypes("scheduleContext", {DType::kI8}), rule::dtypes("y", {DType::kF16, DType::kBF16, DType::kI8}),
     rule::dtypes("sessionIds microBatchIds tokenIds expertOffsets", {DType::kI32}),
     rule::dtypes("groupList actualTokenNum", {DType::kI64}), rule::dtypes("dynamicScale", {DType::kF32}),
     rule::rank("scheduleContext", 1), rule::extent("scheduleContext", 0, kScheduleBytes, kScheduleBytes),
     rule::range("expertNum", 1, kLeastMaskedExpert), rule::length("maxOutShape", 4, 4),
     rule::range("maxOutShape", 1, kMostInSchedule), rule::oneOf("tokenDtype", {0, 1, 2}),
     rule::oneOf("needSchedule", {0, 1}), rule::oneOf("layerNum", {0})}};
void aclnnFfnWorkerBatching(Errand& errand, Input scheduleContext, int64_t expertNum, IntArray maxOutShape,
                            int64_t tokenDtype, int64_t needSchedule, int64_t /*layerNum*/, Output y, Output groupList,
                            Output sessionIds, Output microBatchIds, Output tokenIds, Output expertOffsets,
                            Output dynamicScale, Output actualTokenNum) {
  constexpr DType kTokenDTypes[] = {DType::kF16, DType::kBF16, DType::kI8};
  const Shape largest{maxOutShape[0], maxOutShape[1], maxOutShape[2]};
  const Shape line{elementCount(largest)};
  require::dtypeIn({kTokenDTypes[tokenDtype]}, y);
  require::shapeIs(y, Shape{line[0], maxOutShape[3]});
  require::shapeIs(groupList, Shape{expertNum, 2});
  for (const Operand* each : {&sessionIds, &microBatchIds, &tokenIds, &expertOffsets, &dynamicScale}) {
    require::shapeIs(*each, line);
  }
  require::shapeIs(actualTokenNum, Shape{1});

  const BatchFetch fetch{.place = SchedulePlace(scheduleContext),
                         .waits = needSchedule == 1,
                         .hasScales = y.dtype() == DType::kI8,
                         .expertCount = expertNum,
                         .mostSessions = largest[0],
                         .mostTokens = largest[1],
                         .mostChoices = largest[2],
                         .rows = errand.deliver(y.dtype(), y.shape()),
                         .scales = errand.deliver(DType::kF32, line),
                         .experts = errand.deliver(DType::kI32, line),
                         .sessions = errand.deliver(DType::kI32, Shape{largest[0]}),
                         .microBatches = errand.deliver(DType::kI32, Shape{largest[0]})};
  errand.attempt = fetch;

  Graph& g = errand.graph;
  const Routes routes = routesTo(fetch.experts.value, 0, expertNum);
  const Value choices = routes.choiceOfRow;
  const Value entries = tokensOf(choices, largest[1] * largest[2]);
  g.store(rowsOrZeros(fetch.rows.value, choices), y);
  g.store(busyExperts(routes.counts), groupList);
  g.store(rowsOrZeros(fetch.sessions.value, entries), sessionIds);
  g.store(rowsOrZeros(fetch.microBatches.value, entries), microBatchIds);
  g.store(coordinateOf(maximum(choices, 0), largest, 1), tokenIds);
  g.store(coordinateOf(maximum(choices, 0), largest, 2), expertOffsets);
  g.store(fetch.hasScales ? rowsOrZeros(fetch.scales.value, choices) : g.constant(0, DType::kF32), dynamicScale);
  g.store(slice(routes.ends, 0, expertNum - 1, 1), actualTokenNum);
}

}  // namespace foothill::ops
