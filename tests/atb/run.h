// Runs ATB's operations through their C++ interface.
#pragma once

#include <atb/atb_infer.h>

#include "tests/support/streams.h"

namespace foothill::test {

using HostTensors = std::vector<HostTensor>;

class AtbCall {
 public:
  // The outputs are those that InferShape tells. Each input is on the host as well as on the device.
  template <class Param>
  AtbCall(const Param& param, HostTensors inputs) : inputs_(std::move(inputs)) {
    atb::Operation* made = nullptr;
    MUST(atb::CreateOperation(param, &made));
    operation.reset(made, atb::DestroyOperation);
    place();
  }

  // Setup and Execute.
  atb::Status launch(aclrtStream stream = testStream());
  [[nodiscard]] HostTensor result(size_t place = 0) const;
  // With any one input's extent, rank, dtype or label changed, Setup plans the call or refuses it.
  void expectChangesAreJudged() const;

  std::shared_ptr<atb::Operation> operation;
  std::shared_ptr<atb::Context> context;
  atb::VariantPack pack;
  DeviceBuffer workspace{size_t{4} << 20};

 private:
  void place();

  HostTensors inputs_;
  std::vector<DeviceTensor> placedInputs_;
  std::vector<DeviceTensor> outputs_;
};

template <class Param>
void expectResults(const Param& param, const HostTensors& inputs, const HostTensors& wanted, Tolerance tolerance = {}) {
  AtbCall call(param, inputs);
  MUST(call.launch());
  ASSERT_EQ(call.operation->GetOutputNum(), wanted.size());
  for (size_t place = 0; place < wanted.size(); ++place) {
    EXPECT_EQ(difference(call.result(place), wanted[place], tolerance), "") << "output " << place;
  }
  call.expectChangesAreJudged();
}

}  // namespace foothill::test
