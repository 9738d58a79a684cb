#include "tests/bench/cases.h"

namespace foothill::bench {
namespace {

constexpr int kReplace = 0;
constexpr int kAdd = 1;

Build mul(aclDataType dtype, const Shape& shape, const Shape& otherShape, aclDataType otherDtype) {
  return [=](Job& job) {
    job.call(OP(Mul), {job.random(dtype, shape), job.random(otherDtype, otherShape), job.output(dtype, shape)});
  };
}

Build mul(aclDataType dtype, int64_t count) { return mul(dtype, {count}, {count}, dtype); }

Build mulTransposed(aclDataType dtype, int64_t side) {
  return [=](Job& job) {
    const Shape shape{side, side};
    Tensor other = job.random(dtype, shape);
    other.view = arrange(shape, kTransposed);
    job.call(OP(Mul), {job.random(dtype, shape), other, job.output(dtype, shape)});
  };
}

// Scalars are given as torch_npu gives them.
HostScalar scalarFor(aclDataType dtype) { return isInteger(dtype) ? HostScalar(int64_t{3}) : HostScalar(1.25); }

Build muls(aclDataType dtype, int64_t count) {
  return [=](Job& job) {
    job.call(OP(Muls), {job.random(dtype, {count}), scalarFor(dtype), job.output(dtype, {count})});
  };
}

Build inplaceAddcmul(aclDataType dtype, int64_t count) {
  return [=](Job& job) {
    job.call(OP(InplaceAddcmul), {job.random(dtype, {count}), job.random(dtype, {count}, -1, 1),
                                  job.random(dtype, {count}, -1, 1), scalarFor(dtype)});
  };
}

Build leScalar(aclDataType dtype, int64_t count) {
  return [=](Job& job) {
    job.call(OP(LeScalar), {job.random(dtype, {count}), scalarFor(dtype), job.output(kBool, {count})});
  };
}

// Indices stay below `reach`, or span the destination if that is 0.
Build scatter(aclDataType dtype, const Shape& updates, const Shape& into, int dim, int reduce, int64_t reach = 0) {
  return [=](Job& job) {
    const Tensor index = job.random(kI64, updates, 0, static_cast<double>(reach > 0 ? reach : into[dim]));
    job.call(OP(InplaceScatter), {job.random(dtype, into), dim, index, job.random(dtype, updates, -1, 1), reduce});
    if (reach > 0) job.writesOnly(static_cast<size_t>(elementCount(updates)) * sizeOf(dtype));
  };
}

Build scatterRows(aclDataType dtype, int64_t rows, int64_t width, int64_t intoRows) {
  return [=](Job& job) {
    Tensor index = job.random(kI64, {rows}, 0, static_cast<double>(intoRows));
    index.view = {{rows, width}, {1, 0}};
    job.call(OP(InplaceScatter),
             {job.random(dtype, {intoRows, width}), 0, index, job.random(dtype, {rows, width}, -1, 1), kAdd});
  };
}

Build quantScatter(aclDataType dtype, const Shape& updates, int64_t positions, const char* mode = "rint",
                   aclDataType from = kF16) {
  return [=](Job& job) {
    const size_t axis = updates.size() - 2;
    Shape cache = updates;
    cache[axis] = positions;
    const Tensor starts = job.random(kI64, {updates[0]}, 0, static_cast<double>(positions - updates[axis] + 1));
    const Tensor scales = job.random(from == kF16 ? kF32 : kBF16, {updates.back()}, 0.02, 0.06);
    const Tensor zeroPoints = job.random(from == kF16 ? kI32 : kBF16, {updates.back()});
    job.call(OP(InplaceQuantScatterV2),
             {job.output(dtype, cache), starts, job.random(from, updates), scales, zeroPoints, -2, -1, 1, mode});
    job.writesOnly(static_cast<size_t>(elementCount(updates)));
  };
}

Build decode(aclDataType dtype, const char* mode = "rint") { return quantScatter(dtype, {24, 1, 128}, 4096, mode); }
Build prefill(aclDataType dtype, const char* mode = "rint") {
  return quantScatter(dtype, {8, 32, 512, 128}, 1024, mode);
}
Build scatterLastAxis(aclDataType dtype, int reduce) { return scatter(dtype, {4096, 1024}, {4096, 4096}, 1, reduce); }
Build scatterFirstAxis(aclDataType dtype) { return scatter(dtype, {4096, 1024}, {4096, 1024}, 0, kAdd); }

Build misaligned(const Build& build) {
  return [=](Job& job) {
    job.misalign();
    build(job);
  };
}

Group headline() {
  std::vector<Case> cases{
      {"Mul 64", mul(kF32, 64)},
      {"Mul 256K", mul(kF32, k256K)},
      {"Mul 256K F16", mul(kF16, k256K)},
      {"Mul 256K BF16", mul(kBF16, k256K)},
      {"InplaceAddcmul 256K BF16", inplaceAddcmul(kBF16, k256K)},
      {"InplaceAddcmul 16M", inplaceAddcmul(kF32, k16M)},
      {"Mul 16M", mul(kF32, k16M)},
      {"Mul 16M F16", mul(kF16, k16M)},
      {"Mul 16M BF16", mul(kBF16, k16M)},
      {"Mul 16M INT8", mul(kI8, k16M)},
      {"Mul 4M complex64", mul(kC64, 4 * k1M)},
      {"Muls 16M", muls(kF32, k16M)},
      {"Muls 16M F16", muls(kF16, k16M)},
      {"Muls 16M BF16", muls(kBF16, k16M)},
      {"Muls 16M INT8", muls(kI8, k16M)},
      {"Muls 4M complex64", muls(kC64, 4 * k1M)},
      {"Mul [4096,4096] by a row", mul(kF32, {4096, 4096}, {4096}, kF32)},
      {"Mul [4096,4096] by a column", mul(kF32, {4096, 4096}, {4096, 1}, kF32)},
      {"Mul [1M,3] by [3]", mul(kF32, {k1M, 3}, {3}, kF32)},
      {"Mul [4000,4000] by a transpose", mulTransposed(kF32, 4000)},
      {"LeScalar 16M", leScalar(kF32, k16M)},
      {"LeScalar 16M F16", leScalar(kF16, k16M)},
      {"Scatter replace, last axis", scatterLastAxis(kF32, kReplace)},
      {"Scatter add, last axis", scatterLastAxis(kF32, kAdd)},
      {"Scatter add, first axis", scatterFirstAxis(kF32)},
      {"Scatter add, expanded index", scatterRows(kF32, 262144, 128, 32768)},
  };
  return {"headline", "Pointwise and scatter operators", std::move(cases)};
}

Group composed() {
  std::vector<Case> cases{
      {"Mul 16M F16 by F32 into F16", mul(kF16, {k16M}, {k16M}, kF32)},
      {"QuantScatterV2 decode INT8", decode(kI8)},
      {"QuantScatterV2 decode E4M3", decode(kE4M3)},
      {"QuantScatterV2 prefill INT8", prefill(kI8)},
      {"QuantScatterV2 prefill E4M3", prefill(kE4M3)},
  };
  return {"composed", "Calls that PyTorch needs several steps for", std::move(cases)};
}

Group quantisers() {
  std::vector<Case> cases;
  for (const auto& [stage, build] : {std::pair{"decode", &decode}, std::pair{"prefill", &prefill}}) {
    const std::string name = std::string("QuantScatterV2 ") + stage;
    const Baseline e4m3{"E4M3", build(kE4M3, "rint")};
    cases.push_back({name + " E5M2", build(kE5M2, "rint"), e4m3});
    cases.push_back({name + " HIFLOAT8 round", build(kHiF8, "round"), e4m3});
    cases.push_back({name + " HIFLOAT8 hybrid", build(kHiF8, "hybrid"), e4m3});
  }
  return {"quantisers", "The other 8-bit floats", std::move(cases)};
}

Group destinations() {
  std::vector<Case> cases{
      {"QuantScatterV2 decode into [24,40960,128]",
       quantScatter(kI8, {24, 1, 128}, 40960),
       {"a tenth of it", decode(kI8)}},
  };
  // The same indices on both sides, so that the cache misses are the same and only the destination's size differs.
  for (const aclDataType dtype : {kF32, kF16, kBF16}) {
    for (const int dim : {0, 1}) {
      const auto into = [&](int64_t extent) {
        return scatter(dtype, {256, 256}, dim == 0 ? Shape{extent, 256} : Shape{256, extent}, dim, kAdd, 4000);
      };
      cases.push_back(
          {std::string("Scatter add [256,256] into ") + (dim == 0 ? "[40000,256] " : "[256,40000] ") + nameOf(dtype),
           into(40000),
           {"a tenth of it", into(4000)}});
    }
  }
  return {"destinations", "A destination ten times larger", std::move(cases)};
}

Group scaling() {
  std::vector<Case> cases;
  for (const auto& [dtype, largest] : {std::pair{kF32, 100'000'000}, std::pair{kI8, 1'000'000'000}}) {
    for (int64_t count = 100'000; count <= largest; count *= 10) {
      cases.push_back({"Mul " + std::to_string(count) + " " + nameOf(dtype),
                       mul(dtype, count),
                       {"a tenth of it", mul(dtype, count / 10)}});
    }
  }
  return {"scaling", "Ten times the elements", std::move(cases)};
}

Group neighbours() {
  struct Family {
    const char* name;
    // With its sizes changed by -1, 0 or 1.
    Build (*sized)(int64_t change);
  };
  constexpr Family kFamilies[] = {
      {"Mul 256K", [](int64_t d) { return mul(kF32, k256K + d); }},
      {"Mul 256K BF16", [](int64_t d) { return mul(kBF16, k256K + d); }},
      {"Mul 16M", [](int64_t d) { return mul(kF32, k16M + d); }},
      {"Mul by a row",
       [](int64_t d) {
         return mul(kF32, {4096 + d, 4096 + d}, {4096 + d}, kF32);
       }},
      {"Mul by a column",
       [](int64_t d) {
         return mul(kF32, {4096 + d, 4096 + d}, {4096 + d, 1}, kF32);
       }},
      {"Mul by short rows",
       [](int64_t d) {
         return mul(kF32, {3 * k1M / (3 + d), 3 + d}, {3 + d}, kF32);
       }},
      {"Mul by a transpose", [](int64_t d) { return mulTransposed(kF32, 4000 + d); }},
      {"LeScalar 16M", [](int64_t d) { return leScalar(kF32, k16M + d); }},
      {"Scatter last axis",
       [](int64_t d) {
         return scatter(kF32, {4096, 1024 + d}, {4096, 4096 + d}, 1, kAdd);
       }},
      {"Scatter first axis",
       [](int64_t d) {
         return scatter(kF32, {4096, 1024 + d}, {4096, 1024 + d}, 0, kAdd);
       }},
      {"Scatter expanded", [](int64_t d) { return scatterRows(kF32, 262144 + d, 128 + d, 32768 + d); }},
      {"QuantScatterV2 prefill",
       [](int64_t d) {
         return quantScatter(kI8, {8, 32, 512 + d, 128 + d}, 1024);
       }},
  };
  std::vector<Case> cases;
  for (const auto& [name, sized] : kFamilies) {
    const Baseline usual{"the headline case", sized(0)};
    cases.push_back({name + std::string(", one smaller"), sized(-1), usual});
    cases.push_back({name + std::string(", one larger"), sized(1), usual});
    cases.push_back({name + std::string(", unaligned"), misaligned(sized(0)), usual});
  }
  return {"neighbours", "Other sizes and addresses", std::move(cases)};
}

Group dtypes() {
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, aclDataType dtype, Build build) {
    cases.push_back({name + " " + nameOf(dtype), std::move(build)});
  };
  for (const aclDataType dtype : {kI16, kI32, kI64, kF64, kC128}) {
    const auto count = static_cast<int64_t>(64 * k1M / sizeOf(dtype));
    add("Mul 64 MiB", dtype, mul(dtype, count));
    cases.back().baseline = {"F32", mul(kF32, k16M)};
  }
  for (const aclDataType dtype : {kF16, kI8, kI32, kF64}) add("InplaceAddcmul 16M", dtype, inplaceAddcmul(dtype, k16M));
  for (const aclDataType dtype : {kBF16, kI8, kI32, kI64, kF64}) add("LeScalar 16M", dtype, leScalar(dtype, k16M));
  for (const aclDataType dtype : {kF16, kI8, kF64}) {
    add("Mul by a transpose", dtype, mulTransposed(dtype, 4000));
    add("Mul [1M,3] by [3]", dtype, mul(dtype, {k1M, 3}, {3}, dtype));
  }
  for (const aclDataType dtype : {kF16, kBF16, kI32, kF64}) {
    add("Scatter add, last axis", dtype, scatterLastAxis(dtype, kAdd));
    add("Scatter add, first axis", dtype, scatterFirstAxis(dtype));
    add("Scatter add, expanded index", dtype, scatterRows(dtype, 262144, 128, 32768));
  }
  add("QuantScatterV2 prefill INT8 from", kBF16, quantScatter(kI8, {8, 32, 512, 128}, 1024, "rint", kBF16));
  return {"dtypes", "Other dtypes", std::move(cases)};
}

// The sizes around which a second thread begins to pay.
Group threads() {
  std::vector<Case> cases;
  for (int64_t count = 1 << 14; count <= 4 * k1M; count *= 2) {
    const std::string size = " " + std::to_string(count >> 10) + "K";
    cases.push_back({"Mul" + size, mul(kF32, count)});
    cases.push_back({"LeScalar" + size + " INT8", leScalar(kI8, count)});
    cases.push_back({"Scatter add" + size, scatter(kF32, {count / 256, 256}, {count / 256, 1024}, 1, kAdd)});
    cases.push_back({"QuantScatterV2" + size, quantScatter(kI8, {8, count / 1024, 128}, count / 512)});
  }
  return {"threads", "More threads, across sizes", std::move(cases)};
}

Group checking() {
  std::vector<Case> cases{
      {"Mul 256K", mul(kF32, k256K)},
      {"Mul 16M", mul(kF32, k16M)},
      {"Mul [4000,4000] by a transpose", mulTransposed(kF32, 4000)},
      {"Scatter add, last axis", scatterLastAxis(kF32, kAdd)},
      {"QuantScatterV2 prefill INT8", prefill(kI8)},
  };
  for (Case& large : cases) large.baseline = {.name = "checking off"};
  cases.push_back({"Mul 64", mul(kF32, 64)});
  for (Case& each : cases) each.checked = true;
  return {"checking", "Checking mode", std::move(cases)};
}

}  // namespace

std::vector<Group> coreGroups() {
  return {headline(),   composed(), quantisers(), destinations(), scaling(),
          neighbours(), dtypes(),   threads(),    checking()};
}

}  // namespace foothill::bench
