#pragma once

#include "tasks/page_pixels.h"
#include "tasks/task_options.h"

namespace webkind {

/// Turns the items of a run into page documents.
struct PageParser {
  const PageOptions* options = nullptr;
  /// Null where no image is to be looked at.
  const PagePixels* pixels = nullptr;
  /// Says whether the document gets its components, whatever the strategy.
  bool shows_components = false;
  /// Says whether the components get the cues that learned weights go by.
  bool with_cues = false;
  /// Says whether the document gets its structure, for a model that reads style.
  bool with_structure = false;
  /// Says whether the document gets its excerpt, for a model for corpora.
  bool with_excerpt = false;
  /// Says whether any model reads the passages of a page that has a main text and an excerpt.
  bool with_passages = true;

  /// Leaves in `images` those that were read from the page's ImageSource.
  OrFault<PageDocument> parse(const Item& item, std::vector<ImageFile>& images,
                              Warnings* warnings = nullptr) const;
};

/// Gives the start of a page's title, or an empty string where the item has no page with one.
std::string title_of(const Item& item, const ReadingOptions& options);

}  // namespace webkind
