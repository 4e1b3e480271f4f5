// libFuzzer's way into each parser. WEBKIND_FUZZ names one, and scripts/fuzz runs them.

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <sstream>

#include "base/strings.h"
#include "combine/page_document.h"
#include "crawl/sitemap.h"
#include "features/page_passages.h"
#include "fetch/robots.h"
#include "formats/entries.h"
#include "predict/predictor.h"
#include "run/warc_items.h"
#include "tasks/found_forms.h"
#include "tasks/models.h"
#include "web/forms.h"
#include "web/links.h"
#include "web/placeholder.h"
#include "webkind/squid.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

void expect(bool is_so) {
  if (!is_so) std::abort();
}

/// A file in memory that holds the bytes.
std::filesystem::path file_of(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  expect(ftruncate(descriptor, 0) == 0 &&
         pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

const WebAddress& some_page() {
  static const WebAddress page{.host = "a.example", .target = "/b/c?d"};
  return page;
}

void fuzz_url(std::string_view bytes) {
  if (const auto url = parse_url(bytes); std::holds_alternative<Url>(url))
    expect(!site_of(std::get<Url>(url)).empty());
  if (const auto address = resolve(some_page(), bytes)) {
    expect(address->text().find_first_of(" \r\n") == std::string::npos);
    expect(parse_address(address->text()).value_or(*address).target == address->target);
  }
}

void fuzz_page(std::string_view bytes) {
  Warnings warnings;
  const auto decoded = Html::of(bytes, {}, warnings);
  const auto* html = std::get_if<Html>(&decoded);
  if (html == nullptr) return;
  const auto parsed = parse_page(*html);
  if (const auto* loan = std::get_if<Reused<Page>>(&parsed)) {
    const Page* page = &**loan;
    placeholder_reason(*page);
    for (const Component& component :
         components_of(*page, {Weighting::place, Weighting::bm25, Weighting::tf_idf}, true))
      expect(component.weight >= 0);
    for (const Passage& passage : passages_of(*page)) expect(passage.weight >= 0);
  }
  links_of(*html, some_page());
}

void fuzz_forms(std::string_view bytes) { find_forms({.content = GivenBytes{bytes}}, {}); }

void fuzz_warc(std::string_view bytes) {
  WarcItems items(file_of(bytes), true);
  for (Item item; items.next(item);) {
    if (const WebPage* page = item.web_page()) {
      static_cast<void>(page->decoded());
      static_cast<void>(page->images->find(some_page()));
    }
  }
}

void fuzz_robots(std::string_view bytes) {
  expect(Robots(bytes, "foobot").forbidding("/robots.txt") == nullptr);
  static_cast<void>(Robots(bytes, "foobot").forbidding(bytes.substr(bytes.rfind('\n') + 1)));
  parse_sitemap(bytes);
}

void fuzz_table(std::string_view bytes) {
  using enum InputFormat;
  const std::array formats{list, csv, tsv, jsonl, squid};
  EntryReader entries(
      file_of(bytes),
      {.roles = {{"url"}}, .format = formats[bytes.size() % formats.size()], .keep = {"all"}});
  for (Entry entry; entries.next(entry);) {
  }
}

/// Past the checksum, which would stop every changed file.
void fuzz_model(std::string_view bytes) {
  const std::vector<char> aligned(bytes.begin(), bytes.end());
  const auto model = model_of(parse_safetensors({aligned.data(), aligned.size()}, nullptr));
  PageDocument page;
  page.address = Url{"fresh-bread.example", "a/cake"};
  page.passages = {{"the bread of it"}};
  DocumentBatch documents({&page});
  if (const auto* predictor = dynamic_cast<const Predictor*>(model.get()))
    static_cast<void>(predictor->answer_all(documents));
}

void fuzz_squid(std::string_view bytes) {
  static const UrlClassifier classifier({}, {.filter = {.match = {"Adult"}}});
  static command::ReplyCache cache;
  cache.refresh(0);
  expect(std::ranges::count(command::replies_to(classifier, cache, bytes), '\n') ==
         std::ranges::count(bytes, '\n') + (bytes.empty() || bytes.ends_with('\n') ? 0 : 1));
}

}  // namespace
}  // namespace webkind

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  using namespace webkind;
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{
          {"url", fuzz_url},     {"page", fuzz_page},     {"forms", fuzz_forms},
          {"warc", fuzz_warc},   {"robots", fuzz_robots}, {"table", fuzz_table},
          {"model", fuzz_model}, {"squid", fuzz_squid}}
          .at(path_in_environment("WEBKIND_FUZZ"));
  target({data, size});
  return 0;
} catch (const webkind::Error&) {
  return 0;
}
