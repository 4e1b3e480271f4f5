#include <fmt/format.h>

#include <string>

#include "base/strings.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string page_asking_for(std::string_view labels, std::string_view button = "Search",
                            std::string_view title = "") {
  std::string fields;
  for (const std::string_view label : split(labels, ", ")) {
    fields += fmt::format("<label>{} <input type={}></label>", label,
                          label == "Password" ? "password" : "text");
  }
  return fmt::format("<title>{}</title><form>{}<button>{}</button></form>", title, fields, button);
}

/// Gives the label, with a question mark where it is not sure, or "-" for no answer.
std::string subject_by(const FormClassifier& classifier, const std::string& model,
                       const std::string& page) {
  const Record record = classifier.classify({{page}}).at(0).at(0);
  const Prediction* prediction = record.prediction_of(model);
  return prediction == nullptr ? "-" : prediction->label + (prediction->sure ? "" : "?");
}

std::string domain_of_page(const std::string& page) {
  static const FormClassifier classifier;
  return subject_by(classifier, "form-domain", page);
}

Model subjects_named(const std::vector<Category>& categories, bool use_other = true) {
  return Model::from_labels("mine", categories, {.kind = Kind::form, .use_other = use_other});
}

TEST(FormDomain, GoesToAFormThatAlsoAsksWhoIsAsking) {
  const std::string booking = page_asking_for(
      "Full name, Email, Telephone, Street, Town, Arrival, Nights, Double rooms, Message", "Send");
  ASSERT_THAT(subject_by(FormClassifier(), "form-type", booking),
              testing::Not(testing::StartsWith("search")));
  EXPECT_EQ(domain_of_page(booking), "Hotels");
  EXPECT_EQ(domain_of_page(page_asking_for(
                "Surname, Email, Phone, Job wanted, Salary expected, Your resume", "Send")),
            "Jobs");
}

TEST(FormDomain, TellsNearMissesFromItsDomains) {
  EXPECT_EQ(domain_of_page(page_asking_for("Airport you leave, Airport you reach, Date, Cabin")),
            "Airfares");
  for (const char* labels :
       {"Station you leave, Station you reach, Date, Travellers", "Ferry port, Date, Passengers",
        "Author, Title, Journal, Volume", "Boat builder, Model, Year, Length, Price",
        "Abfahrtsbahnhof, Zielbahnhof, Datum, Reisende"})
    EXPECT_THAT(domain_of_page(page_asking_for(labels)), testing::StartsWith("Other")) << labels;
}

TEST(FormDomain, GoesByThePageOnlyWhereTheFormNamesNoSubject) {
  const char* flights = "Cheap flights and airline tickets";
  EXPECT_EQ(domain_of_page(page_asking_for("Search", "Go", flights)), "Airfares?");
  EXPECT_EQ(domain_of_page(page_asking_for("Check-in, Check-out, Rooms", "Search", flights)),
            "Hotels");
  EXPECT_THAT(domain_of_page(page_asking_for("Search the Gazette", "Go", flights)),
              testing::StartsWith("Other"));
  EXPECT_THAT(domain_of_page(page_asking_for("From, To, Date, Adults", "Search", "Ferry tickets")),
              testing::StartsWith("Other"));
}

TEST(FormDomain, LeavesOutTheOtherFormsOfASiteInADomain) {
  const char* hotels = "Hotels and places to stay";
  EXPECT_EQ(domain_of_page(page_asking_for("Hotel club number, Password", "Log in", hotels)), "-");
  EXPECT_EQ(domain_of_page(page_asking_for("Your email", "Subscribe", hotels)), "-");
  EXPECT_EQ(domain_of_page(page_asking_for("Card number, Expiry, CVC", "Pay", hotels)), "-");
}

TEST(FormSubjects, ComeFromNamesThatTheFormsDoNotSay) {
  const FormClassifier classifier({subjects_named({{"Books"}, {"Airfares"}, {"Telescopes"}})});
  const auto subject = [&](std::string_view labels) {
    return subject_by(classifier, "mine", page_asking_for(labels));
  };
  EXPECT_EQ(subject("Title, Author, Publisher"), "Books");
  EXPECT_EQ(subject("Telescope aperture, Eyepiece, Focal length"), "Telescopes");
  EXPECT_EQ(subject("Airport, Airline, Nonstop flights"), "Airfares");
  EXPECT_THAT(subject("Railway station, Date, Railcard"), testing::StartsWith("Other"));
  EXPECT_EQ(subject("Bedrooms, Property type, Rent"), "Other");
}

TEST(FormSubjects, TakeWiderNamesDescriptionsAndOtherLanguages) {
  const std::string trains = page_asking_for("Railway station, Date, Railcard");
  const auto subject = [&](const std::vector<Category>& categories, bool use_other = true) {
    return subject_by(FormClassifier({subjects_named(categories, use_other)}), "mine", trains);
  };
  EXPECT_THAT(subject({{"Travel"}, {"Food"}}), testing::StartsWith("Travel"));
  EXPECT_EQ(subject({{"Travel"}, {"Trains"}}), "Trains");
  EXPECT_EQ(subject({{"A", "railway tickets and timetables"}, {"B", "cooking"}}), "A");
  EXPECT_THAT(subject({{"Eisenbahn"}, {"Bücher"}}), testing::StartsWith("Eisenbahn"));
  EXPECT_THAT(subject({{"Flights"}, {"Recipes"}}, false), testing::StartsWith("Flights"));
}

TEST(FormSubjects, StandInForFormDomainAlone) {
  Scratch scratch;
  scratch.write("mine.txt", "Wine\nPatents\n");
  scratch.write("a.html", page_asking_for("Grape, Vintage") +
                              page_asking_for("Wine club name, Password", "Log in"));
  const std::string table = " --format csv | cut -d, -f4,7,10";
  EXPECT_THAT(split(scratch.run("webkind forms a.html --labels mine.txt" + table).out, "\n"),
              ElementsAre("form-type.label,mine.label,form_index", "search,Wine,0", "login,,1"));
  const std::string records = scratch.run("webkind forms a.html --labels mine.txt").out;
  EXPECT_THAT(records, HasSubstr(R"("role":"current-password")"));
  ASSERT_EQ(scratch.run("webkind train --kind form --labels mine.txt --output mine.bin").exit_code,
            0);
  EXPECT_EQ(scratch.run("webkind forms a.html --model mine.bin").out, records);
}

TEST(FormTraining, KeepsAUsersModelToItsTypeOfForm) {
  Scratch scratch;
  std::string rows = "html,form_index,label\n";
  for (int i = 0; i < 20; ++i) {
    rows += fmt::format(
        "<form>Grape vintage {0}<input></form>,0,Wine\n"
        "<form>Dog breed {0}<input></form>,0,Pets\n",
        i);
  }
  train(data_at(scratch.write("rows.csv", rows)), scratch / "mine.bin", {.form_type = "search"});
  const FormClassifier classifier({Model::load("form-type"), Model::load(scratch / "mine.bin")});
  EXPECT_THAT(subject_by(classifier, "mine", page_asking_for("Grape, Vintage")),
              testing::StartsWith("Wine"));
  EXPECT_EQ(subject_by(classifier, "mine",
                       page_asking_for("Your name, Email, Grape, Vintage, Message", "Send")),
            "-");
}

}  // namespace
}  // namespace webkind
