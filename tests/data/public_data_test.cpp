#include <ranges>

#include "base/strings.h"
#include "formats/entries/entries.h"
#include "formats/json/json.h"
#include "model/vector_files.h"
#include "support/pages.h"
#include "support/support.h"
#include "tasks/form_task.h"
#include "tasks/found_forms.h"
#include "web/content/page.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

Evaluation score(const std::string& model, const std::string& set) {
  DataOptions data = data_at(path_in_environment("WEBKIND_DATA") / set);
  data.label_separator = ",";
  data.reading.use_url = false;
  data.reading.use_known = false;
  return evaluate(data, {Model::load(model)}).at(0);
}

TEST_F(PublicData, UrlTopicsKeepsItsAccuracyAndCalibration) {
  const Evaluation evaluation = score("url-topics", "urls/topics/test.tsv");
  EXPECT_GE(evaluation.accuracy, 0.62);
  EXPECT_LE(evaluation.calibration_error, 0.03);
}

TEST_F(PublicData, UrlKidsKeepsItsAuc) {
  EXPECT_GE(score("url-kids", "urls/kids/test.tsv").auc, 0.845);
  EXPECT_GE(score("url-kids", "urls/kids-2023.tsv").auc, 0.81);
}

TEST_F(PublicData, SiteCategoriesKeepsItsAccuracyAndSparesSitesThatHelp) {
  DataOptions vendor = data_at(folder() / "sites/vendor-2021.tsv");
  vendor.label_separator = ",";
  const Model model = Model::load("site-categories");
  EXPECT_GE(evaluate(vendor, {model}).at(0).accuracy, 0.59);
  RecordReader harmless = UrlClassifier({model}, {.filter = {.match = {"Adult", "Gambling"}}})
                              .read({.files = {folder() / "sites/must-not-block.tsv"}});
  std::size_t sites = 0;
  std::size_t blocked = 0;
  for (std::vector<Record> records; !(records = harmless.next()).empty(); sites += records.size())
    blocked += std::ranges::count_if(
        records, [](const Record& each) { return each.decision.value_or(Decision()).matches; });
  EXPECT_GT(sites, 3000);
  EXPECT_LE(blocked, sites * 3 / 1000);
}

TEST_F(PublicData, SitesThatNoTableKnowsKeepTheirAccuracyFromTheirPages) {
  RecordReader sites = SiteClassifier({}, {.use_known = false})
                           .read({.files = {folder() / "homes/vendor.jsonl"}, .keep = {"label"}});
  double count = 0;
  double right = 0;
  for (std::vector<Record> records; !(records = sites.next()).empty();) {
    for (const Record& record : records) {
      ++count;
      if (is_among(record.predictions.at(0).label, split(record.columns.at(0).value, ","))) ++right;
    }
  }
  EXPECT_GT(count, 1300);
  EXPECT_GE(right / count, 0.6);
}

TEST_F(PublicData, NamesAloneKeepTheirAccuracy) {
  DataOptions topics = data_at(folder() / "webtext/organizer/test.jsonl");
  topics.columns = {{"label", "topic"}};
  EXPECT_GE(evaluate(topics, {Model::from_labels(WEBKIND_SOURCE "/bench/measure/topic_lines.tsv")})
                .at(0)
                .accuracy,
            0.65);
}

TEST_F(PublicData, TextTopicsKeepsItsAccuracy) {
  EXPECT_GE(score("text-topics", "pages/home/index.tsv").accuracy, 0.72);
  DataOptions home = data_at(folder() / "pages/home/index.tsv");
  home.label_separator = ",";
  const Evaluation helped =
      evaluate(home, {Model::load("text-topics"), Model::load("url-topics")}).at(0);
  EXPECT_GE(helped.accuracy, 0.75);
  EXPECT_GE(helped.sure_accuracy, 0.88);
}

TEST_F(PublicData, TheModelsForCorporaKeepTheirAccuracy) {
  for (const auto& [model, table, label, least] :
       {std::tuple{"web-topics", "webtext/organizer/test.jsonl", "topic", 0.78},
        {"web-formats", "webtext/organizer/test.jsonl", "format", 0.70},
        {"page-type", "page-types/test.tsv", "label", 0.84}}) {
    DataOptions data = data_at(folder() / table);
    data.columns = {{"label", label}};
    data.reading.encoding = "utf-8";
    EXPECT_GE(evaluate(data, {Model::load(model)}).at(0).accuracy, least) << model;
  }
}

TEST_F(PublicData, TextNewsKeepsItsAccuracy) {
  EXPECT_GE(score("text-news", "text/bbc/test.jsonl").accuracy, 0.98);
  EXPECT_GE(score("text-news", "text/bbc-2022.jsonl").accuracy, 0.86);
  EXPECT_GE(score("text-news", "pages/news/index.tsv").accuracy, 0.85);
}

TEST_F(PublicData, AModelTrainedInEnglishLabelsSixteenOtherLanguages) {
  Scratch scratch;
  train(data_at(folder() / "text/sib200/train.jsonl"), scratch / "sib.bin");
  EXPECT_GE(
      evaluate(data_at(folder() / "text/sib200/test.jsonl"), {Model::load(scratch / "sib.bin")})
          .at(0)
          .accuracy,
      0.79);
}

TEST_F(PublicData, FormsAreNumberedAsTheIndexHasThemAndHoldItsFields) {
  EntryReader index(folder() / "forms/types/index.tsv", {.keep = {"field_names"}});
  int whole = 0;
  for (Entry item; index.next(item);) {
    const auto found =
        std::get<FoundForms>(find_forms(form_kind().item_of(item), {.encoding = "utf-8"}));
    const auto is_found = [&](const std::string& name) {
      return is_among(
          name, found.forms.at(0).parsed.form.fields | std::views::transform(&FormField::name));
    };
    const Strings names = parse_json_array(item.columns.at(0).value).value_or(Strings{"?"});
    whole += std::ranges::all_of(names, is_found) ? 1 : 0;
  }
  // Five of the 1,244 are given the fields of a form that starts inside or after them.
  EXPECT_GE(whole, 1239);
}

TEST_F(PublicData, FormDomainDoesNotClaimStrangers) {
  const Evaluation evaluation = score("form-domain", "forms/ontobuilder/index.tsv");
  ASSERT_EQ(evaluation.items, 70);
  EXPECT_EQ(evaluation.unanswered, 0);
  const double sure_and_wrong = 70 * evaluation.sure_coverage * (1 - evaluation.sure_accuracy);
  EXPECT_LT(sure_and_wrong, 0.5);
}

// It was trained on TEL-8, so this only guards its reading. The manual has the cross-validation.
TEST_F(PublicData, FormDomainKnowsItsOwnForms) {
  EXPECT_GE(score("form-domain", "forms/tel8/index.tsv").accuracy, 0.97);
}

TEST_F(PublicData, TheNamesOfTheDomainsAloneFindTheirForms) {
  const std::vector<Category> names{{"Airfares"}, {"Automobiles"}, {"Books"},  {"CarRentals"},
                                    {"Hotels"},   {"Jobs"},        {"Movies"}, {"MusicRecords"}};
  const Evaluation evaluation = evaluate(data_at(folder() / "forms/tel8/index.tsv"),
                                         {Model::from_labels("names", names, {.kind = Kind::form})})
                                    .at(0);
  EXPECT_GE(evaluation.accuracy, 0.83);
  EXPECT_GE(evaluation.sure_accuracy, 0.9);
}

TEST_F(PublicData, LegacyPagesDecode) {
  EntryReader index(folder() / "pages/legacy-encodings/index.tsv", {});
  int clean = 0;
  for (Entry item; index.next(item);) {
    std::string text;
    const Page page = std::get<Page>(page_or_fault(contents_of(item.path)));
    for (const Paragraph& paragraph : page.paragraphs) text += paragraph.text;
    clean += !text.empty() && !contains(text, "\uFFFD") ? 1 : 0;
  }
  // The others declare a wrong charset, or none.
  EXPECT_GE(clean, 40);
}

TEST_F(PublicData, Word2vecBinaryIsRead) {
  EXPECT_GT(read_vector_file(folder() / "words/word2vec_sample.bin", 10000).words.size(), 100);
}

TEST_F(PublicData, FieldRoleKeepsItsAccuracy) {
  EXPECT_GE(score("field-role", "fields/firefox/test.tsv").accuracy, 0.95);
  EXPECT_GE(score("field-role", "fields/duckduckgo/fields.tsv").accuracy, 0.92);
  EXPECT_GE(score("form-type", "fields/duckduckgo/forms.tsv").accuracy, 0.915);
}

}  // namespace
}  // namespace webkind
