#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace foothill::runtime {

// Memory that the user's other processes can open while its maker holds it. It has no name in the file system, and
// lasts until the last mapping of it goes.
class SharedFile {
 public:
  // All that another process needs.
  struct Ticket {
    int32_t process;
    int32_t descriptor;
    uint64_t token[2];  // random, and part of the file's name, so that a stale ticket fits no other
  };

  // Full of zeros.
  explicit SharedFile(uint64_t bytes);
  // `name` is the argument that held the ticket.
  SharedFile(const char* name, const Ticket& ticket);

  const Ticket& ticket() const { return ticket_; }
  // False in another process, even a forked child.
  bool isOwn() const;
  uint64_t bytes() const;

  void read(uint64_t offset, void* to, uint64_t bytes) const;
  void write(uint64_t offset, const void* from, uint64_t bytes) const;
  // The mapping ends with the last copy of the result.
  std::shared_ptr<void> map(uint64_t offset, uint64_t bytes) const;
  // In place of the pages at `address`.
  void mapOver(void* address, uint64_t offset, uint64_t bytes) const;

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(Descriptor&& other) noexcept {
      std::swap(number_, other.number_);
      return *this;
    }
    ~Descriptor();

    int number() const { return number_; }

   private:
    int number_;
  };

  std::string fileName() const;

  Ticket ticket_{};
  Descriptor file_;
};

// Whether a process of the user's has ended, even if its parent has yet to notice.
bool hasEnded(int32_t process);

}  // namespace foothill::runtime
