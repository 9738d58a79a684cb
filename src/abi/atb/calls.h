#pragma once

#include <atb/atb_acl.h>

// The operations that have C names. All share one second phase.
namespace foothill::abi::forms {

decltype(AtbPagedCacheLoadGetWorkspaceSize) preparePagedCacheLoad;
decltype(AtbFusedAddTopkDivGetWorkspaceSize) prepareFusedAddTopkDiv;
decltype(AtbSelfAttentionPrefixEncoderGetWorkspaceSize) preparePrefixEncoder;
decltype(AtbMLAGetWorkspaceSize) prepareLatentAttention;
decltype(AtbRingMLAGetWorkspaceSize) prepareRingAttention;
decltype(AtbMLAPreprocessGetWorkspaceSize) prepareLatentProlog;
decltype(AtbMLA) launchPrepared;

}  // namespace foothill::abi::forms
