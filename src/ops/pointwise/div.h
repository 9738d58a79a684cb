#pragma once

#include "ops/common/parameters.h"

namespace foothill::ops {

void aclnnDiv(Graph& g, Input self, Input other, Output out);
void aclnnDivs(Graph& g, Input self, ScalarInput other, Output out);

}  // namespace foothill::ops
