#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <sstream>

#include "base/draft_file.h"
#include "formats/streams/decompressors.h"
#include "formats/workbooks/workbook_output.h"
#include "webkind/classifiers.h"

namespace webkind {

/// The file of a run's records. It gets its name only once it is whole.
class OutputFile final : private std::stringbuf {
 public:
  OutputFile(const std::filesystem::path& path, OutputFormat format,
             std::vector<std::filesystem::path> inputs);

  /// A flush throws Error, with the file's name, where the disk is full.
  std::ostream& stream() { return stream_; }
  /// Earlier results are replaced only by those of a run that went well. Otherwise it throws Error,
  /// and keeps any new answers in a file beside the old one. With a `workbook`, the file holds
  /// that.
  void publish(const RunSummary& summary, WorkbookOutput* workbook);

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int sync() override;
  void write_buffer();

  std::filesystem::path path_;
  DraftFile draft_;
  std::optional<Compression> compression_;
  std::ostream stream_{this};
};

}  // namespace webkind
