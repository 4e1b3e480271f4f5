#pragma once

#include <map>

#include "base/random.h"
#include "output/record_writer.h"

namespace webkind {

/// Picks the items whose labels would teach the first model most: those that it doubts, spread over
/// all that the input holds. Of a long input it considers an even sample, so memory stays bounded.
class LabellingPicker final : public Sink {
 public:
  /// `task` and `writer` must outlive it.
  LabellingPicker(const Task& task, std::size_t count, RecordWriter& writer);

  Delivery prepare(const Batch& batch) override;

  /// Writes the picks in the order of the input, each with what `train` needs and an empty label.
  void write_picks();

 private:
  struct Candidate {
    Record record;
    /// At unit length. Items that the model sees as alike have similar embeddings.
    std::vector<float> embedding;
    float doubt = 0;
    std::size_t number = 0;
  };

  [[nodiscard]] std::optional<Candidate> candidate_of(const Item& item, const Record& record) const;
  void consider(Candidate candidate);
  std::vector<std::size_t> pick();

  const Task* task_;
  std::size_t count_;
  RecordWriter* writer_;
  std::vector<Candidate> sample_;
  std::size_t seen_ = 0;
  Random random_{1};
};

}  // namespace webkind
