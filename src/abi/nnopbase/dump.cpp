#include <aclnn/acl_meta.h>

#include "abi/handles.h"

using namespace foothill::abi;

// Dumping cannot be turned on, and while it is off the vendor's function writes nothing either.
aclnnStatus aclDumpOpTensors(const char* opType, const char* opName, aclTensor** tensors, size_t /*inputTensorNum*/,
                             size_t /*outputTensorNum*/, aclrtStream stream) {
  return enter("aclDumpOpTensors", kAclnnFallback, [&] {
    requireNonNull("opType", opType);
    requireNonNull("opName", opName);
    requireNonNull("tensors", static_cast<const void*>(tensors));
    requireNonNull("stream", stream);
  });
}
