#include "tasks/form_task.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "features/form_document.h"
#include "features/language.h"
#include "tasks/content.h"
#include "tasks/task.h"

namespace webkind {
namespace {

OrFault<std::vector<FoundForm>> forms_in(const ItemBytes& page, std::optional<std::size_t> only) {
  auto parsed = parse_forms(page.bytes(), page.encoding());
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  auto& [title, forms] = std::get<PageForms>(parsed);
  if (forms.empty()) return Fault::empty(reason::no_forms);
  if (only && *only >= forms.size()) {
    return Fault::error(reason::no_such_form, fmt::format("there is no form {}; the last is {}",
                                                          *only, forms.size() - 1));
  }
  std::vector<FoundForm> found;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (only.value_or(i) != i) continue;
    FormDocument document = document_of(forms[i], title);
    found.push_back({i, std::move(forms[i].form), std::move(document)});
  }
  return found;
}

OrFault<FormDocument> parse_first(const Item& item, const ClassifierOptions& options) {
  auto forms = find_forms(item, options);
  if (auto* fault = std::get_if<Fault>(&forms)) return std::move(*fault);
  return std::move(std::get<std::vector<FoundForm>>(forms).front().document);
}

class FormTask final : public Task {
 public:
  FormTask(const LoadedModels& models, const ClassifierOptions& options)
      : Task(form_kind(), models, options), languages_(own_language_tables()) {
    report_all();
  }

  [[nodiscard]] std::size_t batch_size() const override { return 4; }
  [[nodiscard]] bool gives_forms() const override { return true; }

  void run(Batch& batch) const override {
    std::vector<std::optional<FormDocument>> forms;
    for (Item& item : batch.items) open_forms(item, batch, forms);
    answer(forms, [&](std::size_t i, const FormDocument& form, std::span<Answer> answers) {
      for (std::size_t model = 0; model < answers.size(); ++model) {
        if (!is_asked(model, answers)) answers[model] = {};
      }
      add_predictions(form, answers, batch.records[i]);
    });
  }

 private:
  void open_forms(Item& item, Batch& batch, std::vector<std::optional<FormDocument>>& forms) const {
    auto found = find_forms(item, options());
    if (auto* fault = std::get_if<Fault>(&found)) {
      open<FormDocument>(item, std::move(*fault), batch, forms);
      return;
    }
    const Record of_page = std::move(start_record(item, batch));
    batch.records.pop_back();
    for (auto& [index, form, document] : std::get<std::vector<FoundForm>>(found)) {
      Record& record = batch.records.emplace_back(of_page);
      record.form_index = index;
      record.form = std::move(form);
      if (languages_) document.language = language_of(document, *languages_);
      forms.emplace_back(std::move(document));
    }
    batch.ends.back() = batch.records.size();
  }

  /// A model for one type of form is not asked where another model finds another type.
  [[nodiscard]] bool is_asked(std::size_t model, std::span<const Answer> answers) const {
    const std::string& type = models()[model]->info()->form_type;
    for (std::size_t other = 0; other < answers.size() && !type.empty(); ++other) {
      const auto& labels = models()[other]->info()->labels;
      if (other == model || !answers[other].is_given() || !is_among(type, labels)) continue;
      return models()[other]->predict(answers[other]).label == type;
    }
    return true;
  }

  std::shared_ptr<const Multilingual> languages_;
};

}  // namespace

OrFault<std::vector<FoundForm>> find_forms(const Item& item, const ClassifierOptions& options) {
  if (item.fault) return *item.fault;
  if (item.has_bytes())
    return parse_bytes(item, options,
                       [&](const ItemBytes& page) { return forms_in(page, item.part); });
  if (!item.text().empty()) return Fault::empty(reason::no_forms);
  return item.url.empty() ? Fault::empty(reason::blank) : not_fetched();
}

const ItemKind& form_kind() {
  static const ItemKind kind{
      .kind = Kind::form,
      .argument = Argument::page_file,
      .roles = {{"file", "url", "html"}, {"form_index"}},
      .model_kinds = {Kind::form, Kind::text, Kind::page},
      .make_task = construct<FormTask>,
      .parse = [](const Item& item, const ClassifierOptions& options, const ImageEncoder*) {
        return shared_document(parse_first(item, options));
      }};
  return kind;
}

}  // namespace webkind
