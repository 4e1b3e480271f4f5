#include "classify/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "base/strings.h"
#include "base/threads.h"
#include "classify/combiner.h"
#include "classify/component_scoring.h"
#include "classify/explanation.h"
#include "web/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

bool reads_urls(const Scorer& model) { return model.info()->kind == Kind::url; }

bool can_read(Kind model, Kind item) {
  if (model == Kind::url) return item == Kind::url || item == Kind::page;
  return model == Kind::form ? item == Kind::form : item != Kind::url;
}

void require_fit(Kind kind, const std::vector<std::shared_ptr<const Scorer>>& models) {
  std::set<std::string> names;
  for (const auto& model : models) {
    const ModelInfo& info = *model->info();
    if (!can_read(info.kind, kind)) {
      throw UsageError(fmt::format("'{}' is a {} model and cannot classify a {}", info.name,
                                   name_of(info.kind), name_of(kind)));
    }
    if (!names.insert(info.name).second) {
      throw UsageError(
          fmt::format("two models are named '{}'; train one with another --name", info.name));
    }
  }
}

void require_sense(const ClassifierOptions& options) {
  const bool takes_global_weights =
      options.strategy == Strategy::global || options.strategy == Strategy::softmax;
  if (options.global_weights && !takes_global_weights)
    throw UsageError("--global-weights needs --strategy global or softmax");
  if (options.outlier_z && options.strategy == Strategy::whole)
    throw UsageError("--drop-outliers needs --strategy local, global or softmax");
  const auto is_within = [](float value, float least) { return value >= least && value <= 1000; };
  const auto [image, text] = options.global_weights.value_or(GlobalWeights());
  if (!is_within(image, 0) || !is_within(text, 0))
    throw UsageError("--global-weights must be from 0 to 1000");
  if (!is_within(options.outlier_z.value_or(1), 0.5F))
    throw UsageError("--drop-outliers must be from 0.5 to 1000");
}

/// A model that was calibrated on clean texts is too sure of the mixed text of a page.
void soften(Scores& scores) {
  constexpr float exponent = 0.7F;
  float total = 0;
  for (float& score : scores) {
    score = std::pow(score, exponent);
    total += score;
  }
  for (float& score : scores) score /= total;
}

/// Records that wait for their answers, and at the same places what there is to go on.
struct Cases {
  std::vector<Record> records;
  std::vector<Evidence> evidence;

  Record& add(Record record, OrFault<Evidence> gathered) {
    const auto* fault = std::get_if<Fault>(&gathered);
    if (fault != nullptr) fault->mark(record);
    evidence.push_back(fault != nullptr ? Evidence() : std::get<Evidence>(std::move(gathered)));
    return records.emplace_back(std::move(record));
  }
};

void open_cases(Item& item, Kind kind, const ClassifierOptions& options, Cases& cases) {
  Record record{.input = describe(item, kind),
                .source = std::move(item.source),
                .columns = std::move(item.columns)};
  if (kind != Kind::form) {
    cases.add(std::move(record), gather_evidence(item, kind, options));
    return;
  }
  auto forms = gather_forms(item, options);
  if (auto* fault = std::get_if<Fault>(&forms)) {
    cases.add(std::move(record), std::move(*fault));
    return;
  }
  for (FoundForm& found : std::get<std::vector<FoundForm>>(forms)) {
    Record& added = cases.add(record, std::move(found.evidence));
    added.form_index = found.index;
    added.form = std::move(found.form);
  }
}

}  // namespace

Pipeline::Pipeline(Kind kind, std::vector<std::shared_ptr<const Scorer>> models,
                   ClassifierOptions options)
    : kind_(kind), models_(std::move(models)), options_(std::move(options)) {
  require_fit(kind, models_);
  require_sense(options_);
  if (!options_.encoding.empty()) require_charset(options_.encoding);
  for (std::size_t text = 0; text < models_.size(); ++text) {
    for (std::size_t url = 0; url < models_.size(); ++url) {
      if (reads_urls(*models_[text]) || !reads_urls(*models_[url])) continue;
      UrlHelp help(*models_[text], *models_[url]);
      if (help.is_possible()) helpers_.push_back({text, url, std::move(help)});
    }
  }
}

bool Pipeline::is_reported(std::size_t model) const {
  return std::ranges::find(helpers_, model, &Helper::url_model) == helpers_.end();
}

std::vector<std::shared_ptr<const ModelInfo>> Pipeline::reported_models() const {
  std::vector<std::shared_ptr<const ModelInfo>> reported;
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (is_reported(model)) reported.push_back(models_[model]->info());
  }
  return reported;
}

std::size_t Pipeline::grain() const {
  if (kind_ == Kind::url) return 192;
  return kind_ == Kind::text ? 48 : 4;
}

std::string_view Pipeline::reason_for_no_answer() const {
  if (kind_ != Kind::page) return reason::no_words;
  const bool has_only_url_models =
      std::ranges::all_of(models_, [](const auto& model) { return reads_urls(*model); });
  return has_only_url_models ? reason::no_url : reason::no_text;
}

bool Pipeline::is_asked(std::size_t model, const std::vector<Scores>& scores) const {
  const std::string& type = models_[model]->info()->form_type;
  for (std::size_t other = 0; other < models_.size() && !type.empty(); ++other) {
    const auto& labels = models_[other]->info()->labels;
    if (other == model || scores[other].empty() || !is_among(type, labels)) continue;
    return models_[other]->predict(scores[other]).label == type;
  }
  return true;
}

std::vector<DecidingWord> Pipeline::explain(std::size_t model, const Evidence& evidence,
                                            const std::string& label) const {
  std::vector<DecidingWord> words = deciding_words(*models_[model], evidence, label);
  for (const Helper& helper : helpers_) {
    if (helper.text_model != model) continue;
    blend_in(deciding_words(*models_[helper.url_model], evidence, label), UrlHelp::url_share(),
             words);
  }
  keep_weightiest(words);
  return words;
}

void Pipeline::weigh_page(Evidence& evidence, std::vector<Scores>& scores) const {
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (reads_urls(*models_[model])) continue;
    if (models_[model]->info()->kind == Kind::text) soften(scores[model]);
    if (evidence.components.empty()) continue;
    Scores combined = score_components(*models_[model], options_, evidence.components);
    if (options_.strategy != Strategy::whole) scores[model] = std::move(combined);
  }
  for (const Helper& helper : helpers_) {
    Scores& of_text = scores[helper.text_model];
    const Scores& of_url = scores[helper.url_model];
    if (!of_text.empty() && !of_url.empty()) helper.help.apply(of_url, of_text);
  }
}

void Pipeline::answer(Evidence& evidence, std::vector<Scores>& scores, Record& record) const {
  if (kind_ == Kind::page) weigh_page(evidence, scores);
  if (options_.components) record.components = std::move(evidence.components);
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (!is_asked(model, scores)) scores[model].clear();
  }
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (!is_reported(model) || scores[model].empty()) continue;
    Prediction& prediction =
        record.predictions.emplace_back(models_[model]->predict(std::move(scores[model])));
    if (options_.explain) prediction.words = explain(model, evidence, prediction.label);
    if (options_.top > 0) prediction.top = best_labels(prediction, options_.top);
    if (options_.new_classes > 0)
      prediction.new_classes = best_labels(prediction, options_.new_classes, evidence.keywords);
  }
  if (record.status == Status::ok && record.predictions.empty()) {
    Fault::empty(reason_for_no_answer()).mark(record);
  }
}

std::vector<Record> Pipeline::classify(std::span<Item> items) const {
  Cases cases;
  cases.records.reserve(items.size());
  cases.evidence.reserve(items.size());
  for (Item& item : items) open_cases(item, kind_, options_, cases);
  std::vector<std::vector<Scores>> by_model;
  by_model.reserve(models_.size());
  for (const auto& model : models_) by_model.push_back(model->score(cases.evidence));

  std::vector<Scores> scores(models_.size());
  for (std::size_t i = 0; i < cases.records.size(); ++i) {
    for (std::size_t model = 0; model < models_.size(); ++model)
      scores[model] = std::move(by_model[model][i]);
    answer(cases.evidence[i], scores, cases.records[i]);
  }
  return std::move(cases.records);
}

std::vector<Record> Pipeline::classify_in_parallel(std::span<Item> items) const {
  std::map<std::size_t, std::vector<Record>> slices;
  std::mutex mutex;
  for_each_slice(items.size(), grain(), options_.threads, [&](std::size_t begin, std::size_t end) {
    std::vector<Record> slice = classify(items.subspan(begin, end - begin));
    const std::scoped_lock lock(mutex);
    slices[begin] = std::move(slice);
  });
  std::vector<Record> records;
  records.reserve(items.size());
  for (auto& [begin, slice] : slices) std::ranges::move(slice, std::back_inserter(records));
  return records;
}

}  // namespace webkind
