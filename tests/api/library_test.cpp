#include "base/strings.h"
#include "options/option.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

TEST(Library, NamesOptionsAsFieldsAndTheCommandAsFlags) {
  EXPECT_EQ(error_of([] { PageClassifier({}, {.outlier_z = 2}); }),
            "`outlier_z` needs `strategy` local, global or softmax");
  EXPECT_EQ(Scratch().run("webkind page --drop-outliers 2 a.html").err,
            "webkind: --drop-outliers needs --strategy local, global or softmax\n");
}

TEST(Library, EveryOptionInAMessageIsAFlagOfTheCommand) {
  Scratch scratch;
  const auto result = scratch.run(
      "for verb in url text page site forms image annotate crawl report squid serve train eval; do "
      "webkind "
      "$verb --help; "
      "done | sed 's/\\[no-\\]//'");
  const std::string fields = scratch
                                 .run("grep -rhE --include=*.cpp '^[^/]*\".*`' '" WEBKIND_SOURCE
                                      "/src' | grep -oE '`[a-z_.]+`' | sort -u")
                                 .out;
  ASSERT_GT(split(fields, "\n").size(), 40);
  for (const std::string_view field : split(fields, "\n"))
    EXPECT_THAT(result.out,
                testing::ContainsRegex(flag_of(field.substr(1, field.size() - 2)) + "[ ,\n{]"));
}

TEST(Library, ExportsOnlyWhatItsHeadersDeclare) {
  std::string headers;
  for (const auto& path : list_folder(WEBKIND_SOURCE "/include/webkind"))
    headers += contents_of(path);
  const std::string symbols = Scratch()
                                  .run("'" WEBKIND_NM "' -DC --defined-only -j '" +
                                       (library_folder() / "libwebkind.so").string() + "'")
                                  .out;
  ASSERT_THAT(symbols, HasSubstr("webkind::UrlClassifier::classify"));
  for (std::string_view symbol : split(symbols, "\n")) {
    symbol = symbol.substr(0, symbol.find_first_of("(["));
    EXPECT_THAT(std::string(symbol), HasSubstr("webkind::"));
    EXPECT_TRUE(contains(headers, symbol.substr(symbol.find_last_of(":~") + 1))) << symbol;
  }
}

}  // namespace
}  // namespace webkind
