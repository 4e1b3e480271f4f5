#include "tasks/field_task.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "features/field_document.h"
#include "tasks/field_roles.h"
#include "tasks/found_forms.h"
#include "tasks/task.h"

namespace webkind {
namespace {

/// Gives the index among the form's inputs of the first that fits the key. An offset only picks
/// among those that fit otherwise, since it shifts where a page is decoded.
std::optional<std::size_t> find_input(const ParsedForm& form, const FieldKey& key) {
  std::optional<std::size_t> first;
  std::size_t index = 0;
  for (std::size_t i = 0; i < form.form.fields.size(); ++i) {
    const FormField& field = form.form.fields[i];
    if (!is_input(field)) continue;
    if ((key.name.empty() || key.name == trim(field.name)) &&
        (key.id.empty() || key.id == trim(field.id))) {
      if (key.byte_offset == form.field_markup[i].offset) return index;
      if (!first && !(key.name.empty() && key.id.empty())) first = index;
    }
    ++index;
  }
  return first;
}

/// `rule` gets what the form says of the field's role.
OrFault<FieldDocument> parse(const Item& item, const ReadingOptions& options,
                             RoleRule* rule = nullptr) {
  auto found = find_forms(item, options);
  if (auto* fault = std::get_if<Fault>(&found)) return std::move(*fault);
  const FieldKey key = item.field ? *item.field : FieldKey();
  for (const FoundForm& form : std::get<FoundForms>(found).forms) {
    const auto wanted = find_input(form.parsed, key);
    if (!wanted) continue;
    const Prediction type = type_of(form);
    if (rule != nullptr) *rule = role_rules_of(form.parsed.form, type)[*wanted];
    FieldDocument document;
    std::size_t index = 0;
    describe_fields(form.parsed, type.label, [&](std::vector<FieldDocument>& some) {
      for (FieldDocument& each : some) {
        if (index++ == *wanted) document = std::move(each);
      }
    });
    return document;
  }
  return Fault::error(
      reason::no_such_field,
      fmt::format("the form has no input with the name '{}' and the id '{}'", key.name, key.id));
}

class FieldTask final : public Task {
 public:
  FieldTask(const LoadedModels& models, const ClassifierOptions& options)
      : Task(field_kind(), models, options) {
    report_all();
  }

  [[nodiscard]] std::size_t batch_size() const override { return 16; }

  void run(Batch& batch) const override {
    std::vector<std::optional<FieldDocument>> fields;
    std::vector<RoleRule> rules;
    for (Item& item : batch.items)
      open(item, parse(item, options().reading, &rules.emplace_back()), batch, fields);
    answer(fields, [&](std::size_t i, const FieldDocument& field, std::span<Answer> answers) {
      for (std::size_t model = 0; model < answers.size(); ++model)
        rules[i].apply(*models()[model]->info(), answers[model]);
      add_predictions(field, answers, batch.records[i]);
    });
  }
};

}  // namespace

const ItemKind& field_kind() {
  static const ItemKind kind{
      .kind = Kind::field,
      .argument = Argument::page_file,
      .roles = {{"file", "url", "html"}, {"form_index", "name"}},
      .model_kinds = {Kind::field},
      .make_task = construct<FieldTask>,
      .parse = [](const Item& item, const ClassifierOptions& options, const ImageEncoder*) {
        return shared_document(parse(item, ReadingOptions::of(options)));
      }};
  return kind;
}

}  // namespace webkind
