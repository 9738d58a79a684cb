#include "runtime/memory/shared_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "backends/select.h"
#include "backends/shadow/ranges.h"
#include "runtime/memory/shared_file.h"
#include "runtime/state/state.h"

namespace foothill::runtime {

// The file begins with this, and has the block's pages from kFirstSharedByte on.
struct ImportTerms {
  uint64_t bytes = 0;
  uint64_t paddedBytes = 0;
  uint32_t isOpen = 0;
  uint32_t admitsAnyProcess = 0;
  int32_t admitted[1024] = {};  // 0 where there is none
};

namespace {

constexpr uint64_t kFirstSharedByte = 64 << 10;
// Smaller allocations have neighbours on their pages.
constexpr uint64_t kLeastExported = 64 << 10;

using TicketWords = std::array<uint64_t, kKeyLength / 16>;

std::string keyOf(const SharedFile::Ticket& ticket) {
  std::string key;
  for (const uint64_t word : std::bit_cast<TicketWords>(ticket)) key += format("{:016x}", word);
  return key;
}

SharedFile::Ticket ticketIn(const std::string& key) {
  TicketWords words{};
  for (size_t index = 0; index < words.size() && key.size() == kKeyLength; ++index) {
    std::from_chars(&key[16 * index], &key[16 * index + 16], words[index], 16);
  }
  const auto ticket = std::bit_cast<SharedFile::Ticket>(words);
  if (keyOf(ticket) != key) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "key is {}, but must come from aclrtIpcMemGetExportKey", quoted(key));
  }
  return ticket;
}

uint64_t inWholePages(uint64_t bytes) {
  const auto page = static_cast<uint64_t>(getpagesize());
  return (bytes + page - 1) / page * page;
}

bool usesShadows() { return settings().check != CheckMode::kOff; }
FoothillAddress pagesOf(const Block& block) {
  return usesShadows() ? backends::shadow::translate(block.address) : block.address;
}

void requireBackendOnHost() {
  if (backends::computesInHostMemory()) return;
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the backend {} cannot share its memory", backends::active().name);
}

}  // namespace

struct Export {
  explicit Export(const Block& block)
      : pages(std::bit_cast<void*>(pagesOf(block))),
        bytes(inWholePages(block.paddedBytes)),
        file(kFirstSharedByte + bytes),
        terms{block.bytes, block.paddedBytes} {
    file.write(kFirstSharedByte, pages, block.paddedBytes);
    file.mapOver(pages, kFirstSharedByte, bytes);
  }
  Export(const Export&) = delete;
  Export& operator=(const Export&) = delete;
  // The next allocation here is private again, and importers keep what they have.
  ~Export() {
    constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    if (mmap(pages, bytes, PROT_READ | PROT_WRITE, kPrivate, -1, 0) != MAP_FAILED) madvise(pages, bytes, MADV_HUGEPAGE);
  }

  void publish() const { file.write(0, &terms, sizeof terms); }

  void* pages;
  uint64_t bytes;
  SharedFile file;
  ImportTerms terms;
};

namespace {

Export& openExport(const Lock& lock, const std::string& key) {
  for (const auto& [address, exported] : lock.state().exports) {
    if (exported->terms.isOpen != 0 && exported->file.isOwn() && keyOf(exported->file.ticket()) == key)
      return *exported;
  }
  fail(ACL_ERROR_RT_PARAM_INVALID, "key is {}, but must be one that is open in this process", quoted(key));
}

}  // namespace

const Block& blockToExport(const Lock& lock, FoothillAddress address, uint64_t bytes) {
  requireBackendOnHost();
  const Block* block = blockAt(lock, address);
  if (block == nullptr || block->address != address || block->kind != Block::Kind::kDevice) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "devPtr is {}, but must be a live address from aclrtMalloc", asPointer(address));
  }
  if (bytes == 0 || bytes > block->paddedBytes) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "size is {}, but must be from 1 to the allocation's {}", bytes, block->bytes);
  }
  // The backend gives out multiples of 4 KiB, which on some machines is less than a page.
  const auto page = static_cast<uint64_t>(getpagesize());
  if (block->paddedBytes < kLeastExported || pagesOf(*block) % page != 0 || -block->paddedBytes % page >= 4096) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "devPtr's allocation has {} bytes, but needs pages of its own, and so at least {}", block->bytes,
         kLeastExported);
  }
  return *block;
}

std::string exportMemory(const Lock& lock, const Block& block, bool admitsAnyProcess) {
  auto& table = lock.state().exports;
  // The entry comes first, since dropping an export would drop the block's contents.
  std::shared_ptr<Export>& exported = table[block.address];
  try {
    if (!exported) exported = std::make_shared<Export>(block);
  } catch (...) {
    table.erase(block.address);
    throw;
  }
  if (!exported->file.isOwn()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "devPtr was exported by the process from which this one was forked");
  }
  exported->terms.isOpen = 1;
  exported->terms.admitsAnyProcess = admitsAnyProcess ? 1 : 0;
  exported->publish();
  return keyOf(exported->file.ticket());
}

void admitImporters(const std::string& key, std::span<const int32_t> processes) {
  const Lock lock;
  Export& exported = openExport(lock, key);
  ImportTerms terms = exported.terms;
  for (const int32_t process : processes) {
    if (process <= 0) fail(ACL_ERROR_RT_PARAM_INVALID, "pid holds {}, but must hold ids of processes", process);
    int32_t* const place = std::ranges::find_if(terms.admitted, [&](int32_t id) { return id == 0 || id == process; });
    if (place == std::end(terms.admitted)) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "a key admits at most {} processes by their ids", std::size(terms.admitted));
    }
    *place = process;
  }
  exported.terms = terms;
  exported.publish();
}

FoothillAddress importMemory(int32_t device, const std::string& key) {
  requireBackendOnHost();
  Lock lock;
  auto& table = lock.state().imports;
  if (const auto known = table.find(key); known != table.end()) {
    ++known->second.count;
    return known->second.address;
  }
  const SharedFile file("key", ticketIn(key));
  ImportTerms terms;
  file.read(0, &terms, sizeof terms);
  if (terms.isOpen == 0 || file.bytes() != kFirstSharedByte + inWholePages(terms.paddedBytes)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "key must be open, but process {} has closed it", file.ticket().process);
  }
  if (terms.admitsAnyProcess == 0 && std::ranges::count(terms.admitted, getpid()) == 0) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "key does not admit process {}; aclrtIpcMemSetImportPid comes first", getpid());
  }
  std::shared_ptr<void> lease = file.map(kFirstSharedByte, terms.paddedBytes);
  auto address = std::bit_cast<FoothillAddress>(lease.get());
  if (usesShadows()) {
    address = backends::shadow::openForAllocation(terms.paddedBytes, address);
    lease = leaseOf([address, pages = lease] { backends::shadow::close(address); });
  }
  addBlock(lock, {Block::Kind::kImported, device, address, terms.bytes, terms.paddedBytes, std::move(lease)});
  table.emplace(key, State::Import{address, 1});
  return address;
}

void closeKey(const std::string& key) {
  std::shared_ptr<void> lease;  // outlives the lock
  const Lock lock;
  auto& table = lock.state().imports;
  const auto imported = table.find(key);
  if (imported == table.end()) {
    Export& exported = openExport(lock, key);
    exported.terms = {exported.terms.bytes, exported.terms.paddedBytes};
    exported.publish();
  } else if (--imported->second.count == 0) {
    lease = removeBlock(lock, Block::Kind::kImported, "key", table.extract(imported).mapped().address);
  }
}

}  // namespace foothill::runtime
