// Communicators: groups of ranks, each a thread or a process, that take part in the same collectives.
//
// Making one needs a current device, and blocks until every rank has made the same call or HCCL_CONNECT_TIMEOUT has
// run out. aclGetRecentErrMsg explains any failure.
#ifndef FOOTHILL_HCCL_HCCL_COMM_H
#define FOOTHILL_HCCL_HCCL_COMM_H

#include "../acl/acl_config.h"
#ifdef FOOTHILL_USES_CLIENT_HEADERS
#include <third_party/hccl/inc/hccl/hccl.h>
#else

#include <string.h>

#include "hccl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

// One rank calls this and passes the result to the others. Its process must run until they have all joined.
ACL_FUNC_VISIBILITY HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo);
ACL_FUNC_VISIBILITY HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                                    HcclComm* comm);
ACL_FUNC_VISIBILITY HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                                          const HcclCommConfig* config, HcclComm* comm);

// clusterInfo is the path of a rank table, which must say the same on every rank.
ACL_FUNC_VISIBILITY HcclResult HcclCommInitClusterInfo(const char* clusterInfo, uint32_t rank, HcclComm* comm);
ACL_FUNC_VISIBILITY HcclResult HcclCommInitClusterInfoConfig(const char* clusterInfo, uint32_t rank,
                                                             HcclCommConfig* config, HcclComm* comm);

// All ranks in one call: comms[i] is rank i, on devices[i].
ACL_FUNC_VISIBILITY HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms);

// Only the ranks of *comm that rankIds lists call this. subCommRankId is the caller's place in that list.
ACL_FUNC_VISIBILITY HcclResult HcclCreateSubCommConfig(HcclComm* comm, uint32_t rankNum, uint32_t* rankIds,
                                                       uint64_t subCommId, uint32_t subCommRankId,
                                                       HcclCommConfig* config, HcclComm* subComm);

// Waits for the calls that this rank has enqueued on it.
ACL_FUNC_VISIBILITY HcclResult HcclCommDestroy(HcclComm comm);

ACL_FUNC_VISIBILITY HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize);
ACL_FUNC_VISIBILITY HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank);
// commName has room for COMM_NAME_MAX_LENGTH bytes.
ACL_FUNC_VISIBILITY HcclResult HcclGetCommName(HcclComm comm, char* commName);
// HCCL_SUCCESS until a call has failed on some rank, or a rank has died. After that the communicator is of no more use.
ACL_FUNC_VISIBILITY HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError);
ACL_FUNC_VISIBILITY const char* HcclGetErrorString(HcclResult code);

// HCCL_DETERMINISTIC is kept and read back. Results repeat from run to run whatever it says.
ACL_FUNC_VISIBILITY HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue);
ACL_FUNC_VISIBILITY HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue);
// HcclCommConfig has the fields of every HcclCommConfigCapability below this number.
ACL_FUNC_VISIBILITY uint32_t HcclGetCommConfigCapability(void);

// The calls that this thread makes between the two start together at the outermost HcclGroupEnd, so sends and
// receives need no particular order, and one thread can make the communicators of several ranks.
ACL_FUNC_VISIBILITY HcclResult HcclGroupStart(void);
ACL_FUNC_VISIBILITY HcclResult HcclGroupEnd(void);

// A communicator has at most one window: device memory to which aclnnAttentionToFFN and aclnnFFNToAttention write from
// other ranks. `flag` is 0. Each peer must name this rank too, be on its machine, and is waited for.
ACL_FUNC_VISIBILITY HcclResult HcclCommRegister(HcclComm comm, void* addr, uint64_t size, void** handle, uint32_t flag);
ACL_FUNC_VISIBILITY HcclResult HcclCommExchangeMem(HcclComm comm, void* handle, uint32_t* peerRanks,
                                                   uint32_t peerRankNum);
ACL_FUNC_VISIBILITY HcclResult HcclCommDeregister(HcclComm comm, void* handle);

// Holds the stream until every rank's has come this far.
ACL_FUNC_VISIBILITY HcclResult HcclBarrier(HcclComm comm, aclrtStream stream);

static inline void HcclCommConfigInit(HcclCommConfig* config) {
  const FoothillHcclConfigInfo info = {sizeof *config, HCCL_COMM_CONFIG_MAGIC_WORD, HCCL_COMM_CONFIG_VERSION};
  if (!config) return;
  memset(config, 0, sizeof *config);
  memcpy(config->reserved, &info, sizeof info);
  config->hcclBufferSize = HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET;
  config->hcclDeterministic = HCCL_COMM_DETERMINISTIC_CONFIG_NOT_SET;
  config->hcclRdmaTrafficClass = HCCL_COMM_TRAFFIC_CLASS_CONFIG_NOT_SET;
  config->hcclRdmaServiceLevel = HCCL_COMM_SERVICE_LEVEL_CONFIG_NOT_SET;
  config->hcclExecTimeOut = HCCL_COMM_EXECTIMEOUT_CONFIG_NOT_SET;
  config->hcclQos = HCCL_COMM_QOS_CONFIG_NOT_SET;
}

#ifdef __cplusplus
}
#endif

#endif
#endif
