#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "classify/pipeline.h"
#include "classify/record_filter.h"
#include "io/record_format.h"

namespace webkind {

/// Filters, formats and writes the records of a pipeline.
class RecordWriter {
 public:
  /// Throws UsageError for options that do not fit the pipeline.
  RecordWriter(const Pipeline& pipeline, const OutputOptions& output, std::ostream& out);

  /// `first` are the kept columns of the first item.
  void write_header(const std::vector<Column>& first);
  /// Unless it is filtered out. After the header, threads may call it side by side.
  void append(std::string& text, const Record& record) const;
  /// Throws Error where the output is closed or full.
  void write(const std::string& text);

 private:
  RecordFilter filter_;
  RecordFormat format_;
  std::ostream* out_;
  std::vector<std::string> columns_;
};

/// Equal for the same form on any page of a site. Without an address, a file's folder is its site.
std::size_t form_key(const Record& record, std::string_view page_url);

}  // namespace webkind
