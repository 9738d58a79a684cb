#pragma once

#include "types.h"

namespace atb {

// Holds the stream on which operations run.
class Context {
 public:
  virtual ~Context() = default;
  virtual Status SetExecuteStream(aclrtStream stream) = 0;
  virtual aclrtStream GetExecuteStream() const = 0;
  // Only stored, since Foothill has no tiling to copy.
  virtual Status SetAsyncTilingCopyStatus(bool enable) = 0;
  virtual bool GetAsyncTilingCopyStatus() const = 0;
};

Status CreateContext(Context** context);
Status DestroyContext(Context* context);

}  // namespace atb
