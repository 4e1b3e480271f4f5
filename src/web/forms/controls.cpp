#include "web/forms/controls.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/strings.h"
#include "web/forms/control_values.h"
#include "web/forms/field_tags.h"
#include "web/forms/forms.h"

namespace webkind {
namespace {

using Step = ElementTree::Step;

/// Gives the text nodes of an element as they stand, but for those of scripts.
std::string text_content(const ElementTree& tree, NodeIndex element) {
  std::string text;
  const auto enter = [&](NodeIndex at) {
    if (!tree[at].is_element()) text += tree.text_of(at);
    return tree[at].content == TreeNode::Content::ordinary ? Step::descend : Step::skip;
  };
  tree.walk(element, enter, [](NodeIndex) {});
  return text;
}

/// A browser reads every line break as one line feed, and drops one after the start tag.
std::string textarea_value(std::string_view text) {
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) value += text[i] == '\r' ? '\n' : text[i];
  }
  return value.starts_with('\n') ? value.substr(1) : value;
}

/// HTML strips and collapses only ASCII's white space here, and leaves a no-break space.
std::string option_text(const ElementTree& tree, NodeIndex option) {
  std::string text;
  for (const char c : text_content(tree, option)) {
    if (!is_space(c) || (!text.empty() && text.back() != ' ')) text += is_space(c) ? ' ' : c;
  }
  return std::string(trim(text));
}

SelectOption option_of(const ElementTag& tag, const std::string& text, bool is_group_disabled) {
  return {.label = collapsed(tag["label"].empty() ? text : tag["label"]),
          .value = std::string(tag.find("value").value_or(text)),
          .is_disabled = is_group_disabled || tag.has("disabled")};
}

void select_option(const SelectOption& option, bool takes_many, Control& control) {
  if (!takes_many) control.selected_options.clear();
  control.selected_options.push_back(option);
}

/// By the selectedness setting algorithm of HTML's section 4.10.7.
void read_options(const ElementTree& tree, const ElementTag& select, Control& control) {
  const bool takes_many = select.has("multiple");
  std::optional<SelectOption> first_enabled;
  std::size_t count = 0;
  bool is_group_disabled = false;
  const auto enter = [&](NodeIndex at) {
    const TreeNode& node = tree[at];
    if (node.is("optgroup")) is_group_disabled = ElementTag(tree, at).has("disabled");
    if (node.is("select") || node.is("datalist") || node.is_inert) return Step::skip;
    if (!node.is("option")) return Step::descend;
    const ElementTag tag(tree, at);
    if (count > most_options && first_enabled && !tag.has("selected")) return Step::skip;
    const SelectOption option = option_of(tag, option_text(tree, at), is_group_disabled);
    if (!first_enabled && !option.is_disabled) first_enabled = option;
    if (tag.has("selected")) select_option(option, takes_many, control);
    if (!option.label.empty() && ++count <= most_options) control.options.push_back(option);
    return Step::skip;
  };
  tree.walk(control.element, enter, [&](NodeIndex at) {
    is_group_disabled = is_group_disabled && !tree[at].is("optgroup");
  });
  if (count > most_options) control.options.clear();
  if (control.selected_options.empty() && first_enabled && !takes_many &&
      leading_integer(select["size"]).value_or(1) <= 1)
    control.selected_options.push_back(*first_enabled);
  control.value = control.selected_options.empty() ? "" : control.selected_options.front().value;
}

Control read_control(const ElementTree& tree, const ElementTree::Control& source,
                     const Inherited& inherited) {
  const TreeNode& node = tree[source.element];
  const ElementTag tag(tree, source.element);
  Control control{.element = source.element,
                  .form = source.open_form == no_node ? inherited.form : source.open_form,
                  .name = std::string(tag["name"]),
                  .type = control_type(node.name->text, tag["type"]),
                  .is_disabled = inherited.is_in_disabled_fieldset || tag.has("disabled")};
  if (const auto id = tag.find("form")) {
    const NodeIndex named = tree.element_by_id(node.root, *id);
    control.form = named != no_node && tree[named].is("form") ? named : no_node;
  }
  if (node.is("select")) {
    read_options(tree, tag, control);
  } else if (node.is("textarea")) {
    control.value = textarea_value(text_content(tree, source.element));
  } else {
    control.value = input_value(control.type, tag);
    control.is_checked =
        (control.type == "radio" || control.type == "checkbox") && tag.has("checked");
  }
  return control;
}

}  // namespace

Controls::Controls(const ElementTree& tree, Surroundings& surroundings) {
  // Of the radio buttons of one group, the last that says so is checked.
  std::map<std::tuple<NodeIndex, NodeIndex, std::string_view>, Control*> checked_radios;
  for (const ElementTree::Control& source : tree.controls) {
    const NodeIndex root = tree[source.element].root;
    if (tree[source.element].is_inert && !tree[root].is("noscript")) continue;
    Control& control = by_element_[source.element] =
        read_control(tree, source, surroundings.of(source.element));
    by_form_.emplace(control.form, &control);
    if (control.type != "radio" || !control.is_checked || control.name.empty()) continue;
    Control*& checked = checked_radios[{root, control.form, control.name}];
    if (checked != nullptr) checked->is_checked = false;
    checked = &control;
  }
}

const Control* Controls::find(NodeIndex element) const {
  const auto found = by_element_.find(element);
  return found == by_element_.end() ? nullptr : &found->second;
}

std::vector<const Control*> Controls::of_form(NodeIndex form) const {
  std::vector<const Control*> owned;
  for (auto [at, end] = by_form_.equal_range(form); at != end; ++at) owned.push_back(at->second);
  return owned;
}

}  // namespace webkind
