#include "base/strings.h"
#include "support/pages.h"
#include "support/support.h"
#include "web/forms/forms.h"
#include "web/forms/query_url.h"

namespace webkind {
namespace {

PageForms page_of(const std::string& html) {
  return std::get<PageForms>(parse_forms(html_in(html)));
}

/// Gives one member of each field of all forms.
template <class Value>
std::vector<Value> each_fields(Value FormField::* member, const std::string& html) {
  std::vector<Value> values;
  for (const ParsedForm& parsed : page_of(html).forms) {
    for (const FormField& field : parsed.form.fields) values.push_back(field.*member);
  }
  return values;
}

std::string in_shadow(const std::string& html) {
  return "<template shadowrootmode=open>" + html + "</template>";
}

std::string framed(const std::string& html, const std::string& attributes = "") {
  std::string tag = "<iframe " + attributes + " srcdoc=\"";
  for (const char c : html)
    tag += c == '"' || c == '&' ? "&#" + std::to_string(int{c}) + ';' : std::string(1, c);
  return tag + "\"></iframe>";
}

std::string first_query_url(const std::string& html) {
  const PageForms page = page_of(html);
  return query_url_of(page.forms.at(0), page.head, "https://a.example/");
}

TEST(CustomDropDowns, KeepTheirOptionsApart) {
  const std::string html =
      "<form><ui-select name=t><ui-option value=a>Sales</ui-option><ui-option>Help</ui-option>"
      "</ui-select></form>";
  EXPECT_THAT(each_fields(&FormField::options, html), ElementsAre(Strings{"Sales", "Help"}));
  EXPECT_THAT(each_fields(&FormField::option_values, html), ElementsAre(Strings{"a", "Help"}));
}

TEST(AriaWidgets, AreFieldsUnlessTheyHoldOne) {
  const std::string html =
      "<form><p id=c>Country</p><div role=combobox aria-labelledby=c><div></div>Peru</div>"
      "<button type=button role=switch id=t aria-checked=true></button><label for=t>Terms</label>"
      "<div role=textbox contenteditable aria-label=Comment></div>"
      "<div role=combobox><label>Town<input></label></div></form><div role=combobox>Menu</div>";
  EXPECT_THAT(each_fields(&FormField::type, html),
              ElementsAre("select", "checkbox", "textarea", "text"));
  EXPECT_THAT(each_fields(&FormField::label, html),
              ElementsAre("Country", "Terms", "Comment", "Town"));
  EXPECT_THAT(each_fields(&FormField::checked, html), ElementsAre(false, true, false, false));
}

TEST(ButtonLabels, HaveAnIconsWordOnlyForWantOfAnother) {
  EXPECT_THAT(each_fields(&FormField::label,
                          "<form><button aria-label=Show><mat-icon>visibility</mat-icon></button>"
                          "<button><i class=material-icons>login</i>Sign in</button>"
                          "<button><mat-icon>search</mat-icon></button></form>"),
              ElementsAre("Show", "Sign in", "search"));
}

TEST(FieldSelectors, GoByNamesBeforePlaces) {
  EXPECT_THAT(
      each_fields(&FormField::selector,
                  "<form id=a><input id=one><input id=2 name=x><input name=y><input "
                  "type=radio name=r value=1><input type=radio name=r value=2></form>"
                  "<form><input name=y><p><input><input></form>"),
      ElementsAre("#one", R"([id="2"])", R"(#a input[name="y"])", R"(input[name="r"][value="1"])",
                  R"(input[name="r"][value="2"])", R"(body > form:nth-of-type(2) input[name="y"])",
                  "body > form:nth-of-type(2) > p > input:nth-of-type(1)",
                  "body > form:nth-of-type(2) > p > input:nth-of-type(2)"));
}

TEST(FieldSelectors, AreAbsentWhereNoneIsSureToFindTheField) {
  std::string deep;
  for (int i = 0; i < 600; ++i) deep += "<div>";
  EXPECT_THAT(each_fields(&FormField::selector, "<form>" + deep + "<input name=a><input><input>"),
              ElementsAre(R"(input[name="a"])", "", ""));
  EXPECT_THAT(each_fields(&FormField::selector,
                          "<form><noscript><input id=a></noscript><x-y><template "
                          "shadowrootmode=closed><input id=b></template></x-y></form>"),
              ElementsAre("", ""));
}

TEST(FieldLabels, AreFirstWhatAriaLabelledbyNames) {
  EXPECT_THAT(each_fields(&FormField::label,
                          "<h2 id=a>Billing</h2><form><label for=x>Other</label><input id=x "
                          "aria-labelledby='a  b'><input aria-labelledby=gone aria-label=Own>"
                          "<input aria-labelledby=c></form><p id=b hidden>post<b>code</b></p>"
                          "<i id=c aria-label=Icon></i>"),
              ElementsAre("Billing postcode", "Own", "Icon"));
}

TEST(FieldStates, SayWhatTheMarkupHides) {
  EXPECT_THAT(each_fields(&FormField::hidden,
                          "<form><p hidden><input><div style='DISPLAY: none'><input></div><input "
                          "type=hidden><dialog><input></dialog><details><summary><input></summary>"
                          "<input></details><div style=font-size:0><input></div><input></form>"),
              ElementsAre(true, true, true, true, false, true, false, false));
}

TEST(FieldStates, HaveTheNearestLegend) {
  EXPECT_THAT(each_fields(&FormField::legend,
                          "<form><fieldset><legend>Trip <i>one</i></legend><fieldset><input>"
                          "</fieldset><div role=radiogroup aria-label=Class><input></div>"
                          "</fieldset><input></form>"),
              ElementsAre("Trip one", "Class", ""));
}

TEST(FieldStates, HaveLimitsAndTheValueOfEachOption) {
  const auto fields = page_of(
                          "<form><input pattern=\\d+ maxlength=' 5px'><input maxlength=-1>"
                          "<select><optgroup label=G><option value=1>One<option value=0>"
                          "<option label=Two selected>2</select></form>")
                          .forms.at(0)
                          .form.fields;
  EXPECT_EQ(fields.at(0).pattern, "\\d+");
  EXPECT_EQ(fields.at(0).maxlength, 5);
  EXPECT_EQ(fields.at(1).maxlength, std::nullopt);
  EXPECT_THAT(fields.at(2).options, ElementsAre("One", "Two"));
  EXPECT_THAT(fields.at(2).option_values, ElementsAre("1", "2"));
  EXPECT_EQ(fields.at(2).value, "2");
}

TEST(Passwords, AreNeverGiven) {
  for (const std::string& box : Strings{
           "<input type=password name=a value=s3cr3t>",
           "<input name=user[newPassword] value=s3cr3t>",
           "<input type=hidden name=pwd value=s3cr3t>",
           "<input name=a autocomplete=current-password value=s3cr3t>",
           "<label>Пароль<input name=a value=s3cr3t></label>",
           "<input name=a style=-webkit-text-security:disc value=s3cr3t>",
           "<input name=a value=s3cr3t><button type=button aria-label='Hide password'></button>",
           "<ui-input type=password name=a value=s3cr3t></ui-input>",
           "<ui-input type=password name=a>" + in_shadow("<input value=s3cr3t>") + "</ui-input>"}) {
    const std::string html = "<form><input name=q>" + box + "<button>Go</button></form>";
    const ParsedForm parsed = page_of(html).forms.at(0);
    Strings given{first_query_url(html)};
    for (const FormField& field : parsed.form.fields) given.push_back(field.value + field.selector);
    for (const FormText& text : parsed.texts) given.push_back(text.text);
    EXPECT_THAT(join(given, " "), Not(HasSubstr("s3cr3t"))) << box;
  }
  EXPECT_THAT(each_fields(&FormField::value,
                          "<form><input name=passengers value=2><input name=passport value=X1>"),
              ElementsAre("2", "X1"));
}

TEST(ShadowRoots, KeepTheirIdsAndLendTheirHostsNames) {
  const std::string box = in_shadow("<label for=i><slot name=l>None</slot></label><input id=i>");
  const std::string html = "<form><label for=i>Outer</label><x-box name=a>" + box +
                           "<b slot=l>Town</b></x-box><x-box name=b>" + box +
                           "</x-box><label for=h>Host</label><x-bare id=h>" + in_shadow("<input>") +
                           "</x-bare><x-button>" + in_shadow("<button><slot></slot></button>") +
                           "Send</x-button></form>";
  EXPECT_THAT(each_fields(&FormField::label, html), ElementsAre("Town", "None", "Host", "Send"));
  EXPECT_THAT(each_fields(&FormField::name, html), ElementsAre("a", "b", "", ""));
  EXPECT_THAT(each_fields(&FormField::selector, html),
              ElementsAre(R"(x-box[name="a"] >>> #i)", R"(x-box[name="b"] >>> #i)", "#h >>> input",
                          "x-button >>> button"));
  EXPECT_EQ(first_query_url(html), "");
}

TEST(ShadowRoots, ShowTheirHostsChildrenWhereTheSlotsAre) {
  const std::string html =
      "<x-card>" + in_shadow("<form><slot name=top></slot><input name=b><slot></slot></form>") +
      "<input name=c><input name=a slot=top></x-card>";
  EXPECT_THAT(each_fields(&FormField::name, html), ElementsAre("a", "b", "c"));
  EXPECT_THAT(
      each_fields(&FormField::hidden, "<form><div>" + in_shadow("") + "<input></div><input>"),
      ElementsAre(true, false));
}

TEST(PlainTemplates, HoldNoFormsOrFields) {
  EXPECT_THAT(each_fields(&FormField::name,
                          "<template><form><template></template><input name=a></form></template>"
                          "<form><template><input name=b></template><input name=c><ul>" +
                              in_shadow("<input name=d>") + "</ul></form>"),
              ElementsAre("c"));
}

TEST(Frames, HaveTheirFormsAfterThePages) {
  const std::string form = "<form><input id=a></form>";
  const auto forms =
      page_of(framed(form + framed(form, "name=inner hidden"), "id=outer") + form).forms;
  ASSERT_EQ(forms.size(), 3);
  EXPECT_EQ(forms[0].form.frame, "");
  EXPECT_EQ(forms[1].form.frame, "#outer");
  EXPECT_EQ(forms[2].form.frame, R"(#outer >>> iframe[name="inner"])");
  EXPECT_EQ(forms[2].form.fields.at(0).selector, "#a");
  EXPECT_TRUE(forms[2].form.fields.at(0).hidden);
  EXPECT_EQ(page_of("<frameset><frame srcdoc='<form>'></frameset>").forms.at(0).form.frame,
            "frame");
}

TEST(Frames, AreReadToABoundedDepthAndShareThePagesLimits) {
  std::string nested;
  for (int depth = 0; depth < 20; ++depth) nested = framed(nested.insert(0, "<form></form>"));
  EXPECT_EQ(page_of(nested).forms.size(), 8);
  std::string many;
  for (int i = 0; i < 6000; ++i) many += "<form></form>";
  EXPECT_EQ(std::get<Fault>(parse_forms(html_in(many + framed(many)))).reason, "too_large");
}

TEST(Frames, ThatABrowserDrewHaveAnAddressOfTheirOwn) {
  const std::string page = "<form><input name=q></form>";
  EXPECT_EQ(first_query_url(framed(page, "src=https://b.example/find")),
            "https://b.example/find?q={query}");
  EXPECT_EQ(first_query_url(framed(page)), "");
}

TEST(QueryUrl, IsAbsentWhereOnlyAScriptSendsTheForm) {
  for (const char* inside :
       {"<input name=q><input name=r>", "<input type=radio name=t checked><input><input><button>",
        "<input type=hidden name=a><button type=button>From</button><button>",
        "<input name=q><ui-select name=s></ui-select>", "<input><input name=r><button>"})
    EXPECT_EQ(first_query_url(std::string("<form>") + inside + "</form>"), "") << inside;
}

TEST(QueryUrl, HasNoQueryInABoxForACodeADateOrAnAmount) {
  for (const std::string label : {"Voucher", "Gutscheincode", "Arrival date", "Max price"})
    EXPECT_EQ(first_query_url("<form><select name=s></select>" + label + "<input name=a></form>"),
              "https://a.example/?a=");
}

TEST(LooseSearchBoxes, AreListedOnce) {
  const auto names = [](const std::string& html) {
    Strings all;
    for (const ParsedForm& parsed : page_of(html).forms) {
      all.emplace_back();
      for (const FormField& field : parsed.form.fields) all.back() += field.name;
    }
    return all;
  };
  EXPECT_THAT(names("<input type=search name=a><input name=b><input type=search name=c>"
                    "<footer><input name=q></footer>"),
              ElementsAre("abc", "q"));
  EXPECT_THAT(names("<input name=q><input name=u><input type=password name=p>"),
              ElementsAre("q", "up"));
}

}  // namespace
}  // namespace webkind
