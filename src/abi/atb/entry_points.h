#pragma once

#include <atb/atb_acl.h>

#include <tuple>

// What libatb.so jumps through. Its names are C++, so this table is not generated as the others are.
struct FoothillAtbEntryPoints {
  template <class Param>
  using Create = atb::Status (*)(const Param&, atb::Operation**);

  atb::Status (*createContext)(atb::Context**);
  atb::Status (*destroyContext)(atb::Context*);
  atb::Status (*destroyOperation)(atb::Operation*);
  uint64_t (*tensorSize)(const atb::TensorDesc&);
  std::tuple<Create<atb::infer::LinearParam>, Create<atb::infer::ElewiseParam>, Create<atb::infer::RmsNormParam>,
             Create<atb::infer::GroupTopkParam>, Create<atb::infer::RopeParam>,
             Create<atb::infer::ReshapeAndCacheParam>, Create<atb::infer::PagedAttentionParam>,
             Create<atb::infer::SelfAttentionParam>>
      create;

  decltype(&AtbPagedCacheLoadGetWorkspaceSize) preparePagedCacheLoad;
  decltype(&AtbFusedAddTopkDivGetWorkspaceSize) prepareFusedAddTopkDiv;
  decltype(&AtbSelfAttentionPrefixEncoderGetWorkspaceSize) preparePrefixEncoder;
  decltype(&AtbMLAGetWorkspaceSize) prepareLatentAttention;
  decltype(&AtbRingMLAGetWorkspaceSize) prepareRingAttention;
  decltype(&AtbMLAPreprocessGetWorkspaceSize) prepareLatentProlog;
  decltype(&AtbMLA) launch;
};

extern "C" __attribute__((visibility("default"))) const FoothillAtbEntryPoints foothillAtbEntryPoints;
