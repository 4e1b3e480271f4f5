#include "crawl/link_ranker.h"

#include <algorithm>

#include "base/strings.h"
#include "combine/page_document.h"
#include "predict/label_choice.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Weight of the linking page's score. Pages link to similar pages, but a link's own words say
/// more.
constexpr double share_of_page = 0.2;
constexpr double share_of_search_words = 0.4;

bool speaks_of_search(const Link& link) {
  const std::string words = fold(link.anchor + ' ' + percent_decode(link.address.target()));
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{
          "search", "find", "query", "lookup", "catalog", "browse", "advanced", "booking", "such",
          "recherch", "busca", "busq", "cerca", "pesquis", "zoek", "szuk", "поиск", "検索", "搜索"},
      [&](std::string_view word) { return contains(words, word); });
}

}  // namespace

LinkRanker::LinkRanker(const std::string& focus, bool finds_forms, const Predictors& page_models,
                       const Predictors& form_models) {
  Predictors models = page_models;
  models.insert(finds_forms ? models.begin() : models.end(), form_models.begin(),
                form_models.end());
  std::vector<std::shared_ptr<const ModelInfo>> infos;
  for (const auto& model : models) infos.push_back(model->info());
  const LabelChoice first = choose_label(focus.empty() ? "search" : focus, infos).front();
  label_ = first.model->labels[first.label];
  seeks_forms_ = first.model->kind == Kind::form;
  for (const auto& model : seeks_forms_ ? form_models : page_models) {
    const auto& labels = model->info()->labels;
    const auto found = std::ranges::find(labels, label_);
    if (found != labels.end())
      models_.push_back({model, static_cast<std::size_t>(found - labels.begin())});
  }
}

bool LinkRanker::is_found(const Record& record) const {
  return std::ranges::find(record.predictions, label_, &Prediction::label) !=
         record.predictions.end();
}

float LinkRanker::score_of(const Record& record) const {
  for (const auto& [model, label] : models_) {
    if (const Prediction* prediction = record.prediction_of(model->info()->name))
      return prediction->scores[label];
  }
  return 0;
}

std::vector<double> LinkRanker::promise(std::span<const Link> links,
                                        std::span<const Record> records) const {
  // A link is read as the page that it leads to, of which only the anchor text is known.
  std::vector<PageDocument> targets(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    targets[i].address = links[i].address;
    targets[i].passages = {{links[i].anchor}};
    // No URL model has the labels of forms, so their own models read the address.
    if (seeks_forms_) targets[i].passages.push_back({percent_decode(links[i].address.target())});
  }
  std::vector<double> sums(links.size());
  std::vector<double> votes(links.size());
  DocumentBatch documents = DocumentBatch::of(targets);
  for (const auto& [model, label] : models_) {
    const std::vector<Answer> answers = model->answer_all(documents);
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (!answers[i].is_given()) continue;
      sums[i] += answers[i].scores[label];
      ++votes[i];
    }
  }
  double of_page = 0;
  for (const Record& record : records) of_page = std::max<double>(of_page, score_of(record));
  for (std::size_t i = 0; i < links.size(); ++i) {
    sums[i] = std::lerp(sums[i] / std::max(votes[i], 1.0), of_page, share_of_page);
    if (seeks_forms_)
      sums[i] = std::lerp(sums[i], speaks_of_search(links[i]) ? 1.0 : 0.0, share_of_search_words);
  }
  return sums;
}

}  // namespace webkind
