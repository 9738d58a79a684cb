#pragma once

namespace foothill::check {

// torch_npu tells of an operator that it computes on the host only by a warning on std::cerr. From this call on, the
// journal gets each text there that names the CPU, with the stack that led to it. The stream's text is unchanged.
void watchClientsWarnings();

}  // namespace foothill::check
