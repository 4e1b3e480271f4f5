#include "web/links.h"

#include <charconv>

#include "base/limits.h"
#include "base/strings.h"
#include "web/html_tokenizer.h"

namespace webkind {
namespace {

constexpr std::size_t anchor_bytes = 200;

constexpr int longest_refresh_seconds = 10;

/// Reads what follows the time, by HTML's section 4.2.5.3.
std::string_view refresh_target(std::string_view content) {
  content.remove_prefix(
      std::min(content.find_first_not_of("0123456789.;, \t\r\n"), content.size()));
  if (starts_ignoring_case(content, "url") && trim(content.substr(3)).starts_with('='))
    content = trim(content.substr(content.find('=') + 1));
  if (!content.starts_with('\'') && !content.starts_with('"')) return content;
  return content.substr(1, content.find(content.front(), 1) - 1);
}

class ForwardingFinder final : public HtmlHandler {
 public:
  void start_tag(std::string_view name, const Attributes& attributes) override {
    is_in_noscript_ = is_in_noscript_ || name == "noscript";
    if (name == "frame" && !attributes["src"].empty()) found.frames.emplace_back(attributes["src"]);
    if (name == "meta" && !is_in_noscript_ &&
        equal_ignoring_case(attributes["http-equiv"], "refresh"))
      found.refresh = prompt_refresh_target(attributes["content"]);
  }

  void end_tag(std::string_view name) override {
    is_in_noscript_ = is_in_noscript_ && name != "noscript";
  }
  [[nodiscard]] bool is_done() const override { return found.refresh.has_value(); }

  Forwarding found;

 private:
  /// A refresh there leads to a plea to turn scripts on.
  bool is_in_noscript_ = false;
};

class LinkFinder final : public HtmlHandler {
 public:
  LinkFinder(WebAddress page, std::string_view product_token)
      : base_(std::move(page)), product_token_(product_token) {}

  void start_tag(std::string_view name, const Attributes& attributes) override {
    if (name == "a" || name == "area") {
      const auto href = attributes.find("href");
      is_in_link_ = href && !contains(to_lower(attributes["rel"]), "nofollow") && add(*href);
      text(attributes[name == "a" ? "title" : "alt"]);
      is_in_link_ = is_in_link_ && name == "a";
    } else if (name == "img") {
      text(attributes["alt"]);
    } else if (name == "frame" || name == "iframe") {
      if (const auto source = attributes.find("src")) add(*source);
    } else if (name == "base" && !has_base_ && attributes.find("href")) {
      base_ = resolve(base_, attributes["href"]).value_or(base_);
      has_base_ = true;
    } else if (name == "meta") {
      read_meta(attributes);
    }
  }

  void end_tag(std::string_view name) override { is_in_link_ = is_in_link_ && name != "a"; }

  void text(std::string_view text) override {
    if (is_in_link_ && links_.back().anchor.size() + text.size() < anchor_bytes)
      append_collapsed(links_.back().anchor, std::string(text) + ' ');
  }

  [[nodiscard]] bool is_done() const override {
    return is_forbidden_ || links_.size() >= limits::links;
  }

  std::vector<Link> take() { return is_forbidden_ ? std::vector<Link>() : std::move(links_); }

 private:
  bool add(std::string_view link) {
    auto address = resolve(base_, link);
    if (address) links_.push_back({std::move(*address), {}});
    return address.has_value();
  }

  void read_meta(const Attributes& attributes) {
    const std::string_view content = attributes["content"];
    const std::string name = to_lower(attributes["name"]);
    const bool is_for_us =
        name == "robots" || name == "webkind" || equal_ignoring_case(name, product_token_);
    if (is_for_us && forbids_following(content, product_token_)) is_forbidden_ = true;
    if (!equal_ignoring_case(attributes["http-equiv"], "refresh")) return;
    if (const std::string_view target = refresh_target(content); !target.empty()) add(target);
  }

  WebAddress base_;
  std::string_view product_token_;
  std::vector<Link> links_;
  bool has_base_ = false;
  bool is_in_link_ = false;
  bool is_forbidden_ = false;
};

}  // namespace

std::vector<Link> links_of(std::string_view html, const WebAddress& page,
                           std::string_view product_token) {
  LinkFinder finder(page, product_token);
  tokenize_html(html, finder);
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

Forwarding forwarding_of(std::string_view html) {
  ForwardingFinder finder;
  tokenize_html(html, finder);
  return std::move(finder.found);
}

std::optional<std::string> prompt_refresh_target(std::string_view content) {
  content = trim(content);
  int seconds = 0;
  std::from_chars(content.begin(), content.end(), seconds);
  const std::string_view target = refresh_target(content);
  if (target.empty() || seconds > longest_refresh_seconds) return std::nullopt;
  return std::string(target);
}

}  // namespace webkind
