#include "tests/conformance/attention/inferring.h"

#include <algorithm>

namespace foothill::test {
namespace {

const Arg* lastNamed(const Entries& call, const std::string& name) {
  const auto found = std::find_if(call.rbegin(), call.rend(), [&](const auto& entry) { return entry.name == name; });
  return found == call.rend() ? nullptr : &found->arg;
}

Entries asVersion(const Op& op, Entries call) {
  const bool takesLists = op.parameters()[1].type == Parameter::Type::kTensorList;
  for (Named::Entry& entry : call) {
    if ((entry.name == "key" || entry.name == "value") && takesLists) {
      entry = {entry.name + "s", entry.arg.members() != nullptr ? entry.arg : listOf({entry.arg})};
    } else if (std::string_view(op.name) == "aclnnIncreFlashAttentionV4" && entry.name.starts_with("actualSeq")) {
      entry.mayBeLacking = entry.name == "actualSeqLengths";
      entry.name = entry.mayBeLacking ? "none" : "actualSeqLengths";
    }
  }
  return call;
}

bool canMake(const Op& op, const Entries& call) {
  const std::string& layout = *lastNamed(call, "inputLayout")->text();
  const bool isPlain = layout == "BSH" || layout == "BSND" || layout == "BNSD";
  if (std::string_view(op.name) == "aclnnIncreFlashAttentionV4") {
    if (!isPlain || lastNamed(call, "query")->hostTensor()->shape[layout.find('S')] != 1) return false;
  } else if (std::string_view(op.name) == "aclnnPromptFlashAttentionV3") {
    const Arg* mask = lastNamed(call, "attenMask");
    const Arg* mode = lastNamed(call, "sparseMode");
    const bool hasOwnMask = mask != nullptr && mask->hostTensor() != nullptr && mask->hostTensor()->shape.size() < 4;
    if ((!isPlain && layout != "TND") || lastNamed(call, "key")->members() != nullptr || hasOwnMask ||
        (mode != nullptr && mode->hostScalar()->element.get(0).re == 9)) {
      return false;
    }
  }
  return hasEach(op, asVersion(op, call));
}

}  // namespace

Pages::Pages(const Attending& a, int64_t pageKeys) : pageKeys_(pageKeys), filled_{0}, owners_(1) {
  const int64_t columns = std::ranges::max(a.keys) / pageKeys + 2;
  table = full(kI32, {std::ssize(a.keys), columns}, -7);
  for (int64_t column = columns - 1; column >= 0; --column) {
    for (int64_t n = 0; n < std::ssize(a.keys); ++n) {
      if (column * pageKeys >= a.keys[n]) continue;
      table.set(static_cast<size_t>(n * columns + column), owners_.size());
      filled_.push_back(std::min(pageKeys, a.keys[n] - column * pageKeys));
      owners_.emplace_back(n, column * pageKeys);
    }
  }
}

HostTensor Pages::holding(aclDataType dtype, const std::string& layout, const Field& x, int64_t size,
                          int64_t heads) const {
  const int64_t piece = layout == "NZ" ? 4 : size;
  const int64_t pieces = size / piece;
  const HostTensor pages = laidOut(
      dtype, layout == "NZ" ? "BNSD" : layout, filled_, pageKeys_, heads * pieces, piece,
      [&](int64_t page, int64_t h, int64_t i, int64_t d) {
        return x(owners_[page].first, h / pieces, owners_[page].second + i, h % pieces * piece + d);
      },
      dtype == kI8 ? 99 : kNaN);
  return layout == "NZ" ? pages.reshaped({std::ssize(filled_), heads, pieces, pageKeys_, piece}) : pages;
}

Entries Pages::call(const Attending& a, const std::string& layout) const {
  return {{"key", holding(a.dtype, layout, a.k, a.depth, a.groups)},
          {"value", holding(a.dtype, layout, a.v, a.width, a.groups)},
          {"blockTable", table},
          {"blockSize", pageKeys_},
          {"actualSeqLengthsKv", ints(a.keys)}};
}

Entries inferenceCall(const Attending& a, const std::string& layout) {
  const std::string given = layout.substr(0, layout.find('_'));
  const auto lengths = [&](const Lengths& each) {
    return ints(given.find('T') != std::string::npos ? runningTotals(each) : each);
  };
  return {{"query", a.ofQueries(given, a.q, a.depth, kNaN)},
          {"key", a.ofKeys(given, a.k, a.depth, kNaN)},
          {"value", a.ofKeys(given, a.v, a.width, kNaN)},
          {"actualSeqLengths", lengths(a.queries)},
          {"actualSeqLengthsKv", lengths(a.keys)},
          {"numHeads", a.heads},
          {"numKeyValueHeads", a.groups},
          {"scaleValue", a.scale},
          {"preTokens", INT32_MAX, true},
          {"nextTokens", INT32_MAX, true},
          {"inputLayout", layout.c_str()},
          {"attentionOut", a.ofQueries(layout.substr(layout.find('_') + 1), attended(a).out, a.width, 0)}};
}

Entries withLogSums(const Attending& a, const std::string& layout) {
  Attending single = a;
  single.dtype = kF32;
  const char* order = layout.find('T') != std::string::npos ? "TND" : "BNSD";
  return {{"softmaxLseFlag", true}, {"softmaxLse", single.ofQueries(order, attended(a).logSum, 1, -kInf)}};
}

Entries withTriangle(int64_t sparseMode) { return {{"attenMask", compressedMask()}, {"sparseMode", sparseMode}}; }

Args inferenceArgs(const Op& op, const Entries& call) { return argsOf(op, asVersion(op, call)); }

void expectInference(const Entries& call, Tolerance tolerance, const char* why) {
  const Op& newest = OP(FusedInferAttentionScoreV5);
  expectRow(newest, inferenceArgs(newest, call), tolerance, why);
  for (const Op& op : {OP(FusedInferAttentionScoreV2), OP(FusedInferAttentionScoreV3), OP(FusedInferAttentionScoreV4),
                       OP(PromptFlashAttentionV3), OP(IncreFlashAttentionV4)}) {
    if (canMake(op, call)) expectRowIn(kDense, op, inferenceArgs(op, call), tolerance, why);
  }
}

}  // namespace foothill::test
