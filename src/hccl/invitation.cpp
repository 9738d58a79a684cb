#include "hccl/invitation.h"

#include <unistd.h>

#include <cstring>
#include <sstream>

#include "base/error.h"
#include "base/immortal.h"

namespace foothill::hccl {
namespace {

constexpr std::string_view kRootInfoMark = "foothill-hccl-1";

struct ImageToken {
  std::string text = randomToken();
};

}  // namespace

HcclRootInfo toRootInfo(const Invitation& invitation) {
  HcclRootInfo rootInfo{};
  format("{} {} {} {}", kRootInfoMark, invitation.hub.host, invitation.hub.port, invitation.token)
      .copy(rootInfo.internal, sizeof rootInfo.internal);
  return rootInfo;
}

Invitation fromRootInfo(const HcclRootInfo& rootInfo) {
  std::istringstream text(std::string(rootInfo.internal, strnlen(rootInfo.internal, sizeof rootInfo.internal)));
  Invitation invitation;
  std::string mark;
  if (!(text >> mark >> invitation.hub.host >> invitation.hub.port >> invitation.token) || mark != kRootInfoMark) {
    fail(HCCL_E_PARA, "rootInfo must hold the bytes that HcclGetRootInfo wrote, but does not");
  }
  return invitation;
}

std::string randomToken() {
  uint64_t words[2];
  if (getentropy(words, sizeof words) != 0) fail(HCCL_E_SYSCALL, "the system gives no random numbers");
  return format("{:016x}{:016x}", words[0], words[1]);
}

std::string processIdentity() { return format("{}-{}", immortal<ImageToken>().text, getpid()); }

std::string nameRanks(const std::vector<int>& ranks) {
  constexpr size_t kMostShown = 16;
  std::string text = ranks.size() == 1 ? "rank" : "ranks";
  for (size_t i = 0; i < std::min(ranks.size(), kMostShown); ++i) text += format("{} {}", i > 0 ? "," : "", ranks[i]);
  return ranks.size() > kMostShown ? format("{} and {} more", text, ranks.size() - kMostShown) : text;
}

}  // namespace foothill::hccl
