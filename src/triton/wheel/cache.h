#pragma once

#include "triton/wheel/command.h"

// Triton's cache has a folder for each compiled kernel, with a file for each stage. The wheel hands the toolkit only
// one of those, so the others are found by it.
namespace foothill::triton {

// TRITON_CACHE_DIR, or .triton/cache under TRITON_HOME or the user's home.
fs::path cacheFolder();

// The newest file of the kernel with this extension and content, or an empty path.
fs::path findInCache(const fs::path& cache, std::string_view kernel, std::string_view extension,
                     std::string_view content);

// Whether TRITON_KERNEL_OVERRIDE may have replaced a stage of the kernel with a file of this extension.
bool isOverridden(std::string_view kernel, std::string_view extension);

}  // namespace foothill::triton
