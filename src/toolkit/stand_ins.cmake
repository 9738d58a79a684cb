# All that is in the toolkit only so that a client can be loaded. cmake/StandIns.cmake generates it from this table.

# torch_npu refuses to start without these.
stand_in_folders(opp runtime compiler)

# vLLM-Ascend imports this at its start.
stand_in_modules(acl)

# Triton builds against torch_npu 2.10's headers, one of which seeks this in the toolkit. It leads to their own copy.
stand_in_headers(graph/types.h)

# torch_npu depends on the first three. Its profiler opens the last, whose functions are all optional.
stand_in_libraries(ge_runner graph acl_tdt_channel msprofiler)
# Triton's launcher links the first, and vLLM-Ascend's extension all.
stand_in_libraries(runtime register platform ascendalog error_manager profapi ge_common_base unified_dlog mmpa
                   ascend_dump c_sec)

# stand_in_functions(<library> <how each fails> <what Foothill lacks> <symbol>...)
#
# A call records a message. Then STATUS returns ACL_ERROR_RT_FEATURE_NOT_SUPPORT, ZERO returns 0 in place of a value, and
# THROW throws, for C++ functions whose callers would not look at either.
set(dumps "dumps of operators' data, but FOOTHILL_TRACE lists the operators that run")
set(kernels "custom kernels that are machine code for a chip, as those in Ascend C are")
set(tilings "kernels that are Ascend C machine code for a chip and ask for its layout, as vLLM-Ascend's \
mla_preprocess and batch_matmul_transpose do")
set(profiler "the toolkit's profiler, but FOOTHILL_TRACE writes a timeline")

stand_in_functions(ascendcl STATUS "${dumps}" aclmdlInitDump aclmdlSetDump aclmdlFinalizeDump)
stand_in_functions(ascendcl STATUS
  "sharing physical handles between processes, but aclrtIpcMemGetExportKey shares allocations"
  aclrtMemExportToShareableHandle aclrtMemImportFromShareableHandle aclrtMemSetPidToShareableHandle)
stand_in_functions(ascendcl STATUS "${kernels}"
  aclrtGetFunctionAddr aclrtRegStreamStateCallback
  rtDevBinaryRegister rtFunctionRegister rtGetC2cCtrlAddr rtKernelLaunch)
stand_in_functions(ascendcl STATUS "${profiler}" MsprofReportApi MsprofReportCompactInfo MsprofReportAdditionalInfo)
stand_in_functions(ascendcl ZERO "${profiler}" MsprofGetHashId MsprofSysCycleTime)
stand_in_functions(profapi ZERO "${profiler}" MsprofStr2Id)
stand_in_functions(mmpa ZERO "${profiler}" mmGetTid)
stand_in_functions(runtime STATUS "${kernels}" rtFunctionGetMetaInfo rtFunctionGetMetaInfoSize)
stand_in_functions(c_sec STATUS "${kernels}" strcpy_s)
stand_in_functions(unified_dlog ZERO "${kernels}" CheckLogLevel)
# A kernel's tiling asks these about the chip before its launch, and crashes if the first is missing or returns a failure.
stand_in_functions(runtime THROW "${tilings}" rtGetSocVersion)
stand_in_functions(platform THROW "${tilings}"
  _ZN2fe19PlatformInfoManager8InstanceEv
  _ZN2fe19PlatformInfoManager24InitRuntimePlatformInfosERKSs
  _ZN2fe19PlatformInfoManager31GetRuntimePlatformInfosByDeviceERKjRNS_13PlatFormInfosEb
  _ZN2fe13PlatFormInfos13GetLocalMemBwERKNS_12LocalMemTypeERm
  _ZN2fe13PlatFormInfos15GetLocalMemSizeERKNS_12LocalMemTypeERm
  _ZN2fe13PlatFormInfos20SetCoreNumByCoreTypeERKSs
  _ZN2fe13PlatFormInfos22GetPlatformResWithLockERKSsS2_RSs
  _ZNK2fe13PlatFormInfos10GetCoreNumEv)
