#pragma once

#include <string>
#include <vector>

#include "nn/input.h"
#include "nn/matrix.h"
#include "nn/network.h"
#include "text/word_index.h"
#include "train/labels/taxonomy.h"

namespace webkind {

/// Written forms of some seventy subjects. A form seldom says its subject's name: one for books
/// says "title" and "author". So these stand between the user's names and real forms.
class FormSample {
 public:
  /// `vocabulary` is that of the topic vectors, and must outlive the sample.
  explicit FormSample(const WordIndex& vocabulary);

  /// Gives a weight for each word of the vocabulary, which falls with the number of subjects that
  /// use it.
  [[nodiscard]] std::vector<float> word_weights() const;

  struct Embeddings {
    Matrix of_forms;
    Matrix of_subjects;
  };
  /// Both networks average the topic vectors, `of_forms` with `word_weights`.
  [[nodiscard]] Embeddings embed(const Network& of_names, const Network& of_forms) const;

  /// Gives for each subject the index of the category that has one of its names or a synonym, or
  /// else the number of categories.
  [[nodiscard]] std::vector<std::size_t> categories_of_subjects(const Taxonomy& taxonomy,
                                                                const Network& of_names) const;

 private:
  struct Subject {
    /// Its own name comes first, and those of wider subjects last.
    std::vector<Category> names;
    std::vector<Input> forms;
  };

  const WordIndex* vocabulary_;
  std::vector<Subject> subjects_;
};

}  // namespace webkind
