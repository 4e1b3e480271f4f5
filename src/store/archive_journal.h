#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "store/store.h"

namespace webkind {

/// Appends records to an archive so that it holds each page of a store once, wherever a run is
/// killed. Records are first committed to the store with their pages, and only then appended. So
/// nothing ever has to be cut off the archive, which others may have written to as well.
class ArchiveJournal {
 public:
  /// Recovers the records that a killed run did not get into the archive.
  ArchiveJournal(Store& store, const std::filesystem::path& archive);

  void add(std::string record) {
    if (!record.empty()) pending_.push_back(std::move(record));
  }

  /// `write_ahead` is called just before the store commits, and `append` just after.
  void write_ahead();
  void append();

 private:
  Store* store_;
  std::string path_;
  AppendedFile file_;
  std::vector<std::string> pending_;
};

}  // namespace webkind
