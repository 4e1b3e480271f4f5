#include "classify/evidence.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "classify/form_evidence.h"
#include "classify/page_components.h"
#include "classify/page_passages.h"
#include "io/byte_stream.h"
#include "web/charset.h"
#include "web/placeholder.h"
#include "webkind/error.h"

namespace webkind {
namespace {

std::optional<Url> usable_url(std::string_view text) {
  auto parsed = parse_url(text);
  auto* url = std::get_if<Url>(&parsed);
  return url == nullptr ? std::nullopt : std::optional(std::move(*url));
}

OrFault<Evidence> of_url(const Item& item) {
  auto url = parse_url(item.url);
  if (auto* fault = std::get_if<Fault>(&url)) return std::move(*fault);
  return Evidence{.url = std::get<Url>(std::move(url))};
}

OrFault<Evidence> of_text(std::string text, std::optional<Url> url) {
  if (trim(text).empty()) return Fault::empty(reason::blank);
  if (text.size() > limits::document_bytes) {
    return Fault::error(reason::too_large, "the text is larger than 32 MiB");
  }
  Evidence evidence{.url = std::move(url)};
  evidence.passages.push_back({std::move(text)});
  return evidence;
}

OrFault<Evidence> of_page(std::string_view bytes, std::optional<Url> url,
                          const ClassifierOptions& options) {
  auto parsed = parse_page(bytes, options.encoding);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  Page& page = std::get<Page>(parsed);
  if (const auto why = placeholder_reason(page)) return Fault::empty(*why);
  if (!options.use_url) {
    page.section.clear();
  } else if (!url && contains(page.canonical_url, "//")) {
    url = usable_url(page.canonical_url);
  }
  Evidence evidence{.url = std::move(url), .keywords = page.keywords};
  if (options.components || options.strategy != Strategy::whole) {
    evidence.components = components_of(page, options.weightings);
  }
  evidence.passages = passages_of(std::move(page));
  return evidence;
}

OrFault<Evidence> of_text_file(std::string_view bytes, std::optional<Url> url,
                               const ClassifierOptions& options) {
  if (!options.encoding.empty()) return of_text(decode(bytes, options.encoding), std::move(url));
  if (is_binary(bytes) || !is_utf8(bytes)) {
    return Fault::error(reason::unreadable, "not UTF-8 text; name its charset with --encoding");
  }
  return of_text(std::string(bytes), std::move(url));
}

Fault not_fetched() {
  return Fault::error(reason::not_fetched,
                      "webkind does not download pages; save this one and name the file");
}

/// What `parse` makes of the item's file. An error names the file.
template <class Parse>
auto of_file(const Item& item, Parse parse) -> decltype(parse("")) {
  std::optional<std::string> bytes;
  try {
    bytes = read_file(item.path, limits::document_bytes);
  } catch (const Error& error) {
    return Fault::error(reason::unreadable, error.what());
  }
  auto parsed = bytes ? parse(*bytes) : Fault::error(reason::too_large, "larger than 32 MiB");
  if (auto* fault = std::get_if<Fault>(&parsed); fault != nullptr && !fault->message.empty()) {
    fault->message = item.path.string() + ": " + fault->message;
  }
  return parsed;
}

OrFault<std::vector<FoundForm>> forms_in(std::string_view bytes, std::optional<std::size_t> only,
                                         const ClassifierOptions& options) {
  auto parsed = parse_forms(bytes, options.encoding);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  auto& [title, forms] = std::get<PageForms>(parsed);
  if (forms.empty()) return Fault::empty(reason::no_forms);
  if (only && *only >= forms.size()) {
    return Fault::error(reason::no_such_form, fmt::format("there is no form {}; the last is {}",
                                                          *only, forms.size() - 1));
  }
  std::vector<FoundForm> found;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (only.value_or(i) != i) continue;
    Evidence evidence = evidence_of(forms[i], title);
    found.push_back({i, std::move(forms[i].form), std::move(evidence)});
  }
  return found;
}

}  // namespace

OrFault<std::vector<FoundForm>> gather_forms(const Item& item, const ClassifierOptions& options) {
  if (item.fault) return *item.fault;
  const auto parse = [&](std::string_view bytes) {
    return forms_in(bytes, item.form_index, options);
  };
  if (item.html) return parse(*item.html);
  if (!item.path.empty()) return of_file(item, parse);
  return item.url.empty() ? Fault::empty(reason::blank) : not_fetched();
}

OrFault<Evidence> gather_evidence(const Item& item, Kind kind, const ClassifierOptions& options) {
  if (item.fault) return *item.fault;
  if (kind == Kind::url) return of_url(item);
  if (kind == Kind::form) {
    auto forms = gather_forms(item, options);
    if (auto* fault = std::get_if<Fault>(&forms)) return std::move(*fault);
    return std::move(std::get<std::vector<FoundForm>>(forms).front().evidence);
  }
  auto url = kind == Kind::page && options.use_url ? usable_url(item.url) : std::nullopt;
  if (item.html) return of_page(*item.html, std::move(url), options);
  if (!item.path.empty() && (kind == Kind::page || item.text.empty())) {
    return of_file(item, [&](std::string_view bytes) {
      return (kind == Kind::page ? of_page : of_text_file)(bytes, std::move(url), options);
    });
  }
  if (kind == Kind::page && item.text.empty() && !item.url.empty()) return not_fetched();
  return of_text(item.text, std::move(url));
}

}  // namespace webkind
