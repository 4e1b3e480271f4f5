#pragma once

#include "features/text_reader.h"

namespace webkind {

/// Says whether the form's labels and buttons have only words that could stand in a form of any
/// subject, such as "search", "from" and "date".
bool names_no_subject(const FormDocument& form);

/// Gives a copy that says nothing of its page.
FormDocument without_page(FormDocument form);

/// Reads what a form is about: its words but not its markup, which changes with the years while
/// the subjects stay. Only a form that names no subject draws on its page.
class SubjectReader final : public TextReader {
 public:
  using TextReader::TextReader;

  void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const override;

 private:
  /// The few words of a form do not show its language, so each is looked up.
  [[nodiscard]] bool glosses_english() const override { return true; }
  void append_page(const FormDocument& form, TextTokens& tokens) const;
};

}  // namespace webkind
