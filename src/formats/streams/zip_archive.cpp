#include "formats/streams/zip_archive.h"

#include "base/files.h"
#include "base/limits.h"
#include "webkind/error.h"

namespace webkind {

ZipArchive::ZipArchive(std::filesystem::path path) : path_(std::move(path)) {
  // Opening the file first gives the system's own message if it cannot be opened at all.
  const InputFile file(path_);
  try {
    entries_ = load_module<ZipModule>()->list(path_);
  } catch (const Error& error) {
    fail_in(path_, error.what());
  }
}

std::unique_ptr<TemporaryFile> ZipArchive::extract(const std::string& entry) const try {
  auto file = std::make_unique<TemporaryFile>();
  std::size_t room = limits::document_bytes + (limits::zip_ratio * FileStamp::of(path_).size);
  load_module<ZipModule>()->read(path_, entry, [&](std::string_view bytes) {
    if (bytes.size() > room) throw Error(entry + " unpacks to over 100 times the size of the file");
    room -= bytes.size();
    file->append(bytes);
  });
  return file;
} catch (const Error& error) {
  fail_in(path_, error.what());
}

}  // namespace webkind
