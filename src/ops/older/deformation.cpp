// The first half of a deformable convolution. Its tensors have their channels last.
#include "ops/common/deformation.h"

#include "ops/common/elements.h"
#include "ops/common/images.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

Value channelsSecond(const Call& call, size_t place, Dims shape) {
  return moveAxis(call.floats(place, Shape{shape[0], shape[2], shape[3], shape[1]}), 3, 1);
}

// The offsets are the input after the images.
Deformation deformationFor(const Call& call, Value images, size_t place) {
  call.attribute<std::string>("data_format");  // its usual value is not this one
  call.choice("data_format", {"NHWC"});
  require::notEmpty(call.input(place));
  const auto alongImage = [&](const char* name) {
    const Integers numbers = call.extents(name, 4);
    if (numbers[0] != 1 || numbers[3] != 1) refuse("{} must begin and end with 1", name);
    return Shape{numbers[1], numbers[2]};
  };
  const Integers size = call.extents("ksize", 2), pads = call.extents("pads", 4, 0);
  const Window window = windowOver(call.input(place).name(), images.shape().part(2, 4),
                                   {Shape{size[0], size[1]}, alongImage("strides"), alongImage("dilations"),
                                    Shape{pads[0], pads[2]}, Shape{pads[1], pads[3]}});
  const int64_t groups = call.integer("deformable_groups", 1, INT32_MAX, 1);
  if (images.extent(1) % groups != 0) {
    refuse("deformable_groups is {}, but must divide the {} channels", groups, images.extent(1));
  }
  const int64_t numbers = extentProduct("ksize", size[0] * size[1], groups * (call.flag("modulated", true) ? 3 : 2));
  return {channelsSecond(call, place + 1, window.shape(Shape{images.extent(0), numbers}, &Slide::count)), window,
          groups};
}

}  // namespace

void deformedPatches(const Call& call) {
  const Value images = moveAxis(call.floatsOfRank(0, 4), 3, 1);
  call.give(0, moveAxis(deformationFor(call, images, 0).patches(images), 1, 3));
}

void deformedPatchesGradient(const Call& call) {
  const Value images = moveAxis(call.floatsOfRank(1, 4), 3, 1);
  const Deformation deformation = deformationFor(call, images, 1);
  const Value grad =
      channelsSecond(call, 0, deformation.windowOverPatches().shape(images.shape().part(0, 2), &Slide::extent));
  call.give(0, moveAxis(deformation.imageGradient(grad), 1, 3));
  call.give(1, moveAxis(deformation.offsetGradient(images, grad), 1, 3));
}

}  // namespace foothill::ops::older
