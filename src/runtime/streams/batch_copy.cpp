#include "runtime/streams/batch_copy.h"

#include <algorithm>

#include "runtime/state/lookup.h"

namespace foothill::runtime {
namespace {

constexpr size_t kLargestBlockingBatch = 4096;

void requireAttributeTable(const CopyBatch& batch) {
  if (batch.numAttrs == 0 || batch.numAttrs > batch.numBatches) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "numAttrs is {}, but must be from 1 to numBatches, {}", batch.numAttrs,
         batch.numBatches);
  }
  for (size_t index = 0; index < batch.numAttrs; ++index) {
    const auto& reserved = batch.attrs[index].rsv;
    if (std::any_of(std::begin(reserved), std::end(reserved), [](uint8_t byte) { return byte != 0; })) {
      fail(ACL_ERROR_INVALID_PARAM, "attrs[{}].rsv must be all zeros", index);
    }
    const size_t first = batch.attrsIndexes[index];
    if (index == 0 ? first != 0 : first <= batch.attrsIndexes[index - 1] || first >= batch.numBatches) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "attrsIndexes[{}] is {}, but they must rise from 0 and stay below numBatches",
           index, first);
    }
  }
}

// Returns whether the pointer is device memory.
bool requireLocation(const char* name, size_t index, const void* pointer, const aclrtMemLocation& stated) {
  if (pointer == nullptr) fail(ACL_ERROR_RT_PARAM_INVALID, "{}[{}] is null, but must not be", name, index);
  const aclrtMemLocation actual = attributesOf(pointer).location;
  const bool onDevice = actual.type == ACL_MEM_LOCATION_TYPE_DEVICE;
  const bool agrees = onDevice
                          ? stated.type == actual.type && stated.id == actual.id
                          : stated.type == ACL_MEM_LOCATION_TYPE_HOST || stated.type == ACL_MEM_LOCATION_TYPE_HOST_NUMA;
  if (!agrees) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "{}[{}] is {}, but its entry in attrs has the location type {} and id {}", name,
         index, onDevice ? format("on device {}", actual.id) : "on the host", static_cast<int>(stated.type), stated.id);
  }
  return onDevice;
}

}  // namespace

void copyBatch(const CopyBatch& batch, OnStream stream, size_t& failIndex) {
  failIndex = SIZE_MAX;
  requireGiven("sizes", batch.sizes);
  if (batch.numBatches == 0) fail(ACL_ERROR_INVALID_PARAM, "numBatches is 0, but must be above 0");
  if (!stream && batch.numBatches > kLargestBlockingBatch) {
    refuseOnChip(ACL_ERROR_RT_PARAM_INVALID, "numBatches is {}, but the most is {}", batch.numBatches,
                 kLargestBlockingBatch);
  }
  if (std::all_of(batch.sizes, batch.sizes + batch.numBatches, [](size_t size) { return size == 0; })) return;
  requireGiven("dsts", batch.dsts);
  requireGiven("destMaxs", batch.destMaxs);
  requireGiven("srcs", batch.srcs);
  requireGiven("attrs", batch.attrs);
  requireGiven("attrsIndexes", batch.attrsIndexes);
  requireAttributeTable(batch);

  for (size_t index = 0, entry = 0; index < batch.numBatches; ++index) {
    if (entry + 1 < batch.numAttrs && batch.attrsIndexes[entry + 1] == index) ++entry;
    if (batch.sizes[index] == 0) continue;
    failIndex = index;
    if (batch.sizes[index] > batch.destMaxs[index]) {
      fail(ACL_ERROR_INVALID_PARAM, "sizes[{0}] is {1}, but must not exceed destMaxs[{0}], {2}", index,
           batch.sizes[index], batch.destMaxs[index]);
    }
    const bool toDevice = requireLocation("dsts", index, batch.dsts[index], batch.attrs[entry].dstLoc);
    if (toDevice == requireLocation("srcs", index, batch.srcs[index], batch.attrs[entry].srcLoc)) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "copy {} stays on the {}, but a batch copies between host and device", index,
           toDevice ? "device" : "host");
    }
  }
  for (failIndex = 0; failIndex < batch.numBatches; ++failIndex) {
    copyBytes(batch.dsts[failIndex], batch.destMaxs[failIndex], batch.srcs[failIndex], batch.sizes[failIndex],
              ACL_MEMCPY_DEFAULT, stream);
  }
  failIndex = SIZE_MAX;
}

}  // namespace foothill::runtime
