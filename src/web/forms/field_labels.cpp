#include "web/forms/field_labels.h"

#include <map>
#include <span>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "web/forms/field_tags.h"
#include "web/forms/passwords.h"

namespace webkind {
namespace {

std::string_view text_before(std::span<const FormPiece> pieces, std::size_t index) {
  if (index == 0 || pieces[index - 1].field) return {};
  return first_characters(pieces[index - 1].texts.front().text, label_characters);
}

class Labeller {
 public:
  Labeller(FormOutline& outline, const ElementTree& tree, Surroundings& surroundings)
      : pieces_(outline.pieces), tree_(&tree), surroundings_(&surroundings) {
    std::optional<std::size_t> last_label;
    std::string* label = nullptr;
    for (const FormPiece& piece : pieces_) {
      if (piece.field) count_in_shadow_roots(*piece.field, piece.markup.element);
      if (piece.field || !piece.label) continue;
      if (std::exchange(last_label, piece.label) != piece.label || label == nullptr) {
        const std::string& target = outline.label_targets[*piece.label];
        label = target.empty() ? &by_number_[*piece.label] : &by_id_[target];
      }
      label->append(label->empty() ? "" : " ").append(piece.texts.front().text);
    }
  }

  void label(std::size_t index, FormField& field) {
    FormPiece& piece = pieces_[index];
    const NodeIndex element = piece.markup.element;
    if (is_input(field)) piece.markup.text_before = text_before(pieces_, index);
    // A button's face says more than what else names it.
    if (is_input(field) || (is_button(field) && field.label.empty())) {
      std::string own = element == no_node
                            ? ""
                            : surroundings_->labelled_by(element, ElementTag(*tree_, element));
      if (own.empty() && is_input(field)) own = label_element_text(piece);
      if (!own.empty()) field.label = std::move(own);
    }
    if (element != no_node && field.type != "hidden") take_from_hosts(piece.markup, field);
    if (!is_input(field) || !field.label.empty()) return;
    // Before the first piece this wraps around, and is then past the end as well.
    const std::size_t beside =
        field.type == "checkbox" || field.type == "radio" ? index + 1 : index - 1;
    if (beside < pieces_.size() && !pieces_[beside].field &&
        pieces_[beside].open_form == piece.open_form) {
      const std::string& text = pieces_[beside].texts.front().text;
      if (count_characters(text) <= label_characters) field.label = text;
    }
  }

 private:
  struct FieldCount {
    std::size_t inputs = 0;
    std::size_t buttons = 0;
  };

  void count_in_shadow_roots(const FormField& field, NodeIndex element) {
    const ElementTree& tree = *tree_;
    if (element == no_node || field.type == "hidden") return;
    for (NodeIndex root = tree[element].root; tree[root].is_shadow_root(); root = tree[root].root)
      ++(is_button(field) ? counts_[root].buttons : counts_[root].inputs);
  }

  [[nodiscard]] std::string label_for(std::string_view scoped) const {
    const auto named = by_id_.find(scoped);
    return named == by_id_.end() ? ""
                                 : std::string(first_characters(named->second, label_characters));
  }

  [[nodiscard]] std::string label_element_text(const FormPiece& piece) const {
    std::string text = label_for(piece.id);
    if (text.empty() && piece.label && by_number_.contains(*piece.label))
      text = first_characters(by_number_.at(*piece.label), label_characters);
    return text;
  }

  /// A component such as <ui-input name="email"> draws a bare box, and stands for it in its form.
  void take_from_hosts(FieldMarkup& markup, FormField& field) {
    const ElementTree& tree = *tree_;
    for (NodeIndex root = tree[markup.element].root; tree[root].is_shadow_root();
         root = tree[root].root) {
      const auto [inputs, buttons] = counts_[root];
      if (is_button(field) ? inputs + buttons != 1 : inputs != 1) return;
      const NodeIndex host = tree[root].links.parent;
      const ElementTag tag(tree, host);
      markup.holds_password = markup.holds_password || marks_password(tree[host].name->text, tag);
      if (field.name.empty()) field.name = tag["name"];
      if (field.autocomplete.empty()) field.autocomplete = collapsed(tag["autocomplete"]);
      field.required = field.required || tag.has("required");
      if (field.label.empty()) field.label = surroundings_->labelled_by(host, tag);
      if (field.label.empty()) field.label = label_for(scoped_id(tree, host, tag["id"]));
      if (field.label.empty())
        field.label = collapsed(tag.find("label").value_or(tag["aria-label"]));
    }
  }

  static bool marks_password(std::string_view name, const ElementTag& tag) {
    return names_password(name) || names_password(tag["type"]) || names_password(tag["name"]);
  }

  std::span<FormPiece> pieces_;
  const ElementTree* tree_;
  Surroundings* surroundings_;
  /// The texts of label elements: by the id that they name, or else by their own number.
  std::map<std::string_view, std::string> by_id_;
  std::map<std::size_t, std::string> by_number_;
  /// By shadow root, with those nested in it.
  std::map<NodeIndex, FieldCount> counts_;
};

}  // namespace

void find_labels(FormOutline& outline, const ElementTree& tree, Surroundings& surroundings) {
  Labeller labeller(outline, tree, surroundings);
  for (std::size_t i = 0; i < outline.pieces.size(); ++i) {
    if (auto& field = outline.pieces[i].field) labeller.label(i, *field);
  }
}

}  // namespace webkind
