#include "web/content/gaps.h"

#include "base/strings.h"
#include "web/html/inline_style.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

constexpr std::string_view start_of_gaps = "<!-- warnings:";

/// A tracker's frame is hidden by its own tag.
bool is_hidden_frame(const Attributes& attributes) {
  const auto is_dot = [](std::string_view size) {
    return is_among(size, std::array{"0", "1", "0px", "1px"});
  };
  return attributes.has("hidden") || is_dot(attributes["width"]) || is_dot(attributes["height"]) ||
         has_hiding_style(attributes["style"]);
}

struct UnreadFrameFinder {
  void start_tag(const StartTag& tag) { is_found = is_found || is_unread_frame(tag); }
  [[nodiscard]] bool is_done() const { return is_found; }

  bool is_found = false;
};

}  // namespace

bool is_unread_frame(const StartTag& tag) {
  const auto& [name, traits, attributes] = tag;
  if ((traits.element != "iframe" && traits.element != "frame") || attributes.has("srcdoc"))
    return false;
  const std::string_view source = trim(attributes["src"]);
  const bool is_widget =
      mentions(source, {"youtube.com/", "youtube-nocookie.com/", "player.", "/maps/embed", "/maps?",
                        "openstreetmap.org/", "facebook.com/plugins/", "platform.twitter.com/",
                        "doubleclick.net/", "googlesyndication.com/", "captcha"});
  return !source.empty() && !starts_ignoring_case(source, "about:") &&
         !starts_ignoring_case(source, "javascript:") && !is_widget && !is_hidden_frame(attributes);
}

bool has_unread_frame(const Html& html) {
  UnreadFrameFinder finder;
  html.outline().read(finder);
  return finder.is_found;
}

void append_gaps(std::string& drawn, std::span<const std::string_view> gaps) {
  if (gaps.empty()) return;
  drawn += start_of_gaps;
  for (const std::string_view code : gaps) drawn.append(" ").append(code);
  drawn += " -->";
}

// A drawn page has none of its own comments, and else ends with a tag.
std::vector<std::string_view> gaps_noted_in(std::string_view drawn) {
  std::vector<std::string_view> gaps;
  const std::size_t start = drawn.ends_with("-->") ? drawn.rfind(start_of_gaps) : npos;
  for (const std::string_view code : gap::all) {
    if (start != npos && contains(drawn.substr(start), code)) gaps.push_back(code);
  }
  return gaps;
}

}  // namespace webkind
