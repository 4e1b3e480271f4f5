#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "help.h"

namespace webkind::command {
namespace {

struct Group {
  std::string_view title;
  /// Each flag stands between spaces, without its dashes.
  std::string_view flags;
};

constexpr auto groups = std::to_array<Group>({
    {"Input",
     " input input-format column sheet encoding kind label-separator group-by shard list no-url "
     "without "},
    {"Models", " model labels no-other known no-known folds "},
    {"Output",
     " output format name card keep where only min-score explain top text components new-classes "
     "tag "
     "unique to-label warc timezone anonymise "},
    {"Filtering", " match threshold allow deny from-table "},
    {"Where to crawl",
     " order focus find-forms scope depth max-pages max-hosts max-pages-per-host max-time "
     "no-sitemaps "},
    {"Serving",
     " host port token token-file allow-origin max-body max-batch max-in-flight max-connections "
     "grace "},
    {"Fetching",
     " fetch allow-fetch store delay timeout retries max-bytes connections proxy user-agent "
     "allow-private "},
    {"Training",
     " arch multi-label balance prevalence sure-accuracy validation-share no-refit seed "
     "share-vectors "},
    {"What the model reads",
     " multilingual address style markup page-title form-type max-words split-words "
     "drop-stop-words lemmatise stem correct-spelling "},
    {"The linear part", " hash-bits shortest-ngram longest-ngram "},
    {"The network",
     " vectors tune-vectors characters vocabulary-size width epochs batch-size learning-rate "
     "dropout pretrain "},
    {"Feature extension", " extension-rounds extension-threshold smoothing extension-texts "},
    {"Images", " images encoder beams "},
    {"Combining a page's parts",
     " strategy weighting global-weights drop-outliers weights from-keywords "},
    {"Running", " threads quiet "},
});

/// A verb still accepts these, since programs may pass them.
bool is_ignored(const std::string& verb, const std::string& flag) {
  if (verb == "crawl") return flag == "--input-format" || flag == "--column" || flag == "--sheet";
  return verb == "eval" && flag == "--name";
}

std::vector<std::string> examples_of(const std::string& verb) {
  static const std::map<std::string_view, std::vector<std::string>> examples{
      {"url",
       {"youtube.com khanacademy.org", "--input sites.csv --keep all --output sorted.xlsx",
        "--from-table --match Adult,Gambling --format rpz > blocked.rpz"}},
      {"text",
       {"'The striker scored twice in the cup final'", "--input posts.jsonl --labels topics.txt"}},
      {"page",
       {"saved.html --explain", "crawl.warc.gz --only Sports --text",
        "--input sites.csv --fetch --labels trades.csv --output sorted.xlsx"}},
      {"forms", {"login.html", "pages/ --only search --unique --format csv"}},
      {"image", {"photo.jpg", "photos/ --model image-news"}},
      {"annotate",
       {"shards/ --output labelled/",
        "shards/ --output science/ --only 'Science & Technology' --shard 0/10"}},
      {"crawl",
       {"example.org --store site.db --max-pages 200",
        "example.org --store forms.db --find-forms"}},
      {"report", {"site.db --output report.html", "day.jsonl --anonymise --output day.html"}},
      {"squid", {"--match Adult,Gambling,Anonymizers", "--allow allowed.txt --deny denied.txt"}},
      {"serve", {"--port 8080", "--host 0.0.0.0 --token-file token.txt"}},
      {"train",
       {"labelled.csv --output mine.safetensors",
        "labelled.csv --labels trades.csv --output trades.safetensors",
        "tagged.csv --multi-label --output tags.safetensors"}},
      {"eval", {"test.csv --model mine.safetensors", "labelled.csv --folds 5"}},
      {"models", {"", "site-categories"}},
      {"completion",
       {"bash > ~/.local/share/bash-completion/completions/webkind",
        "fish > ~/.config/fish/completions/webkind.fish"}},
      {"manual", {"| man -l -"}}};
  std::vector<std::string> lines = examples.at(verb);
  for (std::string& line : lines) line.insert(0, "webkind " + verb + (line.empty() ? "" : " "));
  return lines;
}

}  // namespace

VerbHelp arranged(VerbHelp verb) {
  verb.examples = examples_of(verb.name);
  std::erase_if(verb.flags,
                [&](const FlagHelp& flag) { return is_ignored(verb.name, flag.names.front()); });
  std::vector<FlagHelp> sorted;
  for (const auto& [title, names] : groups) {
    std::map<std::size_t, FlagHelp> by_place;
    for (FlagHelp& flag : verb.flags) {
      const std::size_t place = names.find(' ' + flag.names.front().substr(2) + ' ');
      if (place == std::string_view::npos) continue;
      flag.group = title;
      by_place.emplace(place, flag);
    }
    for (auto& [place, flag] : by_place) sorted.push_back(std::move(flag));
  }
  for (FlagHelp& flag : verb.flags) {
    if (!flag.group.empty()) continue;
    flag.group = "Others";
    sorted.push_back(std::move(flag));
  }
  verb.flags = std::move(sorted);
  return verb;
}

}  // namespace webkind::command
