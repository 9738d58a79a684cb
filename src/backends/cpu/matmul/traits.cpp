#include "backends/cpu/traits.h"

namespace foothill::backends::cpu {

const NodeTraits traits::kMatmul{};

}  // namespace foothill::backends::cpu
