// Binaries of Ascend C kernels load as lists of names, and their launches are refused.
#include <elf.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

template <class Record>
void appendRecord(std::string& bytes, const Record& record) {
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

// An ELF file with these functions' symbols, and no code.
std::string chipBinary(std::initializer_list<std::string> functions, Elf64_Half machine = 0x1029) {
  std::string names(1, '\0');
  std::string symbols(sizeof(Elf64_Sym), '\0');
  for (const std::string& function : functions) {
    appendRecord(symbols,
                 Elf64_Sym{static_cast<Elf64_Word>(names.size()), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), 0, 1, 0, 0});
    names += function + '\0';
  }
  Elf64_Ehdr header{};
  std::ranges::copy(std::string_view(ELFMAG "\2\1\1"), header.e_ident);
  header.e_machine = machine;
  header.e_shoff = sizeof header + symbols.size() + names.size();
  header.e_shnum = 3;
  std::string bytes;
  appendRecord(bytes, header);
  bytes += symbols + names;
  appendRecord(bytes, Elf64_Shdr{});
  appendRecord(bytes, Elf64_Shdr{0, SHT_SYMTAB, 0, 0, sizeof header, symbols.size(), 2, 1, 8, sizeof(Elf64_Sym)});
  appendRecord(bytes, Elf64_Shdr{0, SHT_STRTAB, 0, 0, sizeof header + symbols.size(), names.size(), 0, 0, 1, 0});
  return bytes;
}

aclError loadChipBinary(std::string_view bytes, aclrtBinHandle* binary) {
  // A block of exactly this size, for the sanitizer's sake.
  const std::vector<char> exact(bytes.begin(), bytes.end());
  return aclrtBinaryLoadFromData(exact.data(), exact.size(), nullptr, binary);
}

aclError launchWithZeros(aclrtFuncHandle function, aclrtStream stream) {
  uint64_t arguments[9] = {};
  return aclrtLaunchKernelWithHostArgs(function, 1, stream, nullptr, arguments, sizeof arguments, nullptr, 0);
}

TEST(AscendC, ALaunchIsRefusedByNameAndFailsTheNextSynchronise) {
  aclrtBinHandle binary = nullptr;
  MUST(
      loadChipBinary(chipBinary({"fused_0_mix_aic", "fused_0_mix_aiv", "add_half_12", "bgmv_shrink_half_3"}), &binary));
  const struct {
    const char* why;
    uint64_t entry;
    const char* name;
  } cases[] = {
      {"for both kinds of core", 0, "fused"},
      {"for one", 12, "add_half"},
      {"a name alone does not tell what a kernel does", 3, "bgmv_shrink_half"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.why);
    aclrtFuncHandle function = nullptr;
    aclrtFuncHandle named = nullptr;
    MUST(aclrtBinaryGetFunctionByEntry(binary, c.entry, &function));
    MUST(aclrtBinaryGetFunction(binary, c.name, &named));
    EXPECT_EQ(function, named);
    const Lane lane;
    EXPECT_FAILS(launchWithZeros(function, lane), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, c.name, "Ascend C machine code");
    EXPECT_FAILS(aclrtSynchronizeStream(lane), ACL_ERROR_API_NOT_SUPPORT, c.name, "Ascend C machine code");
  }

  aclrtFuncHandle function = nullptr;
  EXPECT_FAILS(aclrtBinaryGetFunctionByEntry(binary, 1, &function), ACL_ERROR_RT_PARAM_INVALID, "funcEntry is 1");
  EXPECT_FAILS(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_PARAM_INVALID, "funcEntry is 1");
  EXPECT_FAILS(aclrtBinaryGetFunction(binary, "add", &function), ACL_ERROR_RT_PARAM_INVALID, "no such kernel");
  MUST(aclrtBinaryGetFunction(binary, "add_half_12", &function));
  MUST(aclrtBinaryUnLoad(binary));
  EXPECT_FAILS(launchWithZeros(function, testStream()), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
}

TEST(AscendC, OtherBytesAreRefusedAtLoad) {
  aclrtBinHandle binary = nullptr;
  EXPECT_FAILS(loadChipBinary(chipBinary({"add_0"}, EM_X86_64), &binary), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
               "custom kernels");
  const std::string whole = chipBinary({"add_0"});
  for (size_t size = sizeof(Elf64_Ehdr); size < whole.size(); size += 7)
    EXPECT_FAILS(loadChipBinary(whole.substr(0, size), &binary), ACL_ERROR_RT_PARAM_INVALID, "damaged");
}

TEST(AscendC, ADamagedBinaryLoadsOrIsRefused) {
  std::mt19937 random(23);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
  const std::string whole = chipBinary({"add_0", "fused_1_mix_aic", "_", "huge_99999999999999999999999"});
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = whole;
    for (int change = 0; change < 4; ++change)
      bytes[EI_NIDENT + 4 + random() % (bytes.size() - EI_NIDENT - 4)] = static_cast<char>(random());
    aclrtBinHandle binary = nullptr;
    if (const aclError status = loadChipBinary(bytes, &binary); status == ACL_SUCCESS) {
      MUST(aclrtBinaryUnLoad(binary));
    } else {
      EXPECT_FAILS(status, ACL_ERROR_RT_PARAM_INVALID, "damaged");
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 900);
}

}  // namespace
}  // namespace foothill::test
