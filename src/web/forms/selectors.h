#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "web/forms/element_tree.h"

namespace webkind {

/// What follows this in a selector is looked for in the shadow root, or the frame, of the element
/// before it.
inline constexpr std::string_view piercing_combinator = " >>> ";

/// Makes CSS selectors that each find one element. They go by ids and attributes as far as those
/// tell elements apart, since scripts change a page's shape more than its names.
class Selectors {
 public:
  explicit Selectors(const ElementTree& tree);

  /// Returns nothing for an element that no selector is sure to find: one that is inert, lies in a
  /// closed shadow root, or has only its place to go by in an inexact tree.
  std::string of(NodeIndex element);

 private:
  /// Gives the compound selectors that match an element, the best first.
  [[nodiscard]] std::vector<std::string> compounds_of(NodeIndex element) const;
  [[nodiscard]] bool is_unique(std::size_t key, NodeIndex within) const;
  /// Gives a compound selector that matches nothing else in the element's root, if there is one.
  const std::string& anchor_of(NodeIndex element);
  std::string within_root(NodeIndex element);
  std::string path_to(NodeIndex element);
  std::string step_to(NodeIndex element);
  void number_children(NodeIndex parent);

  const ElementTree* tree_;
  /// The key of each compound selector with the tree order of each element that it matches, sorted.
  std::vector<std::pair<std::size_t, std::uint32_t>> matches_;
  std::unordered_map<NodeIndex, std::string> anchors_;
  /// By shadow root, the selector of its host within the root around it.
  std::unordered_map<NodeIndex, std::string> hosts_;
  /// The argument of `:nth-of-type` for each node whose siblings have been counted, else 0.
  std::vector<std::uint32_t> positions_;
};

}  // namespace webkind
