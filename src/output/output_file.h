#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <sstream>

#include "base/draft_file.h"
#include "formats/streams/decompressors.h"
#include "formats/workbooks/workbook_writer.h"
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
  /// and keeps any new answers in a file beside the old one.
  void publish(const RunSummary& summary);

 private:
  int sync() override;
  void write_buffer();
  /// Puts the name of the file before any Error.
  void with_name(const std::function<void()>& write) const;

  std::filesystem::path path_;
  DraftFile draft_;
  std::optional<Compression> compression_;
  std::optional<WorkbookWriter> workbook_;
  std::ostream stream_{this};
};

}  // namespace webkind
