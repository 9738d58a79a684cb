#pragma once

#include "hccl/mesh.h"

namespace foothill::hccl {

// Loads the engine, or fails with HCCL_E_NOT_SUPPORT and says what to install.
void requireEngine();

std::unique_ptr<Mesh> openMesh(const MeshOptions& options);

// For good, so only on threads of the library's own. The engine writes to sockets whose other end may be gone.
void blockBrokenPipeSignal();

}  // namespace foothill::hccl
