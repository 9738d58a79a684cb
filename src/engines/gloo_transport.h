#pragma once

#include <gloo/transport/context.h>

#include "hccl/mesh.h"

namespace foothill::hccl {

// Gloo's stream transport, over the sockets that the options hand it. It reads from no others, and does not listen.
std::shared_ptr<gloo::transport::Context> transportOver(const MeshOptions& options);

}  // namespace foothill::hccl
