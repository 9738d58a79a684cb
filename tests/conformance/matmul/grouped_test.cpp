#include "tests/support/named.h"
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

Arg only(const Arg& tensor) { return listOf({tensor}); }

// Rows 1 2, 3 4 and 5 6. The three matrices sum them, do nothing of use, and take their difference.
Named threeGroups(TensorLiteral x = f16, TensorLiteral weight = f16) {
  return {{"x", only(x({1, 2, 3, 4, 5, 6}, {3, 2}))},
          {"weight", only(weight({1, 1, 9, 9, 1, -1}, {3, 2, 1}))},
          {"groupList", i64({2, 2, 3})},
          {"splitItem", 2}};
}

// The list as that version takes it.
Named withEnds(const Op& op, const Named& call, const std::vector<int64_t>& ends) {
  const bool onHost = op.name == OP(GroupedMatmul).name || op.name == OP(GroupedMatmulV2).name;
  return call.with("groupList", onHost ? ints(ends) : Arg(i64({ends.begin(), ends.end()})));
}

std::vector<Op> laterVersions() { return {OP(GroupedMatmulV4), OP(GroupedMatmulV5), OP(GroupedMatmulWeightNz)}; }
std::vector<Op> everyVersion() {
  return {OP(GroupedMatmul),   OP(GroupedMatmulV2), OP(GroupedMatmulV3),
          OP(GroupedMatmulV4), OP(GroupedMatmulV5), OP(GroupedMatmulWeightNz)};
}

TEST(GroupedMatmul, EveryArrangementOfLists) {
  const Arg weights = listOf({f16({1, 1}, {2, 1}), f16({kNaN, kNaN}, {2, 1}), f16({1, -1}, {2, 1})});
  const Arg xs = listOf({f16({1, 2, 3, 4}, {2, 2}), blank(kF16, {0, 2}), f16({5, 6}, {1, 2})});
  const Arg joined = only(f16({3, 7, -1}, {3, 1}));
  const Arg apart = listOf({f16({3, 7}, {2, 1}), blank(kF16, {0, 1}), f16({-1}, {1, 1})});
  for (const Op& op : everyVersion()) {
    const Named call = withEnds(op, threeGroups(), {2, 2, 3});
    expectRow(op, call.with("out", joined));
    expectRow(op, call.with({{"bias", only(f16({10, 20, 30}, {3, 1}))}, {"out", only(f16({13, 17, 29}, {3, 1}))}}));
    expectRow(op, call.with({{"weight", weights},
                             {"bias", listOf({f16({10}), f16({20}), f16({30})})},
                             {"out", only(f16({13, 17, 29}, {3, 1}))}}));
    expectRow(op, call.with({{"weight", weights}, {"splitItem", 1}, {"out", apart}}));
    expectRow(op, call.with({{"x", xs}, {"weight", weights}, {"out", joined}}));
    expectRow(op,
              call.with({{"x", xs}, {"weight", weights}, {"groupList", nullptr}, {"splitItem", 0}, {"out", apart}}));
  }
  const Named unlike{{"x", listOf({f32({1, 2}, {2, 1, 1}), f32({1, 2}, {1, 1, 2})})},
                     {"weight", listOf({f32({3, 4}, {1, 2}), f32({5, 6}, {2, 1})})},
                     {"groupType", -1},
                     {"out", listOf({f32({3, 4, 6, 8}, {2, 1, 2}), f32({17}, {1, 1, 1})})}};
  expectRow(OP(GroupedMatmulV3), unlike);
}

TEST(GroupedMatmul, FormsOfTheList) {
  for (const Op& op : laterVersions()) {
    const auto expect = [&](int type, const HostTensor& list, const HostTensor& out, const char* why) {
      expectRow(op, threeGroups().with({{"groupListType", type}, {"groupList", list}, {"out", only(out)}}), {}, why);
    };
    expect(1, i64({2, 0, 1}), f16({3, 7, -1}, {3, 1}), "sizes");
    expect(2, i64({2, 1, 0, 2, -1, 0}, {3, 2}), f16({-1, 7, 11}, {3, 1}), "numbered sizes");
    expect(1, i64({0, 0, 1}), f16({-1, 0, 0}, {3, 1}), "rows of no group");
    expect(0, i64({0, 0, 0}), f16({0, 0, 0}, {3, 1}), "no rows at all");
  }
}

TEST(GroupedMatmul, AlongTheDepth) {
  const Named call{{"x", only(f32({1, 2, 3, 4, 5, 6}, {2, 3}))},
                   {"weight", only(f32({1, 10, 100}, {3, 1}))},
                   {"groupType", 2},
                   {"splitItem", 3},
                   {"out", only(f32({21, 54, 0, 0, 300, 600}, {3, 2, 1}))}};
  for (const Op& op : {OP(GroupedMatmulV2), OP(GroupedMatmulV4)}) {
    expectRow(op, withEnds(op, call, {2, 2, 3}));
    const Named apart{{"weight", listOf({f32({1, 10}, {2, 1}), f32({100}, {1, 1})})},
                      {"splitItem", 0},
                      {"out", listOf({f32({21, 54}, {2, 1}), f32({300, 600}, {2, 1})})}};
    expectRow(op, withEnds(op, call.with(apart), {2, 3}));
  }
  const Named bytes{{"x", only(i8({1, 2, 3, 4, 5, 6}, {2, 3}))},
                    {"weight", only(i8({1, 10, 100}, {3, 1}))},
                    {"groupList", i64({2, 3})},
                    {"scale", only(f32({2, 1}, {2, 1}))},
                    {"perTokenScale", only(f32({1, 2, 3, 4}, {2, 2}))},
                    {"out", only(f32({42, 216, 900, 2400}, {2, 2, 1}))}};
  expectRow(OP(GroupedMatmulV5), call.with(bytes));
  const Named unused{
      {"weight", only(f32({1, 10, kNaN}, {3, 1}))}, {"groupList", i64({2})}, {"out", only(f32({21, 54}, {1, 2, 1}))}};
  expectRow(OP(GroupedMatmulV5), call.with(unused), {}, "terms of no group are not read");
}

TEST(GroupedMatmul, Quantised) {
  const auto column = [](TensorLiteral literal, const std::vector<Number>& values) {
    return only(literal(values, {3, 1}));
  };
  constexpr int64_t kPackedTwo = 0x4000'4000'0000;
  for (const Op& op : everyVersion()) {
    const auto expect = [&](const Named& sides, const Named& terms) {
      expectRow(op, withEnds(op, sides.with(terms), {2, 2, 3}));
    };
    const Named bytes = threeGroups(i8, i8);
    expect(bytes, {{"bias", column(i32, {1, 2, 3})}, {"out", column(i32, {4, 8, 2})}});
    expect(bytes, {{"bias", column(i32, {60, 2, 3})},
                   {"scale", only(i64({kPackedTwo, 0, kPackedTwo}))},
                   {"out", column(i8, {126, 127, 4})}});
    expect(bytes,
           {{"scale", column(bf16, {2, 0, 4})}, {"bias", column(f32, {1, 0, 1})}, {"out", column(bf16, {7, 15, -3})}});
    expect(bytes,
           {{"scale", column(f32, {2, 0, 4})}, {"offset", column(f32, {1, 0, 1})}, {"out", column(f16, {7, 15, -3})}});
    expect(threeGroups(f16, i8), {{"antiquantScale", column(f16, {2, 0, 4})},
                                  {"antiquantOffset", column(f16, {1, 0, 1})},
                                  {"out", column(f16, {12, 28, 40})}});
    expect(threeGroups(f16, i8),
           {{"antiquantScale", only(f16({1, 2, 0, 0, 3, 4}, {3, 2, 1}))}, {"out", column(f16, {5, 11, -9})}});
    const Named floats{{"x", only(e4m3({0x38, 0x40, 0xB8}, {3, 1}))},
                       {"weight", only(e4m3({0x40, 0, 0x44}, {3, 1, 1}))}};
    expect(bytes.with(floats), {{"scale", column(f32, {2, 0, 4})}, {"out", column(f32, {4, 8, -12})}});
    // Every code of the three words is 1, 0 and -1.
    const Named words{
        {"x", only(i32({0x1, 0x21, 0x321}, {3, 1}))},
        {"scale", only(f32({2, 0, 4}))},
        {"weight", only(i32({0x11111111, 0x11111111, 0x11111111, 0, 0,  0,  0,  0, 0, 0, 0, 0,
                             0,          0,          0,          0, -1, -1, -1, 0, 0, 0, 0, 0},
                            {3, 8, 1}))},
        {"out",
         only(f16({2, 2, 2, 2, 2, 2, 2, 2, 6, 6, 6, 6, 6, 6, 6, 6, -24, -24, -24, -24, -24, -24, -24, -24}, {3, 8}))}};
    expectRowIn(kDense, op, withEnds(op, bytes.with(words), {2, 2, 3}).of(op));
    const Named pairs{{"x", only(nibbles(ACL_INT4, {1, -2}, {1, 2}))},
                      {"weight", only(nibbles(ACL_INT4, {7, -8, 3, 1}, {1, 2, 2}))},
                      {"scale", only(f32({1}))},
                      {"out", only(f16({1, -10}, {1, 2}))}};
    expectRowIn(kDense, op, withEnds(op, bytes.with(pairs), {1}).of(op));
  }

  const Named tokens =
      threeGroups(i8, i8).with({{"scale", column(f32, {2, 0, 4})}, {"perTokenScale", only(f32({1, -1, 0.25}))}});
  for (const Op& op : laterVersions()) expectRow(op, tokens.with("out", column(f16, {6, -14, -1})));
  const auto expectActivation = [&](int type, const std::vector<Number>& values) {
    expectRow(OP(GroupedMatmulV4), tokens.with({{"actType", type}, {"out", column(f32, values)}}), within(1e-5));
  };
  expectActivation(1, {6, 0, 0});
  expectActivation(2, {6, 0, -0.158808});
  expectActivation(4, {5.999780, 0, -0.154204});
  expectActivation(5, {5.985164, -0.0000116, -0.268941});

  // (9 - 8) * 2 + (10 - 8) * -1, scaled by 3 and by 5, then the bias, and then the token's scale.
  const Named shifted{{"x", only(i8({9, 10}, {1, 2}))},
                      {"weight", only(nibbles(ACL_INT4, {2, 0, -1, 0}, {1, 2, 2}))},
                      {"scale", only(f32({3, 3, 5, 5}, {1, 2, 2}))},
                      {"bias", only(f32({8, 1}, {1, 2}))},
                      {"perTokenScale", only(f32({2}, {1, 1}))},
                      {"groupList", i64({1})},
                      {"splitItem", 3},
                      {"quantGroupSize", 1},
                      {"out", only(f16({8, 2}, {1, 2}))}};
  expectRowIn(kDense, OP(GroupedMatmulWeightNz), shifted.of(OP(GroupedMatmulWeightNz)));
  expectRefusal(OP(GroupedMatmulWeightNz), shifted.with("quantGroupSize", 2), {"quantGroupSize"});
  expectRefusal(OP(GroupedMatmulWeightNz), shifted.with("bias", nullptr), {"bias"});
}

TEST(GroupedMatmul, ABadListIsAFault) {
  const Op op = OP(GroupedMatmulV5);
  const auto expectBad = [&](const Named& call, int type, const HostTensor& list) {
    expectFault(op, call.with({{"groupListType", type}, {"groupList", list}}).of(op), {"at position"});
  };
  const Named rows = threeGroups().with("out", only(blank(kF16, {3, 1})));
  const Named depth{{"x", only(blank(kF32, {2, 3}))},
                    {"weight", only(blank(kF32, {3, 1}))},
                    {"groupType", 2},
                    {"splitItem", 3},
                    {"out", only(blank(kF32, {3, 2, 1}))}};
  for (const Named& call : {rows, depth}) {
    for (const HostTensor& ends :
         {i64({2, 1, 3}), i64({-1, 2, 3}), i64({1, 2, 4}), i64({0, INT64_MAX, 3}), i64({1, INT64_MIN, 3})}) {
      expectBad(call, 0, ends);
    }
    for (const HostTensor& sizes : {i64({2, 2, 0}), i64({2, -1, 2})}) expectBad(call, 1, sizes);
  }
  expectBad(rows, 2, i64({0, 1, 3, 1, 1, 1}, {3, 2}));
  const Named members{{"x", listOf({blank(kF16, {1, 2}), blank(kF16, {1, 2}), blank(kF16, {1, 2})})}};
  expectBad(rows.with(members), 0, i64({2, 2, 3}));
}

TEST(GroupedMatmul, ReplaysWithNewGroupSizes) {
  const DeviceTensor sizes = upload(i64({3, 0, 0}));
  const Named named{{"groupList", sizes}, {"groupListType", 1}, {"out", only(blank(kF16, {3, 1}))}};
  Call call(OP(GroupedMatmulV5), threeGroups().with(named).of(OP(GroupedMatmulV5)));
  MUST(call.prepare());
  static_cast<void>(call.workspace());  // allocated before the capture
  const Lane lane;
  MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  MUST(call.launch(lane));
  aclmdlRI model = nullptr;
  MUST(aclmdlRICaptureEnd(lane, &model));
  for (const auto& [now, want] :
       {std::pair(i64({1, 1, 1}), f16({3, 63, -1})), std::pair(i64({0, 0, 2}), f16({-1, -1, 0}))}) {
    MUST(aclrtMemcpy(sizes.data(), now.bytes.size(), now.bytes.data(), now.bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE));
    MUST(aclmdlRIExecuteAsync(model, lane));
    lane.synchronize();
    expectEqual(call.results()[0], want.reshaped({3, 1}));
  }
  MUST(aclmdlRIDestroy(model));
}

TEST(GroupedMatmul, Refusals) {
  const Named call = threeGroups().with("out", only(blank(kF16, {3, 1})));
  const auto expectNamed = [&](const Named& changes, const char* fragment) {
    expectRefusal(OP(GroupedMatmulV5), call.with(changes), {fragment});
  };
  expectNamed({{"groupList", nullptr}}, "groupList");
  expectNamed({{"groupList", i64({1, 3})}}, "2 groups");
  expectNamed({{"groupType", -1}}, "groupType is -1");
  expectNamed({{"splitItem", 0}}, "out has 1 members");
  expectNamed({{"weight", only(blank(kF16, {3, 4, 1}))}}, "weight[0]");
  expectNamed({{"weight", only(blank(kI8, {3, 2, 1}))}}, "antiquantScale");
  expectNamed({{"bias", only(blank(kF16, {2, 1}))}}, "bias");
  expectNamed({{"scale", only(f32({1, 1, 1}))}}, "not quantised");
  expectNamed({{"out", only(blank(kF16, {2, 1}))}}, "out[0]");
  expectRefusal(OP(GroupedMatmul), call.with("groupList", ints({2, 1, 3})), {"groupList", "[2, 1, 3]"});
}

TEST(Chip910BGroupedMatmul, TakesOnlyItsCombinations) {
  const Named halves = threeGroups().with("out", only(blank(kF16, {3, 1})));
  expectRefusal(OP(GroupedMatmulV4), halves.with("bias", only(blank(kF32, {3, 1}))), {"bias"});
  expectRefusal(OP(GroupedMatmulV4), halves.with("actType", 1), {"actType"});
  expectRefusal(OP(GroupedMatmulV4), halves.with({{"groupListType", 2}, {"groupList", blank(kI64, {3, 2})}}), {"INT8"});
  expectRefusal(OP(GroupedMatmulV4), halves.with("x", only(Descriptor{kF16, {3, 2}, {1, 3}})), {"x is transposed"});
  const Arg mixed = listOf({Descriptor{kF16, {2, 2}}, Descriptor{kF16, {2, 2}, {1, 2}}});
  expectRefusal(OP(GroupedMatmulV4), halves.with("weight", mixed), {"all must be"});
  const Named parts{{"weight", only(blank(kI8, {3, 2, 1}))}, {"antiquantScale", only(blank(kF16, {3, 2, 1}))}};
  expectRefusal(OP(GroupedMatmulV4), halves.with(parts), {"for each column"});
  const Named bytes = threeGroups(i8, i8).with("scale", only(blank(kBF16, {3, 1})));
  expectRowIn(
      kDense, OP(GroupedMatmulV4),
      bytes.with({{"scale", only(bf16({2, 0, 4}))}, {"out", only(bf16({6, 14, -4}, {3, 1}))}}).of(OP(GroupedMatmulV4)));
  expectRefusal(OP(GroupedMatmulV4), bytes.with("out", only(blank(kF16, {3, 1}))), {"must be BF16"});
}

}  // namespace
}  // namespace foothill::test
