#include <hwy/targets.h>

#include <numeric>

#include "base/strings.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

Strings labels_of(const std::vector<Record>& records, std::string_view model) {
  Strings labels;
  for (const Record& record : records) {
    const Prediction* prediction = record.prediction_of(model);
    labels.push_back(prediction == nullptr ? record.reason : prediction->label);
  }
  return labels;
}

TEST(ShippedModels, LabelUrlsAndGoOnAfterBadOnes) {
  const auto records = UrlClassifier().classify(
      {"kidscoloringgames.example", "http://", "", "10.0.0.1:443", "mortgagebank.com/loans"});
  EXPECT_THAT(labels_of(records, "url-kids"),
              ElementsAre("Kids", "bad_url", "blank", "no_words", "Other"));
  EXPECT_EQ(labels_of(records, "url-topics").back(), "Business");
  const auto& scores = records[0].predictions[0].scores;
  EXPECT_NEAR(std::reduce(scores.begin(), scores.end()), 1, 1e-5);
}

TEST(ShippedModels, AnswerAlikeForEverySpellingOfAnAddress) {
  const auto records = UrlClassifier().classify(
      {"bücher.example/für", "HTTPS://WWW.XN--BCHER-KVA.EXAMPLE:443/F%C3%9CR#top"});
  EXPECT_EQ(records[0].predictions.at(0).scores, records[1].predictions.at(0).scores);
}

TEST(ShippedModels, LabelTextsOrSayThatThereIsNothing) {
  const auto records =
      TextClassifier().classify({"The striker scored twice in the cup final.",
                                 "Symptoms and treatment of asthma", " ", "12 34 !!", "qzxv wkjq"});
  EXPECT_THAT(labels_of(records, "text-topics"),
              ElementsAre("Sports", "Health", "blank", "no_words", "no_words"));
}

TEST(ShippedModels, SeeThroughMenusAndReadAPageOfLinks) {
  std::string noise;
  for (int i = 0; i < 40; ++i) {
    noise +=
        "<script>var casino = poker.football</script><nav><a href=/>Shop</a> <a href=/>My "
        "cart</a></nav>"
        "<div id=consent>Our advertising partners store data in your browser software.</div>";
  }
  const auto records =
      PageClassifier().classify({{noise + "<p>Astronomers measured the orbit of a planet around a "
                                          "distant star. The telescope's spectra "
                                          "show water vapour in its atmosphere, and physicists "
                                          "hope to test theories of how galaxies form."},
                                 {"<nav><a href=a>Fixtures</a><a href=b>League table</a><a "
                                  "href=c>Players</a><a href=d>Stadium</a></nav>"},
                                 {"<style>p { color: red }</style>"}});
  EXPECT_THAT(labels_of(records, "text-topics"), ElementsAre("Science", "Sports", "no_text"));
}

TEST(ShippedModels, AnswerTheSameWhicheverModelsRunBesideThem) {
  const std::vector<HtmlPage> pages{{"<p>qzxv wkjq", "https://qzxv.example/forum/thread-12"}};
  const Record alone = PageClassifier({Model::load("page-type")}).classify(pages).at(0);
  const Record together = PageClassifier().classify(pages).at(0);
  EXPECT_EQ(together.status, Status::ok);
  ASSERT_EQ(together.predictions.size(), 1);
  EXPECT_EQ(together.predictions[0].scores, alone.predictions.at(0).scores);
}

TEST(ShippedModels, TakeNoAnswerFromTheMarkupOrAddressOfAPageWithoutContent) {
  const PageClassifier classifier(
      {Model::load("text-topics"), Model::load("page-type"), Model::load("site-categories")});
  const std::string url = "https://rugby.example/shop/1";
  const auto records =
      classifier.classify({{"<div id=root><img src=a.png></div><script src=app.js></script>", url},
                           {"<h1>Page not found</h1>", url}});
  for (const char* model : {"text-topics", "page-type", "site-categories"})
    EXPECT_THAT(labels_of(records, model), ElementsAre("script_shell", "error_page")) << model;
}

TEST(ShippedModels, UseAddressAndSectionUnlessTheyAreWithheld) {
  const std::string body = "<p>Welcome. Read about us.";
  const std::vector<HtmlPage> pages{
      {body},
      {body, "https://rugbyclub.example/fixtures"},
      {"<link rel=canonical href=https://rugbyclub.example/fixtures>" + body},
      {"<meta property=article:section content=Football>" + body}};
  EXPECT_THAT(labels_of(PageClassifier().classify(pages), "text-topics"),
              ElementsAre(Not("Sports"), "Sports", "Sports", "Sports"));
  const auto withheld = PageClassifier({}, {.use_url = false}).classify(pages);
  for (const Record& record : withheld)
    EXPECT_EQ(record.predictions.at(0).scores, withheld[0].predictions.at(0).scores);
}

TEST(ShippedModels, GiveTheSameLabelsWithEveryInstructionSet) {
  const std::string hosts = labelled_hosts(300);
  Strings urls;
  for (const std::string_view row : split(hosts, "\n"))
    urls.emplace_back(row.substr(0, row.find(',')));
  std::vector<HtmlPage> pages;
  for (const auto& file : list_folder(example(""))) {
    if (file.extension() == ".html") pages.push_back({contents_of(file)});
  }
  const auto all_labels = [&] {
    const auto of_urls = UrlClassifier().classify(urls);
    std::vector<Record> of_forms;
    for (const auto& of_page : FormClassifier().classify(pages))
      of_forms.insert(of_forms.end(), of_page.begin(), of_page.end());
    return std::vector{labels_of(of_urls, "url-topics"), labels_of(of_urls, "url-kids"),
                       labels_of(PageClassifier().classify(pages), "text-topics"),
                       labels_of(of_forms, "form-type"), labels_of(of_forms, "form-domain")};
  };
  const auto expected = all_labels();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(all_labels(), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(ShippedModels, StayWithinTheirSizes) {
  std::uintmax_t total = 0;
  const auto folder = std::filesystem::path(WEBKIND_SOURCE) / "models";
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".safetensors") total += entry.file_size();
  }
  // The wheel packs them, and a test of its own holds it under 100 MB.
  EXPECT_LT(total, 104'000'000);
  EXPECT_LE(file_size(folder / "url-topics.safetensors"), 12'000'000);
}

}  // namespace
}  // namespace webkind
