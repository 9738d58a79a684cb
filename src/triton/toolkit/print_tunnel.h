// With TRITON_DEVICE_PRINT=1, Triton's launcher takes this from the compiler's tree, and brackets each launch with it.
// A kernel prints by itself here, so all that is left is to wait until it has.
namespace cce::internal {

struct DebugTunnelData {};

struct DebugTunnel {
  static DebugTunnelData* Open(uint32_t /*blocks*/) {
    static DebugTunnelData nothing;
    return &nothing;
  }

  // A query, unlike a synchronise, leaves a fault for the program to collect.
  static void Close(DebugTunnelData* /*tunnel*/, void* stream) {
    if (cann_stream_is_capturing(stream)) return;
    aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
    while (aclrtStreamQuery(stream, &status) == ACL_SUCCESS && status != ACL_STREAM_STATUS_COMPLETE) usleep(100);
  }
};

}  // namespace cce::internal
