#include "web/content/script_shell.h"

#include <array>
#include <string>

#include "base/strings.h"
#include "web/content/gaps.h"
#include "web/content/placeholder.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

/// Bytes of text: the first is a heading or "Loading", and the second a header with a footer.
constexpr std::size_t bare_shell_bytes = 40;
constexpr std::size_t framed_shell_bytes = 600;

bool is_application_root(const StartTag& tag) {
  constexpr std::array ids{"root",   "app",    "application", "app-root", "react-root", "react-app",
                           "__next", "__nuxt", "___gatsby",   "q-app",    "svelte",     "mount"};
  return tag.name == "app-root" || tag.name.ends_with("-app") || tag.attributes.find("ng-view") ||
         tag.attributes.find("ui-view") || is_among(tag.attributes["id"], ids);
}

bool is_shown_field(const StartTag& tag) {
  return tag.name == "select" || tag.name == "textarea" ||
         (tag.name == "input" && !equal_ignoring_case(tag.attributes["type"], "hidden"));
}

/// Follows one element to its end tag, by counting the tags of its name.
class ElementExtent {
 public:
  void start_tag(const StartTag& tag, bool may_begin) {
    if (depth_ == 0 && may_begin && !tag.traits.is_void) {
      name_ = tag.name;
      depth_ = 1;
    } else if (depth_ > 0 && tag.name == name_) {
      ++depth_;
    }
  }

  void end_tag(std::string_view name) {
    if (depth_ > 0 && name == name_) --depth_;
  }

  [[nodiscard]] bool is_open() const { return depth_ > 0; }

 private:
  std::string name_;
  std::size_t depth_ = 0;
};

class ShellReader {
 public:
  void start_tag(const StartTag& tag) {
    const auto& [name, traits, attributes] = tag;
    if (name == "script") {
      const std::string_view type = trim(attributes["type"]);
      has_script_ = has_script_ || type.empty() || mentions(type, {"script", "module", "babel"});
    }
    if (is_shown_field(tag)) show(&Shown::fields, 1);
    has_frame_ = has_frame_ || (name == "iframe" && !unseen_.is_open() && is_unread_frame(tag));
    // A drawing may be left open, and it has little text.
    const bool is_shown = !traits.is_unseen || name == "svg" || attributes.find("shadowrootmode");
    unseen_.start_tag(tag, !is_shown);
    root_.start_tag(tag, !unseen_.is_open() && is_application_root(tag));
    has_root_ = has_root_ || root_.is_open();
  }

  void end_tag(std::string_view name, const ElementTraits& /*traits*/) {
    unseen_.end_tag(name);
    root_.end_tag(name);
  }

  void text(std::string_view text) {
    const bool is_plea = text.size() < framed_shell_bytes / 2 && mentions(text, {"javascript"});
    if (!is_plea) show(&Shown::bytes, trim(text).size());
  }

  [[nodiscard]] bool is_done() const { return of_page_.bytes >= framed_shell_bytes; }

  [[nodiscard]] bool is_shell() const {
    return has_script_ && !is_done() && (has_root_ ? of_root_ : of_page_).is_bare();
  }

  [[nodiscard]] bool is_only_frame() const {
    return has_frame_ && !is_done() && of_page_.fields == 0;
  }

 private:
  struct Shown {
    std::size_t bytes = 0;
    std::size_t fields = 0;

    [[nodiscard]] bool is_bare() const { return bytes < bare_shell_bytes && fields == 0; }
  };

  void show(std::size_t Shown::* measure, std::size_t count) {
    if (unseen_.is_open()) return;
    of_page_.*measure += count;
    if (root_.is_open()) of_root_.*measure += count;
  }

  ElementExtent unseen_;
  ElementExtent root_;
  Shown of_page_;
  Shown of_root_;
  bool has_script_ = false;
  bool has_root_ = false;
  bool has_frame_ = false;
};

/// A parked domain or a wall has no page behind it that we may draw.
bool is_site_of_its_own(const Html& html) {
  const auto parsed = parse_page(html, PageDetail::topic);
  const auto* page = std::get_if<Reused<Page>>(&parsed);
  if (page == nullptr) return false;
  const auto placeholder = placeholder_reason(**page);
  return !placeholder || (*placeholder != reason::parked && !reason::is_stand_in(*placeholder));
}

}  // namespace

bool is_script_shell(const Html& html) {
  ShellReader reader;
  html.outline().read(reader);
  return reader.is_shell() && is_site_of_its_own(html);
}

bool needs_browser(const Html& html) {
  ShellReader reader;
  html.outline().read(reader);
  return (reader.is_shell() || reader.is_only_frame()) && is_site_of_its_own(html);
}

}  // namespace webkind
