#include "ascend_c/binary.h"

#include <acl/acl_base.h>
#include <elf.h>

#include <charconv>
#include <cstring>

#include "base/error.h"

namespace foothill::ascend_c {
namespace {

constexpr Elf64_Half kAiCoreMachine = 0x1029;
// Symbols can share their bytes, so without a limit their names could outgrow the file many times over.
constexpr size_t kLongestName = 1024;

[[noreturn]] void refuseAsDamaged(const char* why) {
  fail(ACL_ERROR_RT_PARAM_INVALID, "data is a damaged binary for a chip: {}", why);
}

std::string_view partOf(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) refuseAsDamaged("one of its parts lies past its end");
  return bytes.substr(offset, size);
}

template <class Record>
Record recordAt(std::string_view table, uint64_t index) {
  Record record;
  std::memcpy(&record, partOf(table, index * sizeof record, sizeof record).data(), sizeof record);
  return record;
}

// A symbol is <name>_<entry>. A kernel for both kinds of core has two, which end in _mix_aic and _mix_aiv.
Kernel kernelOf(std::string_view symbol) {
  if (symbol.ends_with("_mix_aic") || symbol.ends_with("_mix_aiv")) symbol.remove_suffix(std::strlen("_mix_aic"));
  if (const size_t cut = symbol.rfind('_'); cut != std::string_view::npos) {
    const std::string_view digits = symbol.substr(cut + 1);
    const char* const end = digits.data() + digits.size();
    uint64_t entry = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, entry);
    if (error == std::errc() && stop == end) return {std::string(symbol.substr(0, cut)), entry};
  }
  return {std::string(symbol), std::nullopt};
}

// The vector kernels of vllm-ascend 0.23.0, by their size and their FNV-1a digest.
bool isTestedBinary(std::string_view binary) {
  if (binary.size() != 61888) return false;
  uint64_t digest = 0xCBF29CE484222325;
  for (const char byte : binary) digest = (digest ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return digest == 0xD3AF471261B3D536;
}

}  // namespace

bool Kernel::answersTo(std::string_view wanted) const {
  return wanted == name || (entry && wanted == format("{}_{}", name, *entry));
}

bool isChipBinary(std::string_view bytes) {
  if (bytes.size() < sizeof(Elf64_Ehdr) || !bytes.starts_with(ELFMAG)) return false;
  const auto header = recordAt<Elf64_Ehdr>(bytes, 0);
  return header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_machine == kAiCoreMachine;
}

std::vector<Kernel> kernelsIn(std::string_view binary) {
  const auto header = recordAt<Elf64_Ehdr>(binary, 0);
  const std::string_view sections = partOf(binary, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  Elf64_Shdr table{};
  for (size_t index = 0; table.sh_type != SHT_SYMTAB; ++index) {
    if (index == header.e_shnum) refuseAsDamaged("it has no table of symbols");
    table = recordAt<Elf64_Shdr>(sections, index);
  }
  const auto strings = recordAt<Elf64_Shdr>(sections, table.sh_link);
  const std::string_view symbols = partOf(binary, table.sh_offset, table.sh_size);
  const std::string_view names = partOf(binary, strings.sh_offset, strings.sh_size);

  const bool isTested = isTestedBinary(binary);
  std::vector<Kernel> kernels;
  for (size_t index = 0; index < symbols.size() / sizeof(Elf64_Sym); ++index) {
    const auto symbol = recordAt<Elf64_Sym>(symbols, index);
    if (symbol.st_info != ELF64_ST_INFO(STB_GLOBAL, STT_FUNC)) continue;
    if (symbol.st_name >= names.size()) refuseAsDamaged("a symbol has no name");
    const std::string_view name = names.substr(symbol.st_name, kLongestName);
    kernels.push_back(kernelOf(name.substr(0, name.find('\0'))));
    kernels.back().isTested = isTested;
  }
  return kernels;
}

}  // namespace foothill::ascend_c
