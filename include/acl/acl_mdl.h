// Older toolkits declare graph capture here. Loading offline models is not offered.
#ifndef FOOTHILL_ACL_ACL_MDL_H
#define FOOTHILL_ACL_ACL_MDL_H

#include "acl_config.h"
#ifdef FOOTHILL_USES_CLIENT_HEADERS
#include <third_party/acl/inc/acl/acl_mdl.h>
#else

#include "acl_rt.h"

#endif
#endif
