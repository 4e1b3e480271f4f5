#include "web/forms/tree_builder.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "web/forms/open_tree.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

using Content = TreeNode::Content;
using Names = std::initializer_list<std::string_view>;

/// By HTML's section 13.2.6.4.1, for the doctypes that pages have. `prologue` ends at the first
/// tag.
bool is_in_quirks_mode(std::string_view prologue) {
  const std::string lower = to_lower(prologue);
  const std::size_t start = lower.find("<!doctype");
  if (start == npos) return true;
  const std::string doctype = collapsed(lower.substr(start, lower.find('>', start) - start));
  return !doctype.starts_with("<!doctype html") ||
         mentions(doctype, {"//ietf//", "html 3", "html 4.0 transitional", "html 4.0 frameset"}) ||
         (mentions(doctype, {"html 4.01 transitional", "html 4.01 frameset"}) &&
          !contains(doctype, ".dtd"));
}

/// Has the rules of the insertion modes. The stack of open elements tells which mode applies.
class TreeBuilder {
 public:
  TreeBuilder(ElementTree& tree, bool is_srcdoc)
      : tree_(&tree), open_(tree), is_srcdoc_(is_srcdoc) {}

  void start_tag(const StartTag& tag) {
    const auto offset = static_cast<std::uint32_t>(tag.attributes.offset());
    if (tree_->element_of_tag.empty()) {
      has_quirks_ = !is_srcdoc_ && is_in_quirks_mode(tree_->html.substr(0, offset));
    } else if (const NodeIndex last = tree_->element_of_tag.back(); last != no_node) {
      node(last).size = offset - node(last).start;
    }
    const NodeIndex element = make_element(name_of(tag.name, tag.traits), tag.attributes);
    tree_->element_of_tag.push_back(element);
    open_.count_tag();
    if (element == no_node) return;
    node(element).start = offset;
    node(element).size = static_cast<std::uint32_t>(tree_->html.size()) - offset;
    if (const std::string_view id = tag.attributes["id"]; !id.empty())
      tree_->ids.push_back({node(element).root, std::string(id), element});
  }

  void end_tag(std::string_view name, const ElementTraits& traits) {
    if (!end_foreign_element(name)) end_element(name_of(name, traits));
    open_.count_tag();
  }

  void text(std::string_view text) {
    if (open_.is_in(open_.current(), category::table_frame) && trim(text).empty()) return;
    if (!open_.is_in(open_.current(), category::metadata) && !is_in_foreign_content())
      open_.reconstruct_formatting();
    open_.insert_text(text);
  }

  [[nodiscard]] bool is_done() const {
    return tree_->nodes.size() + tree_->names.size() > limits::form_tree_nodes;
  }

 private:
  ElementName& name_of(std::string_view text, const ElementTraits& traits) {
    ElementName& name = open_.name_of(text);
    name.traits = &traits;
    return name;
  }
  [[nodiscard]] TreeNode& node(NodeIndex index) const { return tree_->nodes[index]; }
  [[nodiscard]] TreeNode& current() const { return node(open_.current()); }
  [[nodiscard]] bool is_in_template() const {
    return template_->open_count + noscript_->open_count > 0;
  }
  [[nodiscard]] bool is_in_foreign_content() const {
    return current().is_foreign && !open_.is_in(open_.current(), category::holds_html);
  }
  /// Says whether a table is open, and none of its cells.
  [[nodiscard]] bool is_between_cells() const {
    return table_->open_count > 0 &&
           open_.is_in(open_.innermost(category::table_part | category::table_scope),
                       category::table_frame);
  }

  /// Gives the start of a tag as it is written, up to its first ">".
  [[nodiscard]] std::string_view source_of(const Attributes& attributes) const {
    const std::string_view rest = tree_->html.substr(attributes.offset());
    return rest.substr(0, rest.find('>'));
  }

  bool close(const ElementName& name, std::uint32_t boundaries = category::scope) {
    const NodeIndex element = open_.in_scope(name, boundaries);
    open_.pop_through(element);
    return element != no_node;
  }
  bool close_paragraph() { return close(*paragraph_, category::scope | category::button); }

  NodeIndex open(ElementName& name, bool fostered = true) {
    const NodeIndex element = open_.insert(name, fostered);
    open_.push(element);
    return element;
  }

  NodeIndex make_element(ElementName& name, const Attributes& attributes) {
    while (is_in_foreign_content() && (name.categories & category::ends_foreign_content) != 0)
      open_.pop();
    if (is_in_foreign_content() || name.text == "svg" || name.text == "math")
      return make_foreign_element(name, attributes);
    if (is_among(name.text, Names{"html", "body", "head", "frameset"})) return make_top(name);
    if ((name.categories & category::table_part) != 0) return make_table_part(name);
    if (&name == template_ || &name == noscript_) return make_template(name, attributes);
    if (name.text == "form") return make_form(name);
    if (&name == select_ && close(name)) return no_node;

    const bool stays_in_table = name.text == "input" && is_between_cells() &&
                                equal_ignoring_case(attributes["type"], "hidden");
    if (!stays_in_table) close_implied_by(name);
    const NodeIndex element = open_.insert(name, !stays_in_table);
    if (!name.traits->is_void) open_.push(element);
    if ((name.categories & category::formatting) != 0)
      open_.push_formatting(element, source_of(attributes).substr(0, longest_compared_tag));
    if ((name.categories & category::control) != 0)
      tree_->controls.push_back({element, is_in_template() ? no_node : form_});
    if (name.text.ends_with("frame") && attributes.find("srcdoc") && !node(element).is_inert &&
        is_among(name.text, Names{"iframe", "frame"}))
      tree_->frames.push_back(element);
    return element;
  }

  void close_implied_by(const ElementName& name) {
    const std::string_view tag = name.text;
    if (&name == table_) {
      if (is_between_cells()) close(name, category::table_scope);
      if (!has_quirks_) close_paragraph();
    } else if ((name.categories & category::closes_p) != 0) {
      close_blocks_before(name);
    } else if ((name.categories & category::metadata) == 0) {
      if (tag == "button") close(name);
      if (tag == "input") close(*select_);
      if (tag == "option" || tag == "optgroup") close_options_before(tag);
      if (tag == "a") open_.end_formatting(name);
      if (tag == "nobr") {
        open_.reconstruct_formatting();
        open_.close_formatting(name);
      }
      open_.reconstruct_formatting();
    }
  }

  void close_blocks_before(const ElementName& name) {
    if (name.text == "li") close_item({"li"});
    if (name.text == "dd" || name.text == "dt") close_item({"dd", "dt"});
    close_paragraph();
    if (open_.is_in(open_.current(), name.categories & category::heading)) open_.pop();
    if (name.text == "hr" && open_.in_scope(*select_, category::scope) != no_node)
      open_.generate_implied_end_tags();
  }

  void close_item(Names names) {
    for (const NodeIndex element : std::views::reverse(open_.stack())) {
      const std::string_view name = node(element).name->text;
      if (is_among(name, names)) {
        open_.pop_through(element);
        return;
      }
      if (open_.is_in(element, category::special) && !is_among(name, Names{"address", "div", "p"}))
        return;
    }
  }

  void close_options_before(std::string_view tag) {
    if (open_.in_scope(*select_, category::scope) != no_node) {
      open_.generate_implied_end_tags(tag == "option" ? "optgroup" : "");
    } else if (current().is("option")) {
      open_.pop();
    }
  }

  NodeIndex make_foreign_element(ElementName& name, const Attributes& attributes) {
    if (!is_in_foreign_content()) open_.reconstruct_formatting();
    const NodeIndex element = open_.insert(name);
    node(element).is_foreign = true;
    if (!source_of(attributes).ends_with('/')) open_.push(element);
    return element;
  }

  /// `html` and `body` exist from the start, and get the attributes of their first tags.
  NodeIndex make_top(ElementName& name) {
    if (name.text == "head" || is_in_template()) return no_node;
    if (name.text == "frameset") {
      if (!tree_->controls.empty()) return no_node;
      while (name.open_count == 0 && open_.stack().size() > 1) open_.pop();
      return open(name);
    }
    const NodeIndex html = open_.stack().front();
    const NodeIndex element = name.text == "html" ? html : node(html).links.first_child;
    return node(element).size == 0 ? element : no_node;
  }

  NodeIndex make_table_part(ElementName& name) {
    // A shadow root that begins with a row or a cell has insertion modes of its own.
    if (const NodeIndex last = current().last_child;
        current().is_shadow_root() &&
        (last == no_node || !node(last).is_element() || open_.is_in(last, category::metadata)))
      tree_->is_inexact = true;
    if (open_.in_scope(*table_, category::table_scope) == no_node) return no_node;
    const bool is_cell = name.text == "td" || name.text == "th";
    const bool needs_section = is_cell || name.text == "tr";
    const auto is_in_section = [&] {
      return open_.is_in(open_.current(), category::table_section);
    };
    while (current().name != table_ && !(needs_section && is_in_section()) &&
           !(is_cell && current().is("tr")))
      open_.pop();
    if (name.text.starts_with("col")) return no_node;
    if (needs_section && current().name == table_) open(open_.name_of("tbody"), false);
    if (is_cell && is_in_section()) open(open_.name_of("tr"), false);
    return open(name, false);
  }

  NodeIndex make_template(ElementName& name, const Attributes& attributes) {
    const NodeIndex host = open_.current();
    const NodeIndex element = open(name, false);
    const std::string mode = to_lower(attributes["shadowrootmode"]);
    if (&name == template_ && (mode == "open" || mode == "closed") &&
        open_.is_in(host, category::may_host) && !node(host).is_shadow_host) {
      node(element).content = mode == "open" ? Content::open_shadow : Content::closed_shadow;
      node(host).is_shadow_host = true;
    } else {
      node(element).content = Content::inert;
    }
    return element;
  }

  /// A form between the cells of a table stays empty, but owns the controls up to its end tag.
  NodeIndex make_form(ElementName& name) {
    const bool stays_empty = is_between_cells();
    if (is_in_template() ? stays_empty : form_ != no_node) return no_node;
    if (!stays_empty) close_paragraph();
    const NodeIndex element = stays_empty ? open_.insert(name, false) : open(name);
    if (!is_in_template()) form_ = element;
    return element;
  }

  bool end_foreign_element(std::string_view name) {
    while (is_in_foreign_content() && (name == "p" || name == "br")) open_.pop();
    for (const NodeIndex element : std::views::reverse(open_.stack())) {
      if (!node(element).is_foreign) break;
      if (node(element).name->text != name) continue;
      open_.pop_through(element);
      return true;
    }
    return false;
  }

  void end_element(ElementName& name) {
    const auto is = [&](std::uint32_t categories) { return (name.categories & categories) != 0; };
    if (name.text == "html" || name.text == "body") return;
    if (name.text == "br") {
      open_.reconstruct_formatting();
      open_.insert(name);
    } else if (&name == paragraph_) {
      if (!close_paragraph()) open_.insert(name);
    } else if (name.text == "form") {
      end_form(name);
    } else if (&name == template_ || &name == noscript_) {
      close(name, 0);
    } else if (is(category::table_part | category::table_frame)) {
      close(name, category::table_scope);
    } else if (is(category::heading)) {
      const NodeIndex heading = open_.innermost(category::heading | category::scope);
      if (open_.is_in(heading, category::heading)) open_.pop_through(heading);
    } else if (is(category::special | category::closes_p)) {
      close(name, category::scope | (name.text == "li" ? category::list : 0));
    } else if (!is(category::formatting) || !open_.close_formatting(name)) {
      close(name, category::special);
    }
  }

  void end_form(const ElementName& name) {
    if (!is_in_template()) {
      const NodeIndex form = std::exchange(form_, no_node);
      if (form == no_node || open_.in_scope(name, category::scope) != form) return;
      open_.generate_implied_end_tags();
      open_.remove_from_stack(form);
    }
    // Unlike the standard, Chromium goes on as for the end tag of an unknown element.
    close(name, category::special);
  }

  static constexpr std::size_t longest_compared_tag = 256;

  ElementTree* tree_;
  OpenTree open_;
  ElementName* paragraph_ = &open_.name_of("p");
  ElementName* table_ = &open_.name_of("table");
  ElementName* select_ = &open_.name_of("select");
  ElementName* template_ = &open_.name_of("template");
  ElementName* noscript_ = &open_.name_of("noscript");
  /// The form element pointer.
  NodeIndex form_ = no_node;
  bool is_srcdoc_;
  bool has_quirks_ = false;
};

void number_in_tree_order(ElementTree& tree) {
  std::uint32_t count = 1;
  tree.walk(
      document_node,
      [&](NodeIndex node) {
        tree.nodes[node].order = count++;
        return ElementTree::Step::descend;
      },
      [&](NodeIndex node) { tree.nodes[node].end_order = count; });
  tree.nodes[document_node].end_order = count;
}

/// The first slot of each name in each shadow root.
using Slots = std::map<std::pair<NodeIndex, std::string>, NodeIndex>;

/// Hands a host's children to the slots of its shadow root (DOM, section 4.2.2.3).
void assign_slots(ElementTree& tree, NodeIndex root, const Slots& slots) {
  std::vector<NodeLinks>& flat = tree.flat_links;
  const NodeIndex host = tree[root].links.parent;
  std::map<NodeIndex, NodeIndex> last_child_of{{host, root}};
  flat[host].first_child = root;
  flat[root].next = no_node;
  for (NodeIndex child = tree[host].links.first_child; child != no_node;
       child = tree[child].links.next) {
    if (child == root) continue;
    const auto slot = slots.find(
        {root, tree[child].is_element() ? std::string(ElementTag(tree, child)["slot"]) : ""});
    const NodeIndex parent = slot == slots.end() ? host : slot->second;
    tree.nodes[child].is_unslotted = parent == host;
    const auto [last, is_first] = last_child_of.try_emplace(parent, child);
    for (NodeIndex fallback = tree[parent].links.first_child; is_first && fallback != no_node;
         fallback = tree[fallback].links.next)
      tree.nodes[fallback].is_unslotted = true;
    (is_first ? flat[parent].first_child : flat[last->second].next) = child;
    last->second = child;
    flat[child].parent = parent;
    flat[child].next = no_node;
  }
}

void flatten(ElementTree& tree) {
  std::vector<NodeIndex> roots;
  Slots slots;
  for (NodeIndex node = 0; node < tree.nodes.size(); ++node) {
    if (tree[node].is_shadow_root()) roots.push_back(node);
    if (!roots.empty() && tree[node].is("slot"))
      slots.emplace(std::pair(tree[node].root, std::string(ElementTag(tree, node)["name"])), node);
  }
  if (roots.empty()) return;
  tree.flat_links.reserve(tree.nodes.size());
  for (const TreeNode& node : tree.nodes) tree.flat_links.push_back(node.links);
  for (const NodeIndex root : roots) assign_slots(tree, root, slots);
  for (const auto& control : tree.controls) {
    for (NodeIndex root = tree[control.element].root; tree[root].is_shadow_root();
         root = tree[root].root)
      tree.nodes[tree[root].links.parent].hosts_control = true;
  }
}

}  // namespace

std::optional<ElementTree> build_tree(const Outline& page, bool is_srcdoc) {
  ElementTree tree{.html = page.html()};
  TreeBuilder builder(tree, is_srcdoc);
  page.read(builder);
  if (builder.is_done()) return std::nullopt;
  number_in_tree_order(tree);
  std::ranges::sort(tree.ids, {}, [&](const ElementTree::Id& id) {
    return std::tuple(id.root, std::string_view(id.text), tree[id.element].order);
  });
  std::ranges::sort(tree.controls, {},
                    [&](const auto& control) { return tree[control.element].order; });
  flatten(tree);
  return tree;
}

}  // namespace webkind
