#include "predict/label_choice.h"

#include "support/support.h"

namespace webkind {
namespace {

ModelInfos three_models() {
  const auto model = [](const char* name, bool is_shipped, Strings labels) {
    return std::make_shared<const ModelInfo>(
        ModelInfo{.name = name, .labels = std::move(labels), .is_shipped = is_shipped});
  };
  return {model("mine", false, {"Games", "Food, Drink"}),
          model("url-topics", true, {"Games", "News"}),
          model("site-categories", true, {"Games", "News", "Chat"})};
}

Strings chosen(const Strings& names, const ModelInfos& models) {
  Strings spellings;
  for (const auto& [model, label] : choose_labels(names, models))
    spellings.push_back(model->name + ':' + model->labels[label]);
  return spellings;
}

TEST(LabelChoice, ABareLabelIsThatOfTheFirstModelThatHasIt) {
  EXPECT_THAT(
      chosen({"Games", "News", "Chat", "url-topics:Games", "Food", " Drink"}, three_models()),
      ElementsAre("mine:Games", "url-topics:News", "site-categories:Chat", "url-topics:Games",
                  "mine:Food, Drink"));
  EXPECT_THAT(error_of([] { chosen({"Gmes"}, three_models()); }),
              HasSubstr("did you mean 'Games'?"));
}

TEST(LabelChoice, AFilterLooksInTheShippedSiteCategoriesFirst) {
  EXPECT_THAT(chosen({"Games", "Food, Drink"}, in_filter_order(three_models())),
              ElementsAre("site-categories:Games", "mine:Food, Drink"));
  ModelInfos with_namesake = three_models();
  with_namesake.back() =
      std::make_shared<const ModelInfo>(ModelInfo{.name = "site-categories", .labels = {"Games"}});
  EXPECT_THAT(chosen({"Games"}, in_filter_order(with_namesake)), ElementsAre("mine:Games"));
}

}  // namespace
}  // namespace webkind
