#include "tasks/field_roles.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/strings.h"
#include "features/field_document.h"
#include "web/forms/field_words.h"
#include "web/forms/passwords.h"

namespace webkind {
namespace {

using RoleNames = std::initializer_list<std::string_view>;
using Inputs = std::span<const FormField* const>;

/// form-type gives a lower score to many a checkout's fragment that it takes for a search.
constexpr float least_search_score = 0.75F;

struct PlainRequest {
  std::string_view role;
  /// A field asks for the role if its caption or name has one of `anywhere`, or if its caption is
  /// nothing but one of `alone`.
  Phrases anywhere;
  Phrases alone{""};
};

const auto& plain_requests() {
  static const std::array<PlainRequest, 13> requests{{
      {"email",
       Phrases("e mail*, email*, courriel, correo, e posta, *почта*, *メール*, *邮箱*, *이메일*")},
      {"tel",
       Phrases("phone number, mobile number, contact number, telephone*, *telefon*, téléphone, "
               "teléfono, *телефон*, *電話番号*, *手机号*"),
       Phrases("phone, your phone, mobile, tel")},
      {"username",
       Phrases("username, user name, user id, userid, benutzername, nom d utilisateur")},
      {"name", Phrases("your name, full name, nom complet, nombre completo, фио, *姓名*, *氏名*")},
      {"given-name", Phrases("first name*, firstname, fname, given name*, forename*, vorname, "
                             "prénom, voornaam, imię, förnamn")},
      {"family-name",
       Phrases("last name*, lastname, lname, family name, surname, nachname, nom de famille, "
               "apellido*, cognome, sobrenome, achternaam, nazwisko, фамилия, efternamn")},
      {"bday", Phrases("*birth*, dob, geburts*, naissance, nacimiento, nascita, nascimento, "
                       "geboorte*, urodzenia, рождения, *生年月日*, *誕生日*, *出生*")},
      {"sex", Phrases("your gender, your sex")},
      {"postal-code",
       Phrases("zip, zipcode, postcode, post code, postal*, plz, postleitzahl, pocztowy, "
               "postnummer, postinumero, eircode, cep, индекс, *郵便番号*, *邮编*, *우편번호*"),
       Phrases("cap")},
      {"street-address", Phrases("street, address, straße, straat*, hausnummer, adresse, "
                                 "dirección, indirizzo, endereço, adres, адрес, *住所*")},
      {"address-level2",
       Phrases("city, town, suburb, locality, stadt, ville, ciudad, localidad, municipio, città, "
               "comune, cidade, plaats*, stad, miasto, город, *市区*"),
       Phrases("ort")},
      {"address-level1",
       Phrases("state, provinc*, county, prefecture, bundesland, województwo, *都道府県*")},
      {"country", Phrases("country, countries, land, pays, país, paese, kraj, страна")},
  }};
  return requests;
}

/// Gives the person's roles that a field plainly asks for, by its type, `autocomplete` or words.
std::vector<std::string_view> roles_asked_by(const FormField& field) {
  if (field.type == "password") return {"current-password", "new-password"};
  // Where a journey or a product begins or ends is no address of a person.
  static const Phrases of_routes(
      "from, depart*, origin*, arriv*, destin*, dest, going, leaving, pick up, pickup, drop off, "
      "dropoff, to city, to country, départ, origen, origem, abflug*, *ziel*, partenza");
  const std::string caption = caption_words(field);
  const std::string words = caption + words_in(field.placeholder) + name_words(field);
  const bool is_route = of_routes.are_in(words);
  const std::string autofill = ' ' + to_lower(field.autocomplete) + ' ';
  std::vector<std::string_view> roles;
  for (const auto& [role, anywhere, alone] : plain_requests()) {
    if ((field.type == "email" && role == "email") || (!is_route && anywhere.are_in(words)) ||
        alone.include(caption) || contains(autofill, ' ' + std::string(role) + ' '))
      roles.push_back(role);
  }
  return roles;
}

/// Boxes of one code differ in nothing but their numbers.
bool are_alike(const FormField& a, const FormField& b) {
  if (a.type != b.type || !is_among(a.type, RoleNames{"text", "tel", "number", "password"}))
    return false;
  // The first box may take all of a code that is pasted.
  if (b.maxlength == 1 && (a.maxlength == 1 || a.autocomplete == "one-time-code")) return true;
  return a.maxlength == b.maxlength && words_in(a.name) == words_in(b.name) &&
         words_in(a.placeholder) == words_in(b.placeholder);
}

bool are_one_code(Inputs boxes) {
  constexpr std::size_t shortest = 4;
  constexpr std::size_t longest = 10;
  static const Phrases of_codes(
      "*otp*, totp, mfa, one time, verification*, verify, authenticat*, sms");
  static const Phrases of_parts("digit*, code, *ziffer*, chiffre, dígito, cifra, цифра");
  static const Phrases of_others(
      "card, account, iban, sort code, licen*, serial, gift*, promo*, coupon*, voucher*, plate, "
      "ssn, social security, date, year, guess, letter, score");
  const FormField& first = *boxes.front();
  const std::size_t each = boxes.back()->maxlength.value_or(1);
  if (boxes.size() < 2 || boxes.size() * each < shortest || boxes.size() * each > longest)
    return false;
  const std::string words = caption_words(first) + name_words(first) + words_in(first.legend);
  if (first.autocomplete == "one-time-code" || of_codes.are_in(words)) return true;
  // Banks ask for single characters of a password in such boxes too.
  const auto asked = roles_asked_by(first);
  if (of_others.are_in(words) || is_among("postal-code", asked) || is_among("bday", asked) ||
      (first.type == "password" && names_password(words)))
    return false;
  return boxes.back()->maxlength == 1 || (each == 1 && of_parts.are_in(words));
}

}  // namespace

void RoleRule::apply(const ModelInfo& model, Answer& answer) const {
  if (!model.is_shipped || !answer.is_given() || !(is_part_of_code || is_in_search)) return;
  const auto is_allowed = [&](std::string_view role) {
    if (is_part_of_code) return role == "one-time-code";
    return is_among(role, RoleNames{"search-query", "search-filter", "captcha", "other"}) ||
           is_among(role, asked_roles);
  };
  Scores& scores = answer.scores;
  const auto index_of = [&](std::string_view role) {
    return static_cast<std::size_t>(std::ranges::find(model.labels, role) - model.labels.begin());
  };
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  if (is_allowed(model.labels[best])) return;
  std::size_t heir = index_of(is_part_of_code ? "one-time-code" : "search-filter");
  if (!is_part_of_code && scores.at(index_of("search-query")) > scores.at(heir))
    heir = index_of("search-query");
  for (std::size_t label = 0; label < scores.size(); ++label) {
    if (!is_allowed(model.labels[label])) scores.at(heir) += std::exchange(scores[label], 0);
  }
}

std::vector<RoleRule> role_rules_of(const Form& form, const Prediction& type) {
  std::vector<const FormField*> inputs;
  for (const FormField& field : form.fields) {
    if (is_input(field)) inputs.push_back(&field);
  }
  std::vector<RoleRule> rules(
      inputs.size(), {.is_in_search = type.label == "search" && type.score >= least_search_score});
  for (std::size_t start = 0, end = 1; start < inputs.size(); start = end++) {
    while (end < inputs.size() && are_alike(*inputs[end - 1], *inputs[end])) ++end;
    const bool is_code = are_one_code(Inputs(inputs).subspan(start, end - start));
    for (std::size_t i = start; i < end; ++i) {
      rules[i].is_part_of_code = is_code;
      if (rules[i].is_in_search) rules[i].asked_roles = roles_asked_by(*inputs[i]);
    }
  }
  return rules;
}

void assign_roles(const Predictor& model, ParsedForm& form, const Prediction& type) {
  const std::vector<RoleRule> rules = role_rules_of(form.form, type);
  auto rule = rules.begin();
  std::size_t index = 0;
  describe_fields(form, type.label, [&](const std::vector<FieldDocument>& documents) {
    DocumentBatch batch = DocumentBatch::of(documents);
    for (Answer& answer : model.answer_all(batch)) {
      while (!is_input(form.form.fields[index])) ++index;
      FormField& field = form.form.fields[index];
      FieldMarkup& markup = form.field_markup[index++];
      (rule++)->apply(*model.info(), answer);
      if (!answer.is_given()) continue;
      Prediction prediction = model.predict(std::move(answer));
      field.role = std::move(prediction.label);
      field.role_score = prediction.score;
      if (field.role.ends_with("password") && is_text_box(field)) withhold_password(field, markup);
    }
  });
}

}  // namespace webkind
