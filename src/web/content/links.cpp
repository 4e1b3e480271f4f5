#include "web/content/links.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "base/strings.h"
#include "web/html/charset.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

constexpr std::size_t anchor_bytes = 200;

constexpr unsigned longest_refresh_seconds = 10;

/// The URL Standard's "percent-encode after encoding", for what is not ASCII. A character that the
/// charset lacks is sent as an escaped character reference.
std::string encoded_query(std::string_view query, const std::string& charset) {
  const std::optional<std::string> converted = in_charset(query, charset);
  if (!converted) return std::string(query);
  const std::string& bytes = *converted;
  std::string escaped;
  bool is_in_reference = false;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char c = bytes[i];
    is_in_reference = is_in_reference || (c == '&' && bytes[i + 1] == '#');
    const bool needs_escape = !is_ascii(c) || c == '#' || (is_in_reference && !is_digit(c));
    escaped +=
        needs_escape ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
    is_in_reference = is_in_reference && c != ';';
  }
  return escaped;
}

/// Resolves the links of one page as a browser does: by its base, and with queries in its charset.
class LinkResolver {
 public:
  LinkResolver(Url page, std::string_view charset)
      : base_(std::move(page)), charset_(charset.starts_with("UTF-") ? "" : charset) {}

  /// Only the first base element with an address counts.
  void take_base(const Attributes& attributes) {
    if (has_base_ || !attributes.find("href")) return;
    base_ = (*this)(attributes["href"]).value_or(base_);
    has_base_ = true;
  }

  std::optional<Url> operator()(std::string_view link) const {
    if (charset_.empty() || link.size() > limits::url_bytes) return resolve(base_, link);
    link = link.substr(0, link.find('#'));
    const std::size_t query = std::min(link.find('?'), link.size());
    if (is_ascii(link.substr(query))) return resolve(base_, link);
    return resolve(
        base_, std::string(link.substr(0, query)) + encoded_query(link.substr(query), charset_));
  }

 private:
  Url base_;
  /// Empty for UTF-8, in which the links of a page in UTF-16 are sent too.
  std::string charset_;
  bool has_base_ = false;
};

std::optional<Refresh> refresh_in_meta(const Attributes& attributes) {
  if (!equal_ignoring_case(attributes["http-equiv"], "refresh")) return std::nullopt;
  return parse_refresh(attributes["content"]);
}

class ForwardingFinder {
 public:
  explicit ForwardingFinder(LinkResolver resolver) : resolver_(std::move(resolver)) {}

  void start_tag(const StartTag& tag) {
    const auto& [name, traits, attributes] = tag;
    is_in_noscript_ = is_in_noscript_ || name == "noscript";
    if (name == "base") resolver_.take_base(attributes);
    if (name == "frame" && !attributes["src"].empty()) {
      if (auto frame = resolver_(attributes["src"])) found.frames.push_back(std::move(*frame));
    }
    if (name != "meta" || is_in_noscript_ || has_refresh_) return;
    const auto refresh = refresh_in_meta(attributes);
    has_refresh_ = refresh.has_value();
    if (refresh && refresh->is_prompt && !refresh->target.empty())
      found.refresh = resolver_(refresh->target);
  }

  void end_tag(std::string_view name, const ElementTraits& /*traits*/) {
    is_in_noscript_ = is_in_noscript_ && name != "noscript";
  }
  [[nodiscard]] bool is_done() const { return found.refresh.has_value(); }

  Forwarding found;

 private:
  LinkResolver resolver_;
  /// A refresh there leads to a plea to turn scripts on.
  bool is_in_noscript_ = false;
  /// Only the first refresh counts.
  bool has_refresh_ = false;
};

class LinkFinder {
 public:
  LinkFinder(LinkResolver resolver, std::string_view product_token)
      : resolver_(std::move(resolver)), product_token_(product_token) {}

  void start_tag(const StartTag& tag) {
    const auto& [name, traits, attributes] = tag;
    if (name == "a" || name == "area") {
      const auto href = attributes.find("href");
      is_in_link_ = href && add(*href, mentions(attributes["rel"], {"nofollow"}));
      text(attributes[name == "a" ? "title" : "alt"]);
      is_in_link_ = is_in_link_ && name == "a";
    } else if (name == "img") {
      text(attributes["alt"]);
    } else if (name == "frame" || name == "iframe") {
      if (const auto source = attributes.find("src")) add(*source);
    } else if (name == "base") {
      resolver_.take_base(attributes);
    } else if (name == "meta") {
      read_meta(attributes);
    }
  }

  void end_tag(std::string_view name, const ElementTraits& /*traits*/) {
    is_in_link_ = is_in_link_ && name != "a";
  }

  void text(std::string_view text) {
    if (is_in_link_ && found_.links.back().anchor.size() + text.size() < anchor_bytes)
      append_collapsed(found_.links.back().anchor, std::string(text) + ' ');
  }

  PageLinks take() {
    for (Link& link : found_.links) link.is_nofollow = link.is_nofollow || is_forbidden_;
    return std::move(found_);
  }

 private:
  bool add(std::string_view link, bool is_nofollow = false) {
    if (found_.links.size() == limits::links) {
      ++found_.unread;
      return false;
    }
    auto address = resolver_(link);
    if (address) {
      found_.links.push_back({std::move(*address), {}, is_nofollow});
    } else if (found_.unusable.size() < limits::links) {
      found_.unusable.emplace_back(link);
    }
    return address.has_value();
  }

  void read_meta(const Attributes& attributes) {
    const std::string name = to_lower(attributes["name"]);
    const bool is_for_us =
        name == "robots" || name == "webkind" || equal_ignoring_case(name, product_token_);
    if (is_for_us && forbids_following(attributes["content"], product_token_)) is_forbidden_ = true;
    if (const auto refresh = refresh_in_meta(attributes); refresh && !refresh->target.empty())
      add(refresh->target);
  }

  LinkResolver resolver_;
  std::string_view product_token_;
  PageLinks found_;
  bool is_in_link_ = false;
  bool is_forbidden_ = false;
};

}  // namespace

PageLinks links_of(const Html& html, const Url& page, std::string_view product_token) {
  LinkFinder finder({page, html.charset()}, product_token);
  html.outline().read(finder);
  return finder.take();
}

// A robot's name and a colon restrict the directives after them to that robot.
bool forbids_following(std::string_view directives, std::string_view product_token) {
  const std::string lower = to_lower(directives);
  bool is_for_us = true;
  for (std::string_view directive : split(lower, ",")) {
    const std::size_t colon = directive.find(':');
    const std::string_view name = trim(directive.substr(0, colon));
    if (colon != std::string_view::npos && !name.starts_with("max-") &&
        name != "unavailable_after" && !contains(name, " ")) {
      is_for_us = name == "*" || name == "robots" || equal_ignoring_case(name, product_token);
      directive = trim(directive.substr(colon + 1));
    }
    if (is_for_us && (contains(directive, "nofollow") || directive == "none")) return true;
  }
  return false;
}

Forwarding forwarding_of(const Html& html, const Url& page) {
  ForwardingFinder finder({page, html.charset()});
  html.outline().read(finder);
  return std::move(finder.found);
}

// Follows the "shared declarative refresh steps" of HTML's section 4.2.5.3.
std::optional<Refresh> parse_refresh(std::string_view value) {
  value = trim(value);
  const std::size_t time_size = std::min(value.find_first_not_of("0123456789."), value.size());
  std::string_view rest = value.substr(time_size);
  const auto has_separator = [&] { return rest.starts_with(';') || rest.starts_with(','); };
  if (time_size == 0 || (!rest.empty() && !has_separator() && !is_space(rest.front())))
    return std::nullopt;
  unsigned seconds = 0;
  const bool is_prompt =
      std::from_chars(value.begin(), value.end(), seconds).ec != std::errc::result_out_of_range &&
      seconds <= longest_refresh_seconds;
  rest = trim(rest);
  if (has_separator()) rest = trim(rest.substr(1));
  if (starts_ignoring_case(rest, "url") && trim(rest.substr(3)).starts_with('='))
    rest = trim(rest.substr(rest.find('=') + 1));
  if (rest.starts_with('\'') || rest.starts_with('"'))
    rest = rest.substr(1, rest.find(rest.front(), 1) - 1);
  return Refresh{is_prompt, rest};
}

std::optional<std::string> prompt_refresh_target(std::string_view value) {
  const auto refresh = parse_refresh(value);
  if (!refresh || !refresh->is_prompt || refresh->target.empty()) return std::nullopt;
  return std::string(refresh->target);
}

}  // namespace webkind
