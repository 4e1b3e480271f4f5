#pragma once

#include <cstddef>
#include <optional>

#include "io/folder_walk.h"
#include "io/items.h"
#include "webkind/options.h"

namespace webkind {

/// The items of a run: its arguments, with folders opened, then its lists and tables.
/// A list or table that cannot be read throws Error.
class ItemStream final : public ItemSource {
 public:
  ItemStream(Kind kind, InputOptions options);

  bool next(Item& item) override;
  [[nodiscard]] bool is_ready() const override { return !table_ || table_->is_ready(); }

 private:
  bool next_in_folder(Item& item);
  bool next_given(Item& item);

  Kind kind_;
  InputOptions options_;
  std::size_t next_argument_ = 0;
  std::size_t next_file_ = 0;
  std::optional<TableItems> table_;
  std::filesystem::path folder_;
  std::optional<FolderWalk> walk_;
  bool folder_lacks_items_ = false;
};

}  // namespace webkind
