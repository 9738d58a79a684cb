// What the runtime, the operators and the older operator interface have in common.
#ifndef FOOTHILL_ACL_ACL_BASE_H
#define FOOTHILL_ACL_ACL_BASE_H

#include "acl_config.h"
#ifdef FOOTHILL_USES_CLIENT_HEADERS
#include <third_party/acl/inc/acl/acl_base.h>
#else

#include "acl_base_mdl.h"
#include "acl_base_rt.h"

#endif
#endif
