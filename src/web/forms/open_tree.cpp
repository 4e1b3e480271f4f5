#include "web/forms/open_tree.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <string>

#include "base/limits.h"
#include "base/strings.h"

namespace webkind {
namespace {

std::unordered_map<std::string_view, std::uint32_t> categorise_names() {
  using namespace category;  // NOLINT(google-build-using-namespace)
  std::unordered_map<std::string_view, std::uint32_t> categories;
  const auto mark = [&](std::uint32_t bits, std::string_view names) {
    for (const std::string_view name : split(names, " ")) categories[name] |= bits;
  };
  mark(special | closes_p,
       "address article aside blockquote center dd details dir div dl dt fieldset figcaption "
       "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p "
       "plaintext pre search section summary ul xmp");
  mark(closes_p, "dialog");
  mark(special | scope | marker, "applet caption marquee noscript object td template th");
  mark(special | scope, "html select table");
  mark(special | scope | holds_html, "desc foreignobject mi mn mo ms mtext");
  mark(special, "body frameset tbody tfoot thead tr");
  mark(special | button, "button");
  mark(list, "ol ul");
  mark(table_scope, "html noscript table template");
  mark(formatting, "a b big code em font i nobr s small strike strong tt u");
  mark(implied_end, "dd dt li optgroup option p rb rp rt rtc");
  mark(heading | may_host | ends_foreign_content, "h1 h2 h3 h4 h5 h6");
  mark(table_part, "caption col colgroup tbody td tfoot th thead tr");
  mark(table_section, "tbody tfoot thead");
  mark(table_frame, "table tbody tfoot thead tr");
  mark(metadata,
       "base basefont bgsound frame iframe link meta noembed noframes param script source style "
       "textarea title track");
  mark(ends_foreign_content,
       "b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu "
       "meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var");
  mark(control, "button input select textarea");
  mark(form_part, "button fieldset form legend noscript optgroup option select template textarea");
  mark(may_host, "article aside blockquote body div footer header main nav p section span");
  return categories;
}

}  // namespace

OpenTree::OpenTree(ElementTree& tree)
    : tree_(&tree), text_name_(&tree.names.emplace_back(ElementName{.text = "#text"})) {
  tree.nodes.push_back({.name = &tree.names.emplace_back(ElementName{.text = "#document"})});
  const NodeIndex html_node = make_node(name_of("html"), document_node);
  attach(html_node, document_node);
  push(html_node);
  push(insert(name_of("body")));
}

ElementName& OpenTree::name_of(std::string_view name) {
  if (const auto known = names_.find(name); known != names_.end()) return *known->second;
  static const auto categories = categorise_names();
  static const ElementTraits until_first_tag;
  ElementName& added = tree_->names.emplace_back(ElementName{std::string(name), &until_first_tag});
  if (const auto found = categories.find(name); found != categories.end())
    added.categories = found->second;
  if (contains(name, "-")) added.categories |= category::may_host;
  names_.emplace(added.text, &added);
  return added;
}

NodeIndex OpenTree::in_scope(const ElementName& name, std::uint32_t boundaries) const {
  if (name.open_count == 0) return no_node;
  for (const NodeIndex element : std::views::reverse(stack_)) {
    if (node_at(element).name == &name) return element;
    if (is_in(element, boundaries)) break;
  }
  return no_node;
}

NodeIndex OpenTree::innermost(std::uint32_t categories) const {
  for (const NodeIndex element : std::views::reverse(stack_)) {
    if (is_in(element, categories)) return element;
  }
  return stack_.front();
}

NodeIndex OpenTree::make_node(ElementName& name, NodeIndex parent) {
  const TreeNode& above = node_at(parent);
  TreeNode node{.name = &name,
                .root = above.content == TreeNode::Content::ordinary ? above.root : parent};
  node.is_inert = above.is_inert || above.content == TreeNode::Content::inert;
  tree_->nodes.push_back(node);
  return static_cast<NodeIndex>(tree_->nodes.size() - 1);
}

void OpenTree::attach(NodeIndex node, NodeIndex parent, NodeIndex before) {
  NodeIndex& last = before == no_node ? node_at(parent).last_child : node_at(before).previous;
  node_at(node).links.parent = parent;
  node_at(node).links.next = before;
  node_at(node).previous = last;
  (last == no_node ? node_at(parent).links.first_child : node_at(last).links.next) = node;
  last = node;
}

void OpenTree::detach(NodeIndex node) {
  const NodeLinks links = node_at(node).links;
  if (links.parent == no_node) return;
  const NodeIndex previous = node_at(node).previous;
  TreeNode& parent = node_at(links.parent);
  (previous == no_node ? parent.links.first_child : node_at(previous).links.next) = links.next;
  (links.next == no_node ? parent.last_child : node_at(links.next).previous) = previous;
}

void OpenTree::attach_or_foster(NodeIndex node, NodeIndex parent) {
  const NodeIndex table =
      is_in(parent, category::table_frame) ? innermost(category::table_scope) : parent;
  if (node_at(table).is("table")) {
    attach(node, node_at(table).links.parent, table);
  } else {
    attach(node, parent);
  }
}

NodeIndex OpenTree::insert(ElementName& name, bool fostered) {
  const NodeIndex element = make_node(name, current());
  if (fostered) {
    attach_or_foster(element, current());
  } else {
    attach(element, current());
  }
  return element;
}

void OpenTree::insert_text(std::string_view text) {
  NodeIndex node = node_at(current()).last_child;
  if (node != tree_->nodes.size() - 1 || node_at(node).is_element()) {
    node = insert(*text_name_);
    node_at(node).start = static_cast<std::uint32_t>(tree_->texts.size());
  }
  node_at(node).size += static_cast<std::uint32_t>(text.size());
  tree_->texts += text;
}

void OpenTree::set_open(NodeIndex element, bool is_open) {
  TreeNode& node = node_at(element);
  node.is_open = is_open;
  node.closing_tag = is_open ? UINT32_MAX : tags_;
  if (is_open) {
    ++node.name->open_count;
  } else {
    --node.name->open_count;
  }
}

void OpenTree::push(NodeIndex element) {
  const std::size_t limit = limits::element_depth * (is_in(element, category::form_part) ? 2 : 1);
  if (stack_.size() >= limit) {
    node_at(element).closing_tag = tags_;
    tree_->is_inexact = true;
    return;
  }
  stack_.push_back(element);
  set_open(element, true);
  if (is_in(element, category::marker)) formatting_.emplace_back();
}

void OpenTree::pop() {
  if (is_in(current(), category::marker)) {
    while (formatting_.back().element != no_node) formatting_.pop_back();
    formatting_.pop_back();
  }
  set_open(current(), false);
  stack_.pop_back();
}

void OpenTree::pop_through(NodeIndex element) {
  while (element != no_node && node_at(element).is_open) pop();
}

void OpenTree::remove_from_stack(NodeIndex element) {
  if (element != no_node && std::erase(stack_, element) > 0) set_open(element, false);
}

void OpenTree::generate_implied_end_tags(std::string_view except) {
  while (is_in(current(), category::implied_end) && !node_at(current()).is(except)) pop();
}

void OpenTree::push_formatting(NodeIndex element, std::string_view tag) {
  if (!node_at(element).is_open) return;
  std::size_t alike = 0;
  for (std::size_t i = formatting_.size(); i-- > 0;) {
    if (formatting_[i].element == no_node) break;
    if (formatting_[i].tag != tag || ++alike < 3) continue;
    formatting_.erase(formatting_.begin() + static_cast<std::ptrdiff_t>(i));
    break;
  }
  if (formatting_.size() < limits::element_depth) {
    formatting_.push_back({element, tag});
  } else {
    tree_->is_inexact = true;
  }
}

void OpenTree::reconstruct_formatting() {
  auto entry = formatting_.end();
  while (entry != formatting_.begin() && std::prev(entry)->element != no_node &&
         !node_at(std::prev(entry)->element).is_open)
    --entry;
  for (; entry != formatting_.end(); ++entry) {
    entry->element = insert(*node_at(entry->element).name);
    push(entry->element);
    if (node_at(entry->element).is_open) continue;
    formatting_.erase(entry, formatting_.end());
    return;
  }
}

OpenTree::FormattingList::iterator OpenTree::entry_of(NodeIndex element) {
  return std::ranges::find(formatting_, element, &Formatting::element);
}

NodeIndex OpenTree::last_active(const ElementName& name) const {
  for (const Formatting& entry : std::views::reverse(formatting_)) {
    if (entry.element == no_node || node_at(entry.element).name == &name) return entry.element;
  }
  return no_node;
}

void OpenTree::end_formatting(const ElementName& name) {
  const NodeIndex element = last_active(name);
  if (element == no_node) return;
  close_formatting(name);
  if (const auto entry = entry_of(element); entry != formatting_.end()) formatting_.erase(entry);
  remove_from_stack(element);
}

bool OpenTree::close_formatting(const ElementName& name) {
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds; ++round) {
    const NodeIndex element = last_active(name);
    if (element == no_node) return round > 0;
    std::size_t block_depth = 0;
    std::size_t depth = stack_.size() - 1;
    for (; node_at(element).is_open && stack_[depth] != element; --depth) {
      if (is_in(stack_[depth], category::scope)) return true;
      if (is_in(stack_[depth], category::special)) block_depth = depth;
    }
    if (block_depth == 0) {
      formatting_.erase(entry_of(element));
      pop_through(element);
      return true;
    }
    adopt(element, depth, block_depth);
  }
  return true;
}

/// Moves the furthest block out of the formatting element, and puts a copy of that into it.
void OpenTree::adopt(NodeIndex element, std::size_t depth, std::size_t block_depth) {
  const NodeIndex ancestor = stack_[depth - 1];
  const NodeIndex block = stack_[block_depth];
  NodeIndex bookmark = element;
  NodeIndex last = block;
  for (std::size_t at = block_depth - 1; at > depth; --at) {
    const NodeIndex between = stack_[at];
    const auto entry = entry_of(between);
    if (entry == formatting_.end() || block_depth - at > 3) {
      if (entry != formatting_.end()) formatting_.erase(entry);
      remove_from_stack(between);
      continue;
    }
    const NodeIndex copy = make_node(*node_at(between).name, ancestor);
    set_open(between, false);
    set_open(copy, true);
    stack_[at] = entry->element = copy;
    if (last == block) bookmark = copy;
    detach(last);
    attach(last, copy);
    last = copy;
  }
  detach(last);
  attach_or_foster(last, ancestor);

  const NodeIndex copy = make_node(*node_at(element).name, block);
  for (NodeIndex child = node_at(block).links.first_child; child != no_node;) {
    const NodeIndex next = node_at(child).links.next;
    if (!node_at(child).is_shadow_root()) {
      detach(child);
      attach(child, copy);
    }
    child = next;
  }
  attach(copy, block);
  const Formatting reopened{copy, entry_of(element)->tag};
  formatting_.insert(std::next(entry_of(bookmark)), reopened);
  formatting_.erase(entry_of(element));
  remove_from_stack(element);
  stack_.insert(std::next(std::ranges::find(stack_, block)), copy);
  set_open(copy, true);
}

}  // namespace webkind
