#pragma once

#include <cstddef>
#include <optional>

#include "formats/streams/folder_walk.h"
#include "tasks/item_kind.h"
#include "webkind/options.h"

namespace webkind {

/// Gives the items that the user names: the arguments, with folders opened, and then the lists and
/// tables. A list or table that cannot be read throws Error.
class GivenItems final : public ItemSource {
 public:
  GivenItems(const ItemKind& kind, InputOptions options, std::string encoding);

  bool next(Item& item) override;
  std::size_t next_raw(Batch& batch, std::size_t most_items) override;
  [[nodiscard]] bool is_ready() const override { return !table_ || table_->is_ready(); }

  [[nodiscard]] std::optional<double> fraction_read() const override {
    return fraction_read_with(1);
  }
  /// Like `fraction_read`, when only this fraction of the last argument, such as an archive, has
  /// been read.
  [[nodiscard]] std::optional<double> fraction_read_with(std::optional<double> of_argument) const;

  /// Says whether the last item was an argument, and not a line or row.
  [[nodiscard]] bool gave_argument() const { return is_argument_; }
  [[nodiscard]] bool gave_log_row() const { return !is_argument_ && table_ && table_->is_log(); }

 private:
  bool next_in_folder(Item& item);
  bool next_given(Item& item);

  const ItemKind* kind_;
  bool is_argument_ = false;
  InputOptions options_;
  std::string encoding_;
  std::size_t next_argument_ = 0;
  std::size_t next_file_ = 0;
  std::optional<EntryReader> table_;
  std::filesystem::path folder_;
  std::optional<FolderWalk> walk_;
  bool folder_lacks_items_ = false;
};

}  // namespace webkind
