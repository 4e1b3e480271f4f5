#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fault.h"
#include "io/items.h"
#include "web/page.h"
#include "web/url.h"
#include "webkind/options.h"

namespace webkind {

/// Some text, and how much each of its words counts.
struct Passage {
  std::string text;
  float weight = 1;
};

/// What there is to go on for one item, whichever model reads it.
struct Evidence {
  std::optional<Url> url;
  /// The most telling first, since a model stops reading at its limit of words.
  std::vector<Passage> passages;
};

/// Reads and parses what `item` holds or names.
OrFault<Evidence> gather_evidence(const Item& item, Kind kind, const ClassifierOptions& options);

}  // namespace webkind
