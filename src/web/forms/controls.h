#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "web/forms/element_tree.h"
#include "web/forms/surroundings.h"

namespace webkind {

struct SelectOption {
  std::string label;
  std::string value;
  bool is_disabled = false;
};

/// An `input`, `select`, `textarea` or `button`, as a browser has it once the page is loaded.
struct Control {
  NodeIndex element = no_node;
  /// Its form owner (HTML, section 4.10.17.3), or `no_node`.
  NodeIndex form = no_node;
  std::string name;
  /// As that of a FormField.
  std::string type;
  /// It is absent where browsers differ. That of a drop-down is its first selected option's.
  std::optional<std::string> value;
  bool is_checked = false;
  bool is_disabled = false;
  /// Empty for a drop-down of more than `most_options`.
  std::vector<SelectOption> options;
  std::vector<SelectOption> selected_options;
};

/// The controls of one document, but for those in plain templates.
class Controls {
 public:
  Controls(const ElementTree& tree, Surroundings& surroundings);

  /// Returns null for an element that is no control.
  [[nodiscard]] const Control* find(NodeIndex element) const;
  /// Gives the controls that a form element owns, in tree order.
  [[nodiscard]] std::vector<const Control*> of_form(NodeIndex form) const;

 private:
  std::unordered_map<NodeIndex, Control> by_element_;
  std::multimap<NodeIndex, const Control*> by_form_;
};

}  // namespace webkind
