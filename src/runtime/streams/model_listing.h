#pragma once

#include <acl/acl_rt.h>

// The tasks of a captured graph, in order, for people to read.
namespace foothill::runtime {

void logModel(aclmdlRI model);
// In Chrome's trace format. Each task takes one unit of time, since none has been measured.
void writeModelAsJson(aclmdlRI model, const char* path);

}  // namespace foothill::runtime
