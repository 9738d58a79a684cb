#include <unistd.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

constexpr aclError kUnsupported = ACL_ERROR_RT_FEATURE_NOT_SUPPORT;

TEST(Events, EveryKindJoinsStreams) {
  for (const Event& event : {Event(), Event::withFlag(), Event::ex()}) {
    const Floats x{2};
    const Floats y{0};
    const Floats z{0};
    const Lane producer;
    const Lane first;
    const Lane second;
    Gate gate(producer);
    producer.mul(x, x, x);
    MUST(aclrtRecordEvent(event, producer));
    MUST(aclrtStreamWaitEvent(first, event));
    MUST(aclrtStreamWaitEvent(second, event));
    first.mul(x, x, y);
    second.mul(x, x, z);
    EXPECT_FALSE(event.isComplete());
    EXPECT_FALSE(first.isDone());
    EXPECT_FAILS(aclrtSynchronizeEventWithTimeout(event, 1), ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, "1 ms");
    gate.open();
    pollUntil([&] { return event.isComplete(); });
    EXPECT_EQ(x.read(), Values{4});
    MUST(aclrtSynchronizeDevice());
    EXPECT_EQ(y.read(), Values{16});
    EXPECT_EQ(z.read(), Values{16});
  }
}

TEST(Events, BeforeAnyRecord) {
  const Lane lane;
  const Event ex = Event::ex();
  EXPECT_FALSE(Event().isComplete());
  EXPECT_FALSE(Event::withFlag().isComplete());
  EXPECT_TRUE(ex.isComplete());
  MUST(aclrtSynchronizeEvent(Event()));
  MUST(aclrtStreamWaitEvent(lane, ex));
  EXPECT_TRUE(lane.isDone());
}

TEST(Events, APlainOneMustBeRecordedBeforeAWait) {
  makesAMistake();
  EXPECT_FAILS(aclrtStreamWaitEvent(testStream(), Event()), ACL_ERROR_RT_PARAM_INVALID, "never recorded");
}

TEST(Events, AFlaggedOneStaysSignalledUntilReset) {
  const Lane producer;
  const Lane consumer;
  const Event event = Event::withFlag();
  MUST(aclrtRecordEvent(event, producer));
  for (int wait = 0; wait < 2; ++wait) MUST(aclrtStreamWaitEvent(consumer, event));
  EXPECT_TRUE(consumer.isDone());
  MUST(aclrtResetEvent(event, consumer));
  EXPECT_FALSE(event.isComplete());

  // Each round's wait and reset are enqueued before its record.
  for (int round = 0; round < 3; ++round) {
    MUST(aclrtStreamWaitEvent(consumer, event));
    MUST(aclrtResetEvent(event, consumer));
    aclrtEventWaitStatus waits = ACL_EVENT_WAIT_STATUS_RESERVED;
    MUST(aclrtQueryEventWaitStatus(event, &waits));
    EXPECT_EQ(waits, ACL_EVENT_WAIT_STATUS_NOT_READY);
    EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(consumer, 2), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "timeout");
    MUST(aclrtRecordEvent(event, producer));
    consumer.synchronize();
    MUST(aclrtQueryEventWaitStatus(event, &waits));
    EXPECT_EQ(waits, ACL_EVENT_WAIT_STATUS_COMPLETE);
  }
}

TEST(Events, AWaitFollowsTheLatestRecordBeforeIt) {
  for (const Event& event : {Event(), Event::ex()}) {
    const Lane producer;
    const Lane early;
    const Lane late;
    Gate holdsEarly(early);
    MUST(aclrtRecordEvent(event, producer));
    MUST(aclrtStreamWaitEvent(early, event));
    const Gate holdsProducer(producer);
    MUST(aclrtRecordEvent(event, producer));
    MUST(aclrtStreamWaitEvent(late, event));
    holdsEarly.open();
    early.synchronize();
    EXPECT_FALSE(late.isDone());
    EXPECT_FALSE(event.isComplete());
  }
}

TEST(Events, DestroyingOneLetsItsRecordsAndWaitsComplete) {
  const Floats x{2};
  const Lane producer;
  const Lane consumer;
  Gate gate(producer);
  producer.mul(x, x, x);
  {
    const Event recorded;
    const Event neverRecorded = Event::withFlag();
    MUST(aclrtRecordEvent(recorded, producer));
    MUST(aclrtStreamWaitEvent(consumer, recorded));
    MUST(aclrtStreamWaitEvent(consumer, neverRecorded));
  }
  consumer.mul(x, x, x);
  EXPECT_FALSE(consumer.isDone());
  gate.open();
  consumer.synchronize();
  EXPECT_EQ(x.read(), Values{16});
}

TEST(Events, FlagsDecideWhatIsAllowed) {
  aclrtEvent made = nullptr;
  for (const uint32_t flag : {0U, 0x100U, ACL_EVENT_EXTERNAL | ACL_EVENT_SYNC, ACL_EVENT_IPC | ACL_EVENT_SYNC}) {
    EXPECT_FAILS(aclrtCreateEventWithFlag(&made, flag), ACL_ERROR_RT_PARAM_INVALID, "flag is 0x");
    EXPECT_FAILS(aclrtCreateEventExWithFlag(&made, flag), ACL_ERROR_RT_PARAM_INVALID, "flag is 0x");
  }
  const Lane lane;
  for (const Event& event : {Event::withFlag(ACL_EVENT_EXTERNAL), Event::ex(ACL_EVENT_IPC)}) {
    MUST(aclrtRecordEvent(event, lane));
    MUST(aclrtStreamWaitEvent(lane, event));
  }
  const Event timed = Event::withFlag(ACL_EVENT_TIME_LINE);
  EXPECT_FAILS(aclrtStreamWaitEvent(lane, timed), kUnsupported, "ACL_EVENT_SYNC");
  EXPECT_FAILS(aclrtStreamWaitEvent(lane, Event::ex(ACL_EVENT_TIME_LINE)), kUnsupported, "ACL_EVENT_SYNC");
  EXPECT_FAILS(aclrtResetEvent(timed, lane), kUnsupported, "ACL_EVENT_SYNC");
  EXPECT_FAILS(aclrtResetEvent(Event::ex(), lane), kUnsupported, "never reset");
  MUST(aclrtResetEvent(Event(), lane));
}

TEST(Events, TheOlderQueriesCountCompleteAsZeroAndTakeNoExEvent) {
  const Event event;
  aclrtEventStatus status = ACL_EVENT_STATUS_RESERVED;
  MUST(aclrtQueryEvent(event, &status));
  EXPECT_EQ(static_cast<int>(status), 1);
  MUST(aclrtRecordEvent(event, nullptr));
  MUST(aclrtSynchronizeEvent(event));
  MUST(aclrtQueryEvent(event, &status));
  EXPECT_EQ(static_cast<int>(status), 0);
  aclrtEventWaitStatus waits = ACL_EVENT_WAIT_STATUS_RESERVED;
  EXPECT_FAILS(aclrtQueryEvent(Event::ex(), &status), kUnsupported, "aclrtQueryEventStatus");
  EXPECT_FAILS(aclrtQueryEventWaitStatus(Event::ex(), &waits), kUnsupported, "aclrtQueryEventStatus");
}

TEST(Events, TimeIsTakenWhenTheStreamReachesTheRecord) {
  const Lane lane;
  const Event start;
  const Event end = Event::ex(ACL_EVENT_TIME_LINE);
  const Event untimed = Event::withFlag();
  float ms = 0;
  MUST(aclrtRecordEvent(start, lane));
  MUST(aclrtRecordEvent(untimed, lane));
  EXPECT_FAILS(aclrtEventElapsedTime(&ms, start, end), ACL_ERROR_RT_INTERNAL_ERROR, "endEvent", "never recorded");
  EXPECT_FAILS(aclrtEventElapsedTime(&ms, start, untimed), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "TIME_LINE");
  Gate gate(lane);
  MUST(aclrtRecordEvent(end, lane));
  EXPECT_FAILS(aclrtEventElapsedTime(&ms, start, end), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "pending");
  usleep(5000);
  gate.open();
  MUST(aclrtSynchronizeEvent(end));
  MUST(aclrtEventElapsedTime(&ms, start, end));
  EXPECT_GE(ms, 5);
  uint64_t stamps[2] = {};
  MUST(aclrtEventGetTimestamp(start, &stamps[0]));
  MUST(aclrtEventGetTimestamp(end, &stamps[1]));
  EXPECT_NEAR(static_cast<double>(stamps[1] - stamps[0]) / 1000, ms, 0.01);
}

TEST(Events, TheVendorsDefaultFlagsMakeAPlainOne) {
  const Lane lane;
  for (const Event& event : {Event::withFlag(0xE), Event::ex(0xE)}) {
    float ms = -1;
    MUST(aclrtRecordEvent(event, lane));
    MUST(aclrtStreamWaitEvent(testStream(), event));
    MUST(aclrtSynchronizeEvent(event));
    MUST(aclrtEventElapsedTime(&ms, event, event));
    EXPECT_EQ(ms, 0);
  }
}

}  // namespace
}  // namespace foothill::test
