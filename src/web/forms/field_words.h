#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "web/forms/forms.h"

namespace webkind {

/// Gives the words of a caption or a name without case, digits or punctuation, and with a space
/// before and after each: " user name " for "userName_2". It reads only the start of a long text.
std::string words_in(std::string_view text);

/// Gives the words of what a person reads on a field: its label, or else its placeholder.
std::string caption_words(const FormField& field);

/// Gives the words of a field's name and id.
std::string name_words(const FormField& field);

/// A list of words and phrases to look for in what `words_in` gives.
class Phrases {
 public:
  /// `list` has commas between them. A "*" at the start or end of one stands for any letters.
  explicit Phrases(std::string_view list);

  [[nodiscard]] bool are_in(std::string_view words) const;
  /// Says whether one of them is all of `words`.
  [[nodiscard]] bool include(std::string_view words) const;

 private:
  std::vector<std::string> phrases_;
};

}  // namespace webkind
