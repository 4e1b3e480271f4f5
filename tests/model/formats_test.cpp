// Files that a release wrote. They are never made again: later releases must open them as they are.

#include "support/support.h"

namespace webkind {
namespace {

TEST(ReleasedFormats, AModelOfVersion1GivesItsAnswers) {
  EXPECT_EQ(Scratch()
                .run("webkind url golfpizza.example/pizza/jazz --format csv --model " +
                     fixture("model-1.safetensors").string() + " | tail -1")
                .out,
            "golfpizza.example/pizza/jazz,ok,,Music,0.5517,false\n");
}

// It names the shipped glossary by its checksum, as users' files do, so that must not change.
TEST(ReleasedFormats, AModelOfVersion2GivesItsAnswers) {
  EXPECT_EQ(Scratch()
                .run("webkind text 'Der Hund und die Katze hören ein Lied' --format csv --model " +
                     fixture("model-2.safetensors").string() + " | tail -1")
                .out,
            "Der Hund und die Katze hören ein Lied,ok,,Animals,0.9566,true\n");
}

TEST(ReleasedFormats, AModelOfVersion3GivesItsAnswers) {
  Scratch scratch;
  scratch.write("a.csv", "text,url\nThe dog sang,https://pets.example/dogs\n");
  EXPECT_EQ(scratch
                .run("webkind text --input a.csv --format csv --model " +
                     fixture("model-3.safetensors").string() + " | tail -1")
                .out,
            "The dog sang,ok,,Animals,0.9079,true\n");
}

TEST(ReleasedFormats, AModelOfVersion4GivesItsAnswers) {
  EXPECT_EQ(Scratch()
                .run("webkind text \"my book hasn't arrived\" 'Мой заказ 42' 'заказ 17 😀' "
                     "--format csv --model " +
                     fixture("model-4.safetensors").string() + " | tail -3")
                .out,
            "my book hasn't arrived,ok,,missing,0.9866,true\nМой заказ 42,ok,,fine,1.0,true\n"
            "заказ 17 😀,ok,,fine,0.9247,true\n");
}

TEST(ReleasedFormats, AModelOfVersion5GivesItsAnswers) {
  Scratch scratch;
  scratch.write("a.html",
                "<title>Dogs</title><form>Grapes <input name=wineVintage></form>"
                "<form>Search <input></form>");
  EXPECT_EQ(
      scratch
          .run("webkind forms a.html --format csv --model " +
               fixture("model-5.safetensors").string() + " | tail -2 | cut -d, -f4,5 | cut -c-9")
          .out,
      "Wine,0.99\nPets,0.99\n");
}

TEST(ReleasedFormats, AStoreOfVersion1GivesItsPagesAndForms) {
  Scratch scratch;
  scratch.write("s.db", contents_of(fixture("store-1.db")));
  EXPECT_EQ(scratch.run("webkind page s.db --no-url --format csv | cut -d, -f4").out,
            "text-topics.label\nSports\nRecreation\n");
  EXPECT_THAT(scratch.run("webkind forms s.db").out, HasSubstr(R"("label":"Airfares")"));
  EXPECT_THAT(scratch.run("webkind report s.db --output r.html; cat r.html").out,
              HasSubstr("football-club.html"));
}

}  // namespace
}  // namespace webkind
