#include "runtime/memory/shared_file.h"

#include <acl/acl_base.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "base/error.h"

namespace foothill::runtime {
namespace {

void requireOfSystem(bool succeeded, const char* action) {
  if (!succeeded) fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system would not {}: {}", action, std::strerror(errno));
}

// Empty, with errno set, if there is no such link.
std::string targetOfLink(const std::string& path) {
  char target[128];
  return {target, static_cast<size_t>(std::max<ssize_t>(readlink(path.c_str(), target, sizeof target), 0))};
}

}  // namespace

SharedFile::Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string SharedFile::fileName() const { return format("foothill-{:x}-{:x}", ticket_.token[0], ticket_.token[1]); }

SharedFile::SharedFile(uint64_t bytes) {
  // Past this limit, sizing the file would raise a signal.
  if (rlimit size{}; getrlimit(RLIMIT_FSIZE, &size) == 0 && bytes > size.rlim_cur) {
    fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "sharing needs a file of {} bytes in memory, which `ulimit -f` forbids",
         bytes);
  }
  requireOfSystem(getrandom(ticket_.token, sizeof ticket_.token, 0) == sizeof ticket_.token, "give random bits");
  file_ = Descriptor(memfd_create(fileName().c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING));
  const int file = file_.number();
  requireOfSystem(file >= 0 && fchmod(file, S_IRUSR | S_IWUSR) == 0 &&
                      ftruncate(file, static_cast<off_t>(bytes)) == 0 &&
                      fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0,
                  "make shared memory");
  ticket_.process = getpid();
  ticket_.descriptor = file;
}

// The system lets only the maker's user follow the link. The file is not opened until it is known to be the right one.
SharedFile::SharedFile(const char* name, const Ticket& ticket) : ticket_(ticket) {
  if (isOwn()) fail(ACL_ERROR_RT_PARAM_INVALID, "{} comes from this process, but must come from another", name);
  const Descriptor path(open(format("/proc/{}/fd/{}", ticket.process, ticket.descriptor).c_str(), O_PATH | O_CLOEXEC));
  if (path.number() < 0 && errno == EMFILE) requireOfSystem(false, "open shared memory");
  const std::string link = format("/proc/self/fd/{}", path.number());
  struct stat facts {};
  if (targetOfLink(link) != format("/memfd:{} (deleted)", fileName()) || fstat(path.number(), &facts) != 0 ||
      facts.st_uid != geteuid()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "{} must name something that a live process of this user's still shares", name);
  }
  file_ = Descriptor(open(link.c_str(), O_RDWR | O_CLOEXEC));
  requireOfSystem(file_.number() >= 0, "open shared memory");
}

bool SharedFile::isOwn() const { return ticket_.process == getpid(); }

uint64_t SharedFile::bytes() const {
  struct stat facts {};
  requireOfSystem(fstat(file_.number(), &facts) == 0, "measure shared memory");
  return static_cast<uint64_t>(facts.st_size);
}

void SharedFile::read(uint64_t offset, void* to, uint64_t bytes) const {
  requireOfSystem(pread(file_.number(), to, bytes, static_cast<off_t>(offset)) == static_cast<ssize_t>(bytes),
                  "read shared memory");
}

void SharedFile::write(uint64_t offset, const void* from, uint64_t bytes) const {
  for (uint64_t done = 0; done < bytes;) {
    const ssize_t count =
        pwrite(file_.number(), static_cast<const char*>(from) + done, bytes - done, static_cast<off_t>(offset + done));
    requireOfSystem(count > 0 || errno == EINTR, "fill shared memory");
    done += static_cast<uint64_t>(std::max<ssize_t>(count, 0));
  }
}

std::shared_ptr<void> SharedFile::map(uint64_t offset, uint64_t bytes) const {
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), static_cast<off_t>(offset));
  requireOfSystem(memory != MAP_FAILED, "map shared memory");
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

void SharedFile::mapOver(void* address, uint64_t offset, uint64_t bytes) const {
  requireOfSystem(mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_.number(),
                       static_cast<off_t>(offset)) != MAP_FAILED,
                  "map shared memory");
}

bool hasEnded(int32_t process) { return targetOfLink(format("/proc/{}/exe", process)).empty() && errno == ENOENT; }

}  // namespace foothill::runtime
