#include "predict/trained_predictor.h"

#include <algorithm>

#include "model/word_tables.h"
#include "predict/explanation.h"

namespace webkind {

TrainedPredictor::TrainedPredictor(const Archive& archive, const Description& description)
    : Predictor(std::make_shared<const ModelInfo>(description.info),
                LabelSpace::of(description.info, description.is_sharpened)),
      reader_(Reader::make(info()->kind, description.preprocessing,
                           WordTables::read(archive.tensors, description.preprocessing))),
      label_shares_(require<float>(archive.tensors, "label_shares", {info()->labels.size()})) {
  const Preprocessing& preprocessing = description.preprocessing;
  const std::size_t classes = info()->labels.size();
  if (preprocessing.hash_bits > 0) {
    linear_.emplace(archive.tensors, std::size_t{1} << preprocessing.hash_bits, classes,
                    label_space().is_exclusive);
  }
  if (description.network != NetworkType::none) {
    if (reads_words(description.network)) vocabulary_ = Vocabulary::of(archive.tensors);
    network_ = load_network(description.network, archive.tensors,
                            table_rows(preprocessing, vocabulary_->size()), classes);
  }
  if (description.network == NetworkType::average)
    novelty_ = Novelty::read(archive.tensors, classes);
  if (archive.metadata.contains("remembers_rows"))
    own_labels_ = OwnLabels::read(archive.tensors, *info());
  prior_shift_.resize(classes);
  if (archive.tensors.contains("prior_shift"))
    std::ranges::copy(require<float>(archive.tensors, "prior_shift", {classes}).values<float>(),
                      prior_shift_.begin());
  const auto mix = require<float>(archive.tensors, "mix", {2}).values<float>();
  mix_ = {mix[0], mix[1]};
}

void TrainedPredictor::store_calibration(Mix mix, std::vector<float> label_shares,
                                         Tensors& tensors) {
  tensors["mix"] = Tensor::of(std::vector{mix.linear, mix.network});
  tensors["label_shares"] = Tensor::of(std::move(label_shares));
}

bool TrainedPredictor::knows(const Input& input) const {
  // Any host has a suffix and a shape, which is little, but not nothing.
  return info()->kind == Kind::url || (network_ && input.familiarity > 0) ||
         (linear_ && linear_->knows(input));
}

void TrainedPredictor::answer(DocumentBatch& documents, std::span<Answer> answers) const {
  Workspace& workspace = Workspace::of_thread();
  workspace.indices.clear();
  for (std::size_t i = 0; i < documents.size(); ++i) {
    if (documents[i] != nullptr && !answers[i].is_given()) workspace.indices.push_back(i);
  }
  // Scoring drops the documents that have no words, and those may have been labelled too.
  const auto open = own_labels_ ? workspace.indices : std::vector<std::size_t>();
  documents.read(*reader_, workspace.indices, workspace.tokens);
  if (caution_ != nullptr) drop_other_languages(workspace, answers);
  score(workspace, documents, answers);
  for (std::size_t i = 0; caution_ != nullptr && i < workspace.indices.size(); ++i) {
    const std::size_t index = workspace.indices[i];
    caution_->judge(Caution::grounds_of(*documents[index], workspace.tokens[i]->language),
                    answers[index]);
  }
  if (!own_labels_) return;
  for (const std::size_t i : open) own_labels_->apply(*documents[i], answers[i]);
}

std::vector<DecidingWord> TrainedPredictor::explain(const Document& document,
                                                    std::size_t label) const {
  const auto tokens = reader_->read(document);
  if (tokens->words.empty()) return {};
  if (network_) {
    Input input;
    tokens->encode(reader_->preprocessing(), *vocabulary_, input);
    const auto attention = network_->attention(input);
    if (!attention.empty()) return explain_by_attention(*tokens, attention);
  }
  Workspace& workspace = Workspace::of_thread();
  return explain_by_leaving_out(*tokens, [&](const Tokens& each) {
    DocumentBatch alone({&document});
    Answer of_rest;
    workspace.indices = {0};
    workspace.tokens = {&each};
    score(workspace, alone, std::span(&of_rest, 1));
    return log_odds(of_rest.scores, label, info()->labels.size());
  });
}

void TrainedPredictor::drop_other_languages(Workspace& workspace, std::span<Answer> answers) const {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < workspace.tokens.size(); ++i) {
    const Tokens* tokens = workspace.tokens[i];
    if (caution_->answers_in(tokens->language)) {
      workspace.tokens[kept] = tokens;
      workspace.indices[kept++] = workspace.indices[i];
    } else if (is_foreign_language(tokens->language) && !tokens->is_empty()) {
      answers[workspace.indices[i]].is_withheld = true;
    }
  }
  workspace.tokens.resize(kept);
  workspace.indices.resize(kept);
}

std::span<const Input> TrainedPredictor::encode(Workspace& workspace, DocumentBatch& batch) const {
  std::vector<const Tokens*>& tokens = workspace.tokens;
  std::vector<Input>& inputs = workspace.inputs;
  inputs.resize(std::max(inputs.size(), tokens.size()));
  std::size_t kept = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i]->is_empty()) continue;
    batch.encode(workspace.indices[i], *tokens[i], reader_->preprocessing(), *vocabulary_,
                 inputs[kept]);
    if (!knows(inputs[kept])) continue;
    tokens[kept] = tokens[i];
    workspace.indices[kept++] = workspace.indices[i];
  }
  tokens.resize(kept);
  workspace.indices.resize(kept);
  return std::span(inputs).first(kept);
}

void TrainedPredictor::score(Workspace& workspace, DocumentBatch& batch,
                             std::span<Answer> answers) const {
  const std::span inputs = encode(workspace, batch);
  if (inputs.empty()) return;
  const std::size_t classes = info()->labels.size();
  const Matrix linear = linear_ ? linear_->logits(inputs) : Matrix(inputs.size(), classes);
  Matrix none;
  Matrix& embeddings = network_ ? batch.embeddings(*network_, workspace.tokens) : none;
  const Matrix network = network_ ? network_->logits_and_embeddings(inputs, embeddings)
                                  : Matrix(inputs.size(), classes);
  const bool gives_embeddings = network_ && info()->architecture == labels_architecture;
  const auto grounds_at = [&](std::size_t i) {
    return Caution::grounds_of(*batch[workspace.indices[i]], workspace.tokens[i]->language);
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Answer& given = answers[workspace.indices[i]];
    Scores& mixed = given.scores = workspace.scores.take();
    mixed.resize(classes);
    const float network_weight = mix_.network * inputs[i].familiarity;
    const float sharpness = caution_ == nullptr ? 1 : caution_->sharpness(grounds_at(i));
    for (std::size_t label = 0; label < classes; ++label) {
      mixed[label] = sharpness * ((mix_.linear * linear[i][label]) +
                                  (network_weight * network[i][label]) + prior_shift_[label]);
    }
    label_space().normalise(mixed);
    if (gives_embeddings) given.embedding.assign(embeddings[i].begin(), embeddings[i].end());
    if (novelty_)
      given.is_novel = novelty_->is_novel(
          embeddings[i], {label_space().choose(mixed, 0).label, inputs[i].length()});
  }
}

}  // namespace webkind
