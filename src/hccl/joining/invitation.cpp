#include "hccl/joining/invitation.h"

#include <unistd.h>

#include <cstring>
#include <sstream>

#include "base/error.h"
#include "base/immortal.h"

namespace foothill::hccl {
namespace {

constexpr std::string_view kRootInfoMark = "foothill-hccl-2";

struct ImageToken {
  std::string text = randomToken();
};

}  // namespace

std::string toText(const Invitation& invitation) {
  return format("{} {} {} {}", kRootInfoMark, invitation.door.host, invitation.door.port, invitation.token);
}

Invitation invitationIn(const std::string& text) {
  std::istringstream words(text);
  Invitation invitation;
  std::string mark;
  if (!(words >> mark >> invitation.door.host >> invitation.door.port >> invitation.token) || mark != kRootInfoMark)
    fail(HCCL_E_PARA,
         "rootInfo must hold the bytes that HcclGetRootInfo wrote in this version of Foothill, but does not");
  return invitation;
}

HcclRootInfo toRootInfo(const Invitation& invitation) {
  HcclRootInfo rootInfo{};
  toText(invitation).copy(rootInfo.internal, sizeof rootInfo.internal);
  return rootInfo;
}

Invitation fromRootInfo(const HcclRootInfo& rootInfo) {
  return invitationIn({rootInfo.internal, strnlen(rootInfo.internal, sizeof rootInfo.internal)});
}

std::string randomToken() { return format("{:016x}{:016x}", randomWord(), randomWord()); }

std::string processIdentity() { return format("{}-{}", immortal<ImageToken>().text, getpid()); }

}  // namespace foothill::hccl
