// ggml declares RotaryPositionEmbedding itself, with a const output that the vendor's header lacks. So no other
// operator's header may bring that declaration in.
#include "operators_but_rotary.h"

extern "C" aclnnStatus aclnnRotaryPositionEmbeddingGetWorkspaceSize(const aclTensor*, const aclTensor*,
                                                                    const aclTensor*, int64_t, const aclTensor*,
                                                                    uint64_t*, aclOpExecutor**);
