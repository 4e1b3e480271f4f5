#include "train/corpus/extension_fitting.h"

#include "base/files.h"
#include "tasks/text_task.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t texts_for_each_held_out = 10;

TokenLists read_texts(const std::filesystem::path& path, const Reader& reader) {
  TokenLists token_lists;
  EntryReader table(path, {.roles = text_kind().roles});
  for (Entry entry; table.next(entry);) {
    const auto gathered = text_kind().parse(text_kind().item_of(std::move(entry)), {}, nullptr);
    if (const auto* document = std::get_if<0>(&gathered)) {
      token_lists.push_back(reader.read(**document));
    } else if (const auto& fault = std::get<Fault>(gathered); fault.status == Status::error) {
      throw Error(fault.message);
    }
  }
  if (token_lists.empty()) fail_in(path, "there are no texts");
  return token_lists;
}

/// Only the first `own_texts` are held out, since those are what the model will meet.
std::map<Smoothing, double> measure_perplexities(std::span<const Sentence> sentences,
                                                 std::size_t own_texts) {
  std::vector<Sentence> known;
  std::vector<Sentence> held_out;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    const bool is_held_out = i < own_texts && (i + 1) % texts_for_each_held_out == 0;
    (is_held_out ? held_out : known).push_back(sentences[i]);
  }
  if (held_out.empty()) return {};
  const BigramModel model(known);
  std::map<Smoothing, double> perplexities;
  using enum Smoothing;
  for (const Smoothing smoothing : {add_one, good_turing, interpolation, kneser_ney}) {
    perplexities[smoothing] = model.perplexity(held_out, smoothing);
  }
  return perplexities;
}

}  // namespace

FittedExtension fit_extension(const TokenLists& token_lists, const Reader& reader,
                              const TrainingOptions& options) {
  TokenLists further;
  if (!options.extension_texts.empty()) further = read_texts(options.extension_texts, reader);
  std::vector<std::vector<std::string>> texts;
  for (const auto& tokens : token_lists) texts.push_back(tokens->words.strings());
  for (const auto& tokens : further) texts.push_back(tokens->words.strings());
  const std::vector<Sentence> sentences(texts.begin(), texts.end());
  return {
      ExtensionLibrary::of(BigramModel(sentences), options.smoothing, options.extension_threshold),
      measure_perplexities(sentences, token_lists.size())};
}

}  // namespace webkind
