#include "train/data/labelled_items.h"

#include "support/support.h"

namespace webkind {
namespace {

TEST(Training, TakesTheKindFromTheData) {
  Scratch scratch;
  const auto kind_of = [&](const std::string& name, std::string_view bytes,
                           const std::string& data = "") {
    scratch.write(name, bytes);
    return read_labelled_items(data_at(scratch / (data.empty() ? name : data))).kind;
  };
  EXPECT_EQ(kind_of("a.txt", "__label__X a.org/b\n"), Kind::url);
  EXPECT_EQ(kind_of("b.txt", "__label__X Some words.\n"), Kind::text);
  EXPECT_EQ(kind_of("c.csv", "url,text,label\na.org,Some words,X\n"), Kind::text);
  EXPECT_EQ(kind_of("d.csv", "url,file,label\na.org,a.html,X\n"), Kind::page);
  EXPECT_EQ(kind_of("texts/X/a.txt", "Some words", "texts"), Kind::text);
  EXPECT_EQ(kind_of("pages/X/a.HTM", "<p>Some words", "pages"), Kind::page);
}

}  // namespace
}  // namespace webkind
