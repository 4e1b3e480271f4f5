// The module that reads and writes ZIP files. Nothing else links minizip, which brings OpenSSL with
// it.

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "formats/streams/zip_archive.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using Zip = std::unique_ptr<void, decltype(&unzClose)>;

Zip open_zip(const std::filesystem::path& archive) {
  Zip zip(unzOpen64(archive.c_str()), unzClose);
  if (!zip)
    throw Error("it is damaged, protected by a password, or not of the type that its name says");
  return zip;
}

std::vector<std::string> list(const std::filesystem::path& archive) {
  const Zip zip = open_zip(archive);
  std::vector<std::string> entries;
  for (int status = unzGoToFirstFile(zip.get()); status == UNZ_OK;
       status = unzGoToNextFile(zip.get())) {
    std::array<char, 1024> name{};
    unz_file_info64 facts{};
    unzGetCurrentFileInfo64(zip.get(), &facts, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    entries.emplace_back(name.data());
  }
  return entries;
}

void read(const std::filesystem::path& archive, const std::string& entry,
          const std::function<void(std::string_view)>& take) {
  const Zip zip = open_zip(archive);
  if (unzLocateFile(zip.get(), entry.c_str(), 0) != UNZ_OK ||
      unzOpenCurrentFile(zip.get()) != UNZ_OK)
    throw Error("it lacks its part " + entry);
  std::string block(std::size_t{1} << 16U, '\0');
  int count = 0;
  while ((count =
              unzReadCurrentFile(zip.get(), block.data(), static_cast<unsigned>(block.size()))) > 0)
    take({block.data(), static_cast<std::size_t>(count)});
  if (count < 0 || unzCloseCurrentFile(zip.get()) != UNZ_OK)
    throw Error("its part " + entry + " is damaged");
}

bool write_part(zipFile zip, const ZipPart& part) {
  const auto add = [&](std::string_view bytes) {
    return zipWriteInFileInZip(zip, bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK;
  };
  // Excel takes the 64-bit form of an entry for damage, unless the entry needs it.
  const bool is_large = FileStamp::of(part.file).size >= UINT32_MAX;
  const zip_fileinfo undated{};
  if (zipOpenNewFileInZip64(zip, part.name.c_str(), &undated, nullptr, 0, nullptr, 0, nullptr,
                            Z_DEFLATED, Z_DEFAULT_COMPRESSION, is_large ? 1 : 0) != ZIP_OK ||
      !add(part.bytes))
    return false;
  if (!part.file.empty()) {
    const InputFile file(part.file);
    std::string block(std::size_t{1} << 16U, '\0');
    while (const std::size_t count = file.read(block)) {
      if (!add({block.data(), count})) return false;
    }
  }
  return zipCloseFileInZip(zip) == ZIP_OK;
}

void write(const std::filesystem::path& archive, const std::vector<ZipPart>& parts) {
  zipFile zip = zipOpen64(archive.c_str(), APPEND_STATUS_CREATE);
  const bool is_written = zip != nullptr && std::ranges::all_of(parts, [&](const ZipPart& part) {
                            return write_part(zip, part);
                          });
  if (zipClose(zip, nullptr) != ZIP_OK || !is_written)
    throw Error("it could not be written; is the disk full?");
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::ZipModule webkind_module{
    .list = webkind::list, .read = webkind::read, .write = webkind::write};
