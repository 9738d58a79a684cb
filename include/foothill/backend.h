/* The seam between Foothill's core and whatever owns memory and runs kernels. Plain C, and append-only: members,
 * enumerators and node kinds are only ever added at the end. */
#ifndef FOOTHILL_BACKEND_H
#define FOOTHILL_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#include "nodes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if a table built for an older version could no longer work. Growth is told by the `size` members. */
#define FOOTHILL_BACKEND_VERSION 1
#define FOOTHILL_MAX_RANK 8
#define FOOTHILL_PLAN_BYTES 1024
#define FOOTHILL_MESSAGE_BYTES 512

/* A place in device memory. The core adds offsets to it and compares it, but never dereferences it. 0 is null. */
typedef uint64_t FoothillAddress;

/* Same numbers as aclDataType. */
typedef enum FoothillDType {
  FOOTHILL_F32 = 0,
  FOOTHILL_F16 = 1,
  FOOTHILL_I8 = 2,
  FOOTHILL_I32 = 3,
  FOOTHILL_U8 = 4,
  FOOTHILL_I16 = 6,
  FOOTHILL_U16 = 7,
  FOOTHILL_U32 = 8,
  FOOTHILL_I64 = 9,
  FOOTHILL_U64 = 10,
  FOOTHILL_F64 = 11,
  FOOTHILL_BOOL = 12,
  FOOTHILL_C64 = 16,
  FOOTHILL_C128 = 17,
  FOOTHILL_BF16 = 27,
  FOOTHILL_C32 = 33,
  FOOTHILL_HIFLOAT8 = 34,
  FOOTHILL_E5M2 = 35,
  FOOTHILL_E4M3FN = 36,
  FOOTHILL_E8M0 = 37, /* only ever copied */
  /* Only temporaries have these two. Each element takes a byte, whose upper four bits mean nothing. */
  FOOTHILL_E2M1 = 40,
  FOOTHILL_E1M2 = 41
} FoothillDType;

typedef enum FoothillValueKind {
  FOOTHILL_VALUE_ARGUMENT = 0, /* a view of the caller's memory, with any strides */
  FOOTHILL_VALUE_TEMPORARY =
      1,                      /* the dense, row-major result of a node; the backend decides where it lives, if at all */
  FOOTHILL_VALUE_CONSTANT = 2 /* one element, of rank 0 */
} FoothillValueKind;

typedef struct FoothillValue {
  int32_t kind;           /* FoothillValueKind */
  int32_t dtype;          /* FoothillDType */
  int32_t rank;           /* 0 to FOOTHILL_MAX_RANK */
  int32_t argument;       /* for an argument, which one; its address is that of element [0, ..., 0] */
  const int64_t* shape;   /* an extent may be 0 */
  const int64_t* strides; /* in elements, of any sign; 0 on an axis of extent 1 */
  const void* constant;   /* for a constant, its bytes, in host memory */
} FoothillValue;

typedef struct FoothillNode {
  int32_t op; /* FoothillOp */
  int32_t inputCount;
  int32_t outputCount;
  int32_t attributeCount;
  const int32_t* inputs; /* positions in FoothillGraph.values, as are the outputs */
  const int32_t* outputs;
  const int64_t* attributes;
} FoothillNode;

enum { FOOTHILL_ACCESS_READ = 1, FOOTHILL_ACCESS_WRITE = 2 };

typedef struct FoothillArgument {
  const char* name; /* the parameter's name in the aclnn call */
  int32_t value;    /* the one value that views it; a tensor that is used through several views is several arguments */
  int32_t access;   /* FOOTHILL_ACCESS_ bits */
} FoothillArgument;

/* Nodes are in execution order, and each is needed for some ViewCopy, though one of several outputs may go unread.
 * Arguments may overlap: the result is as if all were read before any is written. */
typedef struct FoothillGraph {
  size_t size;
  const char* name; /* such as "aclnnMul" */
  int32_t argumentCount;
  int32_t valueCount;
  int32_t nodeCount;
  const FoothillArgument* arguments;
  const FoothillValue* values;
  const FoothillNode* nodes;
} FoothillGraph;

typedef enum FoothillStatus {
  FOOTHILL_OK = 0,
  FOOTHILL_DECLINED = 1, /* the backend does not do this */
  FOOTHILL_OUT_OF_MEMORY = 2,
  FOOTHILL_FAULT = 3, /* the data was bad, such as an index out of range */
  FOOTHILL_FAILED = 4
} FoothillStatus;

/* What a call has to say. The core passes it with an empty message and a null path. */
typedef struct FoothillReport {
  const char* path;                     /* `run` may name the kernel path that it took, with a static string */
  char message[FOOTHILL_MESSAGE_BYTES]; /* the reason for any status but FOOTHILL_OK, ending in a NUL */
} FoothillReport;

/* The backend's own notes on one graph: FOOTHILL_PLAN_BYTES bytes, aligned to 16, that the core holds and never moves.
 * A backend that needs more keeps a pointer there and frees it in releasePlan. */
typedef struct FoothillPlan FoothillPlan;

typedef struct FoothillLaunch {
  size_t size;
  const FoothillGraph* graph;
  const FoothillPlan* plan;
  const FoothillAddress* addresses; /* one per argument; they may differ from those that `plan` saw */
  FoothillAddress workspace;        /* at least as large as `plan` asked for, with no promise of alignment */
  uint64_t workspaceBytes;          /* what `plan` asked for */
} FoothillLaunch;

typedef enum FoothillCopyKind {
  FOOTHILL_COPY_HOST_TO_DEVICE = 1,
  FOOTHILL_COPY_DEVICE_TO_HOST = 2,
  FOOTHILL_COPY_DEVICE_TO_DEVICE = 3
} FoothillCopyKind;

/* `height` rows of `width` bytes. A host address is a pointer cast to an integer. */
typedef struct FoothillCopy {
  int32_t kind; /* FoothillCopyKind */
  uint64_t to;
  uint64_t from;
  uint64_t toPitch;
  uint64_t fromPitch;
  uint64_t width;
  uint64_t height;
} FoothillCopy;

/* An ordered lane of work on one device; the core makes one for each ACL stream. Its meaning is the backend's. */
typedef void* FoothillQueue;
/* A block of device memory that has no address until it is mapped. */
typedef uint64_t FoothillPhysical;

/* Every function takes `self` first and may be called from any thread, though one queue is used by one thread at a
 * time. Work given to a queue may be deferred until `finish`, and keeps its order. The structs, graph and plan passed
 * with it live only for the call. The core keeps all of ACL's ordering rules: a backend sees no event or capture. */
typedef struct FoothillBackend {
  size_t size;        /* sizeof(FoothillBackend), as the backend was compiled */
  uint32_t version;   /* FOOTHILL_BACKEND_VERSION */
  int32_t maxDevices; /* how many devices there are, or 0 if the backend can play any number */
  const char* name;
  void* self;

  /* Addresses are aligned to 64, and differ from those of other devices and of any host memory. */
  FoothillStatus (*allocate)(void* self, int32_t device, uint64_t bytes, FoothillAddress* address,
                             FoothillReport* report);
  void (*release)(void* self, int32_t device, FoothillAddress address, uint64_t bytes);
  FoothillStatus (*memoryInfo)(void* self, int32_t device, uint64_t* freeBytes, uint64_t* totalBytes,
                               FoothillReport* report);

  /* With a null queue, these two are complete when they return. */
  FoothillStatus (*copy)(void* self, FoothillQueue queue, const FoothillCopy* copy, FoothillReport* report);
  FoothillStatus (*fill)(void* self, FoothillQueue queue, FoothillAddress address, uint8_t byte, uint64_t count,
                         FoothillReport* report);

  /* Plans a whole graph or declines it. `addresses` is a hint for judging overlap, and may hold nulls. */
  FoothillStatus (*plan)(void* self, const FoothillGraph* graph, const FoothillAddress* addresses, FoothillPlan* plan,
                         uint64_t* workspaceBytes, FoothillReport* report);
  /* One plan may be run many times, from several threads at once. */
  FoothillStatus (*run)(void* self, FoothillQueue queue, const FoothillLaunch* launch, FoothillReport* report);

  /* All that follows may be null; the functions of one group come together or not at all. */

  /* Called once for each plan that succeeded. */
  void (*releasePlan)(void* self, FoothillPlan* plan);
  /* Numbers the steps of a plan for the log: steps[i] for node i, equal for nodes that run fused. */
  void (*describePlan)(void* self, const FoothillGraph* graph, const FoothillPlan* plan, int32_t* steps);

  /* Without these, every queue is null and all work is complete when its call returns. `finish` waits for all work
   * given to the queue and returns the first failure that has not been returned yet. */
  FoothillStatus (*createQueue)(void* self, int32_t device, FoothillQueue* queue, FoothillReport* report);
  void (*destroyQueue)(void* self, FoothillQueue queue);
  FoothillStatus (*finish)(void* self, FoothillQueue queue, FoothillReport* report);

  /* Pinned host memory, aligned to 64. Without these the core uses the heap. */
  FoothillStatus (*allocateHost)(void* self, uint64_t bytes, void** pointer, FoothillReport* report);
  void (*releaseHost)(void* self, void* pointer, uint64_t bytes);

  /* Virtual memory. Sizes and mapped addresses are multiples of 2 MiB, and a mapping covers a whole block. */
  FoothillStatus (*reserve)(void* self, uint64_t bytes, FoothillAddress* address, FoothillReport* report);
  void (*unreserve)(void* self, FoothillAddress address, uint64_t bytes);
  FoothillStatus (*createPhysical)(void* self, int32_t device, uint64_t bytes, FoothillPhysical* physical,
                                   FoothillReport* report);
  void (*releasePhysical)(void* self, FoothillPhysical physical, uint64_t bytes);
  FoothillStatus (*map)(void* self, FoothillAddress address, uint64_t bytes, FoothillPhysical physical,
                        FoothillReport* report);
  void (*unmap)(void* self, FoothillAddress address, uint64_t bytes);
} FoothillBackend;

/* The one function that a backend library exports. It is called once, and its table lives as long as the process.
 * It returns null, with a reason in `report`, if the backend cannot start. */
__attribute__((visibility("default"))) const FoothillBackend* foothillGetBackend(FoothillReport* report);

#ifdef __cplusplus
}
#endif

#endif
