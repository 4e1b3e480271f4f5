#include "web/forms/submission.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "web/html/charset.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_submit_button(const Control* control) {
  return control->type == "submit" || control->type == "image";
}

/// Enter sends a form without a submit button only if it has just one such box.
bool blocks_implicit_submission(const Control* control) {
  return is_among(control->type, Names{"text", "search", "url", "tel", "email", "password", "date",
                                       "month", "week", "time", "datetime-local", "number"});
}

bool always_cancels(std::string_view handler) {
  return mentions(handler, {"return false", "return!1", "preventdefault"}) &&
         !mentions(handler, {"if(", "if (", "&&", "||", "submit()"});
}

std::string picked_charset(std::string accepted, const std::string& of_document) {
  std::ranges::replace(accepted, ',', ' ');
  accepted = collapsed(accepted);
  std::string charset = of_document;
  for (const std::string_view label : split(accepted, " ")) {
    const auto known = charset_of_label(label);
    if (!known) continue;
    charset = *known;
    break;
  }
  return charset.starts_with("UTF-16") ? "UTF-8" : charset;
}

/// Gives the Encoding Standard's name for one of ICU's.
std::string standard_charset_name(const std::string& charset) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr std::array others{Pair{"GB18030", "GBK"}, Pair{"Big5-HKSCS", "Big5"},
                              Pair{"windows-31j", "Shift_JIS"}, Pair{"windows-949", "EUC-KR"}};
  const auto* other = std::ranges::find(others, charset, &Pair::first);
  return other == others.end() ? charset : std::string(other->second);
}

class EntryList {
 public:
  EntryList(const ElementTree& tree, Surroundings& surroundings, Submission& submission)
      : tree_(&tree), surroundings_(&surroundings), submission_(&submission) {}

  /// Returns false where the markup does not settle what the control sends.
  bool add(const Control& control) {
    const auto append = [&](std::string name, std::string value) {
      submission_->entries.push_back({std::move(name), std::move(value), control.element});
    };
    const std::string& type = control.type;
    if (type == "image") {
      const std::string prefix = control.name.empty() ? "" : control.name + '.';
      append(prefix + 'x', "0");
      append(prefix + 'y', "0");
      return true;
    }
    if (control.name.empty() || type == "button" || type == "reset" ||
        ((type == "checkbox" || type == "radio") && !control.is_checked))
      return true;
    if (type == "select") {
      for (const SelectOption& option : control.selected_options) {
        if (!option.is_disabled) append(control.name, option.value);
      }
      return true;
    }
    const ElementTag tag(*tree_, control.element);
    const auto value = sent_value(control, tag);
    if (!value) return false;
    append(control.name, *value);
    if (!tag.has("dirname") || (*tree_)[control.element].is("button") ||
        !is_among(type, Names{"text", "search", "tel", "url", "email", "password", "hidden",
                              "submit", "textarea"}))
      return true;
    // Under "auto" the direction is that of the letters, which only plain values settle.
    const std::string& direction = surroundings_->of(control.element).direction;
    const bool is_automatic = equal_ignoring_case(direction, "auto");
    // Chromium sends a button's direction before its value.
    auto& entries = submission_->entries;
    entries.insert(entries.end() - (type == "submit" ? 1 : 0),
                   FormEntry{std::string(tag["dirname"]), is_automatic ? "ltr" : direction});
    return !is_automatic || (tag.has("dir") && is_ascii(*value));
  }

 private:
  [[nodiscard]] std::optional<std::string> sent_value(const Control& control,
                                                      const ElementTag& tag) const {
    if (control.type == "hidden" && equal_ignoring_case(control.name, "_charset_"))
      return standard_charset_name(submission_->charset);
    if (control.type == "submit" && (*tree_)[control.element].is("input") && !tag.has("value"))
      return "Submit";
    // Where such lines break depends on the font.
    if (control.type == "textarea" && equal_ignoring_case(tag["wrap"], "hard") &&
        control.value != "")
      return std::nullopt;
    return control.value;
  }

  const ElementTree* tree_;
  Surroundings* surroundings_;
  Submission* submission_;
};

}  // namespace

std::optional<Submission> submission_of(NodeIndex form, const ElementTree& tree,
                                        const Controls& controls, Surroundings& surroundings,
                                        const std::string& charset) {
  const std::vector<const Control*> owned = controls.of_form(form);
  const auto first_button = std::ranges::find_if(owned, is_submit_button);
  const Control* submitter = first_button == owned.end() ? nullptr : *first_button;
  const ElementTag form_tag(tree, form);
  std::string method = to_lower(form_tag["method"]);
  Submission submission{
      .action = std::string(trim(form_tag["action"])),
      .charset = picked_charset(std::string(form_tag["accept-charset"]), charset)};
  if (submitter != nullptr) {
    const ElementTag button(tree, submitter->element);
    if (submitter->is_disabled || always_cancels(button["onclick"])) return std::nullopt;
    if (button.has("formmethod")) method = to_lower(button["formmethod"]);
    if (button.has("formaction")) submission.action = trim(button["formaction"]);
  } else if (std::ranges::count_if(owned, blocks_implicit_submission) != 1) {
    return std::nullopt;
  }
  if (method == "post" || method == "dialog" || always_cancels(form_tag["onsubmit"]))
    return std::nullopt;

  EntryList entries(tree, surroundings, submission);
  for (const Control* control : owned) {
    if (control->is_disabled || (is_submit_button(control) && control != submitter)) continue;
    if ((control->type == "password" && control->value != "") || !entries.add(*control))
      return std::nullopt;
  }
  return submission;
}

}  // namespace webkind
