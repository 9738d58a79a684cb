#include <bit>

#include "abi/nnopbase/lifetime.h"
#include "runtime/calls/descriptors.h"

using namespace foothill;
using namespace foothill::abi;

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return createDescriptor<aclScalar>("aclCreateScalar", [&] {
    using enum DType;
    constexpr DTypeSet kScalarTypes = kNumbers | kFloat8 | DTypeSet{kE8M0, kE3M2, kE2M3, kE2M1, kE1M2};
    const auto dtype = std::bit_cast<DType>(dataType);
    requireNonNull("value", value);
    if (!kScalarTypes.contains(dtype)) refuse("dataType is {}, but must be one of {}", dtype, kScalarTypes);
    return runtime::scalars.create(dtype, value);
  });
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  return destroyDescriptor("aclDestroyScalar", runtime::scalars, "scalar", scalar);
}
