#include "tasks/found_forms.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "features/form_document.h"
#include "model/catalogue.h"
#include "tasks/content.h"
#include "tasks/form_type_rules.h"
#include "tasks/models.h"
#include "web/content/gaps.h"
#include "web/content/script_shell.h"

namespace webkind {
namespace {

OrFault<FoundForms> forms_in(ItemBytes& page, const Item& item, bool uses_url) {
  const std::optional<std::size_t> only = item.part;
  const auto* given = std::get_if<GivenBytes>(&item.content);
  const bool was_decoded = given != nullptr && equal_ignoring_case(given->charset, "utf-8");
  const OrFault<Html>& html = page.html();
  if (const auto* fault = std::get_if<Fault>(&html)) return *fault;
  auto parsed = parse_forms(std::get<Html>(html), was_decoded);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  auto& [head, forms] = std::get<PageForms>(parsed);
  if (forms.empty())
    return Fault::empty(is_script_shell(std::get<Html>(html)) ? reason::script_shell
                                                              : reason::no_forms);
  if (only && *only >= forms.size()) {
    return Fault::error(reason::no_such_form, fmt::format("there is no form {}; the last is {}",
                                                          *only, forms.size() - 1));
  }
  FoundForms found{.url = std::string(page.url()), .head = std::move(head)};
  const auto address = uses_url
                           ? usable_url(found.url.empty() ? found.head.canonical_url : found.url)
                           : std::nullopt;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (only.value_or(i) != i) continue;
    FormDocument document = document_of(forms[i], found.head, address);
    found.forms.push_back({i, std::move(forms[i]), std::move(document)});
  }
  return found;
}

std::vector<std::string_view> gaps_in(const Html& html, bool has_forms) {
  std::vector<std::string_view> gaps;
  // Without forms, that is the record's reason.
  if (has_forms && is_script_shell(html)) gaps.push_back(gap::script_shell);
  if (has_unread_frame(html)) gaps.push_back(gap::unread_frame);
  return gaps;
}

}  // namespace

OrFault<FoundForms> find_forms(const Item& item, const ReadingOptions& options, Warnings* warnings,
                               std::vector<std::string_view>* gaps) {
  if (item.fault) return *item.fault;
  const auto parse = [&](ItemBytes& page) {
    auto found = forms_in(page, item, options.use_url);
    if (const auto* html = std::get_if<Html>(&page.html()); html != nullptr && gaps != nullptr)
      *gaps = gaps_in(*html, std::holds_alternative<FoundForms>(found));
    return found;
  };
  if (item.has_bytes()) return parse_bytes(item, options, parse, warnings);
  if (!item.text().empty()) return Fault::empty(reason::no_forms);
  return item.url.empty() ? Fault::empty(reason::blank) : not_fetched();
}

const Predictor& form_type_model() {
  static const auto model = load_helper(form_type_name);
  return dynamic_cast<const Predictor&>(*model);
}

Prediction type_of(const FoundForm& form) {
  const Predictor& model = form_type_model();
  Answer answer = model.answer_one(form.document);
  correct_type(form.parsed.form, *model.info(), answer);
  return answer.is_given() ? model.predict(std::move(answer)) : Prediction();
}

}  // namespace webkind
