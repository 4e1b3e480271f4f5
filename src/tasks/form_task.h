#pragma once

#include "tasks/item_kind.h"

namespace webkind {

const ItemKind& form_kind();

struct FoundForm {
  /// This is its place on the page, from 0.
  std::size_t index = 0;
  Form form;
  FormDocument document;
};

/// Gives all forms of the item's page, or the one that is its `part`. There is at least one.
OrFault<std::vector<FoundForm>> find_forms(const Item& item, const ClassifierOptions& options);

}  // namespace webkind
