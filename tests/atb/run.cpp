#include "tests/atb/run.h"

namespace foothill::test {
namespace {

atb::Tensor tensorAt(const DeviceTensor& placed, void* onHost = nullptr) {
  const Descriptor& given = placed.descriptor();
  atb::Tensor tensor;
  tensor.desc.dtype = given.dtype;
  tensor.desc.format = ACL_FORMAT_ND;
  tensor.desc.shape.dimNum = given.shape.size();
  std::ranges::copy(given.shape, tensor.desc.shape.dims);
  tensor.deviceData = static_cast<char*>(given.data) + given.offset * static_cast<int64_t>(sizeOf(given.dtype));
  tensor.hostData = onHost;
  tensor.dataSize = atb::Utils::GetTensorSize(tensor);
  return tensor;
}

std::vector<atb::TensorDesc> changesOf(const atb::TensorDesc& desc) {
  std::vector<atb::TensorDesc> changes;
  for (uint64_t axis = 0; axis < desc.shape.dimNum; ++axis) {
    for (const int64_t extent : {-1, 0, 1, 5}) changes.emplace_back(desc).shape.dims[axis] = extent;
  }
  for (uint64_t rank = 0; rank <= 5; ++rank) {
    atb::Dims& shape = changes.emplace_back(desc).shape;
    std::fill(shape.dims + shape.dimNum, std::end(shape.dims), 1);
    shape.dimNum = rank;
  }
  for (const aclDataType dtype : {kBool, kI8, kI32, kI64, kF16, kBF16, kF32, kF64, kC64, kE4M3}) {
    changes.emplace_back(desc).dtype = dtype;
  }
  changes.emplace_back(desc).format = ACL_FORMAT_FRACTAL_NZ;
  return changes;
}

}  // namespace

void AtbCall::expectChangesAreJudged() const {
  std::vector<int64_t> lengths(64);
  for (size_t place = 0; place < pack.inTensors.size(); ++place) {
    for (const atb::TensorDesc& desc : changesOf(pack.inTensors[place].desc)) {
      atb::VariantPack changed = pack;
      changed.inTensors[place] = {desc, pack.inTensors[place].deviceData, lengths.data(), UINT64_MAX};
      uint64_t bytes = 0;
      const atb::Status status = operation->Setup(changed, bytes, context.get());
      EXPECT_TRUE(status == atb::NO_ERROR || status == atb::ERROR_INVALID_PARAM) << place << ": " << recentError();
    }
  }
  recentError();
}

void AtbCall::place() {
  atb::Context* made = nullptr;
  MUST(atb::CreateContext(&made));
  context.reset(made, atb::DestroyContext);
  ASSERT_EQ(operation->GetInputNum(), inputs_.size());
  atb::SVector<atb::TensorDesc> given, inferred;
  for (HostTensor& input : inputs_) {
    pack.inTensors.push_back(tensorAt(placedInputs_.emplace_back(upload(input, kOffset)), input.bytes.data()));
    given.push_back(pack.inTensors[given.size()].desc);
  }
  MUST(operation->InferShape(given, inferred));
  for (const atb::TensorDesc& desc : inferred) {
    const Shape shape(desc.shape.dims, desc.shape.dims + desc.shape.dimNum);
    pack.outTensors.push_back(tensorAt(outputs_.emplace_back(upload(blank(desc.dtype, shape), kOffset))));
  }
}

atb::Status AtbCall::launch(aclrtStream stream) {
  MUST(context->SetExecuteStream(stream));
  uint64_t bytes = 0;
  if (const atb::Status status = operation->Setup(pack, bytes, context.get()); status != 0) return status;
  return operation->Execute(pack, static_cast<uint8_t*>(workspace.at()), bytes, context.get());
}

HostTensor AtbCall::result(size_t place) const {
  MUST(aclrtSynchronizeDevice());
  return outputs_.at(place).download();
}

}  // namespace foothill::test
