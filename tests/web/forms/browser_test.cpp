#include "support/browser.h"

#include <fmt/format.h>

#include <regex>

#include "base/strings.h"
#include "formats/json/json.h"
#include "support/pages.h"
#include "support/server.h"
#include "web/forms/forms.h"
#include "web/forms/query_url.h"

namespace webkind {
namespace {

/// Reports what each selector finds, and submits each served page's form. An unfinished frame holds
/// back the page's load, and with it the dump, until all is done.
constexpr std::string_view form_driver = R"js(
const find = (root, path) => path.split(' >>> ').reduce(
    (found, part) => found.flatMap((at) => [...(at === root ? at : at.shadowRoot ?? at.contentDocument).querySelectorAll(part)]), [root]);
const stateOf = (field) => [field.getAttribute('autocomplete'), field.value, !!field.checked, field.matches(':disabled')].join(' ');
const sentBy = (field) => field.form ? new FormData(field.form).getAll('a').join(' ') : '';
const loaded = (frame) => new Promise((done) => frame.addEventListener('load', done, {once: true}));
const holder = document.body.appendChild(document.createElement('iframe'));
holder.contentDocument.open();
const report = [];
async function submit({address, selectors, box}) {
  const frame = document.createElement('iframe');
  frame.src = address;
  await loaded(document.body.appendChild(frame));
  for (const selector of selectors) report.push(find(frame.contentDocument, selector).map(stateOf).join());
  const [field] = find(frame.contentDocument, box), form = field.form;
  field.value = 'a b';
  let isSent = false;
  form.addEventListener('formdata', () => { isSent = true; });
  const answered = loaded(field.ownerDocument.defaultView.frameElement);
  const button = [...form.getRootNode().querySelectorAll('input, button')].find(
      (each) => each.form === form && ['submit', 'image'].includes(each.type));
  button ? button.click() : form.requestSubmit();
  if (isSent) await answered;
  frame.remove();
}
(async () => {
  for (const page of served) await submit(page);
  const page = document.body.appendChild(document.createElement('iframe')).contentDocument;
  for (const {html, selectors, senders} of soups) {
    page.open();
    page.write(html);
    page.close();
    for (const selector of selectors) report.push(find(page, selector).map(stateOf).join());
    for (const selector of senders) report.push(find(page, selector).map(sentBy).join());
  }
})().catch((error) => report.push(String(error))).finally(() => {
  const text = JSON.stringify(report).replace(/[<>&\xa0]/g, (c) => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
  document.body.append('@' + '@' + text + '@' + '@');
  holder.contentDocument.close();
});
)js";

/// Numbers the controls by an attribute that records show and selectors do not use.
std::string with_numbered_controls(const std::string& html) {
  static const std::regex control("<(input|select|textarea|button)");
  std::string numbered;
  auto rest = html.begin();
  int count = 0;
  for (std::smatch tag; std::regex_search(rest, html.end(), tag, control); rest = tag[0].second)
    numbered += fmt::format("{} autocomplete=n{}", std::string(rest, tag[0].second), ++count);
  return numbered.append(rest, html.end());
}

std::string tag_soup(Random& random) {
  static const Strings pieces = [] {
    Strings all{"<input name=a value=#>",
                "<input name=a value=#>",
                "<input name=a value=#>",
                "<input type=hidden name=a value=#>",
                "<input type=radio name=r value=#>",
                "<input id=x>",
                "<textarea></textarea>",
                "<button>Go</button>",
                "<div id=x>",
                "<fieldset disabled>",
                "<x-y><template shadowrootmode=open><i></i>",
                "</template></x-y>",
                "<svg><path/></svg>",
                "<svg/>",
                "<hr>",
                "<br>",
                "word",
                " "};
    for (const auto name : split("a b button dd div div font form form h1 label legend li p "
                                 "select slot span table tbody td td tr ul",
                                 " ")) {
      all.push_back(fmt::format("<{}>", name));
      all.push_back(fmt::format("</{}>", name));
    }
    return all;
  }();
  std::string html = random_text(random, {"<!doctype html>"}, 1) + "<body><form>" +
                     random_text(random, pieces, 40);
  for (std::size_t at = html.find('#'); at != npos; at = html.find('#', at))
    html.replace(at, 1, std::to_string(at));
  return with_numbered_controls(html);
}

/// What the driver is to report, each with the page and the selector that it is about.
struct BrowserChecks {
  /// Gives the selectors of all fields that have one.
  Strings add_fields(const PageForms& page, const std::string& html) {
    Strings selectors;
    for (const ParsedForm& parsed : page.forms) {
      for (const FormField& field : parsed.form.fields) {
        if (field.selector.empty()) continue;
        const std::string& frame = parsed.form.frame;
        selectors.push_back((frame.empty() ? "" : frame + " >>> ") + field.selector);
        if (field.name == "q" && box.empty()) box = selectors.back();
        expected.emplace_back(fmt::format("{} {} {} {}", field.autocomplete, field.value,
                                          field.checked, field.disabled),
                              selectors.back() + " in " + html);
      }
    }
    return selectors;
  }

  /// Gives the selector of a field of each form that sends any named "a".
  Strings add_senders(const PageForms& page, const std::string& html) {
    Strings selectors;
    for (const ParsedForm& parsed : page.forms) {
      Strings values;
      NodeIndex sender = no_node;
      for (const FormEntry& entry : parsed.submission.value_or(Submission()).entries) {
        if (entry.name != "a") continue;
        values.push_back(entry.value);
        sender = entry.control;
      }
      const auto markup = std::ranges::find(parsed.field_markup, sender, &FieldMarkup::element);
      if (values.empty() || markup == parsed.field_markup.end()) continue;
      const FormField& field = parsed.form.fields[markup - parsed.field_markup.begin()];
      if (field.selector.empty()) continue;
      selectors.push_back(field.selector);
      expected.emplace_back(join(values, " "), "the entries of " + html);
    }
    return selectors;
  }

  std::vector<std::pair<std::string, std::string>> expected;
  std::string box;
};

using FormsInChromium = InChromium;

TEST_F(FormsInChromium, HaveTheirSelectorsStatesAndQueryUrls) {
  std::map<std::string, std::string> pages;
  const LoopbackServer server([&](const std::string& target) {
    return response(200, pages.contains(target) ? pages.at(target) : "<link rel=icon href=data:,>");
  });
  BrowserChecks checks;
  Strings served;
  Strings requests{"/"};
  const std::string lines = contents_of(fixture("search-forms.txt"));
  for (const std::string_view line : split(lines, "\n")) {
    if (line.starts_with('#')) continue;
    const bool is_sent = !line.starts_with('!');
    std::string html = (contains(line, "<meta charset") ? "" : "<meta charset=utf-8>") +
                       with_numbered_controls(std::string(line.substr(is_sent ? 0 : 1)));
    std::ranges::replace(html, '|', '\n');
    const std::string address = fmt::format("/pages/{}?old=1", served.size());
    pages[address] = html;
    const auto page = std::get<PageForms>(parse_forms(html_in(html)));
    checks.box.clear();
    const Strings selectors = checks.add_fields(page, html);
    served.push_back(fmt::format("{{address: {}, selectors: {}, box: {}}}", json_string(address),
                                 json_array(selectors), json_string(checks.box)));
    std::string url = query_url_of(page.forms.at(0), page.head, server.url(address));
    ASSERT_EQ(contains(url, "q={query}"), is_sent) << html;
    requests.push_back(address);
    if (is_sent)
      requests.push_back(url.replace(url.find("{query}"), 7, "a+b").substr(server.url("").size()));
  }
  ASSERT_GE(served.size(), 50);

  Random random(1);
  Strings soups;
  while (soups.size() < 1000) {
    const std::string html = tag_soup(random);
    const auto page = std::get<PageForms>(parse_forms(html_in(html)));
    const Strings selectors = checks.add_fields(page, html);
    soups.push_back(fmt::format("{{html: {}, selectors: {}, senders: {}}}", json_string(html),
                                json_array(selectors), json_array(checks.add_senders(page, html))));
  }
  ASSERT_GE(checks.expected.size(), 3000);
  pages["/"] = fmt::format(
      "<meta charset=utf-8><link rel=icon href=data:,><body><script>const served = [{}], soups = "
      "[{}];{}</script>",
      join(served, ","), join(soups, ","), form_driver);

  // Virtual time would run out while a frame is being replaced.
  const std::string command = std::regex_replace(
      dump_command(server.url()), std::regex("--virtual-time-budget=\\d+"), "--timeout=200000");
  const std::string dom = scratch.run(command).out;
  const std::size_t start = dom.find("@@") + 2;
  const Strings report =
      parse_json_array(dom.substr(start, dom.rfind("@@") - start)).value_or(Strings{"no report"});
  ASSERT_EQ(report.size(), checks.expected.size()) << report.back();
  for (std::size_t i = 0; i < report.size(); ++i)
    EXPECT_EQ(checks.expected[i].first, report[i]) << checks.expected[i].second;
  const Strings received = server.pages();
  for (std::size_t i = 0; i < std::min(requests.size(), received.size()); ++i)
    EXPECT_EQ(requests[i], received[i]);
  EXPECT_EQ(requests.size(), received.size());
}

}  // namespace
}  // namespace webkind
