// Captured tasks that are replaced between replays, or during one.
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// A model that waits for `ready`, resets it, and then has one group: out = x * x.
struct UpdatableModel {
  UpdatableModel() {
    MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
    MUST(aclrtStreamWaitEvent(lane, ready));
    MUST(aclrtResetEvent(ready, lane));
    MUST(aclmdlRICaptureTaskGrpBegin(lane));
    lane.mul(x, x, out);
    MUST(aclmdlRICaptureTaskGrpEnd(lane, &group));
    MUST(aclmdlRICaptureEnd(lane, &model));
  }
  UpdatableModel(const UpdatableModel&) = delete;
  ~UpdatableModel() { aclmdlRIDestroy(model); }

  void update(const Floats& factor) const {
    MUST(aclmdlRICaptureTaskUpdateBegin(updates, group));
    MUST(lane.tryMul(x, factor, out, updates));
    MUST(aclmdlRICaptureTaskUpdateEnd(updates));
  }
  void replay() const { MUST(aclmdlRIExecuteAsync(model, lane)); }
  void release() const { MUST(aclrtRecordEvent(ready, updates)); }
  Values result() const {
    lane.synchronize();
    return out.read();
  }

  const Floats x{3};
  const Floats five{5};
  const Floats seven{7};
  const Floats out{0};
  const Event ready = Event::withFlag(ACL_EVENT_EXTERNAL);
  const Lane lane;
  const Lane updates;
  aclrtTaskGrp group = nullptr;
  aclmdlRI model = nullptr;
};

TEST(TaskGroups, AnUpdateDoesNotRunButReplacesTheTaskOfLaterReplays) {
  const UpdatableModel job;
  job.update(job.five);
  job.updates.synchronize();
  EXPECT_EQ(job.result(), Values{0});
  for (int replay = 0; replay < 2; ++replay) {
    job.release();
    job.replay();
    EXPECT_EQ(job.result(), Values{15});
  }
}

TEST(TaskGroups, AnUpdateReachesAReplayThatWaitsForIt) {
  const UpdatableModel job;
  for (const auto& [factor, want] : {std::pair(&job.five, 15.0F), std::pair(&job.seven, 21.0F)}) {
    job.replay();
    job.update(*factor);
    job.release();
    EXPECT_EQ(job.result(), Values{want});
  }
}

TEST(TaskGroups, AnUpdateTakesEffectInItsStreamsOrder) {
  const UpdatableModel job;
  job.release();
  Gate gate(job.updates);
  job.update(job.five);
  job.replay();
  EXPECT_EQ(job.result(), Values{9});
  gate.open();
  job.release();
  job.replay();
  EXPECT_EQ(job.result(), Values{15});
}

TEST(TaskGroups, MisuseIsRefusedAndChangesNothing) {
  aclrtTaskGrp ended = nullptr;
  {
    const UpdatableModel job;
    ended = job.group;
    EXPECT_FAILS(aclmdlRICaptureTaskGrpBegin(job.lane), ACL_ERROR_RT_STREAM_NOT_CAPTURED, "not being captured");
    EXPECT_FAILS(aclmdlRICaptureTaskUpdateEnd(job.updates), ACL_ERROR_RT_PARAM_INVALID, "has not begun");
    MUST(aclmdlRICaptureTaskUpdateBegin(job.updates, job.group));
    EXPECT_FAILS(aclmdlRICaptureTaskUpdateBegin(job.updates, job.group), ACL_ERROR_RT_PARAM_INVALID, "must end first");
    EXPECT_FAILS(aclrtRecordEvent(Event(), job.updates), ACL_ERROR_RT_PARAM_INVALID, "holds only");
    for (int task = 0; task < 2; ++task) MUST(job.lane.tryMul(job.x, job.five, job.out, job.updates));
    EXPECT_FAILS(aclmdlRICaptureTaskUpdateEnd(job.updates), ACL_ERROR_RT_PARAM_INVALID, "has 2 tasks");
    job.release();
    job.replay();
    EXPECT_EQ(job.result(), Values{9});
  }
  EXPECT_FAILS(aclmdlRICaptureTaskUpdateBegin(Lane(), ended), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
}

}  // namespace
}  // namespace foothill::test
