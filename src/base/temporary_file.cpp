#include "base/temporary_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"

namespace webkind {
namespace {

[[noreturn]] void fail() {
  fail_in(std::filesystem::temp_directory_path(), std::generic_category().message(errno));
}

int open_nameless() {
  std::string name = std::filesystem::temp_directory_path() / "webkind-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail();
  ::unlink(name.c_str());
  return descriptor;
}

}  // namespace

TemporaryFile::TemporaryFile() : descriptor_(open_nameless()) {}

TemporaryFile::~TemporaryFile() { ::close(descriptor_); }

void TemporaryFile::append(std::string_view bytes) const {
  if (!write_all(descriptor_, bytes)) fail();
}

std::filesystem::path TemporaryFile::path() const {
  return "/proc/self/fd/" + std::to_string(descriptor_);
}

}  // namespace webkind
