#include "web/forms/selectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/strings.h"
#include "web/forms/open_tree.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr std::size_t longest_selected_value = 200;
constexpr std::uint32_t only_of_type = UINT32_MAX;

bool is_css_identifier(std::string_view text) {
  return !text.empty() && text.size() <= longest_selected_value &&
         (is_letter(text.front()) || text.front() == '_') && std::ranges::all_of(text, [](char c) {
           return is_letter(c) || is_digit(c) || c == '_' || c == '-';
         });
}

/// Gives `[name="value"]`. It is empty for a value that is empty or long, or that a browser may
/// read otherwise. A ">" is escaped so that the selector can be split at its piercing combinators.
std::string attribute_selector(std::string_view name, std::string_view value) {
  if (value.empty() || value.size() > longest_selected_value || contains(value, "\uFFFD") ||
      std::ranges::any_of(value, [](char c) { return static_cast<unsigned char>(c) < ' '; }))
    return {};
  std::string selector = fmt::format("[{}=\"", name);
  for (const char c : value) {
    if (c == '"' || c == '\\' || c == '>') selector += '\\';
    selector += c == '>' ? std::string_view("3e ") : std::string_view(&c, 1);
  }
  return selector + "\"]";
}

std::string id_selector(std::string_view id) {
  return is_css_identifier(id) ? '#' + std::string(id) : attribute_selector("id", id);
}

/// Letter case does not count for some attributes, nor for ids in quirks mode, so it never does.
std::size_t key_of_compound(std::string_view compound) {
  return std::hash<std::string>()(to_lower(compound));
}

/// Other elements are only known by their ids, which saves reading their attributes.
bool is_known_by_attributes(const TreeNode& node) {
  const std::string_view name = node.name->text;
  return (node.name->categories & category::control) != 0 ||
         is_among(name, Names{"form", "iframe", "frame", "body", "html"}) ||
         (contains(name, "-") && is_css_identifier(name));
}

std::vector<std::string> compounds_by_attributes(const std::string& name, const ElementTag& tag) {
  std::vector<std::string> compounds;
  const auto add = [&](const std::string& start, const std::string& more) {
    if (!more.empty()) compounds.push_back(start + more);
  };
  const std::string named = attribute_selector("name", tag["name"]);
  const std::string typed = attribute_selector("type", tag["type"]);
  add(name, named);
  add(name, id_selector(tag["id"]));
  const std::string valued = attribute_selector("value", tag["value"]);
  if (!named.empty()) {
    add(name + named, typed);
    add(name + named, valued);
  }
  if (!typed.empty()) add(name + typed, valued);
  for (const std::string_view attribute : {"aria-label", "placeholder", "title"})
    add(name, attribute_selector(attribute, tag[attribute]));
  add(name, typed);
  compounds.push_back(name);
  return compounds;
}

}  // namespace

Selectors::Selectors(const ElementTree& tree) : tree_(&tree) {
  for (const ElementTree::Id& id : tree.ids) {
    if (tree[id.element].is_inert) continue;
    matches_.emplace_back(key_of_compound(id_selector(id.text)), tree[id.element].order);
  }
  for (NodeIndex element = 0; element < tree.nodes.size(); ++element) {
    const TreeNode& node = tree[element];
    if (!node.is_element() || node.is_inert || !is_known_by_attributes(node)) continue;
    for (const auto& compound : compounds_by_attributes(node.name->text, ElementTag(tree, element)))
      matches_.emplace_back(key_of_compound(compound), node.order);
  }
  std::ranges::sort(matches_);
}

std::vector<std::string> Selectors::compounds_of(NodeIndex element) const {
  const TreeNode& node = (*tree_)[element];
  // The parser copies formatting elements, with their ids.
  if ((node.name->categories & category::formatting) != 0) return {};
  const ElementTag tag(*tree_, element);
  std::vector<std::string> compounds;
  if (is_known_by_attributes(node)) compounds = compounds_by_attributes(node.name->text, tag);
  // Any other value is what a person types, and may be a password.
  if (!node.is("button") && !is_among(to_lower(tag["type"]), Names{"radio", "checkbox", "submit"}))
    std::erase_if(compounds, [](const std::string& each) { return contains(each, "][value="); });
  if (std::string id = id_selector(tag["id"]); !id.empty())
    compounds.insert(compounds.begin(), std::move(id));
  return compounds;
}

/// Matches in nested shadow roots count too, since Playwright and Puppeteer look into those.
bool Selectors::is_unique(std::size_t key, NodeIndex within) const {
  const TreeNode& scope = (*tree_)[within];
  const auto first = std::ranges::upper_bound(matches_, std::pair(key, scope.order));
  return std::ranges::lower_bound(matches_, std::pair(key, scope.end_order)) - first == 1;
}

const std::string& Selectors::anchor_of(NodeIndex element) {
  const auto [anchor, is_new] = anchors_.try_emplace(element);
  if (!is_new) return anchor->second;
  for (std::string& compound : compounds_of(element)) {
    if (!is_unique(key_of_compound(compound), (*tree_)[element].root)) continue;
    anchor->second = std::move(compound);
    break;
  }
  return anchor->second;
}

std::string Selectors::of(NodeIndex element) {
  const ElementTree& tree = *tree_;
  if (element == no_node || tree[element].is_inert) return {};
  std::string selector = within_root(element);
  for (NodeIndex root = tree[element].root; root != document_node && !selector.empty();
       root = tree[root].root) {
    const auto [known, is_new] = hosts_.try_emplace(root);
    std::string& host = known->second;
    if (is_new) host = within_root(tree[root].links.parent);
    if (host.empty() || tree[root].content == TreeNode::Content::closed_shadow) return {};
    selector.insert(0, host + std::string(piercing_combinator));
  }
  return selector;
}

/// An element that is not unique by itself is named within the widest ancestor in which it is.
std::string Selectors::within_root(NodeIndex element) {
  const ElementTree& tree = *tree_;
  if (const std::string& anchor = anchor_of(element); !anchor.empty() || tree.is_inexact)
    return anchor;
  const std::vector<std::string> compounds = compounds_of(element);
  std::vector<std::size_t> keys(compounds.size());
  std::ranges::transform(compounds, keys.begin(), key_of_compound);
  NodeIndex scope = element;
  std::size_t best = 0;
  while (anchor_of(scope).empty() && tree[scope].links.parent != tree[element].root) {
    const NodeIndex wider = tree[scope].links.parent;
    // What is not unique in one scope is not in a wider one.
    std::size_t next = best;
    while (next < keys.size() && !is_unique(keys[next], wider)) ++next;
    if (next == keys.size()) break;
    best = next;
    scope = wider;
  }
  const std::string path = path_to(scope);
  return scope == element || path.empty() ? path : path + ' ' + compounds[best];
}

std::string Selectors::path_to(NodeIndex element) {
  const ElementTree& tree = *tree_;
  std::vector<std::string> steps;
  NodeIndex at = element;
  for (; at != tree[element].root && anchor_of(at).empty(); at = tree[at].links.parent) {
    steps.push_back(step_to(at));
    if (steps.back().empty()) return {};
  }
  if (at != document_node) steps.push_back(at == tree[element].root ? ":host" : anchor_of(at));
  std::ranges::reverse(steps);
  return join(steps, " > ");
}

std::string Selectors::step_to(NodeIndex element) {
  const TreeNode& node = (*tree_)[element];
  if (node.name->text.size() > longest_selected_value) return {};
  positions_.resize(tree_->nodes.size());
  if (positions_[element] == 0) number_children(node.links.parent);
  std::string step;
  for (const char c : node.name->text) {
    const bool is_plain = is_letter(c) || is_digit(c) || c == '-' || c == '_' || !is_ascii(c);
    step += is_plain ? std::string(1, c) : fmt::format("\\{:x} ", c);
  }
  if (node.is_foreign && step == "foreignobject") step = "foreignObject";
  if (positions_[element] != only_of_type)
    step += fmt::format(":nth-of-type({})", positions_[element]);
  return step;
}

void Selectors::number_children(NodeIndex parent) {
  const ElementTree& tree = *tree_;
  std::unordered_map<const ElementName*, std::uint32_t> counts;
  const NodeIndex first = tree[parent].links.first_child;
  for (NodeIndex child = first; child != no_node; child = tree[child].links.next)
    positions_[child] = ++counts[tree[child].name];
  for (NodeIndex child = first; child != no_node; child = tree[child].links.next) {
    if (counts[tree[child].name] == 1) positions_[child] = only_of_type;
  }
}

}  // namespace webkind
