#pragma once

#include <vector>

#include "web/content/page.h"
#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// A component with what the combiner knows of it beyond what a record shows.
struct PageComponent : Component {
  /// Number of cues, which describe a component's position and look. Files of weights rely on them.
  static constexpr std::size_t cue_count = 14;

  std::vector<float> cues;
  /// An image has its whole address here and, once its pixels are read, its features.
  std::string address;
  std::vector<float> features;
};

/// A page's title, description, paragraphs and images, each with the product of the `weightings`
/// as its local weight (the pages paper, section 4.1).
std::vector<PageComponent> components_of(const Page& page, const std::vector<Weighting>& weightings,
                                         bool with_cues = false);

}  // namespace webkind
