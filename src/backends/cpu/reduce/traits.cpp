#include "backends/cpu/traits.h"

namespace foothill::backends::cpu {

const NodeTraits traits::kReduce{};
const NodeTraits traits::kArgReduce{};
const NodeTraits traits::kScan{};
const NodeTraits traits::kSort{};
const NodeTraits traits::kCompact{};

}  // namespace foothill::backends::cpu
