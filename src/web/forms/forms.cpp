#include "web/forms/forms.h"

#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "web/forms/field_state.h"
#include "web/forms/form_assembly.h"
#include "web/forms/tree_builder.h"
#include "web/html/charset.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

/// What the forms of a document have from the frames around it.
struct Framing {
  /// Empty for the page itself, and where a frame cannot be selected.
  std::string selector;
  std::vector<FrameBase> bases;
  bool is_hidden = false;
  bool allows_forms = true;

  [[nodiscard]] bool is_frame() const { return !bases.empty(); }
  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = selector.size();
    for (const FrameBase& base : bases) sum += base.address.size() + base.href.size();
    return sum;
  }
};

/// Collects the forms of a page and of its frames, which share the page's limits.
class FormCollector {
 public:
  // NOLINTNEXTLINE(misc-no-recursion): as deep as `limits::frame_depth`
  std::optional<Fault> read(const Outline& document, const std::string& charset, Framing framing) {
    const auto tree = build_tree(document, framing.is_frame());
    if (tree) nodes_ += tree->nodes.size();
    if (!tree || nodes_ > limits::form_tree_nodes)
      return Fault::error(reason::too_large, "the page has more than 4 million elements and texts");
    Surroundings surroundings(*tree);
    auto assembled = assemble_forms(document, *tree, surroundings);
    if (auto* fault = std::get_if<Fault>(&assembled)) return std::move(*fault);
    auto& [head, forms] = std::get<PageForms>(assembled);
    if (framing.is_frame()) {
      framing.bases.back().href = head.base;
    } else {
      page_.head = std::move(head);
    }
    if (forms.empty() && tree->frames.empty()) return std::nullopt;

    FormStates states(*tree, surroundings, charset);
    for (ParsedForm& form : forms) {
      if (auto fault = add(std::move(form), states, framing)) return fault;
    }
    if (framing.bases.size() == limits::frame_depth) return std::nullopt;
    for (const NodeIndex frame : tree->frames) {
      const ElementTag tag(*tree, frame);
      Framing inner = within(framing, tag, states.selector_of(frame));
      inner.is_hidden = inner.is_hidden || surroundings.of(frame).is_hidden;
      repeated_bytes_ += inner.bytes();
      if (repeated_bytes_ > limits::repeated_form_bytes) return forms_repeat_too_much();
      if (auto fault = read(Outline(tag["srcdoc"]), "UTF-8", std::move(inner))) return fault;
    }
    return std::nullopt;
  }

  PageForms take() { return std::move(page_); }

 private:
  static Framing within(Framing framing, const ElementTag& frame, const std::string& selector) {
    if (selector.empty() || !framing.is_frame()) {
      framing.selector = selector;
    } else if (!framing.selector.empty()) {
      framing.selector.append(piercing_combinator).append(selector);
    }
    framing.bases.push_back(
        {.address = is_web_address(frame["src"]) ? std::string(frame["src"]) : ""});
    if (frame.has("sandbox") && !mentions(frame["sandbox"], {"allow-forms"}))
      framing.allows_forms = false;
    return framing;
  }

  std::optional<Fault> add(ParsedForm form, FormStates& states, const Framing& framing) {
    // A form around a whole page has its fields once more in its parts.
    fields_ += form.form.fields.size();
    if (page_.forms.size() == limits::forms || fields_ > 2 * limits::form_fields)
      return too_many_forms();
    repeated_bytes_ += framing.bytes();
    for (std::size_t i = 0; i < form.form.fields.size(); ++i) {
      FormField& field = form.form.fields[i];
      states.describe(field, form.field_markup[i]);
      field.hidden = field.hidden || framing.is_hidden;
      if (framing.is_frame() && framing.selector.empty()) field.selector.clear();
      repeated_bytes_ += field.selector.size();
      if (repeated_bytes_ > limits::repeated_form_bytes) return forms_repeat_too_much();
    }
    if (repeated_bytes_ > limits::repeated_form_bytes) return forms_repeat_too_much();
    form.form.frame = framing.selector;
    if (framing.allows_forms) states.add_submission(form);
    form.frames = framing.bases;
    page_.forms.push_back(std::move(form));
    return std::nullopt;
  }

  PageForms page_;
  std::size_t nodes_ = 0;
  std::size_t fields_ = 0;
  std::size_t repeated_bytes_ = 0;
};

}  // namespace

Fault too_many_forms() {
  return Fault::error(reason::too_large,
                      "the page has more than 10,000 forms, 50,000 fields, or 200,000 fields, "
                      "options and texts in them");
}

Fault forms_repeat_too_much() {
  return Fault::error(reason::too_large,
                      "the records of the page's forms would repeat more than 128 MiB of "
                      "addresses, selectors and columns");
}

OrFault<PageForms> parse_forms(const Html& html, bool was_decoded) {
  const auto declared = was_decoded ? declared_charset(html.outline()) : std::nullopt;
  FormCollector collector;
  if (auto fault = collector.read(html.outline(), declared.value_or(html.charset()), {}))
    return std::move(*fault);
  return collector.take();
}

}  // namespace webkind
