#include "base/settings.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "base/float_mode.h"
#include "base/text.h"

namespace foothill {
namespace {

constexpr int32_t kStatusBadSetting = 100000;

template <class T>
struct Choice {
  const char* word;
  T value;
};

constexpr Choice<BackendKind> kBackendChoices[] = {{"cpu", BackendKind::kCpu}, {"reference", BackendKind::kReference}};
constexpr Choice<Isa> kIsaChoices[] = {{"avx512", Isa::kAvx512},
                                       {"avx2", Isa::kAvx2},
                                       {"sse4", Isa::kSse4},
                                       {"neon", Isa::kNeon},
                                       {"scalar", Isa::kScalar}};
constexpr Choice<CheckMode> kCheckChoices[] = {
    {"0", CheckMode::kOff},   {"1", CheckMode::kStop},    {"warn", CheckMode::kWarn}, {"off", CheckMode::kOff},
    {"on", CheckMode::kStop}, {"false", CheckMode::kOff}, {"true", CheckMode::kStop}};

struct ChipFamily {
  const char* prefix;
  Chip chip;
  const char* usualMember;  // clients know no bare family name, or take it for an older chip
};
constexpr ChipFamily kChipFamilies[] = {{"Ascend910B", Chip::k910B, "Ascend910B3"},
                                        {"Ascend910_93", Chip::k910B, "Ascend910_9391"},
                                        {"Ascend950", Chip::k950, "Ascend950PR_9599"}};

bool beginsWithAnyCase(std::string_view text, std::string_view prefix) {
  return text.size() >= prefix.size() && strncasecmp(text.data(), prefix.data(), prefix.size()) == 0;
}

[[noreturn]] void refuseSetting(const char* name, std::string_view valid) {
  fail(kStatusBadSetting, "{} is {}; valid values are {}", name, quoted(variable(name)), valid);
}

template <class T, size_t kCount>
void readChoice(const char* name, const Choice<T> (&choices)[kCount], T& result, const char* otherValues = "") {
  const std::string_view text = variable(name);
  if (text.empty()) return;
  std::string valid;
  for (const Choice<T>& choice : choices) {
    const std::string_view word = choice.word;
    if (text.size() == word.size() && beginsWithAnyCase(text, word)) {
      result = choice.value;
      return;
    }
    valid.append(valid.empty() ? "" : ", ").append(word);
  }
  refuseSetting(name, valid + otherValues);
}

std::optional<int> countIn(std::string_view text, int most, int least = 1) {
  int count = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < least || count > most) return {};
  return count;
}

void readCount(const char* name, int most, int& result) {
  if (variable(name).empty()) return;
  const std::optional<int> count = countIn(variable(name), most);
  if (!count) refuseSetting(name, format("the whole numbers from 1 to {}", most));
  result = *count;
}

// As in 1048576, 8G, 512 MiB or 1.5gb. Every unit is a power of 1024.
std::optional<uint64_t> sizeIn(std::string_view text) {
  constexpr std::string_view kPrefixes = "kmgt";
  constexpr double kMost = 0x1p62;
  double number = 0;
  const char* const end = text.data() + text.size();
  std::string unit(trimmed({std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr, end}));
  for (char& letter : unit) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (const size_t power = unit.empty() ? unit.npos : kPrefixes.find(unit[0]); power != unit.npos) {
    number *= static_cast<double>(uint64_t{1024} << 10 * power);
    unit.erase(0, unit.size() > 1 && unit[1] == 'i' ? 2 : 1);
  }
  if ((unit.empty() || unit == "b") && number >= 1 << 20 && number <= kMost) return static_cast<uint64_t>(number);
  return {};
}

void readDeviceMemory(Settings& result) {
  constexpr const char* kName = "FOOTHILL_DEVICE_MEMORY";
  if (variable(kName).empty()) return;
  const StandardFloatMode noTraps;
  result.deviceBytes = sizeIn(variable(kName));
  if (!result.deviceBytes) refuseSetting(kName, "sizes of 1 MiB or more, such as 8G, 1.5GB or 512 MiB");
}

void readBackend(Settings& result) {
  constexpr const char* kName = "FOOTHILL_BACKEND";
  const std::string_view text = variable(kName);
  if (text.find('/') != std::string_view::npos || text.ends_with(".so")) {
    result.backend = BackendKind::kPlugin;
    result.pluginPath = text;
  } else {
    readChoice(kName, kBackendChoices, result.backend, ", or the path of a backend library");
  }
}

void readChip(Settings& result) {
  constexpr const char* kName = "FOOTHILL_SOC";
  constexpr size_t kLongestName = 32;
  const std::string_view text = variable(kName);
  if (text.empty()) return;
  const bool plain = text.size() <= kLongestName && std::all_of(text.begin(), text.end(), [](unsigned char c) {
                       return std::isalnum(c) != 0 || c == '_' || c == '-';
                     });
  for (const auto& [family, chip, usualMember] : kChipFamilies) {
    if (!plain || !beginsWithAnyCase(text, family)) continue;
    // Clients look the name up in a table, so it is reported in the vendor's letter case.
    result.chip = chip;
    result.socName = family;
    for (const unsigned char c : text.substr(result.socName.size())) {
      result.socName += static_cast<char>(std::toupper(c));
    }
    if (result.socName == family) result.socName = usualMember;
    return;
  }
  refuseSetting(kName, "chip names that begin with Ascend910B, Ascend910_93 or Ascend950, such as Ascend910B3");
}

Settings readSettings() {
  Settings result;
  readBackend(result);
  readChoice("FOOTHILL_ISA", kIsaChoices, result.isaCap);
  readCount("FOOTHILL_NUM_THREADS", kMaxThreads, result.threads);
  // torchrun starts a process for each device, and says here how many. A value that does not fit is not ours to refuse.
  if (const std::optional<int> ranks = countIn(variable("LOCAL_WORLD_SIZE"), kMaxDevices)) result.deviceCount = *ranks;
  readCount("FOOTHILL_DEVICE_COUNT", kMaxDevices, result.deviceCount);
  readDeviceMemory(result);
  readChoice("FOOTHILL_CHECK", kCheckChoices, result.check);
  readChip(result);
  result.tracePath = variable("FOOTHILL_TRACE");
  result.journalPath = variable("FOOTHILL_JOURNAL");
  // Programs set this for the vendor, so a value that does not fit is passed over.
  if (const std::optional<int> limit = countIn(variable("ACLNN_CACHE_LIMIT"), 10'000'000, 0))
    result.cacheLimit = *limit;
  result.suppressionsPath = variable("FOOTHILL_SUPPRESSIONS");
  result.visibleDevices = variable("ASCEND_RT_VISIBLE_DEVICES");
  return result;
}

LogSettings readLogSettings() {
  LogSettings result;
  const std::string_view level = variable("ASCEND_GLOBAL_LOG_LEVEL");
  if (level.size() == 1 && level[0] >= '0' && level[0] <= '4') result.level = static_cast<LogLevel>(level[0] - '0');
  const std::string_view newer = variable("ASCEND_LOG_PRINT_TO_STDOUT");
  result.toStdout = (newer.empty() ? variable("ASCEND_SLOG_PRINT_TO_STDOUT") : newer) == "1";
  return result;
}

}  // namespace

std::string_view variable(const char* name) {
  const char* raw = std::getenv(name);
  return trimmed(raw != nullptr ? raw : "");
}

const Settings& settings() {
  // Never destroyed: programs call the library from their own static destructors.
  static const Settings* const kSettings = new Settings(readSettings());
  return *kSettings;
}

const LogSettings& logSettings() noexcept {
  static const LogSettings kLogSettings = readLogSettings();
  return kLogSettings;
}

const char* nameOf(Isa isa) {
  return std::find_if(std::begin(kIsaChoices), std::end(kIsaChoices),
                      [&](const auto& choice) { return choice.value == isa; })
      ->word;
}

}  // namespace foothill
