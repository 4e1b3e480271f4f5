#include "web/forms/surroundings.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "base/utf8.h"
#include "web/forms/forms.h"
#include "web/html/inline_style.h"

namespace webkind {
namespace {

bool hides_its_fields(const TreeNode& node, const ElementTag& tag) {
  // These wait only for a script that runs at once. React streams a page's parts under such ids.
  if (node.is("html") || node.is("body") || tag["id"].starts_with("S:")) return false;
  if (node.content == TreeNode::Content::inert || node.is("datalist") || tag.has("hidden"))
    return true;
  if (node.is("dialog") ? !tag.has("open") : tag.has("popover")) return true;
  return has_hiding_style(tag["style"]) || has_hiding_class(tag["class"]);
}

}  // namespace

const Inherited& Surroundings::of(NodeIndex element) {
  std::vector<NodeIndex> unknown;
  for (NodeIndex at = element; !inherited_.contains(at); at = tree_->flat(at).parent)
    unknown.push_back(at);
  for (const NodeIndex at : std::views::reverse(unknown)) inherited_.emplace(at, inherit(at));
  return inherited_.at(element);
}

/// What is seen follows the flat tree, and what a form does follows the markup's own.
Inherited Surroundings::inherit(NodeIndex element) {
  const ElementTree& tree = *tree_;
  const TreeNode& node = tree[element];
  const Inherited& around = inherited_.at(tree.flat(element).parent);
  const Inherited& parent = inherited_.at(node.links.parent);
  const ElementTag tag(tree, element);
  const bool is_caption = parent.caption == element;
  Inherited own{.is_hidden = around.is_hidden || node.is_unslotted ||
                             (parent.hides_children && !is_caption) || hides_its_fields(node, tag),
                .direction = parent.direction,
                .legend = around.legend};
  if (node.content == TreeNode::Content::ordinary) {
    own.is_in_disabled_fieldset =
        parent.is_in_disabled_fieldset || (parent.disables_children && !is_caption);
    own.form = node.is("form") ? element : parent.form;
  }
  for (const std::string_view direction : {"ltr", "rtl", "auto"}) {
    if (equal_ignoring_case(tag["dir"], direction)) own.direction = tag["dir"];
  }
  if (node.is("details")) {
    own.hides_children = !tag.has("open");
    own.caption = tree.child_named(element, "summary");
  }
  std::string legend;
  if (node.is("fieldset")) {
    own.disables_children = tag.has("disabled");
    own.caption = tree.child_named(element, "legend");
    if (own.caption != no_node) legend = tree.shown_text(own.caption, label_characters);
  }
  if (node.is("fieldset") || tag["role"] == "group" || tag["role"] == "radiogroup") {
    if (legend.empty()) legend = labelled_by(element, tag);
    if (legend.empty()) legend = collapsed(first_characters(tag["aria-label"], label_characters));
  }
  if (!legend.empty()) own.legend = legends_.emplace_back(std::move(legend));
  return own;
}

std::string Surroundings::labelled_by(NodeIndex element, const ElementTag& tag) {
  const ElementTree& tree = *tree_;
  const std::string ids = collapsed(tag["aria-labelledby"]);
  std::string label;
  for (const std::string_view id : split(ids, " ")) {
    const NodeIndex named = tree.element_by_id(tree[element].root, id);
    if (named == no_node || label.size() > 4 * label_characters) continue;
    const auto [text, is_new] = texts_.try_emplace(named);
    if (is_new) {
      const ElementTag own(tree, named);
      text->second = collapsed(first_characters(own["aria-label"], label_characters));
      if (text->second.empty() && !tree[named].is("select") && !tree[named].is("textarea"))
        text->second = tree.shown_text(named, label_characters);
      if (text->second.empty())
        text->second = first_characters(own.find("alt").value_or(own["title"]), label_characters);
    }
    append_collapsed(label, ' ' + text->second);
  }
  return std::string(trim(first_characters(label, label_characters)));
}

}  // namespace webkind
