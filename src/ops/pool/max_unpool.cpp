#include "math/indexed.h"
#include "ops/pool/maxima.h"

namespace foothill::ops {
namespace {

constexpr Rules kUnpooling2d{kExact,
                             {rule::dtypes("self", kReals), rule::dtypes("indices", kIndices), rule::like(kPooling2d)}};
constexpr Rules kUnpooling3d{kExact,
                             {rule::dtypes("self", kReals), rule::dtypes("indices", kIndices), rule::like(kPooling3d),
                              rule::length("stride padding", 1, 3)}};

// Checks an image of maxima and the larger one that they came from, and returns the latter's extents.
Shape unpooledExtents(const Image& pooled, Input indices, IntArray outputSize, Input unpooled) {
  require::sameShape(indices, pooled.operand());
  const Shape extents = perAxis(outputSize, pooled.axes());
  pooled.requireLike(unpooled, extents);
  if (unpooled.empty() && !indices.empty())
    refuse("{} is {}, which leaves no place for any index", outputSize.name(), outputSize.dims());
  return extents;
}

void maxUnpool(Graph& g, const Image& image, Input indices, IntArray outputSize, Output out) {
  const Shape extents = unpooledExtents(image, indices, outputSize, out);
  g.store(placedInImages(image.load(g), g.load(indices), extents, FOOTHILL_REDUCE_REPLACE), out);
}

void maxUnpoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, IntArray outputSize, Output out) {
  unpooledExtents(image, indices, outputSize, gradOutput);
  image.requireLike(out, image.extents());
  const int first = image.leading().size();
  g.store(reshape(gather(flatten(g.load(gradOutput), first), -1, flatten(g.load(indices), first)), out.shape()), out);
}

}  // namespace

extern constexpr Rules aclnnMaxUnpool2dRules = kUnpooling2d;
void aclnnMaxUnpool2d(Graph& g, Input self, Input indices, IntArray outputSize, Output out) {
  maxUnpool(g, {self, 2}, indices, outputSize, out);
}

extern constexpr Rules aclnnMaxUnpool3dRules = kUnpooling3d;
void aclnnMaxUnpool3d(Graph& g, Input self, Input indices, IntArray outputSize, IntArray /*stride*/,
                      IntArray /*padding*/, Output outRef) {
  maxUnpool(g, {self, 3}, indices, outputSize, outRef);
}

extern constexpr Rules aclnnMaxUnpool2dBackwardRules = kUnpooling2d;
void aclnnMaxUnpool2dBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray outputSize, Output out) {
  maxUnpoolBackward(g, {self, 2}, gradOutput, indices, outputSize, out);
}

extern constexpr Rules aclnnMaxUnpool3dBackwardRules = kUnpooling3d;
void aclnnMaxUnpool3dBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray outputSize,
                              IntArray /*stride*/, IntArray /*padding*/, Output out) {
  maxUnpoolBackward(g, {self, 3}, gradOutput, indices, outputSize, out);
}

}  // namespace foothill::ops
