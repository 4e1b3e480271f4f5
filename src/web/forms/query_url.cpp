#include "web/forms/query_url.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

/// By the URL Standard's application/x-www-form-urlencoded serializer.
std::string form_encoded(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (is_letter(c) || is_digit(c) || contains("*-._", {&c, 1})) {
      out += c;
    } else {
      out += c == ' ' ? "+" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return out;
}

std::optional<Url> action_address(const Form& form, const PageHead& head,
                                  std::string_view page_url) {
  auto page = parse_address(page_url);
  if (!page && is_web_address(head.canonical_url)) page = parse_address(head.canonical_url);
  // An empty action is the page itself, whatever its base.
  if (form.action.empty()) return page;
  const auto follow = [](const std::optional<Url>& from, const std::string& link) {
    if (from) return resolve(*from, link);
    if (link.starts_with("//")) return parse_address("https:" + link);
    return is_web_address(link) ? parse_address(link) : std::nullopt;
  };
  const auto base = head.base.empty() ? std::nullopt : follow(page, head.base);
  return follow(base ? base : page, form.action);
}

/// Among several boxes that the roles all take for filters, as in a search for flights, none is
/// the search box.
const FormField* search_box_of(const Form& form) {
  std::vector<const FormField*> boxes;
  for (const FormField& field : form.fields) {
    if (is_text_box(field) || field.type == "textarea") boxes.push_back(&field);
  }
  if (boxes.empty()) return nullptr;
  const auto query_score = [](const FormField* field) {
    return field->role == "search-query" ? field->role_score : 0;
  };
  const FormField* best = *std::ranges::max_element(boxes, {}, query_score);
  return query_score(best) > 0 || boxes.size() == 1 || best->role.empty() ? best : nullptr;
}

}  // namespace

std::string query_url_of(const ParsedForm& form, const PageHead& head, std::string_view page_url) {
  if (form.form.method != "get" || !form.has_element) return {};
  const auto address = action_address(form.form, head, page_url);
  const FormField* box = search_box_of(form.form);
  // What is typed into a box without a name is sent by a script, if at all.
  if (!address || (box != nullptr && box->name.empty())) return {};

  std::string query;
  bool has_pressed = false;
  for (std::size_t i = 0; i < form.form.fields.size(); ++i) {
    const FormField& field = form.form.fields[i];
    const auto& value = form.field_markup[i].default_value;
    // Enter presses the first submit button, and only that one is sent.
    if ((field.type == "submit" || field.type == "image") && std::exchange(has_pressed, true))
      continue;
    if (field.name.empty() || (!value && &field != box)) continue;
    query += (query.empty() ? "?" : "&") + form_encoded(field.name) + '=' +
             (&field == box ? "{query}" : form_encoded(value.value_or("")));
  }
  return query.empty() ? "" : address->origin().append(address->path()) + query;
}

}  // namespace webkind
