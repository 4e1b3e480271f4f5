#pragma once

#include "combine/page_combiner.h"
#include "tasks/page_parser.h"
#include "tasks/page_pixels.h"
#include "tasks/task.h"

namespace webkind {

const ItemKind& page_kind();

class PageTask final : public Task {
 public:
  PageTask(const LoadedModels& loaded, const ClassifierOptions& given);

  void run(Batch& batch) const override;
  [[nodiscard]] std::size_t batch_size() const override {
    return image_use() == ImageUse::always ? 1 : 4;
  }
  [[nodiscard]] ImageUse image_use() const override { return page_options_.images; }

  /// Gives the answers for a document that the caller has put together, in a record without
  /// `input`.
  [[nodiscard]] Record classify(PageDocument page) const;

  /// The next two functions serve the training of component weights. The document's components come
  /// with their cues.
  [[nodiscard]] OrFault<PageDocument> parse_with_cues(const Item& item) const;
  [[nodiscard]] const PageCombiner& combiner() const { return combiner_; }

 private:
  [[nodiscard]] std::vector<std::vector<Answer>> answers_by_model(
      std::vector<const Document*> documents) const override;
  [[nodiscard]] std::vector<DecidingWord> explain(std::size_t model, const Document& document,
                                                  const std::string& label) const override;
  /// Gives a page that cannot be read the labels that the user has given its address.
  void add_own_labels(const Item& item, Record& record) const;
  /// Detects the page's language, and copies its main text into the record.
  void describe(PageDocument& page, Record& record) const;
  void conclude(const PageDocument& page, std::span<Answer> answers, Record& record,
                PageParts* parts) const;

  PageOptions page_options_;
  bool has_learned_weights_;
  /// By model, whether it reads a page's excerpt.
  std::vector<bool> reads_excerpt_;
  PageParser parser_;
  PagePixels pixels_;
  PageCombiner combiner_;
  std::shared_ptr<const Multilingual> languages_;
  std::string_view reason_for_no_answer_;
};

}  // namespace webkind
