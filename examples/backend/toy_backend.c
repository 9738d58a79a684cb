/* A small backend from outside Foothill. It multiplies, adds and copies FLOAT tensors, and declines everything else.
 *
 *   cc -shared -fPIC -I"$ASCEND_HOME_PATH/include" toy_backend.c -o libtoy_backend.so -lm
 *   FOOTHILL_BACKEND=./libtoy_backend.so ./your_program
 *
 * As on a real accelerator, its addresses mean nothing to the host: dereferencing one is a crash. */
#include <fenv.h>
#include <foothill/backend.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FoothillStatus explain(FoothillReport* report, FoothillStatus status, const char* reason) {
  snprintf(report->message, sizeof report->message, "%s", reason);
  return status;
}

/* Memory. An address is a block's number and an offset into it, above any address that a process can map. */

#define FIRST_ADDRESS UINT64_C(0x40D0000000000000)
#define CAPACITY (UINT64_C(1) << 32)
enum { MAX_BLOCKS = 1 << 16 };

/* Atomics, since a fork could leave a mutex locked in the child. */
typedef _Atomic(unsigned char*) Block;
static Block blocks[MAX_BLOCKS];
static _Atomic uint64_t bytesInUse;

static Block* blockOf(FoothillAddress address) { return &blocks[(address - FIRST_ADDRESS) / CAPACITY]; }

/* Null unless the address lies in a live block's range. */
static unsigned char* locate(FoothillAddress address) {
  if (address - FIRST_ADDRESS >= MAX_BLOCKS * CAPACITY || *blockOf(address) == NULL) return NULL;
  return *blockOf(address) + address % CAPACITY;
}

static FoothillStatus notDeviceMemory(FoothillReport* report) {
  return explain(report, FOOTHILL_FAILED, "an address is not in the toy device's memory");
}

static FoothillStatus allocate(void* self, int32_t device, uint64_t bytes, FoothillAddress* address,
                               FoothillReport* report) {
  (void)self, (void)device;
  if (bytes >= CAPACITY) return explain(report, FOOTHILL_OUT_OF_MEMORY, "the toy device is full");
  unsigned char* block = atomic_fetch_add(&bytesInUse, bytes) + bytes < CAPACITY ? malloc(bytes) : NULL;
  for (uint64_t number = 0; block != NULL && number < MAX_BLOCKS; ++number) {
    unsigned char* vacant = NULL;
    if (blocks[number] == NULL && atomic_compare_exchange_strong(&blocks[number], &vacant, block)) {
      *address = FIRST_ADDRESS + number * CAPACITY;
      return FOOTHILL_OK;
    }
  }
  free(block);
  bytesInUse -= bytes;
  return explain(report, FOOTHILL_OUT_OF_MEMORY, "the toy device is full");
}

static void release(void* self, int32_t device, FoothillAddress address, uint64_t bytes) {
  (void)self, (void)device;
  free(atomic_exchange(blockOf(address), NULL));
  bytesInUse -= bytes;
}

static FoothillStatus memoryInfo(void* self, int32_t device, uint64_t* freeBytes, uint64_t* totalBytes,
                                 FoothillReport* report) {
  (void)self, (void)device, (void)report;
  const uint64_t used = bytesInUse; /* too many while a refused allocation is counted */
  *freeBytes = used < CAPACITY ? CAPACITY - used : 0;
  *totalBytes = CAPACITY;
  return FOOTHILL_OK;
}

static FoothillStatus copy(void* self, FoothillQueue queue, const FoothillCopy* rows, FoothillReport* report) {
  (void)self, (void)queue;
  unsigned char* to = rows->kind == FOOTHILL_COPY_DEVICE_TO_HOST ? (unsigned char*)rows->to : locate(rows->to);
  unsigned char* from = rows->kind == FOOTHILL_COPY_HOST_TO_DEVICE ? (unsigned char*)rows->from : locate(rows->from);
  if (to == NULL || from == NULL) return notDeviceMemory(report);
  for (uint64_t row = 0; row < rows->height; ++row) {
    memmove(to + row * rows->toPitch, from + row * rows->fromPitch, rows->width);
  }
  return FOOTHILL_OK;
}

static FoothillStatus fill(void* self, FoothillQueue queue, FoothillAddress address, uint8_t byte, uint64_t count,
                           FoothillReport* report) {
  (void)self, (void)queue;
  unsigned char* to = locate(address);
  if (to == NULL) return notDeviceMemory(report);
  memset(to, byte, count);
  return FOOTHILL_OK;
}

/* Planning. Every node's result gets its own part of the workspace, so overlapping arguments need no special care. */

enum { MAX_VALUES = FOOTHILL_PLAN_BYTES / sizeof(uint64_t), MAX_INPUTS = 4 };

struct FoothillPlan {
  uint64_t workspaceOffsets[MAX_VALUES];
};

static int64_t elementCount(const FoothillValue* value) {
  int64_t count = 1;
  for (int axis = 0; axis < value->rank; ++axis) count *= value->shape[axis];
  return count;
}

static bool isKnown(int32_t op) {
  return op == FOOTHILL_OP_CONTIGUOUS || op == FOOTHILL_OP_VIEW_COPY || op == FOOTHILL_OP_MUL ||
         op == FOOTHILL_OP_ADD || op == FOOTHILL_OP_ADDCMUL;
}

static FoothillStatus plan(void* self, const FoothillGraph* graph, const FoothillAddress* addresses,
                           FoothillPlan* notes, uint64_t* workspaceBytes, FoothillReport* report) {
  (void)self, (void)addresses;
  if (graph->valueCount > MAX_VALUES) return explain(report, FOOTHILL_DECLINED, "the graph is too large");
  for (int i = 0; i < graph->valueCount; ++i) {
    if (graph->values[i].dtype != FOOTHILL_F32) return explain(report, FOOTHILL_DECLINED, "it computes only in FLOAT");
  }
  *workspaceBytes = 0;
  for (int i = 0; i < graph->nodeCount; ++i) {
    const FoothillNode* node = &graph->nodes[i];
    if (!isKnown(node->op)) return explain(report, FOOTHILL_DECLINED, "it only multiplies, adds and copies");
    const uint64_t count = elementCount(&graph->values[node->outputs[0]]);
    if (count > CAPACITY) return explain(report, FOOTHILL_DECLINED, "a tensor is larger than the toy device");
    notes->workspaceOffsets[node->outputs[0]] = *workspaceBytes;
    *workspaceBytes += count * sizeof(float);
  }
  return FOOTHILL_OK;
}

/* Running. */

/* The byte offset in `value`, broadcast to the shape of `result`, of the element at a row-major position. */
static int64_t offsetOf(const FoothillValue* value, const FoothillValue* result, int64_t position) {
  int64_t offset = 0;
  for (int fromEnd = 1; fromEnd <= value->rank && fromEnd <= result->rank; ++fromEnd) {
    const int64_t extent = result->shape[result->rank - fromEnd];
    offset += position % extent * value->strides[value->rank - fromEnd];
    position /= extent;
  }
  return offset * (int64_t)sizeof(float);
}

static unsigned char* workspaceOf(const FoothillLaunch* launch, int32_t value) {
  return locate(launch->workspace + launch->plan->workspaceOffsets[value]);
}

static const unsigned char* dataOf(const FoothillLaunch* launch, int32_t value) {
  const FoothillValue* found = &launch->graph->values[value];
  if (found->kind == FOOTHILL_VALUE_CONSTANT) return found->constant;
  if (found->kind == FOOTHILL_VALUE_ARGUMENT) return locate(launch->addresses[found->argument]);
  return workspaceOf(launch, value);
}

static float compute(int32_t op, const float* x) {
  if (op == FOOTHILL_OP_MUL) return x[0] * x[1];
  if (op == FOOTHILL_OP_ADD) return x[0] + x[1];
  if (op == FOOTHILL_OP_ADDCMUL) return fmaf(x[1] * x[2], x[3], x[0]);
  return x[0];
}

/* False if an address is not the device's. */
static bool runNode(const FoothillLaunch* launch, const FoothillNode* node) {
  const FoothillValue* values = launch->graph->values;
  const FoothillValue* result = &values[node->outputs[0]];
  const int64_t count = elementCount(result);
  unsigned char* staged = workspaceOf(launch, node->outputs[0]);
  for (int64_t position = 0; position < count; ++position) {
    float operands[MAX_INPUTS] = {0};
    for (int i = 0; i < node->inputCount; ++i) {
      const unsigned char* data = dataOf(launch, node->inputs[i]);
      if (data == NULL || staged == NULL) return false;
      memcpy(&operands[i], data + offsetOf(&values[node->inputs[i]], result, position), sizeof(float));
    }
    const float element = compute(node->op, operands);
    memcpy(staged + position * sizeof element, &element, sizeof element);
  }
  if (node->op != FOOTHILL_OP_VIEW_COPY) return true;

  unsigned char* destination = locate(launch->addresses[result->argument]);
  for (int64_t position = 0; position < count; ++position) {
    if (destination == NULL) return false;
    memcpy(destination + offsetOf(result, result, position), staged + position * sizeof(float), sizeof(float));
  }
  return true;
}

static FoothillStatus run(void* self, FoothillQueue queue, const FoothillLaunch* launch, FoothillReport* report) {
  (void)self, (void)queue;
  /* This is the program's thread, with whatever rounding the program chose. */
  fenv_t callersMode;
  fegetenv(&callersMode);
  fesetenv(FE_DFL_ENV);
  bool located = true;
  for (int i = 0; located && i < launch->graph->nodeCount; ++i) located = runNode(launch, &launch->graph->nodes[i]);
  fesetenv(&callersMode);
  report->path = "toy interpreter";
  return located ? FOOTHILL_OK : notDeviceMemory(report);
}

const FoothillBackend* foothillGetBackend(FoothillReport* report) {
  (void)report;
  static const FoothillBackend table = {
      .size = sizeof table,
      .version = FOOTHILL_BACKEND_VERSION,
      .name = "toy",
      .allocate = allocate,
      .release = release,
      .memoryInfo = memoryInfo,
      .copy = copy,
      .fill = fill,
      .plan = plan,
      .run = run,
  };
  return &table;
}
