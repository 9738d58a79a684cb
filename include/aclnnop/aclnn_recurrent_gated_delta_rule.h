#pragma once
#include "aclnn_util.h"

// Foothill lacks this operator. ggml includes the header, but calls nothing in it.
