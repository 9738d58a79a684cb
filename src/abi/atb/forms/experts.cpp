// Choosing each token's experts. Those outside its best groups get a merit of 0, as in DeepSeek's own model.
#include "abi/atb/forms/forms.h"
#include "abi/atb/forms/steps.h"
#include "math/axis.h"
#include "math/expert_groups.h"
#include "math/indexed.h"

namespace foothill::abi::forms {
namespace {

void requireGroupsOf(ops::Input scores, const ExpertGroups& groups) {
  ops::require::dtypeIn(kSingleOrHalf, scores);
  ops::require::rankIs(scores, 2);
  const int64_t experts = scores.shape()[1];
  if (experts % groups.count != 0) refuse("groupNum is {}, but must divide the {} experts", groups.count, experts);
  ops::require::within("n", groups.summed, 1, experts / groups.count);
}

Descriptions describeGroupTopk(const Tensors& t, const ExpertGroups& groups) {
  requireGroupsOf(t["token"], groups);
  return {Described::like(t["token"])};
}

void defineGroupTopk(const Call& call, const ExpertGroups& groups) {
  call.give("out", withinBestGroups(call.g.load(call["token"]), groups, 0));
}

struct GatingOptions {
  ExpertGroups groups;
  int64_t k;
  int64_t dividesBySum;
  double scale;
};

Descriptions describeGating(const Tensors& t, const GatingOptions& options) {
  requireGroupsOf(t["x"], options.groups);
  const int64_t experts = t["x"].shape()[1];
  ops::require::within("k", options.k, 1, experts);
  ops::require::sameDType(t["addNum"], t["x"]);
  if (ops::Input table = t["mappingTable"]) {
    ops::require::dtypeIn({DType::kI32}, t["mappingNum"], table);
    ops::require::rankIs(table, 2);
    ops::require::shapeIs(table, Shape{experts, std::max<int64_t>(table.shape()[1], 1)});
  }
  const Shape shape{t["x"].shape()[0], options.k};
  return {{DType::kF32, shape}, {DType::kI32, shape}};
}

// Tokens take an expert's copies in turn.
Value copiesOf(const Call& call, Value experts) {
  Graph& g = call.g;
  const Value table = g.load(call["mappingTable"]);
  const Value counts = selectAlong(loadVector(g, call["mappingNum"], table.extent(0)), 0, flatten(experts));
  const Value turns = flatten(broadcastTo(iotaAlong(g, experts.shape(), 0), experts.shape()));
  return selectAt(table, 0, {flatten(experts), turns % maximum(cast(counts, DType::kI64), 1)}, NegativeIndices::kFault);
}

void defineGating(const Call& call, const GatingOptions& options) {
  const Value scores = sigmoid(call.g.loadWide(call["x"]));
  const Value merits = scores + wide(loadVector(call.g, call["addNum"], scores.extent(1)));
  const Value experts = topK(withinBestGroups(merits, options.groups, 0), 1, options.k, true).indices;
  const Value weights = gather(scores, 1, experts);
  call.give("y", (options.dividesBySum != 0 ? weights / sum(weights, 1) : weights) * options.scale);
  call.give("indices", call["mappingTable"] ? copiesOf(call, experts) : experts);
}

}  // namespace

Form formOf(const infer::GroupTopkParam& param) {
  using Param = infer::GroupTopkParam;
  requireZeros("rsv", param.rsv);
  requireField("groupMultiFlag", param.groupMultiFlag, {Param::UNDEFINED, Param::SUM_MULTI_MAX});
  ops::require::within("groupNum", param.groupNum, 1);
  ops::require::within("k", param.k, 1, param.groupNum);
  const ExpertGroups groups{param.groupNum, param.k, param.groupMultiFlag == Param::SUM_MULTI_MAX ? param.n : 1};
  Form form("GroupTopkOperation", groups, describeGroupTopk, defineGroupTopk);
  form.inputs = {"token", {"idxArr", Port::kUnread}};
  form.outputs = {"out"};
  return form;
}

Form formOf(const GatingParam& param) {
  constexpr int kSigmoid = 8;
  requireField("activationType", param.activationType, {kSigmoid});
  ops::require::within("groupNum", param.groupNum, 1);
  ops::require::within("groupTopk", param.groupTopk, 1, param.groupNum);
  const GatingOptions options{{param.groupNum, param.groupTopk, param.n}, param.k, param.isNorm, param.scale};
  Form form("AtbFusedAddTopkDiv", options, describeGating, defineGating);
  form.inputs = {"x", "addNum", readIf(param.enableExpertMapping, "mappingNum"),
                 readIf(param.enableExpertMapping, "mappingTable")};
  form.outputs = {"y", "indices"};
  return form;
}

}  // namespace foothill::abi::forms
