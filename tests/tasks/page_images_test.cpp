#include "tasks/page_images.h"
#include "support/pages.h"
#include "support/support.h"
#include "web/content/page.h"

namespace webkind {
namespace {

Strings addresses_in(const std::string& html) {
  const auto page = std::get<Page>(page_or_fault(html));
  Strings addresses;
  for (const PageImage& image : page.images) addresses.emplace_back(image.address);
  return addresses;
}

TEST(PageImages, ComeFromEveryKindOfAttribute) {
  EXPECT_THAT(addresses_in("<img src=a.jpg><img src=wait.gif data-src=b.jpg>"
                           "<img srcset='s.jpg 100w, w_4,h_3/c.jpg 400w,l.jpg 900w'>"
                           "<picture><source srcset='d.avif, big.avif 2x'><img></picture>"
                           "<img src='data:image/gif;base64,R0' data-srcset='e.png 1x'>"
                           "<img src='data:image/png;base64,AA'>"),
              ElementsAre("a.jpg", "b.jpg", "w_4,h_3/c.jpg", "d.avif", "e.png",
                          "data:image/png;base64,AA"));
}

TEST(PageImages, LeaveOutIconsAndTrackingPixels) {
  EXPECT_THAT(
      addresses_in("<img src=t.gif width=1 height=1><img src=/icon-mail.png><img src=l.svg?2>"
                   "<img src=rule.png width=900 height=50><img src=i.png height=16px>"
                   "<img src=iconic.jpg width=10%>"),
      ElementsAre("iconic.jpg"));
}

TEST(PageImages, AreReadBesideThePageAndNeverOutsideItsFolder) {
  Scratch scratch;
  const auto secret = scratch.write("site-secret.png", "secret");
  scratch.write("site/my files/a.png", "picture");
  std::filesystem::create_symlink(secret, scratch / "site/link.png");
  const Item page{.content = LocalFile{scratch.write("site/page.html", "")}};
  const auto find = [&](const std::string& address) { return PageImages(page).find(address); };
  EXPECT_EQ(find("my%20files/a.png?v=2"), "picture");
  EXPECT_EQ(find("/my files/a.png"), "picture");
  EXPECT_EQ(find("data:image/png;base64,cGlj dHVyZQ"), "picture");
  for (const std::string& outside :
       Strings{"../site-secret.png", "%2E%2E/site-secret.png", "link.png", secret,
               "file://" + secret.string(), "my files", "data:;base64,*"}) {
    EXPECT_EQ(find(outside), std::nullopt) << outside;
  }
}

}  // namespace
}  // namespace webkind
