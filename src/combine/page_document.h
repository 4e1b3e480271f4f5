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
  /// Set together with the main text.
  std::optional<std::string> title;
  /// Its metadata and samples of its main text, where a model is for corpora.
  std::optional<TextDocument> excerpt;
  /// Empty unless the options call for components, or the page's images were looked at.
  std::vector<PageComponent> components;
  /// Says whether each component is to get a prediction of its own.
  bool shows_components = false;
  /// The reason for its empty record, should its images give no answer.
  std::string_view placeholder;
};

}  // namespace webkind
