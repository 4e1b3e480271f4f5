#include "train/labels/prototypes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/kind_traits.h"
#include "model/word_tables.h"
#include "nn/vectors.h"
#include "train/labels/form_sample.h"
#include "train/labels/name_embeddings.h"
#include "webkind/error.h"

// models/recipes/topic_scaling.py fits the scaling to these same steps and numbers.

namespace webkind {
namespace {

constexpr float sharpness_of_self_training = 20;
constexpr float sharpness_of_background = 13;

/// Says how names learn from a sample of items, and which of its topics stand for Other.
struct Fitting {
  /// An item of the sample goes to no category that it is less near to than this.
  float least_cosine = 0;
  /// The mean of a category's items has this weight beside its name, once there are enough of them.
  float weight_of_items = 0;
  float enough_items = 0;
  /// A topic that lies nearer than this to some category is not background.
  float covered_cosine = 0;
  /// Cosine that stands for the topics that the sample lacks, and keeps the background from being
  /// empty.
  float cosine_of_the_rest = 0;
};
constexpr Fitting fitting_to_texts{.least_cosine = 0.25F,
                                   .weight_of_items = 2,
                                   .enough_items = 5,
                                   .covered_cosine = 0.55F,
                                   .cosine_of_the_rest = 0.2F};

// The numbers for forms were fitted on random sets of the sample's own subjects, whose forms were
// held out of it in part or whole. Real forms say less, so Other's bias was then lowered on TEL-8.
constexpr Fitting fitting_to_forms{.least_cosine = 0.35F,
                                   .weight_of_items = 1,
                                   .enough_items = 3,
                                   .covered_cosine = 0.75F,
                                   .cosine_of_the_rest = 0.3F};
/// A form of a related subject that is not named often scores 0.8 to 0.9, so sure starts above
/// that.
constexpr TopicVectors::Scaling scaling_of_forms{15, 0.85F, -2.35F, 0.9F};
/// Weight of the sample's subjects that a category names, where the category itself has 1.
constexpr float weight_of_named_subjects = 1.5F;

/// Siblings are alike, so they share their parent's probability, but only in part.
constexpr float sharing_among_siblings = 0.3F;

/// From the fitted threshold up, 85% of answers are right. On the development sets it takes this
/// score to reach 90%, where a third of the texts fit no category.
constexpr float least_sure_score = 0.8F;
/// Many categories overlap. On IAB's development pages, it takes this score to reach 90%.
constexpr float least_sure_score_of_many = 0.9F;

/// The scaling was fitted on sets of up to some thirty labels. Among hundreds, the many that do not
/// fit would together take most of the probability, unless the logits are spread further.
TopicVectors::Scaling scaling_for(std::size_t labels, TopicVectors::Scaling scaling) {
  const float spread = 1 + (0.19F * std::log(std::max(static_cast<float>(labels) / 30, 1.0F)));
  const float least = spread > 1 ? least_sure_score_of_many : least_sure_score;
  return {spread * scaling.sharpness, spread * scaling.background_share,
          spread * scaling.other_bias, std::max(scaling.sure_threshold, least)};
}

/// Moves each name towards the items of the sample that choose it, which is self-training.
void move_towards_items(const Matrix& sample, const Fitting& fitting, Matrix& names) {
  const Matrix cosines = dot_products(sample, names);
  Matrix sums(names.rows(), names.width());
  std::vector<float> counts(names.rows());
  std::vector<float> shares(names.rows() + 1);
  for (std::size_t text = 0; text < sample.rows(); ++text) {
    std::ranges::copy(cosines[text], shares.begin());
    shares.back() = fitting.least_cosine;
    for (float& share : shares) share *= sharpness_of_self_training;
    softmax(shares);
    for (std::size_t label = 0; label < names.rows(); ++label) {
      counts[label] += shares[label];
      add_scaled(sample[text], shares[label], sums[label]);
    }
  }
  for (std::size_t label = 0; label < names.rows(); ++label) {
    if (dot(names[label], names[label]) == 0) continue;
    add_scaled(sums[label], fitting.weight_of_items / (counts[label] + fitting.enough_items),
               names[label]);
    to_unit_length(names[label]);
  }
}

void store_background(const Matrix& topics, const Matrix& categories, const Fitting& fitting,
                      Tensors& tensors) {
  const Matrix cosines = dot_products(topics, categories);
  std::vector<float> weights(topics.width());
  std::vector<float> biases{sharpness_of_background * fitting.cosine_of_the_rest};
  for (std::size_t topic = 0; topic < topics.rows(); ++topic) {
    if (std::ranges::max(cosines[topic]) >= fitting.covered_cosine) continue;
    for (const float value : topics[topic]) weights.push_back(sharpness_of_background * value);
    biases.push_back(0);
  }
  tensors["network.background.weight"] =
      Tensor::of(std::move(weights), {biases.size(), topics.width()});
  tensors["network.background.bias"] = Tensor::of(std::move(biases));
}

/// Moves each name towards the subjects that it names, and gives the other subjects.
Matrix take_named_subjects(const Matrix& subjects, const std::vector<std::size_t>& categories,
                           Matrix& names) {
  Matrix sums(names.rows(), names.width());
  Matrix others(static_cast<std::size_t>(std::ranges::count(categories, names.rows())),
                names.width());
  for (std::size_t subject = 0, other = 0; subject < subjects.rows(); ++subject) {
    const std::size_t category = categories[subject];
    add_scaled(subjects[subject], 1, category < names.rows() ? sums[category] : others[other++]);
  }
  for (std::size_t label = 0; label < names.rows(); ++label) {
    to_unit_length(sums[label]);
    add_scaled(sums[label], weight_of_named_subjects, names[label]);
    to_unit_length(names[label]);
  }
  return others;
}

/// Without a bias for each label, the root with the most descendants would gather the most
/// probability.
std::vector<float> biases_in_tree(const Taxonomy& taxonomy) {
  std::map<std::string_view, float> children;
  for (const Category& category : taxonomy.categories()) ++children[category.parent];
  std::map<std::string_view, float> by_label;
  std::vector<float> biases;
  for (const Category& category : taxonomy.categories()) {
    const float own = -sharing_among_siblings * std::log1p(children[category.label]);
    biases.push_back(by_label[category.label] = by_label[category.parent] + own);
  }
  return biases;
}

/// Gives no weight to words that are syntax in an address, though a text uses them for computers.
void silence_url_syntax(const WordIndex& vocabulary, Tensors& tensors) {
  std::vector<float> weights(vocabulary.size(), 1);
  for (const char* word :
       {"asp", "aspx", "cgi", "co", "com", "default", "en", "htm", "html", "http", "https", "id",
        "index", "jsp", "net", "org", "page", "php", "www"}) {
    if (const auto row = vocabulary.find(word)) weights[*row] = 0;
  }
  tensors["network.word_weights"] = Tensor::of(std::move(weights));
}

ModelInfo info_of(const Taxonomy& taxonomy, bool has_other) {
  ModelInfo info{.is_tree = taxonomy.is_tree(), .has_other = has_other};
  for (const Category& category : taxonomy.categories()) {
    info.labels.push_back(category.label);
    info.ids.push_back(category.id);
  }
  if (has_other) info.labels.push_back(taxonomy.other());
  if (info.labels.size() < 2) throw UsageError("a forced choice needs at least two categories");
  const bool has_ids = !std::ranges::all_of(info.ids, &std::string::empty);
  info.ids.resize(has_ids ? info.labels.size() : 0);
  return info;
}

}  // namespace

Prototypes::Prototypes(const Taxonomy& taxonomy, Kind kind, bool has_other)
    : info(info_of(taxonomy, has_other)), biases(biases_in_tree(taxonomy)) {
  const TopicVectors vectors = TopicVectors::shipped();
  const std::size_t labels = info.labels.size();
  const TopicVectors::Scaling scaling =
      scaling_for(labels, kind == Kind::form ? scaling_of_forms : vectors.scaling());
  info.sure_threshold = scaling.sure_threshold;
  if (kind == Kind::form) info.form_type = "search";
  sharpness = scaling.sharpness;
  tensors = vectors.network_tensors();
  vocabulary = read_vocabulary(tensors);
  embeddings = Matrix(labels, vectors.dimensions());
  tensors["network.output.weight"] = tensor_of(embeddings);
  tensors["network.output.bias"] = Tensor::of(std::vector<float>(labels));
  const auto load = [&] {
    return load_network(NetworkType::average, tensors, vocabulary.size() + 1, labels);
  };

  const auto of_names = load();
  Matrix names = embeddings_of_names(taxonomy.categories(), *of_names, vocabulary);
  const Fitting& fitting = kind == Kind::form ? fitting_to_forms : fitting_to_texts;
  Matrix topics;
  if (kind == Kind::form) {
    const FormSample sample(vocabulary);
    tensors["network.word_weights"] = Tensor::of(sample.word_weights());
    const auto [forms, subjects] = sample.embed(*of_names, *load());
    move_towards_items(forms, fitting, names);
    topics =
        take_named_subjects(subjects, sample.categories_of_subjects(taxonomy, *of_names), names);
  } else {
    move_towards_items(vectors.sample(), fitting, names);
    topics = vectors.topics();
  }
  for (std::size_t label = 0; label < names.rows(); ++label) {
    set_row(embeddings, label, names[label]);
    if (dot(names[label], names[label]) == 0) unknown.push_back(info.labels[label]);
  }
  if (has_other) {
    biases.push_back(scaling.other_bias);
    store_background(topics, names, fitting, tensors);
    tensors["network.background.share"] = Tensor::of(std::vector{scaling.background_share});
  }
  if (traits_of(kind).is_address) silence_url_syntax(vocabulary, tensors);
  network = load();
}

}  // namespace webkind
