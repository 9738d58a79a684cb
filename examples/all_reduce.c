/* Four processes, each a rank with a device of its own, add up their vectors with HCCL. */
#include <hccl/hccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kRanks = 4, kCount = 3 };

#define CHECK(call)                                                                 \
  if ((call) != 0) {                                                                \
    fprintf(stderr, "rank %u: %s failed: %s\n", rank, #call, aclGetRecentErrMsg()); \
    return EXIT_FAILURE;                                                            \
  }

/* Rank 0 makes the root info and hands it to each of the others, here through a pipe of their own. */
static int runRank(uint32_t rank, int pipes[kRanks][2]) {
  HcclRootInfo rootInfo;
  CHECK(aclInit(NULL));
  CHECK(aclrtSetDevice((int32_t)rank));
  if (rank == 0) {
    CHECK(HcclGetRootInfo(&rootInfo));
    for (int other = 1; other < kRanks; ++other) {
      if (write(pipes[other][1], &rootInfo, sizeof rootInfo) != sizeof rootInfo) return EXIT_FAILURE;
    }
  } else {
    for (int other = 1; other < kRanks; ++other) close(pipes[other][1]);
    FILE* inbox = fdopen(pipes[rank][0], "r");
    const size_t received = fread(&rootInfo, sizeof rootInfo, 1, inbox);
    fclose(inbox);
    if (received != 1) return EXIT_FAILURE;
  }

  HcclComm comm = NULL;
  aclrtStream stream = NULL;
  void* buffer = NULL;
  float values[kCount] = {1, (float)rank, (float)(10 * rank * rank)};
  CHECK(HcclCommInitRootInfo(kRanks, &rootInfo, rank, &comm));
  CHECK(aclrtCreateStream(&stream));
  CHECK(aclrtMalloc(&buffer, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMemcpy(buffer, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE));

  CHECK(HcclAllReduce(buffer, buffer, kCount, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM, comm, stream));
  CHECK(aclrtSynchronizeStream(stream));
  CHECK(aclrtMemcpy(values, sizeof values, buffer, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));

  CHECK(HcclCommDestroy(comm));
  CHECK(aclrtFree(buffer));
  CHECK(aclrtDestroyStream(stream));
  CHECK(aclrtResetDevice((int32_t)rank));
  CHECK(aclFinalize());

  const int isRight = values[0] == 4 && values[1] == 6 && values[2] == 140;
  printf("rank %u: %g %g %g%s\n", rank, (double)values[0], (double)values[1], (double)values[2],
         isRight ? "" : " (wrong)");
  return isRight ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(void) {
  setenv("FOOTHILL_DEVICE_COUNT", "4", 0);
  int pipes[kRanks][2];
  for (int rank = 1; rank < kRanks; ++rank) {
    if (pipe(pipes[rank]) != 0) return EXIT_FAILURE;
  }
  for (uint32_t rank = 1; rank < kRanks; ++rank) {
    if (fork() == 0) return runRank(rank, pipes);
  }
  int result = runRank(0, pipes);
  for (int rank = 1; rank < kRanks; ++rank) close(pipes[rank][1]);
  for (int status = 0; wait(&status) > 0;) {
    if (status != 0) result = EXIT_FAILURE;
  }
  return result;
}
