#include "abi/atb/entry_points.h"

#include <atomic>

#include "abi/atb/binding.h"
#include "abi/atb/calls.h"
#include "abi/atb/forms/forms.h"
#include "abi/atb/operation.h"

namespace foothill::abi::forms {
namespace {

// torch_npu has one for all its threads.
class StreamContext final : public atb::Context {
 public:
  atb::Status SetExecuteStream(aclrtStream stream) override {
    stream_ = stream;
    return atb::NO_ERROR;
  }
  aclrtStream GetExecuteStream() const override { return stream_; }
  atb::Status SetAsyncTilingCopyStatus(bool enable) override {
    copiesTilingAside_ = enable;
    return atb::NO_ERROR;
  }
  bool GetAsyncTilingCopyStatus() const override { return copiesTilingAside_; }

 private:
  std::atomic<aclrtStream> stream_ = nullptr;
  std::atomic<bool> copiesTilingAside_ = false;
};

atb::Status createContext(atb::Context** context) {
  return enterAtb("atb::CreateContext", [&] {
    requireNonNull("context", context);
    *context = new StreamContext;
  });
}

template <class Object>
atb::Status destroy(Object* object) {
  delete object;
  return atb::NO_ERROR;
}

template <class Param>
atb::Status create(const Param& param, atb::Operation** operation) {
  return enterAtb("atb::CreateOperation", [&] {
    requireNonNull("operation", operation);
    *operation = new FormOperation(formOf(param));
  });
}

}  // namespace
}  // namespace foothill::abi::forms

constinit const FoothillAtbEntryPoints foothillAtbEntryPoints = [] {
  using namespace foothill::abi::forms;
  return FoothillAtbEntryPoints{
      .createContext = createContext,
      .destroyContext = destroy<atb::Context>,
      .destroyOperation = destroy<atb::Operation>,
      .tensorSize = bytesOf,
      .create = {create<infer::LinearParam>, create<infer::ElewiseParam>, create<infer::RmsNormParam>,
                 create<infer::GroupTopkParam>, create<infer::RopeParam>, create<infer::ReshapeAndCacheParam>,
                 create<infer::PagedAttentionParam>, create<infer::SelfAttentionParam>},
      .preparePagedCacheLoad = preparePagedCacheLoad,
      .prepareFusedAddTopkDiv = prepareFusedAddTopkDiv,
      .preparePrefixEncoder = preparePrefixEncoder,
      .prepareLatentAttention = prepareLatentAttention,
      .prepareRingAttention = prepareRingAttention,
      .prepareLatentProlog = prepareLatentProlog,
      .launch = launchPrepared};
}();
