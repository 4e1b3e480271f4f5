#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "web/forms/element_tree.h"

namespace webkind {

/// What an element has from itself and from the elements around it.
struct Inherited {
  bool is_hidden = false;
  /// Says whether it lies in a disabled fieldset, outside the legend of that.
  bool is_in_disabled_fieldset = false;
  /// The nearest `dir` attribute as it is written, or "ltr".
  std::string direction = "ltr";
  /// The legend of the nearest fieldset or ARIA group that has one.
  std::string_view legend;
  /// The nearest form element in the same root.
  NodeIndex form = no_node;

  /// Says whether it is a fieldset that disables its children, or `details` that hide them.
  bool disables_children = false;
  bool hides_children = false;
  /// The child that is spared from that: its legend or its summary.
  NodeIndex caption = no_node;
};

/// Works out what elements inherit, and the texts that they name by id, once for each element.
class Surroundings {
 public:
  explicit Surroundings(const ElementTree& tree) : tree_(&tree) {}

  const Inherited& of(NodeIndex element);
  /// Gives the texts of the elements that `aria-labelledby` names within the element's own root.
  std::string labelled_by(NodeIndex element, const ElementTag& tag);

 private:
  Inherited inherit(NodeIndex element);

  const ElementTree* tree_;
  std::unordered_map<NodeIndex, Inherited> inherited_{{document_node, Inherited()}};
  std::unordered_map<NodeIndex, std::string> texts_;
  std::deque<std::string> legends_;
};

}  // namespace webkind
