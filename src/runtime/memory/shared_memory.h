#pragma once

#include <span>
#include <string>

#include "runtime/memory/memory.h"

// Device memory that other processes use too. An allocation is private until it is exported. Its pages are then moved
// into a shared file, at the same address, until it is freed.
namespace foothill::runtime {

// Without its NUL.
inline constexpr size_t kKeyLength = 48;

// The allocation that begins at `address`, if `bytes` of it can be exported.
const Block& blockToExport(const Lock& lock, FoothillAddress address, uint64_t bytes);
// Returns the key. Nothing may write to the block meanwhile.
std::string exportMemory(const Lock& lock, const Block& block, bool admitsAnyProcess);
void admitImporters(const std::string& key, std::span<const int32_t> processes);

FoothillAddress importMemory(int32_t device, const std::string& key);
// Ends an import. In the exporter it refuses later ones, and leaves the others as they are.
void closeKey(const std::string& key);

}  // namespace foothill::runtime
