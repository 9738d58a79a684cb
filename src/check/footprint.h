#pragma once

#include <array>
#include <compare>
#include <vector>

#include "runtime/inquiry.h"

namespace foothill::check {

// Exactly the bytes that a view or a copy touches: `begin` plus from 0 to `last` steps along each axis.
struct Footprint {
  struct Axis {
    uint64_t step = 0;
    uint64_t last = 0;
    auto operator<=>(const Axis&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  static Footprint ofBytes(FoothillAddress address, uint64_t count) { return ofRows(address, count, count, 1); }
  static Footprint ofRows(FoothillAddress address, uint64_t pitch, uint64_t width, uint64_t height);
  static Footprint ofView(FoothillAddress address, const FoothillValue& view);

  uint64_t span() const { return end - begin; }
  auto operator<=>(const Footprint&) const = default;  // NOLINT(modernize-use-nullptr)

  FoothillAddress begin = 0;
  FoothillAddress end = 0;
  std::array<Axis, kMaxRank + 1> axes = {};
};

// True only if the two certainly share a byte, since a guess would be a false alarm.
bool intersect(const Footprint& a, const Footprint& b);

// What one argument of a task does to memory.
struct Access {
  const char* name;
  FoothillAddress pointer;  // as the caller gave it, before any offset
  Footprint bytes;
  bool writes;
  bool onDevice;  // it must be device memory
};

inline const char* verbOf(const Access& access) { return access.writes ? "writes" : "reads"; }

// None for an empty tensor.
Access accessOf(const runtime::Exchange::Span& span);
std::vector<Access> accessesOf(const runtime::Task& task);
std::vector<Access> accessesOf(const runtime::Launch& launch);
std::vector<Access> accessesOf(const FoothillCopy& copy);
std::vector<Access> accessesOf(const runtime::Fill& fill);

}  // namespace foothill::check
