#pragma once

#include <filesystem>
#include <string_view>

namespace webkind {

/// A file without a name in the folder of TMPDIR. It goes away when it is closed, even after a
/// kill.
class TemporaryFile {
 public:
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  void append(std::string_view bytes) const;
  /// Gives a path by which this process can open it.
  [[nodiscard]] std::filesystem::path path() const;

 private:
  int descriptor_;
};

}  // namespace webkind
