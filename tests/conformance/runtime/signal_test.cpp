// Notifies, words of memory and external events: what holds a stream up besides ordinary events.
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

std::shared_ptr<void> newNotify() {
  aclrtNotify notify = nullptr;
  MUST(aclrtCreateNotify(&notify, ACL_NOTIFY_DEFAULT));
  return {notify, [](aclrtNotify own) { EXPECT_EQ(aclrtDestroyNotify(own), 0) << recentError(); }};
}

void expectHeldUp(const Lane& lane) {
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(lane, 5), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "timeout");
}

TEST(Notifies, EachRecordLetsOneWaitThrough) {
  const Floats x{2};
  const Lane producer;
  const Lane consumer;
  const auto notify = newNotify();
  producer.mul(x, x, x);
  MUST(aclrtRecordNotify(notify.get(), producer));
  for (int wait = 0; wait < 2; ++wait) {
    MUST(aclrtWaitAndResetNotify(notify.get(), consumer, 0));
    consumer.mul(x, x, x);
  }
  expectHeldUp(consumer);
  MUST(aclrtRecordNotify(notify.get(), producer));
  consumer.synchronize();
  EXPECT_EQ(x.read(), Values{256});
  aclrtNotify refused = nullptr;
  EXPECT_FAILS(aclrtCreateNotify(&refused, 2), ACL_ERROR_RT_PARAM_INVALID, "flag is 0x2");
  EXPECT_FAILS(aclrtRecordNotify(producer, producer), ACL_ERROR_RT_INVALID_HANDLE, "a notify");
}

TEST(Waits, ATimeoutIsAFaultAndTheStreamGoesOn) {
  inChild({}, [] {
    openDevice();
    const Floats x{2};
    const Lane forNotify;
    const Lane forEvent;
    const auto notify = newNotify();
    const Event never = Event::withFlag();
    MUST(aclrtSetOpWaitTimeout(1));
    MUST(aclrtWaitAndResetNotify(notify.get(), forNotify, 1));
    MUST(aclrtStreamWaitEvent(forEvent, never));
    forEvent.mul(x, x, x);
    EXPECT_FAILS(aclrtSynchronizeStream(forNotify), ACL_ERROR_RT_WAIT_TIMEOUT, "aclrtWaitAndResetNotify", "timeout");
    EXPECT_FAILS(aclrtSynchronizeStream(forEvent), ACL_ERROR_RT_WAIT_TIMEOUT, "aclrtStreamWaitEvent", "timeout");
    EXPECT_EQ(x.read(), Values{4});
    MUST(aclrtRecordNotify(notify.get(), forEvent));
    MUST(aclrtWaitAndResetNotify(notify.get(), forNotify, 1));
    forNotify.synchronize();
  });
}

TEST(Waits, ForAValueEndWhenTheComparisonHolds) {
  const struct {
    uint32_t comparison;
    uint64_t value, before, after;
  } rows[] = {{ACL_STREAM_WAIT_VALUE_GEQ, UINT64_MAX, UINT64_MAX - 1, 1},  // a counter may wrap
              {ACL_STREAM_WAIT_VALUE_EQ, 5, 6, 5},
              {ACL_STREAM_WAIT_VALUE_AND, 6, 9, 4},
              {ACL_STREAM_WAIT_VALUE_NOR, ~uint64_t{3}, 3, 1}};
  for (const auto& row : rows) {
    const Floats x{2};
    const DeviceBuffer word(16);
    const Lane producer;
    const Lane consumer;
    MUST(aclrtMemcpy(word.at(), 8, &row.before, 8, kToDevice));
    MUST(aclrtValueWait(word.at(), row.value, row.comparison, consumer));
    consumer.mul(x, x, x);
    expectHeldUp(consumer);
    producer.mul(x, x, x);
    MUST(aclrtValueWrite(word.at(), row.after, 0, producer));
    consumer.synchronize();
    EXPECT_EQ(x.read(), Values{16}) << row.comparison;
    EXPECT_FAILS(aclrtValueWait(word.at(4), 0, 0, consumer), ACL_ERROR_RT_PARAM_INVALID, "multiple of 8");
    EXPECT_FAILS(aclrtValueWait(word.at(), 0, 4, consumer), ACL_ERROR_RT_PARAM_INVALID, "flag is 4");
    EXPECT_FAILS(aclrtValueWrite(pinnedFloats(2).get(), 0, 0, consumer), ACL_ERROR_RT_PARAM_INVALID, "device memory");
  }
}

TEST(Capture, EachReplayWaitsForAnExternalEventAndANotifyAfresh) {
  const Floats x{2};
  const Lane graph;
  const Lane outside;
  const Event event = Event::withFlag(ACL_EVENT_EXTERNAL);
  const auto notify = newNotify();
  aclmdlRI model = nullptr;
  MUST(aclmdlRICaptureBegin(graph, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  MUST(aclrtStreamWaitEvent(graph, event));
  MUST(aclrtResetEvent(event, graph));
  graph.mul(x, x, x);
  MUST(aclrtRecordNotify(notify.get(), graph));
  MUST(aclmdlRICaptureEnd(graph, &model));
  for (const float expected : {4.0F, 16.0F}) {
    MUST(aclmdlRIExecuteAsync(model, graph));
    expectHeldUp(graph);
    MUST(aclrtRecordEvent(event, outside));
    MUST(aclrtWaitAndResetNotify(notify.get(), outside, 0));
    outside.synchronize();
    EXPECT_EQ(x.read(), Values{expected});
  }
  MUST(aclmdlRIDestroy(model));
}

}  // namespace
}  // namespace foothill::test
