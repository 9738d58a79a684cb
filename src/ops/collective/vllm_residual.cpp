// What vLLM-Ascend fuses at the end of a tensor-parallel layer.
#include "ir/collectives.h"
#include "math/norms.h"
#include "math/products.h"
#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnMatmulAllreduceAddRmsnormRules{
    kAccumulated,
    {rule::dtypes("x1 gamma", kSingleOrHalf), rule::sameDType("x1 x2 residual y addOut"), rule::ranks("x1", 2, 3),
     rule::rank("x2", 2)}};
void aclnnMatmulAllreduceAddRmsnorm(Graph& g, Input x1, Input x2, Input residual, Input gamma, Ranks groupTp,
                                    int64_t tpRankSize, int64_t tpRankId, float epsilon, bool isTransB,
                                    bool /*isGatherAddOut*/, Output y, Output addOut) {
  require::within("tpRankSize", tpRankSize, groupTp.size(), groupTp.size());
  require::within("tpRankId", tpRankId, groupTp.rank(), groupTp.rank());
  const int last = x1.rank() - 1;
  const int64_t depth = x1.shape()[last], columns = x2.shape()[isTransB ? 0 : 1];
  require::shapeIs(x2, isTransB ? Shape{columns, depth} : Shape{depth, columns});
  require::shapeIs(gamma, Shape{columns});
  for (const Operand* each : {&residual, &y, &addOut})
    require::shapeIs(*each, spliced(x1.shape(), last, Shape{columns}));

  const Value weight = isTransB ? transpose(g.strided(x2)) : g.strided(x2);
  const Value sums = groupTp.allReduce(matmul(flatten(g.strided(x1), 0, -2), weight, DType::kF32));
  const Value x = cast(reshape(sums, residual.shape()) + g.loadWide(residual), residual.dtype());
  g.store(x, addOut);
  g.store(rmsNorm(x, 1, g.load(gamma), epsilon).values, y);
}

}  // namespace foothill::ops
