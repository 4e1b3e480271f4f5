#include "features/form_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"

namespace webkind {
namespace {

using Role = FormText::Role;

// The weights of one word, where a word of a label has 1.
constexpr float form_link_weight = 0.3F;
constexpr float name_weight = 0.5F;
/// The options of a drop-down share this, or a list of towns would drown the labels.
constexpr float drop_down_weight = 4;

/// A form may wrap a whole page, and then this much of it tells enough.
constexpr std::size_t most_marked_fields = 60;
constexpr std::size_t most_marked_texts = 60;
constexpr std::size_t mark_characters = 80;
constexpr std::size_t title_characters = 200;
/// Counts of fields are capped at this value, since more make no other kind of form.
constexpr std::size_t many_fields = 5;

Passages passages_of(const ParsedForm& parsed) {
  Passages passages;
  for (auto text = parsed.texts.begin(); text != parsed.texts.end();) {
    const Role role = text->role;
    const auto end = std::find_if(text, parsed.texts.end(),
                                  [&](const FormText& next) { return next.role != role; });
    float weight = role == Role::link ? form_link_weight : 1;
    if (role == Role::option)
      weight = std::min(1.0F, drop_down_weight / static_cast<float>(end - text));
    for (; text != end; ++text) passages.push_back({text->text, weight});
  }
  // The buttons of one radio group share their name.
  std::string_view last_name;
  for (const FormField& field : parsed.form.fields) {
    if (field.type == "hidden" || is_button(field) || field.name == last_name) continue;
    passages.push_back({spaced_name(field.name), name_weight});
    last_name = field.name;
  }
  return passages;
}

class Marker {
 public:
  Marker(const ParsedForm& parsed, const PageHead& head, const std::optional<Url>& page_url) {
    add(Aspect::heading, parsed.heading);
    // The title speaks of the form only on a page that is little more than it.
    if (head.description.empty() && parsed.heading.empty())
      add(Aspect::heading, first_characters(head.title, 30));
    if (page_url) add(Aspect::address, without_www(page_url->unicode_host()));
    if (page_url) add(Aspect::address, page_url->decoded_target());
    const Form& form = parsed.form;
    add(Aspect::shape, "method " + form.method);
    const std::size_t host = form.action.find("//");
    add(Aspect::action,
        host == std::string::npos
            ? form.action
            : form.action.substr(std::min(form.action.find('/', host + 2), form.action.size())));
    add(Aspect::form, parsed.own_names);
    for (const std::string_view style : split(first_characters(parsed.field_styles, 600), " ")) {
      add(Aspect::style, style);
    }
    add_fields(form.fields);
    std::size_t texts = 0;
    for (const auto& [text, role] : parsed.texts) {
      if (role == Role::option || (role != Role::button && ++texts > most_marked_texts)) continue;
      const Aspect aspect = role == Role::link ? Aspect::link : Aspect::label;
      add(role == Role::button ? Aspect::button : aspect, text);
    }
    std::ranges::stable_sort(marks_, {}, &Mark::aspect);
  }

  std::vector<Mark> take() { return std::move(marks_); }

 private:
  void add(Aspect aspect, std::string_view text) {
    if (!text.empty()) marks_.push_back({aspect, fold(first_characters(text, mark_characters))});
  }

  void add_fields(std::span<const FormField> fields) {
    std::map<std::string_view, std::size_t> counts{
        {"password", 0}, {"text", 0}, {"textarea", 0}, {"select", 0}};
    std::size_t inputs = 0;
    std::string_view last_type = "start";
    for (const FormField& field : fields.first(std::min(fields.size(), most_marked_fields))) {
      add(field.type == "hidden" ? Aspect::hidden : Aspect::name, field.name);
      if (field.type == "hidden") continue;
      if (field.autocomplete != "off" && field.autocomplete != "on")
        add(Aspect::autocomplete, field.autocomplete);
      ++counts[field.type];
      if (!is_button(field)) ++inputs;
      add(Aspect::shape, fmt::format("{} then {}", last_type, field.type));
      last_type = field.type;
    }
    counts["input"] = inputs;
    for (const auto [type, count] : counts) {
      if (count > 0) add(Aspect::shape, fmt::format("some {}", type));
      add(Aspect::shape, fmt::format("{} {}", std::min(count, many_fields), type));
    }
  }

  std::vector<Mark> marks_;
};

}  // namespace

std::string spaced_name(std::string_view name) {
  std::string words;
  for (const char c : name) {
    if (is_upper(c) && !words.empty() && is_lower(words.back())) words += ' ';
    words += c;
  }
  return words;
}

FormDocument document_of(const ParsedForm& form, const PageHead& head,
                         const std::optional<Url>& page_url) {
  FormDocument document;
  document.passages = passages_of(form);
  document.marks = Marker(form, head, page_url).take();
  document.page_title = first_characters(head.title, title_characters);
  document.page_description = first_characters(head.description, title_characters);
  return document;
}

}  // namespace webkind
