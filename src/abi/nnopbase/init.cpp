#include <aclnn/aclnn_base.h>

// Operators need no set-up of their own, and the vendor accepts any file and any order of these two.
aclnnStatus aclnnInit(const char* /*configPath*/) { return 0; }

aclnnStatus aclnnFinalize() { return 0; }
