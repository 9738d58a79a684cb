#include "abi/opapi/resize.h"

#include <acl/acl_rt.h>

#include <bit>

#include "base/error.h"
#include "runtime/streams/submit.h"

namespace foothill::abi {

void submitAndResize(aclrtStream stream, const runtime::Launch& launch) {
  aclmdlRICaptureStatus capture = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  aclmdlRI model = nullptr;
  if (stream != nullptr && aclmdlRICaptureGetInfo(stream, &capture, &model) == ACL_SUCCESS &&
      capture != ACL_MODEL_RI_CAPTURE_STATUS_NONE) {
    fail(kStatusRuntime, "the stream is capturing, but this call must wait for its work to learn its output's shape");
  }
  runtime::submit(stream, launch);

  const runtime::Executor& executor = *launch.executor;
  std::vector<int64_t> counts(executor.resizes().size());
  const size_t bytes = counts.size() * sizeof(int64_t);
  aclError status = aclrtSynchronizeStream(stream);
  if (status == ACL_SUCCESS) {
    status = aclrtMemcpy(counts.data(), bytes, std::bit_cast<void*>(executor.planned().countsIn(launch.workspace)),
                         bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  }
  if (status != ACL_SUCCESS) fail(kStatusRuntime, "waiting for the output's shape failed with {}", status);

  const int64_t* count = counts.data();
  for (const Graph::Resize& resize : executor.resizes()) {
    Shape shape(resize.shape);
    shape[resize.axis] = *count++;
    runtime::Tensor& tensor = *executor.bound()[resize.slot].tensor;
    TensorView view = tensor.view();
    view.shape = view.storageShape = shape;
    tensor.describeAs(view, nullptr);
  }
}

}  // namespace foothill::abi
