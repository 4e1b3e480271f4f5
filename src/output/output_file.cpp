#include "output/output_file.h"

#include "base/limits.h"
#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {

OutputFile::OutputFile(const std::filesystem::path& path, OutputFormat format,
                       std::vector<std::filesystem::path> inputs)
    : path_(path), draft_(path, std::move(inputs)) {
  const std::string extension = to_lower(path.extension().string());
  if (extension == ".gz") compression_ = Compression::gzip;
  if (extension == ".zst") compression_ = Compression::zstd;
  if (format == OutputFormat::xlsx && compression_)
    throw UsageError(path.string() + ": a workbook is compressed already");
  stream_.exceptions(std::ios::badbit);
}

std::streamsize OutputFile::xsputn(const char* bytes, std::streamsize count) {
  constexpr std::streamsize worth_a_write = 32 * limits::kibibyte;
  if (compression_ || count < worth_a_write) return std::stringbuf::xsputn(bytes, count);
  write_buffer();
  draft_.append({bytes, static_cast<std::size_t>(count)});
  return count;
}

int OutputFile::sync() {
  if (view().size() >= limits::mebibyte) write_buffer();
  return 0;
}

void OutputFile::write_buffer() {
  draft_.append(compression_ ? std::string_view(compress(*compression_, view())) : view());
  str("");
}

void OutputFile::publish(const RunSummary& summary, WorkbookOutput* workbook) {
  const auto keep_old = [&](const std::string& cause) {
    fail_in(path_,
            "left as it was, because " + cause +
                (summary.first_error.empty() ? "" : "; the first error: " + summary.first_error));
  };
  if (draft_.would_overwrite() && summary.errors + summary.stand_ins == summary.items)
    keep_old(summary.items == 0 ? "the input is empty" : "every item failed or met a wall");
  write_buffer();
  if (workbook != nullptr) workbook->pack(draft_.path());
  if (draft_.would_overwrite() && summary.unreadable > 0)
    keep_old("not all input could be read; the other results are in " +
             draft_.publish_beside(".partial").string());
  draft_.publish();
}

}  // namespace webkind
