// What every operator header needs: descriptors, executors and statuses.
#ifndef FOOTHILL_ACLNN_ACLNN_BASE_H
#define FOOTHILL_ACLNN_ACLNN_BASE_H

#include "acl_meta.h"
#include "opdev/op_errno.h"

#ifdef __cplusplus
extern "C" {
#endif

// Optional, and harmless to repeat. The configuration file is not read.
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize(void);

#ifdef __cplusplus
}
#endif

#endif
