// The whole runtime interface in one include.
#ifndef FOOTHILL_ACL_ACL_H
#define FOOTHILL_ACL_ACL_H

#include "acl_config.h"
#ifdef FOOTHILL_USES_CLIENT_HEADERS
#include <third_party/acl/inc/acl/acl.h>
#else

#include "acl_mdl.h"
#include "acl_op.h"
#include "acl_rt.h"

#endif
#endif
