#include "web/form_outline.h"

#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "web/elements.h"
#include "web/html_tokenizer.h"

namespace webkind {
namespace {

using Role = FormText::Role;
using Names = std::initializer_list<std::string_view>;

std::string joined(const Attributes& attributes, Names names) {
  std::string text;
  for (const std::string_view name : names) text.append(attributes[name]) += ' ';
  return collapsed(text);
}

std::string type_of(std::string_view tag, const Attributes& attributes) {
  std::string type = to_lower(trim(attributes["type"]));
  if (tag == "button") return type == "reset" || type == "button" ? type : "submit";
  if (tag != "input") return std::string(tag);
  const Names known{"button", "checkbox", "color",  "date",   "datetime-local", "email", "file",
                    "hidden", "image",    "month",  "number", "password",       "radio", "range",
                    "reset",  "search",   "submit", "tel",    "time",           "url",   "week"};
  return is_among(type, known) ? type : "text";
}

class Outliner final : public HtmlHandler {
 public:
  void start_tag(std::string_view name, const Attributes& attributes) override {
    if (name == "svg") ++open_drawings_;
    if (is_among(name, Names{"script", "style", "title", "textarea", "iframe", "noembed"})) {
      raw_element_ = name;
    }
    if (name == "form") {
      start_form(attributes);
    } else if (is_among(name, Names{"input", "select", "textarea", "button"})) {
      start_field(name, attributes);
    } else if (name == "option" || name == "optgroup") {
      end_text();
      if (inside_ == Role::option) text_ = collapsed(attributes["label"]);
      is_labelled_option_ = !text_.empty();
    } else if (name == "label") {
      end_text();
      label_ = ++labels_;
      label_for_ = attributes["for"];
    } else if (name == "img") {
      if (is_wanted()) append_collapsed(text_, " " + std::string(attributes["alt"]) + " ");
    } else if (name == "a" && inside_ == Role::plain) {
      end_text();
      inside_ = Role::link;
    } else {
      pass_boundary(name);
    }
  }

  void end_tag(std::string_view name) override {
    if (name == raw_element_) raw_element_.clear();
    if (name == "svg" && open_drawings_ > 0) --open_drawings_;
    if (name == "form") {
      leave_all();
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
      pass_boundary(name);
    }
  }

  void text(std::string_view text) override {
    if (raw_element_ == "title" && open_drawings_ == 0 && outline_.pieces.empty()) {
      append_collapsed(outline_.title, text);
    }
    if (raw_element_.empty() && is_wanted() && !is_labelled_option_) append_collapsed(text_, text);
  }

  [[nodiscard]] bool is_done() const override {
    return outline_.elements.size() > limits::forms || outline_.pieces.size() > limits::form_pieces;
  }

  FormOutline finish() {
    leave_all();
    outline_.title = collapsed(outline_.title);
    outline_.is_too_large = is_done();
    return std::move(outline_);
  }

 private:
  /// Outside form elements, only what belongs to a field can belong to a form.
  [[nodiscard]] bool is_wanted() const { return !open_.empty() || label_ || is_in_field(); }
  [[nodiscard]] bool is_in_field() const {
    return inside_ == Role::option || inside_ == Role::button;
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
                    .own_names = joined(attributes, {"id", "name", "class", "role"})},
         .id = std::string(attributes["id"])});
  }

  FormPiece& add_piece() {
    FormPiece& piece = outline_.pieces.emplace_back();
    if (!open_.empty()) piece.open_form = open_.back();
    piece.label = label_;
    return piece;
  }

  void start_field(std::string_view tag, const Attributes& attributes) {
    leave_element();
    FormPiece& piece = add_piece();
    piece.id = attributes["id"];
    piece.form_id = attributes["form"];
    FormField& field = piece.field.emplace(
        FormField{.name = std::string(attributes["name"]), .type = type_of(tag, attributes)});
    if (field.type == "hidden") return;
    piece.style = joined(attributes, {"id", "class", "role"});
    field.placeholder = collapsed(attributes["placeholder"]);
    field.label = collapsed(attributes.find("aria-label").value_or(attributes["title"]));
    const auto show = [&](std::string text, Role role) {
      if (!text.empty()) piece.texts.push_back({std::move(text), role});
    };
    if (tag == "input" && is_button(field)) {
      const std::string face = collapsed(attributes.find("alt").value_or(attributes["value"]));
      if (!face.empty()) field.label = face;
    }
    show(field.label, is_button(field) ? Role::button : Role::hint);
    if (field.placeholder != field.label) show(field.placeholder, Role::hint);
    // Before there were placeholders, a box's first value was its hint.
    if (is_text_box(field)) show(collapsed(attributes["value"]), Role::hint);
    if (tag == "select") inside_ = Role::option;
    if (tag == "button") inside_ = Role::button;
    options_ = 0;
  }

  void pass_boundary(std::string_view name) {
    const bool is_block = !traits_of(name).is_inline;
    if (name == "br" || (is_block && is_in_field())) {
      append_collapsed(text_, " ");
    } else if (is_block) {
      end_text();
    }
  }

  void end_text() {
    is_labelled_option_ = false;
    std::string text(trim(std::exchange(text_, {})));
    if (text.empty()) return;
    if (!is_in_field()) {
      FormPiece& piece = add_piece();
      piece.texts.push_back({std::move(text), inside_});
      if (label_) piece.label_for = label_for_;
      return;
    }
    FormPiece& piece = outline_.pieces.back();
    if (!piece.field || (inside_ == Role::option && ++options_ > most_options)) return;
    if (inside_ == Role::option) piece.field->options.push_back(text);
    if (inside_ == Role::button) piece.field->label = text;
    piece.texts.push_back({std::move(text), inside_});
  }

  void leave_element() {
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
  }

  FormOutline outline_;
  /// The form elements that are open, outermost first.
  std::vector<std::size_t> open_;
  std::string text_;
  Role inside_ = Role::plain;
  std::size_t options_ = 0;
  /// A browser shows an option's label instead of its text.
  bool is_labelled_option_ = false;
  std::size_t labels_ = 0;
  std::optional<std::size_t> label_;
  std::string label_for_;
  /// The open element whose text is not shown as it stands.
  std::string raw_element_;
  std::size_t open_drawings_ = 0;
};

}  // namespace

FormOutline outline_forms(std::string_view html) {
  Outliner outliner;
  tokenize_html(html, outliner);
  return outliner.finish();
}

}  // namespace webkind
