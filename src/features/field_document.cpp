#include "features/field_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/form_document.h"
#include "text/tokens.h"

namespace webkind {
namespace {

using Part = FieldDocument::Part;

constexpr std::size_t clue_characters = 60;
constexpr std::size_t most_buttons = 2;
/// A field takes kilobytes on its way through a model.
constexpr std::size_t fields_at_once = 256;
/// Counts are capped at this value, since larger ones say nothing more.
constexpr std::size_t many = 4;

std::string clue_text(std::string_view text) {
  return fold(first_characters(text, clue_characters));
}

/// Frameworks put a long path before a field's own name, as in "ctl00$main$login$txtUser".
std::string name_text(std::string_view name) {
  if (name.size() > clue_characters && is_ascii(name))
    name.remove_prefix(name.size() - clue_characters);
  return fold(spaced_name(first_characters(name, clue_characters)));
}

/// Gives the last two words of a name, which say most.
std::string_view end_of(std::string_view name) {
  Tokenizer tokens(name);
  std::string_view before_last;
  std::string_view last;
  for (auto token = tokens.next(); !token.empty(); token = tokens.next())
    before_last = std::exchange(last, token);
  return before_last.empty() ? last : std::string_view(before_last.begin(), last.end());
}

struct GroupedField {
  const FormField* field = nullptr;
  const FieldMarkup* markup = nullptr;
  std::string name;
  /// What a person reads on or beside the field.
  std::string caption;
};

class FieldDescriber {
 public:
  FieldDescriber(const ParsedForm& form, std::string_view form_type) : form_type_(form_type) {
    for (std::size_t i = 0; i < form.form.fields.size(); ++i) {
      const FormField& field = form.form.fields[i];
      if ((field.type == "submit" || field.type == "image") && purposes_.size() < most_buttons)
        purposes_.push_back(clue_text(field.label));
      if (!is_input(field)) continue;
      inputs_.push_back({&field, &form.field_markup[i],
                         name_text(field.name.empty() ? field.id : field.name),
                         clue_text(field.label.empty() ? field.placeholder : field.label)});
      if (field.type == "password") ++passwords_;
      if (is_text_box(field)) ++boxes_;
    }
    purposes_.push_back(clue_text(form.heading));
    purposes_.push_back(name_text(form.form.action.substr(0, form.form.action.find('?'))));
  }

  void describe_all(const std::function<void(std::vector<FieldDocument>&)>& use) {
    std::vector<FieldDocument> documents;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      add_shape(index);
      add_own(inputs_[index]);
      if (index > 0) add_neighbour(Part::before, inputs_[index - 1]);
      if (index + 1 < inputs_.size()) add_neighbour(Part::after, inputs_[index + 1]);
      for (const std::string& purpose : purposes_) add(Part::form, purpose);
      std::ranges::stable_sort(clues_, {}, &FieldDocument::Clue::part);
      documents.emplace_back().clues = std::exchange(clues_, {});
      if (documents.size() < fields_at_once && index + 1 < inputs_.size()) continue;
      use(documents);
      documents.clear();
    }
  }

 private:
  void add(Part part, std::string text) {
    if (!text.empty()) clues_.push_back({part, std::move(text)});
  }

  /// The first clue is the type alone, which the reader relies on.
  void add_shape(std::size_t index) {
    const auto& [field, markup, name, caption] = inputs_[index];
    const std::string& type = field->type;
    const auto type_at = [&](std::size_t i) {
      return i < inputs_.size() ? std::string_view(inputs_[i].field->type) : "nothing";
    };
    add(Part::shape, type);
    add(Part::shape, fmt::format("{} in {}", type, form_type_));
    add(Part::shape, fmt::format("{} after {}", type, type_at(index - 1)));
    add(Part::shape, fmt::format("{} before {}", type, type_at(index + 1)));
    add(Part::shape, fmt::format("{} {} of {} boxes in {}", type, std::min(index + 1, many),
                                 std::min(boxes_, many), form_type_));
    if (type == "password")
      add(Part::shape, fmt::format("password {} of {}", std::min(++passwords_seen_, many),
                                   std::min(passwords_, many)));
    if (type == "select")
      add(Part::shape, fmt::format("under {} options", std::bit_ceil(markup->option_count + 1)));
    if (field->required) add(Part::shape, type + " required");
    for (const std::string& constraint : markup->constraints) add(Part::shape, constraint);
  }

  void add_own(const GroupedField& input) {
    const auto& [field, markup, name, caption] = input;
    add(Part::name, name);
    add(Part::name, std::string(end_of(name)));
    if (field->id != field->name && !field->name.empty()) add(Part::name, name_text(field->id));
    add(Part::label, caption);
    if (!field->label.empty()) add(Part::hint, clue_text(field->placeholder));
    if (markup->hint != field->label) add(Part::hint, clue_text(markup->hint));
    if (markup->default_value && field->type != "password")
      add(Part::hint, clue_text(*markup->default_value));
    if (field->autocomplete != "off" && field->autocomplete != "on")
      add(Part::autocomplete, clue_text(field->autocomplete));
    for (const std::string& option : markup->first_options) add(Part::options, clue_text(option));
    add(Part::style, name_text(markup->style));
    if (markup->text_before != field->label) add(Part::nearby, clue_text(markup->text_before));
  }

  void add_neighbour(Part part, const GroupedField& neighbour) {
    add(part, std::string(end_of(neighbour.name)));
    add(part, std::string(first_characters(neighbour.caption, clue_characters / 2)));
  }

  std::string_view form_type_;
  std::vector<GroupedField> inputs_;
  /// What the form is for: its buttons, its heading and its action.
  std::vector<std::string> purposes_;
  std::size_t boxes_ = 0;
  std::size_t passwords_ = 0;
  std::size_t passwords_seen_ = 0;
  std::vector<FieldDocument::Clue> clues_;
};

}  // namespace

void describe_fields(const ParsedForm& form, std::string_view form_type,
                     const std::function<void(std::vector<FieldDocument>&)>& use) {
  FieldDescriber(form, form_type).describe_all(use);
}

}  // namespace webkind
