#pragma once

#include <cstdint>
#include <string>

namespace foothill::check {

// The function at a link-time address of an ELF file, still mangled. Unlike dladdr, this knows the functions that are
// not exported. Empty if the file is stripped or unreadable.
std::string functionAt(const char* path, uint64_t address);

}  // namespace foothill::check
