#include <fmt/format.h>

#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

std::string label_of(const Record& record, const std::string& model) {
  const Prediction* prediction = record.prediction_of(model);
  return prediction == nullptr ? record.reason : prediction->label;
}

Strings words_of(const Prediction& prediction, WordOrigin origin) {
  Strings words;
  for (const DecidingWord& word : prediction.words.value_or(std::vector<DecidingWord>())) {
    if (word.origin == origin) words.push_back(word.word);
  }
  return words;
}

/// An index of pages with two forms each, of which the second is labelled.
std::filesystem::path write_labelled_forms(Scratch& scratch) {
  Random random(1);
  std::string index = "file,form_index,label\n";
  for (int i = 0; i < 40; ++i) {
    const Strings pets{"dog breed ", "cat ", "puppy ", "kennel "};
    const Strings wines{"grape vintage ", "vineyard ", "bottle ", "cellar "};
    const Strings& words = i % 2 == 0 ? pets : wines;
    scratch.write(fmt::format("{}.html", i), "<form>Password</form><form>" + words[0] +
                                                 random_text(random, words, 4) + "<input></form>");
    index += fmt::format("{}.html,1,{}\n", i, i % 2 == 0 ? "Pets" : "Wine");
  }
  return scratch.write("index.csv", index);
}

TEST(FormClassifier, GivesEveryFormATypeAndSearchesADomain) {
  const auto pages = FormClassifier().classify(
      {{contents_of(example("flight-search.html"))}, {"<p>Nothing"}, {"<input type=search>"}});
  ASSERT_EQ(pages.size(), 3);
  ASSERT_EQ(pages[0].size(), 2);
  EXPECT_EQ(label_of(pages[0][0], "form-type"), "search");
  EXPECT_EQ(label_of(pages[0][0], "form-domain"), "Airfares");
  EXPECT_EQ(label_of(pages[0][1], "form-type"), "login");
  EXPECT_EQ(pages[0][1].prediction_of("form-domain"), nullptr);
  EXPECT_EQ(pages[0][1].form_index, 1);
  EXPECT_EQ(to_json(pages[1].at(0)), R"({"input":"","status":"empty","reason":"no_forms"})");
  EXPECT_EQ(label_of(pages[2].at(0), "form-type"), "search");
}

TEST(FormClassifier, LetsABareSearchBoxDrawOnTheTitle) {
  const std::string box =
      "</title><form action=/search><input name=q><button>Search</button></form>";
  const auto pages = FormClassifier().classify(
      {{"<title>Used books and novels" + box}, {"<title>Garden furniture" + box}});
  EXPECT_EQ(label_of(pages.at(0).at(0), "form-domain"), "Books");
  EXPECT_EQ(label_of(pages.at(1).at(0), "form-domain"), "Other");
}

TEST(FormsVerb, PrintsFieldsAndPicksFormsByIndex) {
  Scratch scratch;
  scratch.write(
      "a.html",
      "<form></form><form action=/in method=post>Size <select name=s><option>XL</select></form>");
  EXPECT_THAT(
      scratch.run("webkind forms a.html").out,
      HasSubstr(
          R"("form_index":1,"method":"post","action":"/in","fields":[{"name":"s","type":"select","label":"Size","options":["XL"],"role":)"));
  scratch.write("rows.csv", "File,Form Index\na.html,1.0\na.html,2\na.html,-1\n");
  EXPECT_EQ(scratch.run("webkind forms --input rows.csv --format csv | cut -d, -f3,10-12").out,
            "reason,form_index,method,action\n,1,post,/in\nno_such_form,,,\nbad_row,,,\n");
  EXPECT_EQ(scratch.run("webkind text --model form-type hello").exit_code, 2);
}

TEST(FormTraining, LearnsFromAnIndexTable) {
  Scratch scratch;
  const DataOptions data = data_at(write_labelled_forms(scratch));
  EXPECT_EQ(train(data, scratch / "m.bin", {.epochs = 5}).model.kind, Kind::form);
  EXPECT_EQ(evaluate(data, {Model::load(scratch / "m.bin")}).at(0).accuracy, 1);
}

TEST(FormTraining, CarriesExtensionInTheFileAndExplainsByAttention) {
  Scratch scratch;
  TrainingOptions options{
      .architecture = "bilstm-attention", .epochs = 8, .vocabulary_size = 500, .refit = false};
  options.extension_texts = scratch.write("more.txt", "leash collar\nleash collar\n");
  options.pretraining_texts =
      scratch.write("texts.csv", "text,label\nleash,Pets\nmerlot,Wine\ngoal,Sport\n");
  const TrainingSummary summary =
      train(data_at(write_labelled_forms(scratch)), scratch / "m.bin", options);
  EXPECT_THAT(summary.model.card,
              testing::ContainsRegex("Perplexity.*add-one [0-9.]+, good-turing"));
  const FormClassifier classifier({Model::load(scratch / "m.bin")}, {.explain = true});
  const auto pages = classifier.classify({{"<form>Dogs, leashes</form>"}});
  const Prediction& prediction = pages.at(0).at(0).predictions.at(0);
  EXPECT_EQ(prediction.label, "Pets");
  EXPECT_THAT(words_of(prediction, WordOrigin::text),
              testing::UnorderedElementsAre("dog", "leash"));
  EXPECT_THAT(words_of(prediction, WordOrigin::extension),
              testing::IsSupersetOf({"breed", "collar"}));
}

TEST(Explanation, NamesTheWordsOfUrlsAndPages) {
  const auto urls =
      UrlClassifier({}, {.explain = true}).classify({"northgate-rugby.example/about"});
  EXPECT_EQ(words_of(urls.at(0).predictions.at(0), WordOrigin::url).at(0), "rugby");
  const auto pages =
      PageClassifier({}, {.explain = true})
          .classify({{"<p>Welcome, read about our goalkeeper", "https://rugby.example"}});
  EXPECT_EQ(words_of(pages.at(0).predictions.at(0), WordOrigin::text).at(0), "goalkeeper");
  EXPECT_EQ(words_of(pages.at(0).predictions.at(0), WordOrigin::url).at(0), "rugby");
  EXPECT_THAT(to_json(urls[0]), HasSubstr(R"("words":[{"word":"rugby","weight":)"));
  EXPECT_THAT(to_json(UrlClassifier().classify({"rugby.example"}).at(0)), Not(HasSubstr("words")));
}

/// Gives the type of the page's only form, and then the roles of its fields.
Strings type_and_roles(const std::string& html) {
  const Record record = FormClassifier().classify({{html}}).at(0).at(0);
  Strings words{label_of(record, "form-type")};
  for (const FormField& field : record.form.value_or(Form()).fields) {
    if (!field.role.empty()) words.push_back(field.role);
  }
  return words;
}

TEST(FieldRoles, TellTodaysFormsApart) {
  EXPECT_THAT(type_and_roles("<div><input placeholder='Member name'><input "
                             "type=password><button>Log on</button></div>"),
              ElementsAre("login", "username", "current-password"));
  EXPECT_THAT(type_and_roles("<h1>Sign in</h1><form method=post><input type=email "
                             "name=mail><button>Next</button></form>"),
              ElementsAre("login", "email"));
  EXPECT_THAT(type_and_roles("<form method=post>Vorname <input name=a>E-Mail <input "
                             "name=b>Passwort <input type=password name=c>"
                             "Passwort wiederholen <input type=password name=d><input type=hidden "
                             "name=e><button>Registrieren</button></form>"),
              ElementsAre("registration", "given-name", "email", "new-password", "new-password"));
  EXPECT_THAT(type_and_roles("<form method=post>Card no. <input name=a>Expires <input name=b "
                             "placeholder=MM/YY>CVC <input name=c><button>Pay 20</button></form>"),
              ElementsAre("payment", "cc-number", "cc-exp", "cc-csc"));
  EXPECT_THAT(
      type_and_roles("<form method=post><h2>Ship to</h2>Full name <input name=a>Street <input "
                     "name=b>City <input name=c>Postcode <input name=d>"
                     "Country <select name=e></select><button>Save</button></form>"),
      ElementsAre("address", "name", "street-address", "address-level2", "postal-code", "country"));
}

TEST(FieldRoles, PickTheBoxOfAQueryUrl) {
  const auto pages = FormClassifier().classify(
      {{"<form action=/find>Postcode <input name=zip><input type=search name=q id=box required "
        "autocomplete=off><button>Search</button></form>",
        "https://a.example"}});
  EXPECT_THAT(
      to_json(pages.at(0).at(0)),
      testing::ContainsRegex(
          R"("role":"search-query","role_score":[.0-9]+,"id":"box","autocomplete":"off","required":true)"));
  EXPECT_THAT(to_json(pages.at(0).at(0)),
              HasSubstr(R"("query_url":"https://a.example/find?zip=&q={query}")"));
}

TEST(FieldRoles, TakeTheBoxesOfACodeForOne) {
  for (const std::string box : {"<input maxlength=1 name=c{}>", "<input type=tel maxlength=1>",
                                "<input type=number aria-label='Digit {}'>",
                                "<input type=password maxlength=1 id=otp{}>"}) {
    std::string html = "<form method=post>Email <input type=email>";
    for (int i = 1; i <= 6; ++i) html += fmt::format(fmt::runtime(box), i);
    const Strings roles = type_and_roles(html + "<button>Continue</button></form>");
    EXPECT_EQ(roles.at(1), "email");
    EXPECT_EQ(std::ranges::count(roles, "one-time-code"), 6) << box;
  }
  const std::string quarter = "<input name=card maxlength=4>";
  EXPECT_THAT(type_and_roles("<form>Card number" + quarter + quarter + quarter + quarter),
              Not(testing::Contains("one-time-code")));
}

TEST(FieldRoles, InASearchAreAPersonsOnlyWhereTheyPlainlyAskForOne) {
  const auto searching = testing::AnyOf("search-query", "search-filter");
  // field-role has learnt from real forms in which the date of a search is `other`.
  const auto date = testing::AnyOf("search-filter", "other");
  EXPECT_THAT(
      type_and_roles("<form action=/search>Boat name <input name=name>Year built <input "
                     "type=date name=year>Sailing date <input type=date name=d>Subject "
                     "<input name=subject>Postcode <input name=zip><button>Search</button>"),
      ElementsAre("search", searching, "search-filter", date, searching, "postal-code"));
}

std::string form_of_boxes(const Strings& captions, const std::string& button) {
  std::string html = "<form>";
  for (const std::string& caption : captions) html += "<label>" + caption + "<input></label>";
  return html + "<button>" + button + "</button></form>";
}

TEST(FieldRoles, AreNoPersonsInASearchThatOnlyItsButtonMakesClear) {
  for (const std::string& html :
       {form_of_boxes({"Značka", "Model", "Rok výroby", "Palivo"}, "Zobrazit 1 234 inzerátů"),
        form_of_boxes({"Marke", "Modell", "Preis bis", "Kraftstoff"}, "1.234 Treffer"),
        form_of_boxes({"Nereden", "Nereye", "Yolcu"}, "Ucuz bilet bul")}) {
    const Strings words = type_and_roles(html);
    EXPECT_EQ(words.at(0), "search") << html;
    EXPECT_THAT(Strings(words.begin() + 1, words.end()),
                testing::Each(testing::AnyOf("search-query", "search-filter", "other")))
        << html;
  }
}

TEST(FieldRoles, FollowCaptionsThatLeaveNoDoubt) {
  EXPECT_THAT(type_and_roles(form_of_boxes({"From", "To airport", "Passengers"}, "Search flights")),
              ElementsAre("search", "search-filter", "search-filter", "search-filter"));
  EXPECT_THAT(type_and_roles(form_of_boxes({"姓<b>必須</b>", "名 必須", "郵便番号"}, "次へ")),
              ElementsAre(testing::_, "family-name", "given-name", "postal-code"));
  EXPECT_THAT(type_and_roles(form_of_boxes({"Nome completo", "CEP", "Rua *"}, "Continuar")),
              ElementsAre(testing::_, "name", "postal-code", "street-address"));
}

TEST(FieldRoles, AreOtherForATrapThatNobodySees) {
  EXPECT_THAT(type_and_roles("<form method=post>Email <input type=email name=EMAIL><div hidden>"
                             "<input name=b_12ab tabindex=-1></div><button>Subscribe</button>"),
              ElementsAre("join mailing list", "email", "other"));
}

TEST(FormClassifier, TellsSearchesFromOtherFormsByTheirButtons) {
  const auto type_of_buttons = [](const Strings& captions, const std::string& last) {
    std::string html = "<form><input type=hidden name=a>";
    for (const std::string& caption : captions)
      html += "<button type=button>" + caption + "</button>";
    return type_and_roles(html + "<button>" + last + "</button></form>").at(0);
  };
  EXPECT_EQ(type_of_buttons({"Campsite", "Nights", "Pitch type"}, "Search"), "search");
  EXPECT_EQ(type_of_buttons({"Anywhere", "Any week", "Add guests"}, "Go"), "search");
  EXPECT_EQ(type_of_buttons({"Bootstyp", "Länge"}, "312 Boote anzeigen"), "search");
  EXPECT_EQ(type_of_buttons({"Like", "Share"}, "Report"), "other");
  EXPECT_NE(type_and_roles("<form method=post>Your email <input name=email>"
                           "<button>Subscribe to results</button></form>")
                .at(0),
            "search");
  EXPECT_THAT(type_and_roles("<form method=dialog><label><input type=checkbox name=an>Analytics "
                             "cookies</label><button>Accept all</button></form>"),
              ElementsAre("other", "consent"));
}

TEST(FormsVerb, GivesValuesAndFramesButKeepsValuesOutOfReports) {
  Scratch scratch;
  scratch.write("a.html",
                "<iframe srcdoc='<form>Note <input type=hidden name=t value=t0ken>'></iframe>");
  EXPECT_THAT(
      scratch.run("webkind forms a.html | tee a.jsonl").out,
      HasSubstr(
          R"("selector":"input[name=\"t\"]","value":"t0ken","hidden":true}],"frame":"iframe")"));
  ASSERT_EQ(scratch.run("webkind report a.jsonl --output a.report.html").exit_code, 0);
  EXPECT_THAT(contents_of(scratch / "a.report.html"), HasSubstr(R"("name":"t")"));
  EXPECT_THAT(contents_of(scratch / "a.report.html"), Not(HasSubstr("t0ken")));
}

TEST(FormClassifier, SendsTheFormsOfADecodedPageInTheCharsetThatItDeclares) {
  const auto pages = FormClassifier().classify(
      {{"<meta charset=koi8-r><form action=/search><input type=search name=q><input type=hidden "
        "name=a value=я></form>",
        "https://a.example", "utf-8"}});
  EXPECT_THAT(to_json(pages.at(0).at(0)), HasSubstr("/search?q={query}&a=%D1\""));
}

TEST(FieldTraining, LearnsRolesOfOnesOwn) {
  Scratch scratch;
  std::string index = "file,form_index,name,label\n";
  for (int i = 0; i < 20; ++i) {
    scratch.write(fmt::format("{}.html", i),
                  fmt::format("<form>Pet {0} <input name=a{0}>Breed <input name=b{0}></form>", i));
    index += fmt::format("{0}.html,0,a{0},pet\n{0}.html,0,b{0},breed\n", i);
  }
  scratch.write("fields.csv", index + "0.html,0,absent,pet\n");
  const auto trained = scratch.run("webkind train fields.csv --output roles.safetensors");
  ASSERT_EQ(trained.exit_code, 0) << trained.err;
  EXPECT_THAT(trained.err, HasSubstr("no input with the name 'absent'"));
  scratch.write("new.html", "<form>Breed <input name=x>Pet <input name=y></form>");
  EXPECT_EQ(
      scratch.run("webkind forms new.html --model roles.safetensors --format tsv | cut -f7").out,
      "roles\nx=breed, y=pet\n");
  EXPECT_THAT(scratch.run("webkind eval fields.csv --model roles.safetensors").out,
              HasSubstr(R"("items":41,"unanswered":1,"accuracy":0.9756)"));
  EXPECT_EQ(
      scratch.run("webkind forms new.html --model roles.safetensors --model field-role").exit_code,
      2);
}

TEST(Searches, ThatAskWhatAndWhereTakeTheWordsInTheFirstBox) {
  for (const std::string what : {"What", "Job title", "Title or keywords"}) {
    const std::string html = "<form action=/jobs><label>" + what +
                             " <input name=k></label><label>Where <input name=l></label>"
                             "<button>Search jobs</button></form>";
    Scratch scratch;
    scratch.write("page.html", "<base href=https://a.example/>" + html);
    EXPECT_THAT(scratch.run("webkind forms page.html").out, HasSubstr("/jobs?k={query}&l=\""))
        << what;
  }
}

}  // namespace
}  // namespace webkind
