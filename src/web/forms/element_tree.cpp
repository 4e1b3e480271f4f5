#include "web/forms/element_tree.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

/// A label is short, so no more of a large element is searched for its text.
constexpr std::size_t most_nodes_of_text = 1000;

struct FirstTag {
  void start_tag(const StartTag& tag) { attributes.emplace(tag.attributes); }
  [[nodiscard]] bool is_done() const { return attributes.has_value(); }

  std::optional<Attributes> attributes;
};

Attributes first_attributes(const Outline& outline) {
  FirstTag first;
  outline.read(first);
  return first.attributes.value();  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace

ElementTag::ElementTag(const ElementTree& tree, NodeIndex element)
    : outline_(tree[element].size == 0 ? "<implied>"
                                       : tree.html.substr(tree[element].start, tree[element].size)),
      attributes_(first_attributes(outline_)) {}

NodeIndex ElementTree::element_by_id(NodeIndex root, std::string_view id) const {
  const auto key_of = [](const Id& each) {
    return std::pair<NodeIndex, std::string_view>(each.root, each.text);
  };
  const auto found = std::ranges::lower_bound(ids, std::pair(root, id), {}, key_of);
  return found != ids.end() && found->root == root && found->text == id ? found->element : no_node;
}

NodeIndex ElementTree::child_named(NodeIndex parent, std::string_view name) const {
  NodeIndex child = nodes[parent].links.first_child;
  while (child != no_node && !nodes[child].is(name)) child = nodes[child].links.next;
  return child;
}

std::string ElementTree::shown_text(NodeIndex element, std::size_t characters) const {
  std::string text;
  std::size_t visited = 0;
  const auto part_words = [&](NodeIndex at) {
    const TreeNode& node = nodes[at];
    if (node.is("br") || (node.is_element() && !node.name->traits->is_inline && !node.is("slot")))
      append_collapsed(text, " ");
  };
  const auto enter = [&](NodeIndex at) {
    const TreeNode& node = nodes[at];
    if (++visited > most_nodes_of_text || text.size() > 4 * characters) return Step::stop;
    if (node.is_unslotted) return Step::skip;
    part_words(at);
    if (node.is("img"))
      append_collapsed(text, ' ' + std::string(ElementTag(*this, at)["alt"]) + ' ');
    if (!node.is_element()) append_collapsed(text, text_of(at));
    return node.is_shadow_root() || (node.is_element() && !node.name->traits->is_unseen)
               ? Step::descend
               : Step::skip;
  };
  walk(element, enter, part_words);
  return std::string(trim(first_characters(text, characters)));
}

}  // namespace webkind
