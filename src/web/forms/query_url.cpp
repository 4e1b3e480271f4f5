#include "web/forms/query_url.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/strings.h"
#include "web/addresses/url.h"
#include "web/forms/field_words.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

/// By the URL Standard's application/x-www-form-urlencoded serializer, with line breaks as CRLF.
std::string form_encoded(std::string_view bytes) {
  std::string out;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char c = bytes[i];
    if (is_letter(c) || is_digit(c) || contains("*-._", {&c, 1})) {
      out += c;
    } else if (c == '\r' || c == '\n') {
      if (!bytes.substr(i).starts_with("\r\n")) out += "%0D%0A";
    } else {
      out += c == ' ' ? "+" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return out;
}

std::optional<Url> follow(const std::optional<Url>& from, const std::string& link) {
  if (from) return resolve(*from, link);
  if (link.starts_with("//")) return parse_address("https:" + link);
  return is_web_address(link) ? parse_address(link) : std::nullopt;
}

std::optional<Url> base_for(std::string_view action, const ParsedForm& form, const PageHead& head,
                            std::string_view page_url) {
  auto document = parse_address(page_url);
  if (!document && is_web_address(head.canonical_url)) document = parse_address(head.canonical_url);
  auto base = document;
  const auto rebase = [&](const std::string& href) {
    if (auto other = href.empty() ? std::nullopt : follow(base, href)) base = std::move(other);
  };
  rebase(head.base);
  for (const FrameBase& frame : form.frames) {
    document = frame.address.empty() ? std::nullopt : parse_address(frame.address);
    if (document) base = document;
    rebase(frame.href);
  }
  // An empty action is the document itself, whatever its base.
  return action.empty() ? document : base;
}

bool is_typed_into(const FormField& field) {
  return is_input(field) &&
         !is_among(field.type, Names{"select", "checkbox", "radio", "range", "color", "file"});
}

/// Says whether a box is for a code, a date or an amount, whatever role it was given.
bool takes_no_words(const FormField& field) {
  static const Phrases others(
      "*promo code*, *promocode*, promo, promotion code, promotional code, *coupon*, voucher*, "
      "discount*, offer code, rate code, group code, corporate code, *gutschein*, *rabatt*, "
      "*aktionscode*, cupón, cupom, *promocional*, *promozionale*, *kortingscode*, *промокод*, "
      "*クーポン*, *优惠*, *captcha*, date, dates, *datum*, fecha, дата, check in, check out, "
      "checkin, checkout, mm dd, dd mm, yyyy, price, *preis*, prix, precio, prezzo, цена, min, "
      "max, adults, children, guests, nights, rooms, passengers, radius");
  static const Phrases searching("search*, keyword*, query, q");
  const std::string caption = caption_words(field);
  const std::string words = trim(caption).empty() ? name_words(field) : caption;
  return field.type != "search" && others.are_in(words) &&
         !searching.are_in(words + words_in(field.name));
}

/// Gives the index of the box for the words of a search. Among several that the roles all take for
/// filters, as in a search for flights, there is none.
std::optional<std::size_t> search_box_of(const ParsedForm& form) {
  const std::vector<FormField>& fields = form.form.fields;
  std::vector<std::size_t> boxes;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (is_among(fields[i].type, Names{"text", "search", "textarea"}) && !fields[i].disabled &&
        !form.field_markup[i].holds_password && !takes_no_words(fields[i]))
      boxes.push_back(i);
  }
  if (boxes.empty()) return std::nullopt;
  const auto rank = [&](std::size_t i) {
    const bool is_query = fields[i].role == "search-query";
    return std::tuple(is_query, !fields[i].hidden, is_query ? fields[i].role_score : 0);
  };
  const std::size_t best = *std::ranges::max_element(boxes, {}, rank);
  const std::string& role = fields[best].role;
  // A search may lead with a box for a town or a brand. A box further down only narrows it.
  const bool leads = boxes.size() == 1 && &*std::ranges::find_if(fields, is_input) == &fields[best];
  const bool is_box = role == "search-query" || role.empty() ||
                      std::ranges::count_if(fields, is_input) == 1 ||
                      (leads && !is_among(role, Names{"other", "captcha"}));
  return is_box ? std::optional(best) : std::nullopt;
}

/// What is typed or chosen in a field without a name is sent by a script, if at all.
bool needs_script(const Form& form) {
  const auto are_all_nameless = [&](auto is_of_kind) {
    return std::ranges::none_of(form.fields, [&](const FormField& field) {
      return is_of_kind(field) && !field.name.empty();
    });
  };
  return are_all_nameless(is_input) ||
         (std::ranges::any_of(form.fields, is_typed_into) && are_all_nameless(is_typed_into));
}

bool sends_password(const ParsedForm& form, const Submission& submission) {
  std::unordered_set<NodeIndex> passwords;
  for (const FieldMarkup& markup : form.field_markup) {
    if (markup.holds_password && markup.element != no_node) passwords.insert(markup.element);
  }
  return std::ranges::any_of(submission.entries, [&](const FormEntry& entry) {
    return !entry.value.empty() && passwords.contains(entry.control);
  });
}

}  // namespace

std::optional<Url> base_of_action(const ParsedForm& form, const PageHead& head,
                                  std::string_view page_url) {
  return base_for(trim(form.form.action), form, head, page_url);
}

std::string query_url_of(const ParsedForm& form, const PageHead& head, std::string_view page_url) {
  if (!form.submission || needs_script(form.form) || sends_password(form, *form.submission))
    return {};
  const Submission& submission = *form.submission;
  const auto address = follow(base_for(submission.action, form, head, page_url), submission.action);
  const auto box = search_box_of(form);
  std::string query;
  bool has_box = false;
  for (const FormEntry& entry : submission.entries) {
    const bool is_box =
        box && entry.control != no_node && entry.control == form.field_markup[*box].element;
    const auto name = in_charset(entry.name, submission.charset);
    const auto value = in_charset(entry.value, submission.charset);
    if (!name || !value) return {};
    query += (query.empty() ? "?" : "&") + form_encoded(*name) + '=' +
             (is_box ? "{query}" : form_encoded(*value));
    has_box = has_box || is_box;
  }
  if (!address || query.empty() || (box && !has_box)) return {};
  return address->origin().append(address->path()) + query;
}

}  // namespace webkind
