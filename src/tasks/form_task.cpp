#include "tasks/form_task.h"

#include <algorithm>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "features/language.h"
#include "model/catalogue.h"
#include "tasks/field_roles.h"
#include "tasks/form_subjects.h"
#include "tasks/form_type_rules.h"
#include "tasks/found_forms.h"
#include "tasks/task.h"
#include "web/addresses/credentials.h"
#include "web/forms/query_url.h"
#include "webkind/error.h"

namespace webkind {
namespace {

OrFault<FormDocument> parse_first(const Item& item, const ReadingOptions& options) {
  auto found = find_forms(item, options);
  if (auto* fault = std::get_if<Fault>(&found)) return std::move(*fault);
  return std::move(std::get<FoundForms>(found).forms.front().document);
}

bool reads_fields(const std::shared_ptr<const LoadedModel>& model) {
  return model->info()->kind == Kind::field;
}

LoadedModels without_field_models(LoadedModels models) {
  std::erase_if(models, reads_fields);
  return models;
}

std::shared_ptr<const Predictor> field_model_among(const LoadedModels& models) {
  if (std::ranges::count_if(models, reads_fields) > 1)
    throw UsageError(
        with_options("a field has one role, so `models` can name only one model of fields"));
  const auto model = std::ranges::find_if(models, reads_fields);
  return model == models.end() ? nullptr : std::dynamic_pointer_cast<const Predictor>(*model);
}

/// Each form's record has a copy of the item's name and columns, and a `query_url` that starts with
/// the page's address or base.
bool repeats_too_much(const FoundForms& page, const Record& of_page) {
  std::size_t bytes = of_page.input.size() + page.url.size() + page.head.base.size() +
                      page.head.canonical_url.size();
  if (of_page.source) bytes += of_page.source->record_id.size();
  for (const Column& column : of_page.columns)
    bytes += sizeof column + column.name.size() + column.value.size();
  return bytes * page.forms.size() > limits::repeated_form_bytes;
}

/// Gives the address that a form's action is relative to, where the item has another.
std::string target_of(const FoundForm& form, const FoundForms& page, const Item& item) {
  if (page.url.empty()) return {};
  const auto base = base_of_action(form.parsed, page.head, page.url);
  const auto given = parse_address(bare_url(item.url));
  return !base || (given && given->text() == base->text()) ? "" : without_credentials(base->text());
}

class FormTask final : public Task {
 public:
  FormTask(const LoadedModels& models, const ClassifierOptions& options)
      : Task(form_kind(), without_field_models(models), options),
        roles_(field_model_among(models)),
        languages_(own_language_tables()) {
    report_all({.forms = true, .targets = true});
  }

  [[nodiscard]] std::size_t batch_size() const override { return 4; }

  void run(Batch& batch) const override {
    for (Item& item : batch.items) {
      std::vector<std::string_view> gaps;
      auto found = find_forms(item, options().reading, &item.warnings, &gaps);
      Record& record = start_record(item, batch);
      for (const std::string_view code : gaps) record.warnings.emplace_back(code);
      if (const auto* page = std::get_if<FoundForms>(&found);
          page != nullptr && repeats_too_much(*page, record))
        found = forms_repeat_too_much();
      if (const auto* fault = std::get_if<Fault>(&found)) {
        fault->mark(record);
        continue;
      }
      const Record of_page = std::move(record);
      batch.records.pop_back();
      auto& page = std::get<FoundForms>(found);
      for (FoundForm& form : page.forms) {
        batch.records.emplace_back(of_page).target = target_of(form, page, item);
        describe(form, page, batch.records.back());
      }
      batch.ends.back() = batch.records.size();
    }
  }

 private:
  void describe(FoundForm& form, const FoundForms& page, Record& record) const {
    if (languages_) form.document.language = language_of_opening(form.document, *languages_);
    if (std::vector<Answer> answers = answers_for(form); !answers.empty())
      add_predictions(form.document, answers, record);
    bool is_search = std::ranges::any_of(
        record.predictions, [](const Prediction& each) { return each.label == "search"; });
    if (roles_) {
      const Prediction* known = record.prediction_of(form_type_name);
      const Prediction type = known != nullptr && known->model->is_shipped ? *known : type_of(form);
      assign_roles(*roles_, form.parsed, type);
      is_search = is_search || (known == nullptr && type.label == "search");
    }
    if (is_search) form.parsed.form.query_url = query_url_of(form.parsed, page.head, page.url);
    record.form_index = form.index;
    record.form = std::move(form.parsed.form);
  }

  /// A user's model for one type of form is not asked where another model finds another type.
  [[nodiscard]] std::vector<Answer> answers_for(const FoundForm& form) const {
    DocumentBatch batch({&form.document});
    std::vector<Answer> answers(models().size());
    for (const bool are_for_one_type : {false, true}) {
      for (std::size_t model = 0; model < answers.size(); ++model) {
        const ModelInfo& info = *models()[model]->info();
        if (info.form_type.empty() == are_for_one_type) continue;
        const std::string type = type_among(answers, info.form_type);
        if (finds_subjects(info)) {
          answers[model] = subject_of(form.document, type, *models()[model]);
        } else if (type.empty() || type == info.form_type) {
          models()[model]->answer(batch, std::span(&answers[model], 1));
          correct_type(form.parsed.form, info, answers[model]);
        }
      }
    }
    return answers;
  }

  /// Gives the label from the first model that has answered and has the label `wanted`, if any.
  [[nodiscard]] std::string type_among(std::span<const Answer> answers,
                                       const std::string& wanted) const {
    for (std::size_t model = 0; model < answers.size() && !wanted.empty(); ++model) {
      if (answers[model].is_given() && is_among(wanted, models()[model]->info()->labels))
        return models()[model]->predict(answers[model]).label;
    }
    return "";
  }

  std::shared_ptr<const Predictor> roles_;
  std::shared_ptr<const Multilingual> languages_;
};

}  // namespace

const ItemKind& form_kind() {
  static const ItemKind kind{
      .kind = Kind::form,
      .argument = Argument::page_file,
      .roles = {{"file", "url", "html"}, {"form_index"}},
      .model_kinds = {Kind::form, Kind::text, Kind::page},
      .make_task =
          [](const LoadedModels& models, const ClassifierOptions& options) {
            return construct<FormTask>(with_form_defaults(models), options);
          },
      .parse =
          [](const Item& item, const ClassifierOptions& options, const ImageEncoder*) {
            return shared_document(parse_first(item, ReadingOptions::of(options)));
          }};
  return kind;
}

}  // namespace webkind
