#pragma once

#include <cstdint>
#include <string_view>

#include "web/forms/element_tree.h"

namespace webkind {

/// Hands a reader an outline's tokens as they stand, with two exceptions. A plain template has no
/// content, and a shadow host has that of the flat tree. Each start tag comes with its element.
template <class Reader>
class FlatReader {
 public:
  FlatReader(const ElementTree& tree, Reader& reader) : tree_(&tree), reader_(&reader) {}

  void start_tag(const StartTag& tag) {
    const NodeIndex element = tree_->element_of_tag[start_tags_++];
    if (is_skipped_tag()) return;
    reader_->start_tag(tag, element, tag.attributes.offset());
    if (element == no_node) return;
    const TreeNode& node = (*tree_)[element];
    if (node.is_shadow_host) read_flat_content(element);
    if (node.is_shadow_host || is_plain_template(node)) next_tag_ = node.closing_tag;
  }

  void end_tag(std::string_view name, const ElementTraits& traits) {
    if (!is_skipped_tag()) reader_->end_tag(name, traits);
  }

  void text(std::string_view text) {
    if (tags_ > next_tag_ || next_tag_ == 0) reader_->text(text);
  }

  [[nodiscard]] bool is_done() const { return reader_->is_done(); }

 private:
  using Step = ElementTree::Step;

  bool is_skipped_tag() { return tags_++ < next_tag_; }

  static bool is_plain_template(const TreeNode& node) {
    return node.is("template") && !node.is_shadow_root();
  }
  static bool is_transparent(const TreeNode& node) {
    return node.is_shadow_root() || node.is("slot");
  }

  void read_flat_content(NodeIndex host) {
    const ElementTree& tree = *tree_;
    const auto enter = [&](NodeIndex at) {
      const TreeNode& node = tree[at];
      if (reader_->is_done()) return Step::stop;
      if (!node.is_element()) {
        if (!node.is_unslotted) reader_->text(tree.text_of(at));
      } else if (!is_transparent(node)) {
        const ElementTag tag(tree, at);
        reader_->start_tag({node.name->text, *node.name->traits, tag.attributes()}, at, node.start);
      }
      return is_plain_template(node) ? Step::skip : Step::descend;
    };
    tree.walk(host, enter, [&](NodeIndex at) {
      const TreeNode& node = tree[at];
      if (node.is_element() && !is_transparent(node) && !node.name->traits->is_void)
        reader_->end_tag(node.name->text, *node.name->traits);
    });
  }

  const ElementTree* tree_;
  Reader* reader_;
  std::size_t start_tags_ = 0;
  /// The number of tags so far, and that of the first one after what is skipped.
  std::uint32_t tags_ = 0;
  std::uint32_t next_tag_ = 0;
};

}  // namespace webkind
