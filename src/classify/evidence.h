#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/fault.h"
#include "classify/image_sources.h"
#include "classify/page_components.h"
#include "io/items.h"
#include "vision/encoder.h"
#include "web/page.h"
#include "web/url.h"
#include "webkind/options.h"

namespace webkind {

/// Some text, and how much each of its words counts.
struct Passage {
  std::string text;
  float weight = 1;
};

/// What a mark is of: the types of a form's fields and their order, its action, the names of the
/// form itself, of its fields and of its hidden ones, its fields' classes, or one of its texts.
enum class Aspect : std::uint8_t { shape, action, form, name, hidden, style, button, label, link };

/// One fact of a form's markup. Model files rely on the aspects' numbers.
struct Mark {
  Aspect aspect = Aspect::shape;
  std::string text;
};

/// What there is to go on for one item, whichever model reads it.
struct Evidence {
  std::optional<Url> url;
  /// The most telling first, since a model stops reading at its limit of words.
  std::vector<Passage> passages;
  /// Empty until somebody has asked.
  std::string_view language;
  /// Of a form, in the order of their aspects.
  std::vector<Mark> marks;
  std::string page_title;
  /// Of a page: its meta keywords and, where the options call for them, its components.
  std::string keywords;
  std::vector<PageComponent> components;
  bool shows_components = false;
  /// Set where the pixels of its images are to be read.
  ImageFinder find_image;
  /// Why it has no answer, should its images give none.
  std::string_view placeholder;

  /// Of an image.
  std::vector<float> image_features;
};

struct FoundForm {
  std::size_t index = 0;
  Form form;
  Evidence evidence;
};

/// What to read a page as: the options' encoding, else that of its header; empty for what it
/// declares itself.
std::string_view encoding_of(std::string_view bytes, std::string_view header_charset,
                             const ClassifierOptions& options);

/// The forms of the page that `item` holds or names, at least one: all, or that of its index.
OrFault<std::vector<FoundForm>> gather_forms(const Item& item, const ClassifierOptions& options);

/// Reads and parses what `item` holds or names; of a page's forms, the first that it finds.
/// Only an image needs `encoder`.
OrFault<Evidence> gather_evidence(const Item& item, Kind kind, const ClassifierOptions& options,
                                  const ImageEncoder* encoder = nullptr);

}  // namespace webkind
