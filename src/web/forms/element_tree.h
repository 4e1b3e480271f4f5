#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/html/outline.h"

namespace webkind {

using NodeIndex = std::uint32_t;
inline constexpr NodeIndex no_node = UINT32_MAX;
inline constexpr NodeIndex document_node = 0;

/// What the elements of one name share.
struct ElementName {
  std::string text;
  /// Null for the names of texts and of the document.
  const ElementTraits* traits = nullptr;
  /// The parser's categories of the name, as bits, and its count of such elements that are open.
  std::uint32_t categories = 0;
  std::uint32_t open_count = 0;
};

struct NodeLinks {
  NodeIndex parent = no_node;
  NodeIndex first_child = no_node;
  NodeIndex next = no_node;
};

/// An element, a text or the document. A shadow root is the `template` that declares it.
struct TreeNode {
  /// Says whether the node's children are a tree apart. Those of a plain `template` or a
  /// `noscript` are inert.
  enum class Content : std::uint8_t { ordinary, inert, open_shadow, closed_shadow };

  [[nodiscard]] bool is(std::string_view tag) const { return !is_foreign && name->text == tag; }
  [[nodiscard]] bool is_element() const { return name->traits != nullptr; }
  [[nodiscard]] bool is_shadow_root() const { return content > Content::inert; }

  ElementName* name = nullptr;
  /// A text's bytes in `ElementTree::texts`, or the page's from an element's tag to the next start
  /// tag. They are none for an element that the parser implies.
  std::uint32_t start = 0;
  std::uint32_t size = 0;
  NodeLinks links;
  NodeIndex previous = no_node;
  NodeIndex last_child = no_node;
  /// The document, or the nearest ancestor whose content is a tree apart.
  NodeIndex root = document_node;
  /// The node and its descendants have the numbers from `order` up to `end_order` in tree order.
  std::uint32_t order = 0;
  std::uint32_t end_order = 0;
  /// How many of the outline's tags came before the one that closed it.
  std::uint32_t closing_tag = UINT32_MAX;
  Content content = Content::ordinary;
  /// Says whether it is of SVG or MathML.
  bool is_foreign : 1 = false;
  bool is_inert : 1 = false;
  bool is_shadow_host : 1 = false;
  /// Says whether its shadow root has an `input`, `select`, `textarea` or `button` at any depth.
  bool hosts_control : 1 = false;
  /// Says whether it is a host's child that no slot takes, or the fallback of a filled slot.
  bool is_unslotted : 1 = false;
  /// Says whether it is on the parser's stack.
  bool is_open : 1 = false;
};

/// The tree that a browser makes of a page. Fields need it for their selectors and for what a form
/// sends; no other reader of pages pays for it. It keeps no attributes but ids: see ElementTag.
struct ElementTree {
  struct Id {
    NodeIndex root = document_node;
    std::string text;
    NodeIndex element = no_node;
  };
  struct Control {
    NodeIndex element = no_node;
    /// The parser's form element pointer when the control was made.
    NodeIndex open_form = no_node;
  };
  enum class Step : std::uint8_t { descend, skip, stop };

  const TreeNode& operator[](NodeIndex node) const { return nodes[node]; }

  /// The links of the flat tree, in which a host holds its shadow root and a slot what it takes.
  /// A host's unslotted children follow its shadow root.
  [[nodiscard]] const NodeLinks& flat(NodeIndex node) const {
    return flat_links.empty() ? nodes[node].links : flat_links[node];
  }
  [[nodiscard]] std::string_view text_of(NodeIndex text) const {
    return std::string_view(texts).substr(nodes[text].start, nodes[text].size);
  }
  /// Gives the first element of this id within a root, or `no_node`.
  [[nodiscard]] NodeIndex element_by_id(NodeIndex root, std::string_view id) const;
  /// Gives the first child of this name, or `no_node`.
  [[nodiscard]] NodeIndex child_named(NodeIndex parent, std::string_view name) const;
  /// Gives the start of what a person reads in an element, with white space collapsed.
  [[nodiscard]] std::string shown_text(NodeIndex element, std::size_t characters) const;

  /// Visits the descendants of `top` in the flat tree. `enter` returns a Step.
  template <class Enter, class Leave>
  void walk(NodeIndex top, Enter enter, Leave leave) const {
    for (NodeIndex at = flat(top).first_child; at != no_node;) {
      const Step step = enter(at);
      if (step == Step::stop) return;
      if (step == Step::descend && flat(at).first_child != no_node) {
        at = flat(at).first_child;
        continue;
      }
      for (leave(at); flat(at).next == no_node; leave(at)) {
        at = flat(at).parent;
        if (at == top) return;
      }
      at = flat(at).next;
    }
  }

  std::string_view html;
  std::vector<TreeNode> nodes;
  /// Empty for a page without shadow roots.
  std::vector<NodeLinks> flat_links;
  std::deque<ElementName> names;
  std::string texts;
  /// One for each start tag of the outline. It is `no_node` for a tag that a browser ignores.
  std::vector<NodeIndex> element_of_tag;
  /// Sorted by root and text.
  std::vector<Id> ids;
  /// In tree order.
  std::vector<Control> controls;
  /// The frames that have a `srcdoc`.
  std::vector<NodeIndex> frames;
  /// Says whether a browser's tree may have another shape, as where elements nest past the limit.
  bool is_inexact = false;
};

/// The attributes of one element, which are read again from the page.
class ElementTag {
 public:
  ElementTag(const ElementTree& tree, NodeIndex element);

  [[nodiscard]] const Attributes& attributes() const { return attributes_; }
  [[nodiscard]] bool has(std::string_view name) const { return find(name).has_value(); }
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
    return attributes_.find(name);
  }
  std::string_view operator[](std::string_view name) const { return attributes_[name]; }

 private:
  Outline outline_;
  Attributes attributes_;
};

}  // namespace webkind
