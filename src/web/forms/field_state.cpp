#include "web/forms/field_state.h"

#include <utility>

#include "base/strings.h"
#include "web/forms/field_tags.h"
#include "web/forms/submission.h"

namespace webkind {
namespace {

using Step = ElementTree::Step;

void copy_state(const Control& control, FormField& field) {
  field.value = control.value.value_or("");
  field.checked = control.is_checked;
  field.disabled = control.is_disabled;
  field.options.clear();
  for (const SelectOption& option : control.options) {
    field.options.push_back(option.label);
    field.option_values.push_back(option.value);
  }
}

void read_custom_options(const ElementTree& tree, NodeIndex select, FormField& field) {
  // Drop-downs may be nested, and each would otherwise read all those within it.
  constexpr std::size_t most_nodes = 10 * most_options;
  std::size_t nodes = 0;
  field.options.clear();
  const auto enter = [&](NodeIndex at) {
    if (++nodes > most_nodes) return Step::stop;
    if (!tree[at].is("option") && !is_custom_option(tree[at].name->text)) return Step::descend;
    const ElementTag tag(tree, at);
    const std::string text = tree.shown_text(at, label_characters);
    field.options.push_back(tag["label"].empty() ? text : collapsed(tag["label"]));
    field.option_values.emplace_back(tag.find("value").value_or(text));
    return Step::skip;
  };
  tree.walk(select, enter, [](NodeIndex) {});
  if (nodes <= most_nodes && field.options.size() <= most_options) return;
  field.options.clear();
  field.option_values.clear();
}

}  // namespace

FormStates::FormStates(const ElementTree& tree, Surroundings& surroundings, std::string charset)
    : tree_(&tree),
      surroundings_(&surroundings),
      charset_(std::move(charset)),
      controls_(tree, surroundings),
      selectors_(tree) {}

void FormStates::describe(FormField& field, const FieldMarkup& markup) {
  if (markup.element == no_node) return;
  const ElementTag tag(*tree_, markup.element);
  const Inherited& inherited = surroundings_->of(markup.element);
  field.selector = selectors_.of(markup.element);
  field.legend = inherited.legend;
  field.hidden = inherited.is_hidden || field.type == "hidden" ||
                 (tag["aria-hidden"] == "true" && tag["tabindex"] == "-1");
  if (const Control* control = controls_.find(markup.element)) {
    copy_state(*control, field);
  } else {
    field.value = tag["value"];
    field.checked = tag.has("checked") && tag["checked"] != "false";
    field.disabled = inherited.is_in_disabled_fieldset || tag.has("disabled");
    if (field.type == "select") read_custom_options(*tree_, markup.element, field);
  }
  if (is_input(field) &&
      !widget_of((*tree_)[markup.element].name->text, tag.attributes()).empty()) {
    field.checked = tag["aria-checked"] == "true";
    field.disabled = field.disabled || tag["aria-disabled"] == "true";
  }
  if (markup.holds_password) field.value.clear();
  if (!is_input(field)) return;
  field.pattern = tag["pattern"];
  field.maxlength = leading_integer(tag["maxlength"]);
}

void FormStates::add_submission(ParsedForm& form) {
  if (form.element == no_node || !(*tree_)[form.element].is("form")) return;
  for (std::size_t i = 0; i < form.form.fields.size(); ++i) {
    const NodeIndex element = form.field_markup[i].element;
    if (element == no_node || (*tree_)[element].is_foreign || form.form.fields[i].name.empty())
      continue;
    const NodeIndex root = (*tree_)[element].root;
    const bool is_of_component =
        controls_.find(element) == nullptr ||
        (root != (*tree_)[form.element].root && !(*tree_)[root].is("noscript"));
    if (is_of_component) return;
  }
  form.submission = submission_of(form.element, *tree_, controls_, *surroundings_, charset_);
}

}  // namespace webkind
