// What programs written for the vendor's headers rely on, besides constants and prototypes.
#define ACLNN_SUCCESS 0

#include <acl/acl.h>
#include <aclnnop/aclnn_mul.h>

#include <cstddef>

#include "same.h"

// Samples define it themselves, before or after the headers.
#define ACLNN_SUCCESS 0

static_assert(ACLNN_ERR_PARAM_INVALID == 161002, "an operator's header brings in the status codes");
static_assert(aclDataType::ACL_FLOAT == 0 && aclFormat::ACL_FORMAT_ND == 2, "enumerators may be qualified");
// NOLINTBEGIN(misc-redundant-expression): it takes instances of one template to be the same.
static_assert(sizeof(aclDataType) == 4 && sizeof(aclFormat) == 4 && sizeof(aclrtMemcpyKind) == 4, "enums");
static_assert(Same<aclError, int>::value && Same<aclnnStatus, int32_t>::value && Same<aclFloat16, uint16_t>::value, "");
static_assert(Same<aclrtStream, void*>::value && Same<aclrtEvent, void*>::value && Same<aclrtContext, void*>::value,
              "");
static_assert(Same<aclTensor, struct aclTensor>::value && Same<aclOpExecutor, struct aclOpExecutor>::value, "tags");
static_assert(Same<decltype(aclnnMulGetWorkspaceSize),
                   aclnnStatus(const aclTensor*, const aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**)>::value &&
                  Same<decltype(aclnnMul), aclnnStatus(void*, uint64_t, aclOpExecutor*, aclrtStream)>::value,
              "both phases");
// NOLINTEND(misc-redundant-expression)

static_assert(sizeof(aclrtMemLocation) == 8 && offsetof(aclrtMemLocation, type) == 4, "");
static_assert(sizeof(aclrtPhysicalMemProp) == 32 && offsetof(aclrtPhysicalMemProp, allocationType) == 4 &&
                  offsetof(aclrtPhysicalMemProp, memAttr) == 8 && offsetof(aclrtPhysicalMemProp, location) == 12 &&
                  offsetof(aclrtPhysicalMemProp, reserve) == 24,
              "");
static_assert(sizeof(aclrtPtrAttributes) == 28 && offsetof(aclrtPtrAttributes, pageSize) == 8, "");
static_assert(sizeof(aclCANNPackageVersion) == 512 && offsetof(aclCANNPackageVersion, majorVersion) == 128 &&
                  offsetof(aclCANNPackageVersion, minorVersion) == 192 &&
                  offsetof(aclCANNPackageVersion, releaseVersion) == 256 &&
                  offsetof(aclCANNPackageVersion, patchVersion) == 320,
              "");
