#include "predict/cascade.h"
#include "predict/trained_predictor.h"
#include "support/support.h"
#include "tasks/models.h"

namespace webkind {
namespace {

std::shared_ptr<const TrainedPredictor> shipped(const std::string& name) {
  return std::dynamic_pointer_cast<const TrainedPredictor>(load_model(name));
}

/// Gives its first label to one host, and knows no other.
class OneHost final : public Predictor {
 public:
  explicit OneHost(std::shared_ptr<const ModelInfo> info) : Predictor(std::move(info)) {}

  void answer(DocumentBatch& documents, std::span<Answer> answers) const override {
    for (std::size_t i = 0; i < documents.size(); ++i) {
      if (documents[i]->url()->host() == "tax-law.example") answers[i].scores = {1, 0};
    }
  }
};

TEST(Cascade, AsksEachPredictorOnlyWhatTheEarlierOnesLeftOpen) {
  const auto model = std::dynamic_pointer_cast<const Predictor>(load_model("url-kids"));
  const Cascade cascade({std::make_shared<OneHost>(model->info()), model});
  const std::vector urls{UrlDocument(url_from("tax-law.example")),
                         UrlDocument(url_from("tax-lawyers.example"))};
  DocumentBatch documents = DocumentBatch::of(urls);
  const auto alone = model->answer_all(documents);
  const auto answers = cascade.answer_all(documents);
  EXPECT_EQ(model->predict(alone[0]).label, "Other");
  EXPECT_EQ(cascade.predict(answers[0]).label, "Kids");
  EXPECT_EQ(answers[1].scores, alone[1].scores);
}

TEST(DocumentBatch, ReadsADocumentOnceForModelsThatReadAlike) {
  const auto topics = shipped("web-topics");
  const auto formats = shipped("web-formats");
  const auto fields = shipped("field-role");
  std::vector<TextDocument> texts(1);
  texts[0].passages = {{"Fresh bread"}};
  DocumentBatch documents = DocumentBatch::of(texts);
  const auto tokens_by = [&](const auto& model) {
    std::vector<const Tokens*> tokens;
    documents.read(model->reader(), std::array<std::size_t, 1>{}, tokens);
    return tokens.at(0);
  };
  EXPECT_THAT(tokens_by(topics)->words.strings(), ElementsAre("fresh", "bread"));
  EXPECT_EQ(tokens_by(topics), tokens_by(formats));
  EXPECT_TRUE(tokens_by(fields)->is_empty());
}

TEST(LabelSpace, ScoresAddUpToOneOnlyWhereLabelsExcludeEachOther) {
  std::vector<float> exclusive{0, 0, 0, 0};
  std::vector<float> independent = exclusive;
  LabelSpace().normalise(exclusive);
  LabelSpace{.is_exclusive = false}.normalise(independent);
  EXPECT_THAT(exclusive, testing::Each(testing::FloatNear(0.25F, 1e-5F)));
  EXPECT_THAT(independent, testing::Each(0.5F));
}

TEST(LabelSpace, ATreeAnswersAtTheDeepestLevelThatIsSure) {
  // The labels are News, Sports, Sports > Golf and Sports > Tennis.
  const LabelSpace tree{.parents = {std::nullopt, std::nullopt, 1, 1}};
  const std::vector split{0.375F, 0.0F, 0.25F, 0.375F};
  EXPECT_EQ(tree.choose(split, 0.6F).label, 1);
  EXPECT_EQ(tree.choose(split, 0.6F).score, 0.625F);
  EXPECT_EQ(tree.choose(std::vector{0.1F, 0.1F, 0.1F, 0.7F}, 0.6F).label, 3);
}

}  // namespace
}  // namespace webkind
