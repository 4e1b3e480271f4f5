#include "web/html/inline_style.h"

#include "support/support.h"

namespace webkind {
namespace {

TEST(InlineStyle, HidesWhatIsNotDisplayedOrFarOffTheScreen) {
  for (const char* style : {"display:none", "color:red; DISPLAY : None !important;",
                            "visibility: hidden", "left:-9999px", "margin-top: -10000em"})
    EXPECT_TRUE(has_hiding_style(style)) << style;
  for (const char* style : {"", "border:none", "overflow:hidden", "left:-999px", "top:-1.2345px",
                            "left:-5", "text-indent:-9999px", "display"})
    EXPECT_FALSE(has_hiding_style(style)) << style;
}

TEST(InlineStyle, AClassHidesUnlessAnotherShowsItOnWideScreens) {
  EXPECT_TRUE(has_hiding_class("row d-none"));
  EXPECT_FALSE(has_hiding_class("row d-none d-md-block"));
  EXPECT_FALSE(has_hiding_class("hidden md:flex"));
  EXPECT_FALSE(has_hiding_class("overflow-hidden"));
}

}  // namespace
}  // namespace webkind
