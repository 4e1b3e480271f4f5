#include "web/forms/forms.h"

#include "base/strings.h"
#include "support/pages.h"
#include "support/support.h"
#include "web/forms/query_url.h"

namespace webkind {
namespace {

std::vector<ParsedForm> forms_of(const std::string& html) {
  return std::get<PageForms>(parse_forms(html_in(html))).forms;
}

/// For each form, its fields' names.
Strings names_in(const std::string& html) {
  Strings all;
  for (const ParsedForm& parsed : forms_of(html)) {
    Strings names;
    for (const FormField& field : parsed.form.fields) names.push_back(field.name);
    all.push_back(join(names, " "));
  }
  return all;
}

Strings form_texts_in(const std::string& html) {
  Strings texts;
  const auto forms = forms_of(html);
  for (const FormText& text : forms.at(0).texts) texts.push_back(text.text);
  return texts;
}

TEST(Forms, AnOptionsLabelStandsForItsText) {
  const auto parsed = parse_forms(
      html_in("<form><select><optgroup label=Warm><option label=Red>r<option>Blue</select>"));
  EXPECT_THAT(std::get<PageForms>(parsed).forms.at(0).form.fields.at(0).options,
              ElementsAre("Red", "Blue"));
}

TEST(Forms, HaveAnActionAMethodAndTypedFields) {
  const auto forms = forms_of(
      "<FORM ACTION=' /go?a=1&amp;b ' METHOD=Post><input type=PASSWORD><input "
      "type=odd><textarea></textarea>"
      "<select></select><button></button></FORM><form method=put></form>");
  EXPECT_EQ(forms.at(0).form.action, "/go?a=1&b");
  EXPECT_EQ(forms.at(0).form.method, "post");
  EXPECT_EQ(forms.at(1).form.method, "get");
  Strings types;
  for (const FormField& field : forms.at(0).form.fields) types.push_back(field.type);
  EXPECT_THAT(types, ElementsAre("password", "text", "textarea", "select", "submit"));
}

TEST(Forms, RunAcrossTheCellsOfATable) {
  EXPECT_THAT(names_in("<table><form><tr><td><input name=a><tr><td><input name=b></table>"
                       "<input name=c></form><input name=d>"),
              ElementsAre("a b c"));
}

TEST(Forms, LeftOpenSwallowNeitherTheNextFormNorThePage) {
  EXPECT_THAT(names_in("<form><input name=a><form><input name=b></form><input name=c>"),
              ElementsAre("a", "b"));
  EXPECT_THAT(form_texts_in("<form>Town <input><p>An article about something else"),
              ElementsAre("Town"));
}

TEST(Forms, NestedKeepTheirOwnFields) {
  EXPECT_THAT(names_in("<form><input name=a><form><input name=b></form><input name=c></form>"),
              ElementsAre("a c", "b"));
}

TEST(Forms, TakeTheControlsThatNameThem) {
  const std::string html =
      "<label for=x>Early</label><input id=x name=a form=two><form><input name=b><input name=c "
      "form=two></form>"
      "<form id=two></form><button name=d form=two></button>";
  EXPECT_THAT(names_in(html), ElementsAre("b", "a c d"));
  EXPECT_EQ(forms_of(html).at(1).texts.at(0).text, "Early");
}

TEST(Forms, WithoutAnElementAreSearchBoxesAndComeLast) {
  EXPECT_THAT(names_in("<input type=search name=a><button name=go>Go</button><input name=age>"
                       "<form><input name=b></form><input name=c placeholder='Search us'>"),
              ElementsAre("b", "a go", "c"));
}

TEST(Forms, InScriptsAndCommentsAreNone) {
  EXPECT_THAT(names_in("<script>'<form>'</script><!-- <form> --><textarea><form></textarea>"),
              ElementsAre());
}

TEST(Forms, ShowTheirTextsButNotScriptsOrHiddenValues) {
  EXPECT_THAT(
      form_texts_in("<form>Find <b>a</b> book<script>x()</script><input placeholder=Title>"
                    "<input type=hidden value=secret><select><option>New<option>Used</select>"
                    "<input type=submit value=Go><button><img alt=Lucky></button></form>"),
      ElementsAre("Find a book", "Title", "New", "Used", "Go", "Lucky"));
}

TEST(Forms, LabelTheirFields) {
  const auto forms = forms_of(
      "<form><input id=a><label for=a>Named</label><label>Around <input></label><input "
      "aria-label=Own>"
      "<td>Before<td><input><input type=checkbox>After</form>");
  Strings labels;
  for (const FormField& field : forms.at(0).form.fields) labels.push_back(field.label);
  EXPECT_THAT(labels, ElementsAre("Named", "Around", "Own", "Before", "After"));
}

TEST(Forms, KeepTheirLabelsAfterARawElementThatClosesItself) {
  for (const std::string tag : {"<title/>", "<style />", "<script href='a.js'/>"}) {
    const auto forms = forms_of("<svg>" + tag + "</svg><form><label>Email <input></label></form>");
    EXPECT_EQ(forms.at(0).form.fields.at(0).label, "Email") << tag;
  }
}

TEST(Forms, LeaveOutDropDownsOfMoreThanThirtyOptions) {
  std::string options;
  for (int i = 0; i < 30; ++i) options += "<option>x";
  EXPECT_EQ(form_texts_in("<form><select>" + options + "</select></form>").size(), 30);
  const std::string longer = "<form>Town<select>" + options + "<option>x</select></form>";
  EXPECT_THAT(form_texts_in(longer), ElementsAre("Town"));
  EXPECT_THAT(forms_of(longer).at(0).form.fields.at(0).options, ElementsAre());
}

TEST(Forms, PastTheLimitAreRefused) {
  std::string html;
  for (int i = 0; i < 10000; ++i) html += "<form>";
  EXPECT_EQ(forms_of(html).size(), 10000);
  EXPECT_EQ(std::get<Fault>(parse_forms(html_in(html + "<form>"))).reason, "too_large");
}

TEST(Forms, PastTheLimitsOfFieldsAndOptionsAreRefused) {
  const auto times = [](std::size_t count, const std::string& part) {
    std::string html;
    while (count-- > 0) html += part;
    return html;
  };
  const std::string full = "<form>" + times(50000, "<input>");
  EXPECT_EQ(forms_of(full).at(0).form.fields.size(), 50000);
  const std::string groups = times(200, "<nav><input type=password></nav>");
  for (const std::string& html :
       {full + "<input>", "<form>" + times(7000, "<select>" + times(30, "<option>a")),
        "<form action=" + std::string(1000000, 'a') + "><input name=__VIEWSTATE>" + groups})
    EXPECT_EQ(std::get<Fault>(parse_forms(html_in(html))).reason, "too_large");
}

TEST(Forms, KeepOnlyTheStartOfAHeadingThatManyMayShare) {
  EXPECT_EQ(forms_of("<h1>" + std::string(5000, 'a') + "</h1><form><input>").at(0).heading.size(),
            300);
}

TEST(Forms, InAnyTagSoupAreOneForEachStartTagAndShareNoField) {
  Random random(1);
  const Strings pieces{"<form id=f>", "</form>",   "<input>",  "<input form=f>",
                       "<select>",    "</select>", "<option>", "<button>",
                       "</button>",   "<label>",   "</label>", "<a>",
                       "</a>",        "<td>",      "word ",    "<img alt=x>"};
  const auto count = [](const std::string& html, const std::string& part) {
    std::size_t found = 0;
    for (auto at = html.find(part); at != std::string::npos; at = html.find(part, at + 1)) ++found;
    return found;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string html = random_text(random, pieces, 25);
    const auto forms = forms_of(html);
    std::size_t fields = 0;
    for (const ParsedForm& parsed : forms) fields += parsed.form.fields.size();
    const auto elements = std::ranges::count(forms, true, &ParsedForm::has_element);
    ASSERT_EQ(elements, count(html, "<form")) << html;
    ASSERT_LE(fields, count(html, "<input") + count(html, "<select") + count(html, "<button"))
        << html;
  }
}

TEST(Forms, OfCustomElementsHaveFieldsUnlessTheyOnlyWrapThem) {
  const auto forms = forms_of(
      "<form><ui-input name=a type=email label=Mail></ui-input><mat-form-field><input "
      "name=b></mat-form-field>"
      "<ui-text-field name=c label=Town><input name=d></ui-text-field><ui-button "
      "name=e>Go</ui-button></form>");
  Strings fields;
  for (const FormField& field : forms.at(0).form.fields)
    fields.push_back(field.name + ' ' + field.type + ' ' + field.label);
  EXPECT_THAT(fields, ElementsAre("a email Mail", "b text ", "d text Town", "e submit Go"));
}

TEST(Forms, OfLooseFieldsComeAfterAllOthers) {
  EXPECT_THAT(
      names_in("<div><input name=user><input type=password name=pw><button type=button "
               "name=eye>Show</button>"
               "<button name=in>Enter</button></div><h2>News</h2><input type=email name=mail>"
               "<button name=join>Join</button><form><input name=own></form><footer><input "
               "name=q></footer>"),
      ElementsAre("own", "q", "user pw eye in", "mail join"));
}

TEST(Forms, OfLooseFieldsEndAtLandmarksAndAreNoMenus) {
  EXPECT_THAT(
      names_in(
          "<header><input type=email name=a></header><main><input type=password name=b></main>"),
      ElementsAre("a", "b"));
  EXPECT_THAT(
      names_in(
          "<input type=checkbox name=menu><select name=language></select><button>Menu</button>"),
      ElementsAre());
}

TEST(Forms, AroundAWholePageLoseItsProseAndHaveTheirPartsListed) {
  const std::string start =
      "<form><input type=hidden name=__VIEWSTATE><input name=q><input type=submit name=go "
      "value=Find><p>" +
      std::string(400, 'x') + "</p>";
  EXPECT_THAT(form_texts_in(start + "</form>"), ElementsAre("Find"));
  EXPECT_THAT(names_in(start + "<input name=user><input type=password name=pw></form>"),
              ElementsAre("__VIEWSTATE q go user pw", "__VIEWSTATE q go", "user pw"));
}

std::string query_url_in(const std::string& html,
                         const std::string& url = "https://a.example/shop/list?page=2") {
  const auto page = std::get<PageForms>(parse_forms(html_in(html)));
  return query_url_of(page.forms.at(0), page.head, url);
}

TEST(QueryUrl, HasWhatABrowserWouldSend) {
  EXPECT_EQ(
      query_url_in("<form action='find?old=1#top'><input type=hidden name='a b' "
                   "value='ü&{}'><input name=q value=Hint>"
                   "<select name=s><option value=1>One<option selected> Two  words "
                   "</select><select name=t><option value=''>All</select>"
                   "<input type=checkbox name=c><input type=checkbox name=d checked><input "
                   "type=hidden name=e disabled>"
                   "<input type=radio name=r value=1><input type=radio name=r value=2 checked>"
                   "<input type=submit name=go value=Go><input type=submit name=lucky></form>"),
      "https://a.example/shop/find?a+b=%C3%BC%26%7B%7D&q={query}&s=Two+words&t=&d=on&r=2&go=Go");
}

TEST(QueryUrl, IsAbsoluteOrAbsent) {
  const std::string box = "<input name=q></form>";
  EXPECT_EQ(query_url_in("<base href=/b/><form>" + box), "https://a.example/shop/list?q={query}");
  EXPECT_EQ(query_url_in("<base href=/b/><form action=s>" + box),
            "https://a.example/b/s?q={query}");
  EXPECT_EQ(query_url_in("<form action=http://b.example/s>" + box, ""),
            "http://b.example/s?q={query}");
  EXPECT_EQ(query_url_in("<link rel=canonical href=https://c.example/><form action=/s>" + box, ""),
            "https://c.example/s?q={query}");
  EXPECT_EQ(query_url_in("<form action=/s>" + box, ""), "");
  EXPECT_EQ(query_url_in("<form method=post>" + box), "");
  EXPECT_EQ(query_url_in("<form action=javascript:go()>" + box), "");
  EXPECT_EQ(query_url_in("<form><input></form>"), "");
}

}  // namespace
}  // namespace webkind
