#include "predict/url_student.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "base/strings.h"
#include "features/url_reader.h"
#include "features/workspace.h"
#include "model/catalogue.h"
#include "model/multilingual.h"
#include "predict/explanation.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Puts the English glosses in the place of each word beyond ASCII that has any. Eight bytes hold
/// too little of such a word, and few addresses have one, so the glossary is loaded only for these.
std::string glossed(std::string_view text) {
  static const auto tables = Multilingual::shipped();
  std::string result;
  std::size_t done = 0;
  Tokenizer runs(text);
  for (auto run = runs.next(); !run.empty(); run = runs.next()) {
    std::vector<std::string_view> glosses;
    if (!is_ascii(run)) tables->glossary.gloss_run(run, glosses);
    if (glosses.empty()) continue;
    const auto start = static_cast<std::size_t>(run.data() - text.data());
    result += fmt::format("{}{}", text.substr(done, start - done), fmt::join(glosses, "-"));
    done = start + run.size();
  }
  return result.append(text.substr(done));
}

bool add_url_text(std::string_view text, bool reads_path, NgramTexts& texts) {
  if (!reads_path) text = text.substr(0, text.find('/') + 1);
  std::string buffer;
  if (!is_ascii(text)) {
    text = buffer = glossed(text);
  } else if (std::ranges::none_of(text, is_letter)) {
    return false;
  }
  texts.add(text, text.find('/'));
  return true;
}

/// Only an explanation needs the words of an address, so no other run loads their dictionary.
const Reader& reader_of_words() {
  constexpr std::size_t most_words = 30;
  static const auto reader = Reader::make(
      Kind::url, {.steps = {.split_words = true}, .max_words = most_words, .hash_bits = 1},
      {.dictionary = read_dictionary(shipped_table(shipped_vectors_name).tensors)});
  return *reader;
}

}  // namespace

bool add_url(const Url& url, bool reads_path, NgramTexts& texts) {
  thread_local std::string text;
  write_url_text(url, text);
  return add_url_text(text, reads_path, texts);
}

UrlStudent::UrlStudent(const Archive& archive, ModelInfo info)
    : Predictor(std::make_shared<const ModelInfo>(std::move(info))),
      network_(archive.tensors, this->info()->labels.size()),
      priors_(require<float>(archive.tensors, "priors", {this->info()->labels.size()})),
      reads_path_(archive.metadata.contains("reads_path")) {}

void UrlStudent::store(const Predictor& teacher, bool reads_path, Archive& archive) {
  std::vector<float> priors(teacher.info()->labels.size());
  for (std::size_t label = 0; label < priors.size(); ++label) priors[label] = teacher.prior(label);
  ModelInfo info = *teacher.info();
  info.architecture = architecture;
  write_classifier_info(info, archive);
  archive.tensors["priors"] = Tensor::of(std::move(priors));
  if (reads_path) archive.metadata["reads_path"] = "true";
  archive.metadata["format_version"] = "4";
}

void UrlStudent::answer(DocumentBatch& documents, std::span<Answer> answers) const {
  Workspace& workspace = Workspace::of_thread();
  thread_local NgramTexts texts;
  texts.clear();
  workspace.indices.clear();
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const Url* url = documents[i] == nullptr ? nullptr : documents[i]->url();
    if (url != nullptr && !answers[i].is_given() && add_url(*url, reads_path_, texts))
      workspace.indices.push_back(i);
  }
  const Matrix& logits = network_.logits(texts);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    Scores& scores = answers[workspace.indices[i]].scores = workspace.scores.take();
    scores.assign(logits[i].begin(), logits[i].end());
    softmax(scores);
  }
}

std::vector<DecidingWord> UrlStudent::explain(const Document& document, std::size_t label) const {
  const auto tokens = reader_of_words().read(document);
  if (tokens->is_empty()) return {};
  return explain_by_leaving_out(*tokens, [&](const Tokens& each) {
    NgramTexts texts;
    Scores scores;
    if (add_url_text(url_text_of(each), reads_path_, texts)) {
      const std::span logits = network_.logits(texts)[0];
      scores.assign(logits.begin(), logits.end());
      softmax(scores);
    }
    return log_odds(scores, label, info()->labels.size());
  });
}

}  // namespace webkind
