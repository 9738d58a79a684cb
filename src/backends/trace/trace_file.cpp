#include "backends/trace/trace_file.h"

#include <acl/acl_base.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/fork.h"

namespace foothill::backends {
namespace {

constexpr std::string_view kEmptyArray = "[\n]\n";
constexpr std::string_view kArrayEnd = kEmptyArray.substr(1);

// Processes that share the file agree through locks on its first two bytes.
constexpr off_t kWritingByte = 0;
constexpr off_t kInUseByte = 1;

struct flock lockOn(off_t byte, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

// A record lock belongs to a process, so it keeps a forked child out but not another thread.
class ExclusiveAccess {
 public:
  explicit ExclusiveAccess(int descriptor) : descriptor_(descriptor) {
    while (setLock(F_WRLCK) != 0 && errno == EINTR) {
    }
  }
  ExclusiveAccess(const ExclusiveAccess&) = delete;
  ~ExclusiveAccess() { setLock(F_UNLCK); }

 private:
  int setLock(short type) const {
    struct flock lock = lockOn(kWritingByte, type);
    return fcntl(descriptor_, F_SETLKW, &lock);
  }

  const PartLock threads_{Part::kTrace};
  int descriptor_;
};

bool writeAt(int descriptor, off_t offset, std::string_view text) {
  // Writing past `ulimit -f` would raise a signal.
  if (rlimit size = {}; getrlimit(RLIMIT_FSIZE, &size) == 0 && offset + text.size() > size.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  while (!text.empty()) {
    const ssize_t written = pwrite(descriptor, text.data(), text.size(), offset);
    if (written < 0) return false;
    offset += written;
    text.remove_prefix(written);
  }
  return true;
}

// Cuts the file at `offset` and ends it with `text`.
bool endWith(int descriptor, off_t offset, std::string_view text) {
  return writeAt(descriptor, offset, text) && ftruncate(descriptor, offset + std::ssize(text)) == 0;
}

// Joins the array of a process that is still running, or else starts a new one.
bool openArray(int descriptor) {
  const ExclusiveAccess access(descriptor);
  struct flock other = lockOn(kInUseByte, F_WRLCK);
  struct flock ours = lockOn(kInUseByte, F_RDLCK);
  // These locks belong to the open file, so a forked child keeps one after its parent has gone.
  if (fcntl(descriptor, F_OFD_GETLK, &other) != 0 || fcntl(descriptor, F_OFD_SETLK, &ours) != 0) return false;
  return other.l_type != F_UNLCK || endWith(descriptor, 0, kEmptyArray);
}

}  // namespace

TraceFile::TraceFile(const std::string& path) : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0 || !openArray(descriptor_)) {
    const std::error_code cause(errno, std::generic_category());
    if (descriptor_ >= 0) close(descriptor_);
    fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_TRACE is {}, but it must name a regular file that can be written: {}",
         quoted(path), cause.message());
  }
}

void TraceFile::append(std::string_view element) const {
  const ExclusiveAccess access(descriptor_);
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  const off_t end = size - std::ssize(kArrayEnd);
  const char* separator = size > std::ssize(kEmptyArray) ? ",\n" : "\n";
  if (writeAt(descriptor_, end, format("{}{}{}", separator, element, kArrayEnd))) return;
  const int cause = errno;
  endWith(descriptor_, end, kArrayEnd);
  throw std::system_error(cause, std::generic_category());
}

}  // namespace foothill::backends
