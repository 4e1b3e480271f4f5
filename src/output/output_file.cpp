#include "output/output_file.h"

#include "base/limits.h"
#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// The draft has a fixed name, so that a run takes over what a killed one has left.
std::filesystem::path draft_of(const std::filesystem::path& path) {
  require_writable(path);
  return path.parent_path() / ('.' + path.filename().string() + ".part");
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, OutputFormat format)
    : path_(path), draft_(draft_of(path)) {
  const std::string extension = to_lower(path.extension().string());
  if (extension == ".gz") compression_ = Compression::gzip;
  if (extension == ".zst") compression_ = Compression::zstd;
  if (format == OutputFormat::xlsx) {
    if (compression_) throw UsageError(path.string() + ": a workbook is compressed already");
    workbook_.emplace();
  }
  stream_.exceptions(std::ios::badbit);
}

int OutputFile::sync() {
  if (view().size() >= limits::mebibyte) write_buffer();
  return 0;
}

void OutputFile::write_buffer() try {
  if (workbook_) {
    workbook_->add(view());
  } else {
    draft_.append(compression_ ? compress(*compression_, view()) : str());
  }
  str("");
} catch (const Error& error) {
  fail_in(path_, error.what());
}

void OutputFile::publish() {
  write_buffer();
  try {
    if (workbook_) workbook_->pack(draft_.path());
  } catch (const Error& error) {
    fail_in(path_, error.what());
  }
  draft_.publish_as(path_);
}

}  // namespace webkind
