#pragma once

#include <optional>
#include <string>
#include <vector>

#include "combine/page_components.h"
#include "features/documents.h"

namespace webkind {

/// A page. Its passages are its weighted texts and the captions of its images.
struct PageDocument final : TextDocument {
  std::string keywords;
  /// It has these where the options ask for the main text.
  std::optional<std::string> title;
  std::optional<std::string> main_text;
  /// It has these only where the options call for them, or where its images were looked at.
  std::vector<PageComponent> components;
  /// Says whether each component is to get a prediction of its own.
  bool shows_components = false;
  /// This is the reason why it has no answer, should its images give none.
  std::string_view placeholder;
};

}  // namespace webkind
