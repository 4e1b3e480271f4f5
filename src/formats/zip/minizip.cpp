// The module that reads ZIP files. Nothing else links minizip, which brings OpenSSL with it.

#include <minizip/unzip.h>

#include <array>

#include "formats/zip_archive.h"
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

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::ZipModule webkind_module{.list = webkind::list,
                                                               .read = webkind::read};
