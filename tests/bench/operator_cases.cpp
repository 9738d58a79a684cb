#include "tests/bench/cases.h"
#include "tests/support/elementwise.h"

namespace foothill::bench {
namespace {

// Values stay near 1, so that repeating an in-place call reaches no subnormals.
Build elementwise(const ElementwiseOp& op, aclDataType dtype, aclDataType outDType) {
  return [=](Job& job) {
    std::vector<Argument> arguments;
    for (const char role : op.roles) {
      if (role == 'x') arguments.emplace_back(job.random(dtype, {k16M}, 0.9, 1.1));
      if (role == 'm') arguments.emplace_back(job.random(kBool, {k16M}, 0, 2));
      if (role == 's') arguments.emplace_back(HostScalar(1 + 0x1p-7));
      if (role == 'd') arguments.emplace_back(HostScalar(static_cast<int>(outDType)));
      if (role == 'o' || role == 'b') arguments.emplace_back(job.output(role == 'b' ? kBool : outDType, {k16M}));
    }
    job.call(op.op, arguments);
  };
}

Group elementwiseGroup() {
  std::vector<Case> cases;
  for (const ElementwiseOp& op : elementwiseOps()) {
    const std::string name = std::string(op.op.name).substr(std::strlen("aclnn")) + " 16M";
    if (op.roles.find('d') == std::string_view::npos) {
      cases.push_back({name, elementwise(op, kF32, kF32)});
      if (!op.op.isInPlace()) cases.push_back({name + " BF16", elementwise(op, kBF16, kBF16)});
      continue;
    }
    for (const aclDataType other : {kF16, kBF16, kF64, kI8, kI32, kI64}) {
      cases.push_back({name + " F32 to " + nameOf(other), elementwise(op, kF32, other)});
      cases.push_back({name + " " + nameOf(other) + " to F32", elementwise(op, other, kF32)});
    }
  }
  return {"elementwise", "Arithmetic, comparisons and moves", std::move(cases)};
}

Build gather(int dim) {
  return [=](Job& job) {
    const Shape shape{2048, 2048};
    job.call(OP(Gather), {job.random(kF32, shape), dim, job.random(kI64, shape, 0, 2048), job.output(kF32, shape)});
  };
}

Build selectSlices(const Op& op, const Shape& shape, int dim) {
  return [=](Job& job) {
    job.call(op, {job.random(kF32, shape), dim, job.permutation(shape[dim]), job.output(kF32, shape)});
  };
}

Build copySlices(const Shape& shape, int dim, bool inPlace) {
  return [=](Job& job) {
    const Tensor self = job.random(kF32, shape);
    const Tensor index = job.permutation(shape[dim]);
    const Tensor source = job.random(kF32, shape);
    if (!inPlace) return job.call(OP(IndexCopy), {self, dim, index, source, job.output(kF32, shape)});
    job.call(OP(InplaceIndexCopy), {self, dim, index, source});
    job.writesOnly(static_cast<size_t>(elementCount(shape)) * sizeOf(kF32));
  };
}

Build addSlices(const Shape& shape, int dim) {
  return [=](Job& job) {
    const Tensor index = job.random(kI64, {shape[dim]}, 0, static_cast<double>(shape[dim]));
    job.call(OP(IndexAdd),
             {job.random(kF32, shape), dim, index, job.random(kF32, shape), 0.5, job.output(kF32, shape)});
  };
}

void scatterAdd(Job& job) {
  job.call(OP(ScatterAdd), {job.random(kF32, {4096, 4096}), 1, job.random(kI64, {4096, 1024}, 0, 4096),
                            job.random(kF32, {4096, 1024}), job.output(kF32, {4096, 4096})});
}

void scatterUpdate(Job& job) {
  const Shape updates{8, 32, 512, 128};
  job.call(OP(InplaceScatterUpdate),
           {job.output(kF16, {8, 32, 1024, 128}), job.random(kI64, {8}, 0, 513), job.random(kF16, updates), -2});
  job.writesOnly(static_cast<size_t>(elementCount(updates)) * sizeOf(kF16));
}

void dequantise(Job& job, const Tensor& cache, const Tensor& scales) {
  job.call(OP(AscendAntiQuant), {cache, scales, job.random(kF32, scales.view.shape), static_cast<int>(kF16), false,
                                 job.output(kF16, cache.view.shape)});
}

void antiQuant(Job& job) { dequantise(job, job.random(kI8, {131072, 128}, -128, 128), job.random(kF32, {128})); }

Group indexedGroup() {
  const Shape rows{131072, 128};
  const Shape square{4096, 4096};
  std::vector<Case> cases{
      {"Gather, last axis", gather(1)},
      {"Gather, first axis", gather(0)},
      {"GatherV2, rows", selectSlices(OP(GatherV2), rows, 0)},
      {"IndexSelect, rows", selectSlices(OP(IndexSelect), rows, 0)},
      {"IndexSelect, columns", selectSlices(OP(IndexSelect), square, 1)},
      {"IndexSelect, elements", selectSlices(OP(IndexSelect), {4 * k1M}, 0)},
      {"IndexCopy, rows", copySlices(rows, 0, false)},
      {"InplaceIndexCopy, rows", copySlices(rows, 0, true)},
      {"InplaceIndexCopy, columns", copySlices(square, 1, true)},
      {"IndexAdd, rows", addSlices(rows, 0)},
      {"IndexAdd, columns", addSlices({2048, 2048}, 1)},
      {"IndexAdd, elements", addSlices({4 * k1M}, 0)},
      {"ScatterAdd, last axis", scatterAdd},
  };
  return {"indexed", "Gathers and scatters", std::move(cases)};
}

// The tenth step, with the usual settings. PyTorch's per-tensor step is these same eight operators.
void adamW(Job& job) {
  const Tensor parameters = job.random(kF32, {k16M});
  const Tensor gradient = job.random(kF32, {k16M}, 0.5, 1);
  const Tensor mean = job.random(kF32, {k16M}, 0.5, 1);
  const Tensor meanSquare = job.random(kF32, {k16M}, 0.25, 1);
  const Tensor root = job.output(kF32, {k16M});
  const Tensor denominator = job.output(kF32, {k16M});
  job.call(OP(InplaceMuls), {parameters, 1 - 1e-3 * 1e-2});
  job.call(OP(InplaceLerps), {mean, gradient, 0.1});
  job.call(OP(InplaceMuls), {meanSquare, 0.999});
  job.call(OP(InplaceAddcmul), {meanSquare, gradient, gradient, 0.001});
  job.call(OP(Sqrt), {meanSquare, root});
  job.call(OP(Divs), {root, 0.0998, denominator});
  job.call(OP(InplaceAdds), {denominator, 1e-8, int64_t{1}});
  job.call(OP(InplaceAddcdiv), {parameters, mean, denominator, -1e-3 / 0.651});
}

// A prefill, 16 decode steps at each sequence's own position, and a read of the whole cache.
void quantisedCache(Job& job) {
  const Tensor cache = job.output(kI8, {8, 16, 1024, 128});
  const Tensor scales = job.random(kF32, {128}, 0.02, 0.06);
  const auto store = [&](int64_t tokens, double first, double end) {
    const Shape shape{8, 16, tokens, 128};
    job.call(OP(InplaceQuantScatterV2),
             {cache, job.random(kI64, {8}, first, end), job.random(kF16, shape), scales, nullptr, -2, -1, 1, "rint"});
    job.writesOnly(static_cast<size_t>(elementCount(shape)));
  };
  store(512, 0, 1);
  for (int step = 0; step < 16; ++step) store(1, 512, 1024);
  dequantise(job, cache, scales);
}

// 4,096 tokens of 1,024 features, each routed to two experts.
void mixtureOfExperts(Job& job) {
  const Shape tokens{4096, 1024};
  const Shape routed{8192, 1024};
  const Tensor routing = job.random(kI64, {8192}, 0, 4096);
  const Tensor dispatched = job.output(kF32, routed);
  const Tensor weighted = job.output(kF32, routed);
  job.call(OP(IndexSelect), {job.random(kF32, tokens), 0, routing, dispatched});
  job.call(OP(Mul), {dispatched, job.random(kF32, {8192, 1}, 0, 1), weighted});
  job.call(OP(IndexAdd), {job.random(kF32, tokens), 0, routing, weighted, int64_t{1}, job.output(kF32, tokens)});
}

}  // namespace

std::vector<Group> operatorGroups() {
  const std::vector<Case> workloads{{"AdamW step, 16M parameters", adamW},
                                    {"Quantised KV cache", quantisedCache},
                                    {"Mixture of experts", mixtureOfExperts},
                                    {"InplaceScatterUpdate, prefill", scatterUpdate},
                                    {"AscendAntiQuant 16M", antiQuant}};
  return {elementwiseGroup(), indexedGroup(), {"workloads", "Workloads that PyTorch runs as several calls", workloads}};
}

}  // namespace foothill::bench
