#include "backends/cpu/rearrange.h"

#include "backends/cpu/map.h"
#include "kernels/cpu/convert.h"

namespace foothill::backends::cpu {

const char* reshape(const View& target, const View& source) {
  return runProgram(Program({target.data, target.dtype, source.shape, denseStrides(source.shape)}, source));
}

// Seen as bytes, the source has the shape of the target seen as pairs.
const char* unpackInt4(const View& target, const View& source) {
  Shape shape;
  Shape strides;
  for (int axis = 0; axis < source.shape.size(); ++axis) {
    if (source.shape[axis] == 1) continue;
    shape.push(source.shape[axis]);
    strides.push(source.strides[axis] * source.size());
  }
  const Shape pairStrides = denseStrides(shape, source.size());
  const auto unpack = [](const View& pairs, const View& bytes) {
    Program program(pairs);
    const int slot = program.read(bytes);
    program.apply(unpackInt4Kernel(), {&slot, 1});
    return runProgram(program);
  };
  if (const int last = shape.size() - 1; last >= 0 && strides[last] == source.size()) {
    shape[last] *= source.size();
    strides[last] = 1;
    return unpack({target.data, DType::kU16, shape, denseStrides(shape)}, {source.data, DType::kU8, shape, strides});
  }
  // The bytes of a strided row are not evenly spaced, so each byte of the elements takes a pass.
  const char* path = nullptr;
  for (int64_t byte = 0; byte < source.size(); ++byte) {
    path = unpack({target.data + 2 * byte, DType::kU16, shape, pairStrides},
                  {source.data + byte, DType::kU8, shape, strides});
  }
  return path;
}

}  // namespace foothill::backends::cpu
