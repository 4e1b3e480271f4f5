#include "web/forms/form_outline.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/forms/field_tags.h"
#include "web/forms/flat_reader.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

using Role = FormText::Role;
using Names = std::initializer_list<std::string_view>;

constexpr std::size_t sampled_options = 5;
/// A heading speaks of a form that starts within this many bytes of text after it.
constexpr std::size_t heading_reach = 300;

bool is_landmark(std::string_view name) {
  return is_among(name,
                  Names{"form", "header", "footer", "nav", "aside", "dialog", "main", "article"});
}

/// An icon font draws a word such as "visibility" as a picture.
bool is_icon(const StartTag& tag) {
  return tag.name.ends_with("-icon") ||
         mentions(tag.attributes["class"], {"material-icons", "material-symbols"});
}

bool holds_control(const ElementTree& tree, NodeIndex element) {
  const auto order_of = [&](const ElementTree::Control& each) { return tree[each.element].order; };
  const auto next = std::ranges::upper_bound(tree.controls, tree[element].order, {}, order_of);
  return next != tree.controls.end() && order_of(*next) < tree[element].end_order;
}

class FormOutliner {
 public:
  FormOutliner(const ElementTree& tree, Reach reach) : tree_(&tree), reach_(reach) {}

  void start_tag(const StartTag& tag, NodeIndex element, std::size_t offset) {
    const auto& [name, traits, attributes] = tag;
    element_ = element;
    note_open_element(tag);
    if (name == "form") {
      start_form(attributes);
    } else if (const std::string_view control = control_in(tag); !control.empty()) {
      start_field(name, control, attributes, offset);
    } else if (name == "meta" || name == "base" || name == "link") {
      read_head(name, attributes);
      pass_boundary(name, traits);
    } else if (name == "option" || name == "optgroup" ||
               (inside_ == Role::option && is_custom_option(name))) {
      end_text();
      if (name != "optgroup") start_option(attributes);
      if (inside_ == Role::option) text_ = collapsed(attributes["label"]);
      is_labelled_option_ = !text_.empty();
    } else if (name == "label") {
      end_text();
      label_ = outline_.label_targets.size();
      outline_.label_targets.push_back(id_in_root(attributes["for"]));
    } else if (name == "img") {
      if (is_wanted()) append_collapsed(text_, " " + std::string(attributes["alt"]) + " ");
    } else if (name == "a" && inside_ == Role::plain) {
      end_text();
      inside_ = Role::link;
    } else {
      pass_boundary(name, traits);
      if (traits.is_heading || name == "legend") start_heading();
    }
  }

  void end_tag(std::string_view name, const ElementTraits& traits) {
    if (name == icon_element_) icon_element_ = {};
    if (name == custom_element_ && --custom_depth_ == 0) {
      custom_element_ = {};
      leave_element();
    }
    if (name == raw_element_) raw_element_ = {};
    if (name == "svg" && open_drawings_ > 0) --open_drawings_;
    if (name == "form") {
      leave_all();
      heading_.clear();
      if (open_.empty()) return;
      outline_.elements[open_.back()].is_closed = true;
      open_.pop_back();
    } else if (name == "label") {
      end_text();
      label_.reset();
    } else if (name == "select" || name == "button" || (name == "a" && inside_ == Role::link)) {
      leave_element();
    } else if (name == "option") {
      end_text();
    } else {
      pass_boundary(name, traits);
    }
  }

  void text(std::string_view text) {
    if (raw_element_ == "title" && open_drawings_ == 0 && outline_.pieces.empty()) {
      append_collapsed(outline_.head.title, text);
    }
    if (raw_element_ == "textarea") append_to_value(text);
    if (raw_element_.empty() && is_in_heading_) {
      if (heading_.size() < heading_reach) append_to_heading(text);
    } else if (raw_element_.empty()) {
      bytes_after_heading_ += trim(text).size();
    }
    if (raw_element_.empty() && is_wanted() && !is_labelled_option_)
      append_collapsed(icon_element_.empty() ? text_ : icon_text_, text);
  }

  [[nodiscard]] bool is_done() const {
    return outline_.elements.size() > limits::forms || fields_ > limits::form_fields ||
           outline_.pieces.size() + inner_texts_ > limits::form_pieces ||
           outline_.label_targets.size() > limits::form_pieces;
  }

  FormOutline finish() {
    leave_all();
    outline_.head.title = collapsed(outline_.head.title);
    outline_.is_too_large = is_done();
    return std::move(outline_);
  }

 private:
  /// Outside form elements, only what belongs to a field can belong to a form.
  [[nodiscard]] bool is_wanted() const {
    return reach_ == Reach::whole_page || !open_.empty() || label_ || is_in_field();
  }
  [[nodiscard]] bool is_in_field() const {
    return inside_ == Role::option || inside_ == Role::button;
  }

  [[nodiscard]] std::string id_in_root(std::string_view id) const {
    return scoped_id(*tree_, element_, id);
  }
  /// A custom element whose shadow root has a control is no control itself. Outside forms, ARIA
  /// widgets mostly work a menu.
  [[nodiscard]] std::string_view control_in(const StartTag& tag) const {
    if (element_ != no_node && (*tree_)[element_].hosts_control) return {};
    if (element_ != no_node && !open_.empty() && !is_in_field() && custom_element_.empty()) {
      const std::string_view widget = widget_of(tag.name, tag.attributes);
      if (!widget.empty() && !holds_control(*tree_, element_)) return widget;
    }
    return control_of(tag.name, tag.attributes);
  }

  void read_head(std::string_view name, const Attributes& attributes) {
    if (element_ != no_node && (*tree_)[(*tree_)[element_].root].is_shadow_root()) return;
    PageHead& head = outline_.head;
    if (name == "base" && head.base.empty()) head.base = attributes["href"];
    if (name == "link" && equal_ignoring_case(attributes["rel"], "canonical"))
      head.canonical_url = attributes["href"];
    const std::string key = to_lower(attributes.find("name").value_or(attributes["property"]));
    if (head.description.empty() && (key == "description" || key == "og:description"))
      head.description = collapsed(attributes["content"]);
  }

  void start_heading() {
    is_in_heading_ = true;
    heading_.clear();
    bytes_after_heading_ = 0;
  }

  /// Every form under a heading gets a copy of it, so it is kept short.
  void append_to_heading(std::string_view text) {
    append_collapsed(heading_, text);
    heading_.resize(first_characters(heading_, heading_reach).size());
  }

  void start_form(const Attributes& attributes) {
    leave_all();
    if (!outline_.elements.empty())
      outline_.elements.back().pieces_before_next = outline_.pieces.size();
    const std::string method = to_lower(trim(attributes["method"]));
    open_.push_back(outline_.elements.size());
    outline_.elements.push_back(
        {.parsed = {.form = {.action = std::string(trim(attributes["action"])),
                             .method = method == "post" || method == "dialog" ? method : "get"},
                    .own_names = joined_values(attributes, {"id", "name", "class", "role"}),
                    .has_element = true,
                    .element = element_},
         .id = id_in_root(attributes["id"])});
  }

  FormPiece& add_piece() {
    FormPiece& piece = outline_.pieces.emplace_back();
    if (!open_.empty()) piece.open_form = open_.back();
    piece.label = label_;
    piece.landmark = landmarks_;
    piece.is_heading = is_in_heading_;
    return piece;
  }

  void start_field(std::string_view tag, std::string_view control, const Attributes& attributes,
                   std::size_t offset) {
    leave_element();
    std::string outer_label = drop_custom_element();
    ++fields_;
    FormPiece& piece = add_piece();
    piece.id = id_in_root(attributes["id"]);
    piece.form_id = id_in_root(attributes["form"]);
    piece.markup.offset = offset;
    piece.markup.element = element_;
    read_field_tag(tag, control, attributes, piece);
    if (piece.field && piece.field->label.empty()) piece.field->label = std::move(outer_label);
    if (tag != control) {
      custom_element_ = tag;
      custom_depth_ = 1;
      custom_piece_ = outline_.pieces.size() - 1;
    }
    if (piece.field && is_input(*piece.field) && !open_.empty() &&
        !std::exchange(has_input_, true) && bytes_after_heading_ < heading_reach)
      outline_.elements[open_.back()].parsed.heading = collapsed(heading_);
    if (control == "select") inside_ = Role::option;
    if (control == "button") inside_ = Role::button;
    is_disabled_ = attributes.find("disabled").has_value();
    options_ = 0;
  }

  /// A custom element that holds a control is no control itself. Returns the label that it had.
  std::string drop_custom_element() {
    if (std::exchange(custom_element_, {}).empty()) return {};
    const auto piece = outline_.pieces.begin() + static_cast<std::ptrdiff_t>(custom_piece_);
    std::string label = piece->field ? std::move(piece->field->label) : "";
    --fields_;
    outline_.pieces.erase(piece);
    return label;
  }

  /// A drop-down sends its selected option, or else its first.
  void start_option(const Attributes& attributes) {
    if (inside_ != Role::option || is_disabled_ || attributes.find("disabled")) return;
    auto& value = outline_.pieces.back().markup.default_value;
    if (value && !attributes.find("selected")) return;
    value = attributes["value"];
    is_text_the_value_ = !attributes.find("value");
  }

  void append_to_value(std::string_view text) {
    if (outline_.pieces.empty()) return;
    if (auto& value = outline_.pieces.back().markup.default_value) value->append(text);
  }

  /// Notes the elements within which text counts otherwise, or not at all.
  void note_open_element(const StartTag& tag) {
    const std::string_view name = tag.name;
    if (name == "svg") ++open_drawings_;
    if (name == custom_element_) ++custom_depth_;
    if (inside_ == Role::button && icon_element_.empty() && is_icon(tag)) icon_element_ = name;
    if (is_among(name, Names{"script", "style", "title", "textarea", "iframe", "noembed"})) {
      raw_element_ = name;
    }
  }

  void pass_boundary(std::string_view name, const ElementTraits& traits) {
    const bool is_block = !traits.is_inline;
    if (name == "br" || (is_block && is_in_field())) {
      append_collapsed(text_, " ");
    } else if (is_block) {
      end_text();
      is_in_heading_ = false;
      if (reach_ == Reach::whole_page && is_landmark(name)) ++landmarks_;
    }
  }

  void end_text() {
    is_labelled_option_ = false;
    std::string text(trim(std::exchange(text_, {})));
    if (std::exchange(is_text_the_value_, false)) append_to_value(text);
    if (text.empty()) return;
    if (!is_in_field()) {
      FormPiece& piece = add_piece();
      piece.texts.push_back({std::move(text), inside_});
      return;
    }
    FormPiece& piece = outline_.pieces.back();
    if (inside_ == Role::option && ++piece.markup.option_count <= sampled_options)
      piece.markup.first_options.push_back(text);
    piece.has_face = inside_ == Role::button;
    if (!piece.field || (inside_ == Role::option && ++options_ > most_options)) return;
    if (inside_ == Role::option) piece.field->options.push_back(text);
    if (inside_ == Role::button) piece.field->label = text;
    ++inner_texts_;
    piece.texts.push_back({std::move(text), inside_});
  }

  void leave_element() {
    icon_element_ = {};
    // An icon's word names a button that nothing else names.
    if (std::string icon = std::exchange(icon_text_, {}); !icon.empty() && trim(text_).empty()) {
      const auto& button = outline_.pieces.back().field;
      if (button && button->label.empty()) text_ = std::move(icon);
    }
    end_text();
    if (inside_ == Role::option && options_ > most_options) {
      FormPiece& piece = outline_.pieces.back();
      if (piece.field) piece.field->options.clear();
      std::erase_if(piece.texts, [](const FormText& text) { return text.role == Role::option; });
    }
    inside_ = Role::plain;
  }

  void leave_all() {
    leave_element();
    label_.reset();
    custom_element_ = {};
    has_input_ = false;
    ++landmarks_;
  }

  const ElementTree* tree_;
  /// The element of the latest start tag.
  NodeIndex element_ = no_node;
  Reach reach_;
  FormOutline outline_;
  std::size_t landmarks_ = 0;
  std::string heading_;
  bool is_in_heading_ = false;
  std::size_t bytes_after_heading_ = 0;
  /// Says whether an input has come since the last form tag.
  bool has_input_ = false;
  /// The open custom element that is taken for a control, and the index of its piece.
  std::string_view custom_element_;
  std::size_t custom_piece_ = 0;
  /// The number of open elements of its name, from itself inwards.
  std::size_t custom_depth_ = 0;
  /// The open icon within a button, and the words of the button's icons.
  std::string_view icon_element_;
  std::string icon_text_;
  /// Whether the open drop-down is disabled, and whether its option's text is its value.
  bool is_disabled_ = false;
  bool is_text_the_value_ = false;
  /// The form elements that are open, outermost first.
  std::vector<std::size_t> open_;
  std::string text_;
  Role inside_ = Role::plain;
  std::size_t options_ = 0;
  /// A browser shows an option's label instead of its text.
  bool is_labelled_option_ = false;
  std::size_t fields_ = 0;
  /// Options and the faces of buttons, which are kept within their field's piece.
  std::size_t inner_texts_ = 0;
  std::optional<std::size_t> label_;
  /// The open element whose text is not shown as it stands.
  std::string_view raw_element_;
  std::size_t open_drawings_ = 0;
};

}  // namespace

FormOutline outline_forms(const Outline& page, const ElementTree& tree, Reach reach) {
  FormOutliner outliner(tree, reach);
  FlatReader reader(tree, outliner);
  page.read(reader);
  return outliner.finish();
}

}  // namespace webkind
