#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "web/forms/element_tree.h"

namespace webkind {

/// The groups of elements that HTML's tree construction names, as bits.
namespace category {
inline constexpr std::uint32_t special = 1U << 0U;
/// An end tag closes nothing outside the innermost of these, or of the next two.
inline constexpr std::uint32_t scope = 1U << 1U;
inline constexpr std::uint32_t button = 1U << 2U;
inline constexpr std::uint32_t list = 1U << 3U;
inline constexpr std::uint32_t table_scope = 1U << 4U;
inline constexpr std::uint32_t closes_p = 1U << 5U;
inline constexpr std::uint32_t formatting = 1U << 6U;
/// Formatting that is left open outside such an element does not go on inside it.
inline constexpr std::uint32_t marker = 1U << 7U;
inline constexpr std::uint32_t implied_end = 1U << 8U;
inline constexpr std::uint32_t heading = 1U << 9U;
inline constexpr std::uint32_t table_part = 1U << 10U;
inline constexpr std::uint32_t table_section = 1U << 11U;
/// What a page puts straight into one of these goes before the table.
inline constexpr std::uint32_t table_frame = 1U << 12U;
/// It has no content, or raw text, and reopens no formatting.
inline constexpr std::uint32_t metadata = 1U << 13U;
inline constexpr std::uint32_t ends_foreign_content = 1U << 14U;
inline constexpr std::uint32_t holds_html = 1U << 15U;
inline constexpr std::uint32_t control = 1U << 16U;
/// It is nested even past the limit of depth, since a field's meaning depends on it.
inline constexpr std::uint32_t form_part = 1U << 17U;
inline constexpr std::uint32_t may_host = 1U << 18U;
}  // namespace category

/// A tree under construction, with the parser's stack of open elements and its list of active
/// formatting elements (HTML, section 13.2.4).
class OpenTree {
 public:
  /// Starts with `html` and `body` open.
  explicit OpenTree(ElementTree& tree);

  ElementName& name_of(std::string_view name);
  [[nodiscard]] bool is_in(NodeIndex node, std::uint32_t categories) const {
    return (node_at(node).name->categories & categories) != 0;
  }
  [[nodiscard]] NodeIndex current() const { return stack_.back(); }
  [[nodiscard]] const std::vector<NodeIndex>& stack() const { return stack_; }
  /// Gives the innermost open element of this name within the innermost of `boundaries`.
  [[nodiscard]] NodeIndex in_scope(const ElementName& name, std::uint32_t boundaries) const;
  /// Gives the innermost open element of these categories, or `html`.
  [[nodiscard]] NodeIndex innermost(std::uint32_t categories) const;

  /// Adds an element to the current one, or before the table where it is `fostered` and stands
  /// outside all cells.
  NodeIndex insert(ElementName& name, bool fostered = true);
  void insert_text(std::string_view text);
  void push(NodeIndex element);
  void pop();
  /// These two do nothing for `no_node`.
  void pop_through(NodeIndex element);
  void remove_from_stack(NodeIndex element);
  void generate_implied_end_tags(std::string_view except = {});
  /// Says that another tag of the outline has been read.
  void count_tag() { ++tags_; }

  /// Elements with the same `tag` are alike, of which at most three are reopened.
  void push_formatting(NodeIndex element, std::string_view tag);
  void reconstruct_formatting();
  /// Runs the adoption agency algorithm. Returns false where no such element is active.
  bool close_formatting(const ElementName& name);
  /// Closes it even where it is out of scope, as a link's start tag does to the link before.
  void end_formatting(const ElementName& name);

 private:
  struct Formatting {
    /// It is `no_node` for a marker.
    NodeIndex element = no_node;
    std::string_view tag;
  };
  using FormattingList = std::vector<Formatting>;

  [[nodiscard]] TreeNode& node_at(NodeIndex node) const { return tree_->nodes[node]; }
  NodeIndex make_node(ElementName& name, NodeIndex parent);
  void attach(NodeIndex node, NodeIndex parent, NodeIndex before = no_node);
  void detach(NodeIndex node);
  void attach_or_foster(NodeIndex node, NodeIndex parent);
  void set_open(NodeIndex element, bool is_open);
  /// Gives the last active formatting element of this name after any marker, or `no_node`.
  [[nodiscard]] NodeIndex last_active(const ElementName& name) const;
  FormattingList::iterator entry_of(NodeIndex element);
  void adopt(NodeIndex element, std::size_t depth, std::size_t block_depth);

  ElementTree* tree_;
  std::unordered_map<std::string_view, ElementName*> names_;
  ElementName* text_name_;
  std::vector<NodeIndex> stack_;
  FormattingList formatting_;
  std::uint32_t tags_ = 0;
};

}  // namespace webkind
