#include "webkind/training.h"

#include <fmt/format.h>

#include "model/model_file.h"
#include "support/support.h"
#include "train/corpus/settings.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

TEST(Training, FewRowsReachWordsThatTheyLackThroughTheVectors) {
  Scratch scratch;
  const auto summary =
      train(data_at(scratch.write("hosts.csv", labelled_hosts(150))), scratch / "mine.safetensors");
  EXPECT_EQ(summary.model.name, "mine");
  EXPECT_EQ(summary.validation_rows, 150);
  const auto unseen = scratch.write(
      "unseen.csv",
      "url,label\nsandwich.example,Food\npastasauce.example,Food\nviolin.example,Music\n"
      "orchestra.example,Music\nbaseball.example,Sport\nfootball.example,Sport\n");
  EXPECT_EQ(evaluate(data_at(unseen), {Model::load(scratch / "mine.safetensors")}).at(0).accuracy,
            1);
}

TEST(Training, ASeedRepeatsTheFileByteForByte) {
  Scratch scratch;
  const DataOptions data = data_at(scratch.write("hosts.csv", labelled_hosts(60)));
  const auto bytes_with = [&](std::uint64_t seed) {
    train(data, scratch / "m.bin",
          {.architecture = "cnn-bigru",
           .correct_spelling = false,
           .epochs = 2,
           .vocabulary_size = 500,
           .refit = false,
           .seed = seed});
    return contents_of(scratch / "m.bin");
  };
  const std::string first = bytes_with(1);
  EXPECT_TRUE(bytes_with(1) == first);
  const auto weights = [&] {
    return std::string(
        read_model_file(scratch / "m.bin").tensors.at("network.output.weight").bytes);
  };
  const std::string first_weights = weights();
  bytes_with(2);
  EXPECT_FALSE(weights() == first_weights);
}

TEST(Training, GivesTheSameModelWhereItsLastRunGoesBesideTheValidation) {
  Scratch scratch;
  DataOptions data = data_at(scratch.write("hosts.csv", labelled_hosts(few_rows + 500)));
  const auto bytes_on = [&](std::size_t threads, bool has_last_stage) {
    data.reading.threads = threads;
    bool has_seen_it = false;
    TrainingOptions options{.epochs = 2, .vocabulary_size = 500};
    options.on_progress = [&](const TrainingProgress& progress) {
      has_seen_it = has_seen_it || progress.stage.ends_with("on all rows");
    };
    train(data, scratch / "m.bin", options);
    EXPECT_EQ(has_seen_it, has_last_stage);
    return contents_of(scratch / "m.bin");
  };
  EXPECT_TRUE(bytes_on(1, true) == bytes_on(2, false));

  TrainingOptions stopped{.vocabulary_size = 500};
  stopped.on_progress = [](const TrainingProgress& /*progress*/) { throw Error("enough"); };
  EXPECT_EQ(error_of([&] { train(data, scratch / "n.bin", stopped); }), "enough");
}

TEST(Training, LearnsFromAFolderForEachClass) {
  Scratch scratch;
  for (int i = 0; i < 6; ++i) {
    scratch.write(fmt::format("pages/Küche/{}.html", i),
                  fmt::format("<p>Bread and soup, page {}", i));
    scratch.write(fmt::format("pages/Cars/more/{}.html", i),
                  fmt::format("<p>Engines and tyres, page {}", i));
  }
  scratch.write("pages/Cars/more/style.css", "p {}");
  EXPECT_EQ(train(data_at(scratch / "pages"), scratch / "m.bin", {.architecture = "linear"}).rows,
            12);
  const auto records =
      PageClassifier({Model::load(scratch / "m.bin")}).classify({{"<h1>Soup</h1>"}});
  EXPECT_EQ(records[0].predictions.at(0).label, "Küche");
}

TEST(Training, SaysWhatItLeavesOut) {
  Scratch scratch;
  DataOptions data = data_at(scratch.write(
      "a.csv", labelled_hosts(30) + "a.org,\nb.org, \nhttp://,Food\nc.org,food\nd.org,Art\n"));
  Strings warnings;
  data.on_warning = [&](const std::string& message) { warnings.push_back(message); };
  EXPECT_EQ(train(data, scratch / "m.bin", {.architecture = "linear"}).rows, 32);
  EXPECT_THAT(
      warnings,
      ElementsAre(HasSubstr("2 rows skipped for a blank label (the first: 'a.org')"),
                  HasSubstr("'Food' and 'food' differ only in letter case, and count as one"),
                  HasSubstr("1 row with nothing to read ('http://'"),
                  HasSubstr("too few rows to validate 'Art'")));
}

TEST(Training, IsNeverSureWithoutValidation) {
  Scratch scratch;
  train(data_at(scratch.write("a.csv", "text,label\napple pie,Food\nrock band,Music\n")),
        scratch / "m.bin");
  const auto records = TextClassifier({Model::load(scratch / "m.bin")}).classify({"apple tart"});
  EXPECT_EQ(records[0].predictions.at(0).label, "Food");
  EXPECT_FALSE(records[0].predictions.at(0).sure);
}

TEST(Training, AFailureLeavesTheOldModelAndTheData) {
  Scratch scratch;
  const auto old = scratch.write("m.bin", "old");
  const DataOptions data = data_at(scratch.write("a.csv", "url,label\na.org,X\nb.org,X\n"));
  EXPECT_THAT(error_of([&] { train(data, old); }), HasSubstr("a.csv: training needs two labels"));
  EXPECT_EQ(contents_of(old), "old");
  EXPECT_THROW(train(data, data.path), UsageError);
}

TEST(CrossValidation, CannotLearnASiteByHeart) {
  Random random(1);
  std::string table = "url,label,row\n";
  for (int row = 0; row < 600; ++row) {
    const int site = row / 10;
    table += fmt::format("s{:x}.example/{},{},{}\n", Random(site).next(), random.below(9), site % 2,
                         row);
  }
  Scratch scratch;
  DataOptions data = data_at(scratch.write("a.csv", table));
  const Evaluation by_site =
      cross_validate(data, 3, {.architecture = "linear", .split_words = false});
  EXPECT_EQ(by_site.items, 600);
  EXPECT_LT(by_site.accuracy, 0.7);
  data.group_by = "row";
  EXPECT_GT(cross_validate(data, 3, {.architecture = "linear", .split_words = false}).accuracy,
            0.99);
}

}  // namespace
}  // namespace webkind
