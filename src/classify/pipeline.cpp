#include "classify/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/threads.h"
#include "web/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

bool reads_urls(const Scorer& model) { return model.info()->kind == Kind::url; }

void require_fit(Kind kind, const std::vector<std::shared_ptr<const Scorer>>& models) {
  std::set<std::string> names;
  for (const auto& model : models) {
    const ModelInfo& info = *model->info();
    if (kind != Kind::page && reads_urls(*model) != (kind == Kind::url)) {
      throw UsageError(fmt::format("'{}' is a {} model and cannot classify a {}", info.name,
                                   name_of(info.kind), name_of(kind)));
    }
    if (!names.insert(info.name).second) {
      throw UsageError(
          fmt::format("two models are named '{}'; train one with another --name", info.name));
    }
  }
}

}  // namespace

Pipeline::Pipeline(Kind kind, std::vector<std::shared_ptr<const Scorer>> models,
                   ClassifierOptions options)
    : kind_(kind), models_(std::move(models)), options_(std::move(options)) {
  require_fit(kind, models_);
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

std::vector<Record> Pipeline::classify(std::span<Item> items) const {
  std::vector<Record> records(items.size());
  std::vector<Evidence> evidence(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    records[i].input = describe(items[i], kind_);
    records[i].source = std::move(items[i].source);
    records[i].columns = std::move(items[i].columns);
    auto gathered = gather_evidence(items[i], kind_, options_);
    if (const auto* fault = std::get_if<Fault>(&gathered)) {
      fault->mark(records[i]);
    } else {
      evidence[i] = std::get<Evidence>(std::move(gathered));
    }
  }
  std::vector<std::vector<Scores>> scores;
  scores.reserve(models_.size());
  for (const auto& model : models_) scores.push_back(model->score(evidence));

  for (std::size_t i = 0; i < items.size(); ++i) {
    for (const Helper& helper : helpers_) {
      Scores& of_text = scores[helper.text_model][i];
      const Scores& of_url = scores[helper.url_model][i];
      if (!of_text.empty() && !of_url.empty()) helper.help.apply(of_url, of_text);
    }
    for (std::size_t model = 0; model < models_.size(); ++model) {
      if (!is_reported(model) || scores[model][i].empty()) continue;
      records[i].predictions.push_back(models_[model]->predict(std::move(scores[model][i])));
    }
    if (records[i].status == Status::ok && records[i].predictions.empty()) {
      Fault::empty(reason_for_no_answer()).mark(records[i]);
    }
  }
  return records;
}

std::vector<Record> Pipeline::classify_in_parallel(std::span<Item> items) const {
  std::vector<Record> records(items.size());
  for_each_slice(items.size(), grain(), options_.threads, [&](std::size_t begin, std::size_t end) {
    std::ranges::move(classify(items.subspan(begin, end - begin)),
                      std::span(records).subspan(begin).begin());
  });
  return records;
}

}  // namespace webkind
