#include "model/catalogue.h"

#include "support/support.h"

namespace webkind {
namespace {

TEST(Catalogue, NamesTheDefaultsOfTheManual) {
  EXPECT_THAT(Model::defaults(Kind::url), ElementsAre("url-topics", "url-kids", "site-categories"));
  EXPECT_THAT(Model::defaults(Kind::url, Purpose::filter),
              ElementsAre("site-categories", "url-topics", "url-kids"));
  EXPECT_THAT(Model::defaults(Kind::text), ElementsAre("text-topics"));
  EXPECT_THAT(Model::defaults(Kind::text, Purpose::corpus),
              ElementsAre("web-topics", "web-formats"));
  EXPECT_THAT(Model::defaults(Kind::page), ElementsAre("text-topics", "url-topics", "page-type"));
  EXPECT_THAT(default_model_names(Kind::page, Purpose::general, false),
              ElementsAre("text-topics", "page-type"));
  EXPECT_THAT(Model::defaults(Kind::form), ElementsAre("form-type", "form-domain", "field-role"));
  EXPECT_THAT(Model::defaults(Kind::image), ElementsAre("captioner"));
}

TEST(Catalogue, TheDefaultsForTextsNeedNotTheWholeVectors) {
  Scratch scratch;
  const auto result = scratch.run(
      "mkdir models && ln -s '" + shipped_path("vectors").parent_path().string() +
      "'/*.safetensors models && rm models/vectors.safetensors && export WEBKIND_MODELS=models && "
      "webkind text 'the striker scored a late goal' && webkind page --model text-topics " +
      example("football-club.html").string() + " && webkind annotate - --output - < " +
      example("corpus.jsonl").string());
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr(R"("text-topics":{"label":"Sports")"));
}

TEST(Catalogue, AMissingShippedFileIsNamedAndIsNoMistakeOfTheUser) {
  Scratch scratch;
  const auto without = [&](const std::string& name) {
    return scratch.run("rm -rf models && mkdir models && ln -s '" +
                       shipped_path(name).parent_path().string() + "'/*.safetensors models && " +
                       "rm models/" + name +
                       ".safetensors && WEBKIND_MODELS=models webkind text a");
  };
  for (const std::string name : {"text-topics", "folded-vectors"}) {
    const auto result = without(name);
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.err, HasSubstr("models/" + name + ".safetensors: No such file"));
  }
}

TEST(Catalogue, OnlyAModelOfTopicsHelpsAndOnlyOneThatReadsNoAddressIsHelped) {
  const Model topics = Model::load("text-topics");
  const Model of_urls = Model::load("url-topics");
  EXPECT_TRUE(of_urls.helps(topics));
  EXPECT_FALSE(of_urls.helps(Model::load("web-topics")));
  EXPECT_FALSE(Model::load("site-categories").helps(topics));
  EXPECT_FALSE(topics.helps(topics));
}

}  // namespace
}  // namespace webkind
