#pragma once

#include <acl/acl_tools.h>

#include <span>

#include "backends/trace/activity.h"

// The records in the buffers of libmspti.so.
namespace foothill::abi::mspti {

enum Status : int32_t { kSuccess = 0, kInvalidParameter = 1, kSecondSubscriber = 2, kNoMoreRecords = 3, kNoneLeft = 5 };
enum Kind : int32_t { kKernel = 2, kCorrelation = 8 };
// Of the ids that a client may push, the first kind of its own.
inline constexpr int32_t kCustomId = 2;

struct Client {
  FoothillBufferRequest request = nullptr;
  FoothillBufferCompletion completed = nullptr;
  bool wantsCorrelations = false;
};

// Hands the activities over, in as many of the client's buffers as they take. Throws if one cannot hold a record.
void deliver(const Client& client, std::span<const backends::Activity> activities);

// The record after `previous`, or the first if that is null. Null after the last.
void* nextRecord(uint8_t* buffer, size_t validSize, void* previous);

}  // namespace foothill::abi::mspti
