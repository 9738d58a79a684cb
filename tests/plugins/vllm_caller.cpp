// Built under the name of vLLM-Ascend's extension.
#include "tests/plugins/vllm_caller.h"

ACLNN_C_API void makeFromTheExtension(foothill::test::LimitedCall& call) { makeFromHere(call); }
