#include "check/symbol_table.h"

#include <link.h>

#include <fstream>

namespace foothill::check {
namespace {

// All zeros once the file has failed.
template <class Record>
Record nextRecord(std::istream& file) {
  Record record = {};
  return file.read(reinterpret_cast<char*>(&record), sizeof record) ? record : Record{};
}

std::istream& seek(std::istream& file, uint64_t offset) { return file.seekg(static_cast<std::streamoff>(offset)); }

}  // namespace

std::string functionAt(const char* path, uint64_t address) {
  std::ifstream file(path, std::ios::binary);
  const auto header = nextRecord<ElfW(Ehdr)>(file);
  const auto section = [&](uint64_t index) {
    return nextRecord<ElfW(Shdr)>(seek(file, header.e_shoff + index * header.e_shentsize));
  };
  for (uint64_t index = 0; index < header.e_shnum; ++index) {
    const auto table = section(index);
    if (table.sh_type != SHT_SYMTAB) continue;
    seek(file, table.sh_offset);
    for (uint64_t left = table.sh_size / sizeof(ElfW(Sym)); left > 0 && file; --left) {
      const auto symbol = nextRecord<ElfW(Sym)>(file);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || address - symbol.st_value >= symbol.st_size) continue;
      std::string name;
      std::getline(seek(file, section(table.sh_link).sh_offset + symbol.st_name), name, '\0');
      return name;
    }
  }
  return {};
}

}  // namespace foothill::check
