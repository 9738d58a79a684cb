#pragma once

#include <cstdint>
#include <string>

// The labels of aclFormat.
namespace foothill::ops {

// Whether it is one of the vendor's blocked formats.
bool isPrivateFormat(int32_t label);
// Such as "NCHW", or else its number.
std::string formatName(int32_t label);

}  // namespace foothill::ops
