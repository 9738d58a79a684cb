#include "check/client_warnings.h"

#include <iostream>

#include "base/immortal.h"
#include "check/journal.h"

namespace foothill::check {
namespace {

// PyTorch writes each warning in one piece.
class WarningReader final : public std::streambuf {
 protected:
  std::streamsize xsputn(const char* characters, std::streamsize count) override {
    const std::string_view text(characters, count);
    if (text.find("CPU") != text.npos) journal::noteWarning(std::string(text));
    return next_->sputn(characters, count);
  }
  int_type overflow(int_type character) override {
    return character == traits_type::eof() ? 0 : next_->sputc(traits_type::to_char_type(character));
  }
  int sync() override { return next_->pubsync(); }

 private:
  std::streambuf* next_ = std::cerr.rdbuf();
};

}  // namespace

void watchClientsWarnings() {
  static const std::ios_base::Init kStreams;  // the first call may come from a static constructor
  if (std::cerr.rdbuf() != nullptr) std::cerr.rdbuf(&immortal<WarningReader>());
}

}  // namespace foothill::check
