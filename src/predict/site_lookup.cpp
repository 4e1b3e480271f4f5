#include "predict/site_lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/strings.h"
#include "base/suggestion.h"
#include "features/workspace.h"
#include "lists/watched_lists.h"
#include "model/site_labels.h"
#include "predict/public_resolvers.h"
#include "web/addresses/platforms.h"

namespace webkind {
namespace {

/// Finds a label by its spelling in any letter case, or else as the site category that it names.
std::optional<std::size_t> label_index_in(const ModelInfo& model, std::string_view label) {
  const std::string_view mapped =
      model.is_shipped ? site_label_in(model.name, site_label_named(label)) : "";
  auto found = std::ranges::find(model.labels, label);
  for (const std::string_view name : {label, mapped}) {
    if (found != model.labels.end()) break;
    found = std::ranges::find_if(model.labels,
                                 [&](const auto& each) { return equal_ignoring_case(each, name); });
  }
  if (found == model.labels.end()) return std::nullopt;
  return found - model.labels.begin();
}

/// What was found for a site says nothing of a subdomain that the shipped table knows, or of the
/// sites that it hosts, as "github.io" and "wordpress.com" do.
bool is_outranked(const KnownEntry& found, const Url& url, const KnownSites* shipped) {
  if (found.entry.size() < url.domain().size()) return true;
  const auto hosted = hosted_site(url);
  if (hosted && found.entry.size() <= hosted->platform.size()) return true;
  const auto site = shipped == nullptr ? std::nullopt : shipped->find(url);
  return site && site->entry.size() > found.entry.size();
}

/// Says whether a site category leaves a shipped model's question open, as Education leaves open
/// whether a site is for children.
bool leaves_open(const ModelInfo& model, std::string_view label) {
  const std::string_view category = model.is_shipped ? site_label_named(label) : "";
  return !category.empty() && site_score_in(model.name, category, 1) < later_label_score;
}

/// Says whether a label replaces what the shipped tables say, even if the model has none for it.
bool settles(const ModelInfo& model, std::string_view label) {
  return model.is_shipped && !site_label_named(label).empty() && !leaves_open(model, label);
}

/// A row that counts is sure, even where its score is rounded down or a person has marked it so.
float score_of_entry(const OwnSites::Site& site, const ModelInfo& model) {
  return std::min(std::max(site.score, model.sure_threshold), 1.0F);
}

}  // namespace

SiteKnowledge::SiteKnowledge(const ClassifierOptions& options, const Predictors& models)
    : shipped_(options.use_known ? KnownSites::shipped() : nullptr), warn_(options.on_warning) {
  for (const auto& model : models) {
    models_.push_back(model->info());
    has_categories_ = has_categories_ || role_of(*model->info()) == ModelRole::site_categories;
  }
  for (const auto& given : options.known) {
    const KnownSource source = KnownSource::of(given);
    const auto load = [source, charset = options.encoding, warn = warn_] {
      return std::make_shared<const OwnSites>(source, charset, warn);
    };
    files_.push_back(WatchedLists::open(options, source.path, "known " + source.label, load));
    if (has_categories_) take_own_labels(*files_.back()->current<OwnSites>().front());
  }
  std::ignore = own();
}

bool SiteKnowledge::is_in_use(const std::string& label) const {
  return std::ranges::any_of(
      models_, [&](const auto& model) { return label_index_in(*model, label).has_value(); });
}

bool SiteKnowledge::is_own(const std::string& label) const {
  return std::ranges::any_of(own_labels_,
                             [&](const auto& each) { return equal_ignoring_case(each, label); });
}

// In a table a label of another model, such as Kids, corrects that model. A list makes a category.
void SiteKnowledge::take_own_labels(const OwnSites& sites) {
  const std::vector<std::string> categories(site_labels().begin(), site_labels().end());
  for (const std::string& label : sites.labels()) {
    if (!site_label_named(label).empty() || is_own(label) || (!sites.is_list() && is_in_use(label)))
      continue;
    own_labels_.push_back(label);
    if (const std::string suggestion = did_you_mean(label, categories);
        !suggestion.empty() && warn_)
      warn_(fmt::format("{}: '{}' counts as a label of your own{}", sites.path().string(), label,
                        suggestion));
  }
}

OwnTables SiteKnowledge::own() const {
  OwnTables tables;
  if (files_.empty()) return tables;
  for (const auto& file : files_)
    std::ranges::move(file->current<OwnSites>(), std::back_inserter(tables));
  const std::scoped_lock lock(mutex_);
  for (const auto& sites : tables) {
    if (!is_among(sites, checked_)) warn_of_unused_labels(*sites);
  }
  checked_ = tables;
  return tables;
}

void SiteKnowledge::warn_of_unused_labels(const OwnSites& sites) const {
  std::vector<std::string> unused;
  for (const std::string& label : sites.labels()) {
    if (site_label_named(label).empty() && !is_in_use(label) && !is_own(label))
      unused.push_back(label);
  }
  if (unused.empty() || !warn_) return;
  warn_(sites.path().string() +
        (has_categories_ ? ": these labels are new, and count from the next start or SIGHUP: "
                         : ": no model has these labels, so their sites are left out: ") +
        join(unused, ", "));
}

SiteLookup::SiteLookup(const Predictor& model, std::shared_ptr<const SiteKnowledge> knowledge)
    : Predictor(model.info(), model.label_space()), knowledge_(std::move(knowledge)) {
  if (knowledge_->shipped() != nullptr && info()->is_shipped) {
    for (const std::string_view label : table_labels())
      shipped_labels_.push_back(label_index_in(*info(), label));
  }
  for (std::size_t label = 0; label < info()->labels.size(); ++label)
    priors_.push_back(model.prior(label));
}

std::shared_ptr<const SiteLookup::MappedTables> SiteLookup::own_tables() const {
  OwnTables tables = knowledge_->own();
  const std::scoped_lock lock(mutex_);
  if (own_->tables == tables) return own_;
  MappedTables mapped{std::move(tables)};
  for (const auto& sites : mapped.tables) {
    LabelMap& map = mapped.labels.emplace_back();
    for (const std::string& label : sites->labels())
      map.push_back(leaves_open(*info(), label) ? std::nullopt : label_index_in(*info(), label));
  }
  return own_ = std::make_shared<const MappedTables>(std::move(mapped));
}

void SiteLookup::answer(DocumentBatch& documents, std::span<Answer> answers) const {
  const auto own = own_tables();
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const Url* url = documents[i] == nullptr ? nullptr : documents[i]->url();
    if (url == nullptr || answers[i].is_given() || answer_from_own(*own, *url, answers[i]) ||
        shipped_labels_.empty())
      continue;
    if (const auto& site = documents.known_site(*knowledge_->shipped(), i)) {
      answer_from_shipped(*site, answers[i]);
    } else if (const Url* name = public_resolver_at(*url)) {
      if (const auto resolver = knowledge_->shipped()->find(*name))
        answer_from_shipped(*resolver, answers[i]);
    }
  }
}

// A list gives only one label, so the later lists add theirs to it, and to what a run has found.
bool SiteLookup::answer_from_own(const MappedTables& own, const Url& url, Answer& answer) const {
  bool is_decided = false;
  for (std::size_t table = 0; table < own.tables.size(); ++table) {
    const OwnSites& sites = *own.tables[table];
    auto site = is_decided && !sites.is_list() ? std::nullopt : sites.find(url);
    if (!site || (sites.are_found() && is_outranked(site->known, url, knowledge_->shipped())))
      continue;
    const float score = score_of_entry(*site, *info());
    for (const std::size_t index : site->labels) {
      if (const auto label = own.labels[table][index])
        add_label(*label, answer.is_given() ? later_label_score * score : score, answer);
      is_decided = is_decided || answer.is_given() || settles(*info(), sites.labels()[index]);
    }
    if (answer.is_given() && !answer.known) answer.known = std::move(site->known);
    if (is_decided && !sites.is_list() && !sites.are_found()) break;
  }
  return is_decided;
}

void SiteLookup::answer_from_shipped(const KnownSite& site, Answer& answer) const {
  for (std::size_t i = 0; i < site.profile->labels.size(); ++i) {
    const std::size_t listed = site.profile->labels[i];
    const auto label = shipped_labels_[listed];
    if (!label) continue;
    const float score = site_score_in(info()->name, table_labels()[listed],
                                      static_cast<float>(site.profile->percents[i]) / 100);
    if (score > 0) add_label(*label, score, answer);
  }
  if (!answer.is_given()) return;
  Workspace& workspace = Workspace::of_thread();
  KnownEntry& known =
      answer.known.emplace(workspace.copy_of(site.entry), workspace.string_lists.take());
  site.table->for_each_source(*site.profile, [&](std::string_view source) {
    known.sources.push_back(workspace.copy_of(source));
  });
}

// Where labels exclude each other the first one holds, and the others share what it leaves.
void SiteLookup::add_label(std::size_t label, float score, Answer& answer) const {
  const bool is_first = !answer.is_given();
  if (is_first) answer.scores = Workspace::of_thread().scores.take();
  if (info()->is_multi_label) {
    if (is_first) answer.scores.assign(priors_.size(), 0);
    answer.scores[label] = std::max(answer.scores[label], score);
  } else if (is_first) {
    answer.scores = priors_;
    for (float& each : answer.scores) each *= (1 - score) / std::max(1 - priors_[label], 1e-6F);
    answer.scores[label] = score;
  }
}

}  // namespace webkind
