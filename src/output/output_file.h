#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <sstream>

#include "base/files.h"
#include "formats/decompressors.h"
#include "formats/workbook_writer.h"
#include "webkind/options.h"

namespace webkind {

/// The file of a run's records. It gets its name only once it is whole.
class OutputFile final : private std::stringbuf {
 public:
  OutputFile(const std::filesystem::path& path, OutputFormat format);

  /// A flush throws Error, with the file's name, where the disk is full.
  std::ostream& stream() { return stream_; }
  void publish();

 private:
  int sync() override;
  void write_buffer();

  std::filesystem::path path_;
  DraftFile draft_;
  std::optional<Compression> compression_;
  std::optional<WorkbookWriter> workbook_;
  std::ostream stream_{this};
};

}  // namespace webkind
