// The marker that operator prototypes carry.
#ifndef FOOTHILL_ACLNNOP_ACLNN_UTIL_H
#define FOOTHILL_ACLNNOP_ACLNN_UTIL_H

#define ACLNN_API __attribute__((visibility("default")))

#endif
