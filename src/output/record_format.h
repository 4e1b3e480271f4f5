#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// Says what the records of a run hold besides their answers, so that a header can name it.
struct RecordExtras {
  bool forms = false;
  bool words = false;
  bool top = false;
  bool new_classes = false;
  bool captions = false;
  std::vector<std::string> tags;
  bool decisions = false;
  bool main_text = false;
  /// Says whether the kept columns are fields of the row itself, so that `train` can read it.
  bool is_for_labelling = false;
};

/// Turns records into lines of output. It holds no state, so threads share it.
class RecordFormat {
 public:
  RecordFormat(OutputFormat format, std::vector<std::shared_ptr<const ModelInfo>> models,
               RecordExtras extras = {});

  /// The line above the first record, whose kept columns are `columns`; empty for JSON Lines.
  [[nodiscard]] std::string header(const std::vector<std::string>& columns) const;
  /// Except in JSON Lines, the record's columns stand in the order of `columns`.
  void append(std::string& out, const Record& record,
              const std::vector<std::string>& columns) const;

 private:
  void append_aligned(std::string& out, const std::vector<std::string>& cells) const;
  [[nodiscard]] std::vector<std::string> delimited_header(std::vector<std::string> cells) const;
  void add_detail_names(const ModelInfo& model, std::vector<std::string>& cells) const;
  void add_details(const Prediction* found, std::vector<std::string>& cells) const;
  [[nodiscard]] std::vector<std::string> delimited_cells(const Record& record,
                                                         std::vector<std::string> cells) const;
  void append_to_sheet(std::string& out, const Record& record,
                       const std::vector<std::string>& columns) const;
  void append_table_row(std::string& out, const Record& record,
                        const std::vector<std::string>& kept) const;

  OutputFormat format_;
  std::vector<std::shared_ptr<const ModelInfo>> models_;
  RecordExtras extras_;
  std::vector<std::size_t> label_widths_;
  /// In CSV and TSV the newer models' columns come after all others.
  std::vector<const ModelInfo*> older_models_;
  std::vector<const ModelInfo*> newer_models_;
  /// Says for each column after the kept ones whether a workbook holds it as a value, not as text.
  std::vector<bool> is_value_;
};

}  // namespace webkind
