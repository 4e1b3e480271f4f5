#include <cmath>

#include "features/reader.h"
#include "nn/linear_part.h"
#include "support/support.h"
#include "train/corpus/corpus.h"
#include "train/learners/linear_learner.h"

namespace webkind {
namespace {

struct Variant {
  std::string architecture;
  bool has_characters = false;
};

/// Trains briefly, so that no weight is at its first value, on inputs of many lengths.
class Parity : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override {
    Scratch scratch;
    const DataOptions data = data_at(scratch.write("hosts.csv", labelled_hosts(120)));
    const Dataset dataset = load_dataset(data);
    corpus_ = build_corpus(dataset, dataset.all(), data,
                           {.architecture = GetParam().architecture,
                            .correct_spelling = false,
                            .characters = GetParam().has_characters,
                            .batch_size = 8,
                            .vocabulary_size = 3000,
                            .width = 21});
    corpus_.examples.front().input = {.rows = {{0}}, .word_ends = {1}};
  }

  [[nodiscard]] const Corpus& corpus() const { return corpus_; }

 private:
  Corpus corpus_;
};

TEST_P(Parity, OurKernelsGiveTheLearnersLogits) {
  Selection examples;
  std::vector<Input> inputs;
  for (const Example& example : corpus().examples) {
    examples.push_back(&example);
    inputs.push_back(example.input);
  }
  const Settings& settings = corpus().settings;
  const bool is_linear = settings.network.type == NetworkType::none;
  const auto learner =
      is_linear ? make_linear_learner({examples, settings.preprocessing.hash_bits, 3})
                : make_network_learner({settings.network, &corpus().embeddings, examples, 3});
  for (int epoch = 0; epoch < 3; ++epoch) learner->train_epoch([](double) {});
  Tensors tensors;
  learner->store(tensors);
  const Matrix ours =
      is_linear
          ? LinearPart(tensors, std::size_t{1} << settings.preprocessing.hash_bits, 3)
                .logits(inputs)
          : load_network(
                settings.network.type, tensors,
                table_rows(settings.preprocessing, corpus().embeddings.vectors.words.size()), 3)
                ->logits(inputs);

  const Matrix theirs = learner->logits(examples);
  float largest = 0;
  float largest_gap = 0;
  for (std::size_t row = 0; row < theirs.rows(); ++row) {
    for (std::size_t label = 0; label < 3; ++label) {
      largest = std::max(largest, std::abs(theirs[row][label]));
      largest_gap = std::max(largest_gap, std::abs(theirs[row][label] - ours[row][label]));
    }
  }
  EXPECT_GT(largest, 0.5);
  // Rounding the tables to 8 bits is all that may differ. A word's n-grams all round alike.
  EXPECT_LT(largest_gap, (is_linear ? 0.02 : 0.01) * largest);
}

INSTANTIATE_TEST_SUITE_P(Architectures, Parity,
                         testing::Values(Variant{"linear"}, Variant{"average"}, Variant{"pooled"},
                                         Variant{"pooled", true}, Variant{"cnn"}, Variant{"gru"},
                                         Variant{"bigru", true}, Variant{"cnn-bigru"},
                                         Variant{"cnn-bigru", true}, Variant{"bilstm-attention"},
                                         Variant{"bilstm-attention", true}, Variant{"bilstm-mean"},
                                         Variant{"bilstm-max"}),
                         [](const auto& variant) {
                           std::string name = variant.param.architecture;
                           std::erase(name, '-');
                           return name + (variant.param.has_characters ? "_characters" : "");
                         });

}  // namespace
}  // namespace webkind
