// Operators by name that have definitions of their own. tests/torch holds each to its formula, through the wheel.
#include <acl/acl_op_compiler.h>

#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// Every tensor is FLOAT, but for inputs that are whole numbers on the host.
class DefinedByName {
 public:
  explicit DefinedByName(const char* name) : name_(name) {}
  DefinedByName(const DefinedByName&) = delete;
  DefinedByName& operator=(const DefinedByName&) = delete;
  ~DefinedByName() {
    aclopDestroyAttr(attr_);
    for (const aclTensorDesc* desc : descs_) aclDestroyTensorDesc(desc);
    for (const aclDataBuffer* buffer : buffers_) aclDestroyDataBuffer(buffer);
  }

  // All inputs come before the outputs.
  DefinedByName& input(const Values& values, const Shape& shape) {
    const Floats& floats = *floats_.emplace_back(std::make_unique<Floats>(values));
    ++inputs_;
    return add(ACL_FLOAT, shape, floats.data(), floats.bytes());
  }
  DefinedByName& input(int64_t number) {
    ++inputs_;
    add(ACL_INT64, {}, numbers_.emplace_back(std::make_unique<int64_t>(number)).get(), sizeof number);
    MUST(aclSetTensorPlaceMent(descs_.back(), ACL_MEMTYPE_HOST));
    return *this;
  }
  DefinedByName& leaveOut() {
    ++inputs_;
    return add(ACL_DT_UNDEFINED, {}, nullptr, 0);
  }
  DefinedByName& outputs(std::initializer_list<Shape> shapes) {
    for (const Shape& shape : shapes) {
      size_t count = 1;
      for (const int64_t extent : shape) count *= static_cast<size_t>(extent);
      const Floats& floats = *results_.emplace_back(std::make_unique<Floats>(Values(count, -1)));
      add(ACL_FLOAT, shape, floats.data(), floats.bytes());
    }
    return *this;
  }
  DefinedByName& real(const char* key, float value) { return afterSetting(aclopSetAttrFloat(attr_, key, value)); }
  DefinedByName& whole(const char* key, int64_t value) { return afterSetting(aclopSetAttrInt(attr_, key, value)); }
  DefinedByName& text(const char* key, const char* value) {
    return afterSetting(aclopSetAttrString(attr_, key, value));
  }

  aclError run() {
    const aclError status = aclopCompileAndExecuteV2(
        name_, inputs_, descs_.data(), buffers_.data(), static_cast<int>(results_.size()), descs_.data() + inputs_,
        buffers_.data() + inputs_, attr_, ACL_ENGINE_SYS, ACL_COMPILE_SYS, nullptr, testStream());
    MUST(aclrtSynchronizeStream(testStream()));
    return status;
  }
  // The first elements of an output.
  void expect(size_t place, const std::vector<double>& want) const {
    const Values got = results_[place]->read();
    for (size_t i = 0; i < want.size(); ++i) EXPECT_NEAR(got[i], want[i], 1e-5) << name_ << " " << place << ", " << i;
  }
  int64_t firstExtent(size_t place) const {
    int64_t extent = -1;
    MUST(aclGetTensorDescDimV2(descs_[static_cast<size_t>(inputs_) + place], 0, &extent));
    return extent;
  }

 private:
  DefinedByName& add(aclDataType dtype, const Shape& shape, void* data, size_t bytes) {
    descs_.push_back(aclCreateTensorDesc(dtype, static_cast<int>(shape.size()), shape.data(), ACL_FORMAT_ND));
    buffers_.push_back(aclCreateDataBuffer(data, bytes));
    return *this;
  }
  DefinedByName& afterSetting(aclError status) {
    MUST(status);
    return *this;
  }

  const char* name_;
  aclopAttr* attr_ = aclopCreateAttr();
  int inputs_ = 0;
  std::vector<aclTensorDesc*> descs_;
  std::vector<aclDataBuffer*> buffers_;
  std::vector<std::unique_ptr<Floats>> floats_, results_;
  std::vector<std::unique_ptr<int64_t>> numbers_;
};

TEST(OlderDefinitions, AnOverlapFollowsItsAttributesFromCallToCall) {
  if (isPlugInBackend()) skipTest("It need not have these operators.");
  DefinedByName call("GIoU");
  call.input({0, 0, 2, 2}, {4, 1}).input({1, 1, 3, 4}, {4, 1}).outputs({{1, 1}});
  MUST(call.run());
  call.expect(0, {1.0 / 9 - 3.0 / 12});
  MUST(call.text("mode", "iof").run());
  call.expect(0, {1.0 / 6 - 3.0 / 12});
  EXPECT_FAILS(call.text("mode", "area").run(), ACL_ERROR_INVALID_PARAM, "iou or iof");
}

TEST(OlderDefinitions, ASquareSharesAnOctagonWithItselfTurned) {
  if (isPlugInBackend()) skipTest("It need not have these operators.");
  DefinedByName call("RotatedOverlaps");
  call.input({5, 5, 2, 2, 0}, {1, 5, 1}).input({5, 5, 9, 5, 5, 5, 2, 2, 2, 2, 2, 2, 45, 90, 30}, {1, 5, 3});
  MUST(call.outputs({{1, 1, 3}}).run());
  call.expect(0, {8 * (std::sqrt(2.0) - 1), 4, 0});
}

TEST(OlderDefinitions, ASuppressedBoxSuppressesNoOther) {
  if (isPlugInBackend()) skipTest("It need not have these operators.");
  DefinedByName upright("NonMaxSuppressionV4");
  upright.input({2, 0, 5, 1, 1, 0, 4, 1, 0, 0, 3, 1}, {3, 4}).input({1, 2, 3}, {3}).input(3);
  MUST(upright.input({0.4F}, {}).input({0}, {}).outputs({{3}, {}}).run());
  upright.expect(0, {2, 0, 0});
  upright.expect(1, {2});

  DefinedByName rotated("RotatedNMS");
  rotated.input({0, 2, 3, 1, 90, 0, 1, 3, 1, 90, 0, 0, 3, 1, 90}, {3, 5}).input({1, 2, 3}, {3}).input(0);
  MUST(rotated.outputs({{3, 5}, {3}}).real("iou_threshold", 0.4F).run());
  rotated.expect(0, {0, 0, 3, 1, 90, 0, 2, 3, 1, 90});
  rotated.expect(1, {2, 0});
  EXPECT_EQ(rotated.firstExtent(0), 2);
  EXPECT_EQ(rotated.firstExtent(1), 2);
}

TEST(OlderDefinitions, AnLstmTakesInputsAfterOnesThatAreLeftOut) {
  if (isPlugInBackend()) skipTest("It need not have these operators.");
  const Shape one{1, 1, 1};
  DefinedByName call("DynamicRNNV2");
  call.input({1}, one).input({1, 2, 3, 4}, {1, 4}).input({-2, -2, -2, -2}, {1, 4}).leaveOut().leaveOut();
  call.input({1}, one).input({3}, one).outputs({one, one, one, one, one, one, one, one});
  EXPECT_FAILS(call.run(), ACL_ERROR_INVALID_PARAM, "gate_order");
  MUST(call.text("gate_order", "ifjo").run());
  const double c = 0.5 * 3 + std::tanh(1.0) / (1 + std::exp(1.0));
  call.expect(0, {std::tanh(c) / (1 + std::exp(-2.0))});
  call.expect(2, {c});
  EXPECT_FAILS(call.whole("use_peephole", 1).run(), ACL_ERROR_INVALID_PARAM, "use_peephole");
}

TEST(OlderDefinitions, RefuseTensorsOfOtherShapes) {
  DefinedByName call("SoftmaxCrossEntropyWithLogits");
  call.input({1, 2}, {1, 2}).input({1, 0}, {1, 2}).outputs({{2}, {1, 2}});
  EXPECT_FAILS(call.run(), ACL_ERROR_INVALID_PARAM, "output 0 has shape [2]");
  call.expect(1, {-1, -1});
}

TEST(OlderDefinitions, NoOverflowFlagIsMadeUp) {
  DefinedByName call("NPUGetFloatStatusV2");
  EXPECT_FAILS(call.outputs({{8}}).run(), ACL_ERROR_API_NOT_SUPPORT, "no flag");
}

}  // namespace
}  // namespace foothill::test
