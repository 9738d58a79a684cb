#include "triton/wheel/arguments.h"

#include <cstring>
#include <nlohmann/json.hpp>

namespace foothill::triton {

ArgumentLayout::ArgumentLayout(const Module& module, const Program& program, const std::string& metadata) try {
  const nlohmann::json facts = nlohmann::json::parse(metadata);
  if (facts.at("profile_scratch_size") != 0) reject("Foothill does not support kernels that Proton has instrumented");
  if (facts.at("ir_override").is_string() && !facts["ir_override"].get<std::string>().ends_with(".ttir")) {
    reject("Foothill runs a kernel's Triton IR, so ir_override must be a .ttir file");
  }
  if (facts.at("program_grid_transforms").is_null() == module.root.has("hacc.program_grid_transforms")) {
    reject("the wheel rewrote the grid of {} in a way that its Triton IR does not show", program.name);
  }
  if (const int32_t factor = facts.at("coalesce_factor"); factor > 1 && !module.root.has("hacc.coalesce_factor")) {
    const size_t axis = facts.at("coalesce_axis");
    if (facts.at("coalesce_grid_ceil_div") || axis >= merged_.size()) {
      reject("the wheel merged programs of {} after its Triton IR, and rounds the grid up", program.name);
    }
    merged_[axis] = factor;
  }
  capsBlocks_ = facts.at("auto_blockify_enabled");

  const bool isSimt = facts.at("is_pure_simt");
  if (!facts.at("compile_on_910_95")) reserve(8);  // the address of the cores' flags
  if (!isSimt) reserve(16);                        // locks and a workspace
  for (const Value& parameter : program.parameters) {
    const size_t bytes = parameter.type.element == Element::kI1 ? 4 : bytesOf(parameter.type.element);
    places_.emplace_back(reserve(bytes), bytes);
  }
  grid_ = reserve(sizeof(Arguments::grid));
  reserve(isSimt ? 24 : 8);  // scratch memory, and a channel for prints
} catch (const nlohmann::json::exception& error) {
  reject("the metadata of {} is not that of a tested version of triton-ascend: {}", program.name, error.what());
}

size_t ArgumentLayout::reserve(size_t bytes) {
  const size_t alignment = bytes % 8 == 0 ? 8 : 4;
  size_ = (size_ + alignment - 1) / alignment * alignment + bytes;
  return size_ - bytes;
}

Arguments ArgumentLayout::read(std::span<const std::byte> buffer, uint32_t blocks) const {
  if (buffer.size() != size_) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "argsSize is {}, but the kernel's arguments take {} bytes", buffer.size(), size_);
  }
  Arguments arguments{std::vector<uint64_t>(places_.size()), {}};
  for (size_t index = 0; index < places_.size(); ++index) {
    std::memcpy(&arguments.values[index], &buffer[places_[index].first], places_[index].second);
  }
  auto& grid = arguments.grid;
  std::memcpy(grid.data(), &buffer[grid_], sizeof grid);
  const double launched = 1.0 * grid[0] * grid[1] * grid[2];
  bool fits = blocks > 0 && (capsBlocks_ ? blocks <= launched : blocks == launched) && launched < 0x1p40;
  for (size_t axis = 0; axis < grid.size(); ++axis)
    fits = fits && grid[axis] > 0 && grid[axis] * merged_[axis] <= INT32_MAX;
  if (!fits) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "numBlocks is {}, which does not fit the grid ({}, {}, {}) among the arguments",
         blocks, grid[0], grid[1], grid[2]);
  }
  for (size_t axis = 0; axis < grid.size(); ++axis) grid[axis] = static_cast<int32_t>(grid[axis] * merged_[axis]);
  return arguments;
}

}  // namespace foothill::triton
