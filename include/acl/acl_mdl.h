// Older toolkits declare graph capture here. Loading offline models is not offered.
#ifndef FOOTHILL_ACL_ACL_MDL_H
#define FOOTHILL_ACL_ACL_MDL_H

#include "acl_rt.h"

#endif
