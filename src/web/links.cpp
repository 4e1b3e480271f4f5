#include "web/links.h"

#include "base/limits.h"
#include "base/strings.h"
#include "web/html_tokenizer.h"

namespace webkind {
namespace {

constexpr std::size_t anchor_bytes = 200;

class LinkFinder final : public HtmlHandler {
 public:
  explicit LinkFinder(WebAddress page) : base_(std::move(page)) {}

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
    if ((name == "robots" || name == "webkind") && forbids_following(content)) is_forbidden_ = true;
    if (!equal_ignoring_case(attributes["http-equiv"], "refresh") || !contains(content, "="))
      return;
    for (const std::string_view target : split(content.substr(content.find('=') + 1), "'"))
      add(target);
  }

  WebAddress base_;
  std::vector<Link> links_;
  bool has_base_ = false;
  bool is_in_link_ = false;
  bool is_forbidden_ = false;
};

}  // namespace

std::vector<Link> links_of(std::string_view html, const WebAddress& page) {
  LinkFinder finder(page);
  tokenize_html(html, finder);
  return finder.take();
}

bool forbids_following(std::string_view directives) {
  const std::string lower = to_lower(directives);
  return contains(lower, "nofollow") || is_among("none", split(lower, ","));
}

}  // namespace webkind
