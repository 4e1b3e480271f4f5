#include "train/labels/form_sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/strings.h"
#include "features/reader.h"
#include "model/label_paths.h"
#include "nn/vectors.h"
#include "train/labels/name_embeddings.h"

namespace webkind {
namespace {

constexpr auto written_forms = std::to_array<std::string_view>({
#include "train/labels/domain_forms.txt.inc"
    ,
#include "train/labels/subject_forms.txt.inc"
});

/// Real forms have these whatever their subject, in their dates and around their fields.
constexpr std::string_view words_of_any_form =
    "january february march april may june july august september october november december jan feb "
    "mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday "
    "sunday mon tue wed thu fri sat sun am pm noon midnight dd mm yy yyyy advanced all any choose "
    "click contains enter exact find go keyword keywords no none option optional options other "
    "page phrase please preference required results search select sort submit txt word words yes";
constexpr float weight_in_any_form = 0.1F;
/// A word that this many subjects use alike has half the weight.
constexpr float subjects_at_half_weight = 12;

/// Weight of a subject's name in its embedding, where the mean of its forms has 1.
constexpr float weight_of_subject_name = 0.7F;
constexpr float cosine_of_synonyms = 0.8F;
/// Among "Travel" and "Trains", forms for trains go to the name that stands earlier in their list.
constexpr float decay_along_names = 0.99F;

/// As in a real form, the options of a field share the weight of four words.
TextDocument document_of_line(std::string_view line) {
  TextDocument form;
  for (const std::string_view part : split(line, " | ")) {
    for (const std::string_view field : split(part, ", ")) {
      if (field.starts_with('+')) continue;
      const std::size_t end = std::min(field.find_first_of("=~"), field.size());
      form.passages.push_back({field.substr(0, end)});
      const std::string_view options = field.substr(end);
      const auto count = static_cast<float>(std::ranges::count(options, '/') + 1);
      form.passages.push_back({options, std::min(1.0F, 4 / count)});
    }
  }
  return form;
}

std::vector<Category> names_in(std::string_view heading) {
  std::vector<Category> names;
  for (const std::string_view part : split(heading.substr(1, heading.size() - 2), ": ")) {
    for (const std::string_view name : split(part, "; ")) names.push_back({std::string(name)});
  }
  return names;
}

}  // namespace

FormSample::FormSample(const WordIndex& vocabulary) : vocabulary_(&vocabulary) {
  const Vocabulary rows(vocabulary.lines());
  const Preprocessing settings{.steps = {.drop_stop_words = true}, .max_words = 500};
  const auto reader = Reader::make(Kind::text, settings, {});
  for (const std::string_view file : written_forms) {
    for (const std::string_view line : split(file, "\n")) {
      if (line.empty() || line.starts_with('#') || line.starts_with('=')) continue;
      if (line.starts_with('[')) {
        subjects_.push_back({.names = names_in(line)});
        continue;
      }
      const TextDocument form = document_of_line(line);
      if (const auto tokens = reader->read(form); !tokens->is_empty())
        tokens->encode(settings, rows, subjects_.back().forms.emplace_back());
    }
  }
}

std::vector<float> FormSample::word_weights() const {
  // The last row is that of unknown words.
  std::vector<float> sums(vocabulary_->size() + 1);
  std::vector<float> squares(sums.size(), 1e-9F);
  for (const Subject& subject : subjects_) {
    std::map<std::uint32_t, float> counts;
    for (const Input& form : subject.forms) {
      for (const WeightedRow word : form.rows) ++counts[word.row];
    }
    for (const auto [row, count] : counts) {
      sums[row] += count;
      squares[row] += count * count;
    }
  }
  std::vector<float> weights(vocabulary_->size());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    // The inverse Simpson index, in which a subject that uses the word only in passing adds little.
    const float subjects = sums[row] * sums[row] / squares[row];
    weights[row] = 1 / (1 + (subjects / subjects_at_half_weight));
  }
  for (const std::string_view word : split(words_of_any_form, " ")) {
    if (const auto row = vocabulary_->find(word)) weights[*row] = weight_in_any_form;
  }
  return weights;
}

FormSample::Embeddings FormSample::embed(const Network& of_names, const Network& of_forms) const {
  std::vector<Category> own_names;
  std::vector<Input> forms;
  for (const Subject& subject : subjects_) {
    own_names.push_back(subject.names.front());
    forms.insert(forms.end(), subject.forms.begin(), subject.forms.end());
  }
  const Matrix names = embeddings_of_names(own_names, of_names, *vocabulary_);
  Embeddings all{.of_subjects = Matrix(names.rows(), names.width())};
  std::ignore = of_forms.logits_and_embeddings(forms, all.of_forms);
  std::size_t form = 0;
  for (std::size_t subject = 0; subject < subjects_.size(); ++subject) {
    const auto embedding = all.of_subjects[subject];
    for (const std::size_t end = form + subjects_[subject].forms.size(); form < end; ++form)
      add_scaled(all.of_forms[form], 1, embedding);
    to_unit_length(embedding);
    add_scaled(names[subject], weight_of_subject_name, embedding);
    to_unit_length(embedding);
  }
  return all;
}

std::vector<std::size_t> FormSample::categories_of_subjects(const Taxonomy& taxonomy,
                                                            const Network& of_names) const {
  // A description or a parent would draw a name away from its synonyms.
  std::vector<Category> given;
  for (const Category& category : taxonomy.categories())
    given.push_back({std::string(last_name_of(category.label))});
  std::vector<Category> written;
  for (const Subject& subject : subjects_)
    written.insert(written.end(), subject.names.begin(), subject.names.end());
  const Matrix cosines = dot_products(embeddings_of_names(written, of_names, *vocabulary_),
                                      embeddings_of_names(given, of_names, *vocabulary_));
  std::vector<std::size_t> categories;
  std::size_t name = 0;
  for (const Subject& subject : subjects_) {
    std::size_t& category = categories.emplace_back(given.size());
    float best = cosine_of_synonyms;
    for (std::size_t rank = 0; rank < subject.names.size(); ++rank, ++name) {
      const auto nearest = std::ranges::max_element(cosines[name]);
      const float cosine = *nearest * std::pow(decay_along_names, static_cast<float>(rank));
      if (cosine <= best) continue;
      best = cosine;
      category = static_cast<std::size_t>(nearest - cosines[name].begin());
    }
  }
  return categories;
}

}  // namespace webkind
