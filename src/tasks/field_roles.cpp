#include "tasks/field_roles.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "base/strings.h"
#include "features/field_document.h"
#include "tasks/form_type_rules.h"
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

/// A checkout's fragment that is taken for a search asks for something of a person.
bool is_clear_search(const Form& form, Inputs inputs, const Prediction& type) {
  if (type.label != "search") return false;
  return type.score >= least_search_score || has_search_buttons(form) ||
         (type.score >= 0.5F && std::ranges::all_of(inputs, [](const FormField* field) {
            return roles_asked_by(*field).empty();
          }));
}

/// Japanese forms put "required" right behind a caption.
bool is_captioned(const FormField& field, const Phrases& captions) {
  std::string words = caption_words(field);
  if (const std::size_t mark = words.find("必須"); mark != std::string::npos)
    words = words_in(words.erase(mark, std::string_view("必須").size()));
  return captions.include(words);
}

/// Such a caption has at most two words, as "From" and "To station" have.
bool is_of_journey(const FormField& field) {
  static const Phrases openings(
      "from, to, leaving, going, origin, passengers, travelers, travellers, von, nach, origen, "
      "origem, откуда, куда");
  const std::string words = caption_words(field);
  return std::ranges::count(words, ' ') <= 3 &&
         openings.include(words.substr(0, words.find(' ', 1) + 1));
}

bool asks_what(const FormField* field) {
  static const Phrases sought("what, job title, was, quoi, qué");
  static const Phrases keywords("keyword, keywords");
  return is_text_box(*field) &&
         (is_captioned(*field, sought) || keywords.are_in(caption_words(*field)));
}

bool asks_where(const FormField* field) {
  static const Phrases places("where, location, wo, où, dónde");
  return is_captioned(*field, places);
}

/// A search for jobs or shops asks what is sought, and then where.
enum class Search : std::uint8_t { none, any, what_and_where };

Search kind_of_search(Inputs inputs) {
  return std::ranges::any_of(inputs, asks_where) && std::ranges::count_if(inputs, asks_what) == 1
             ? Search::what_and_where
             : Search::any;
}

std::string_view role_in_search(const FormField& field, Search search) {
  if (is_of_journey(field)) return "search-filter";
  if (search != Search::what_and_where) return {};
  if (asks_what(&field)) return "search-query";
  return asks_where(&field) ? "search-filter" : "";
}

/// Gives the role that a caption settles, where it is too short for the model to go on.
std::string_view role_by_caption(Inputs inputs, std::size_t index, Search search) {
  static const Phrases family_names("姓, セイ, せい, 성");
  static const Phrases given_names("名, メイ, めい, 이름");
  static const Phrases streets("rua, logradouro, calle, rue, via, ulica, ulice, улица");
  const FormField& field = *inputs[index];
  if (!is_among(field.type, RoleNames{"text", "search", "number"})) return {};
  if (search != Search::none) return inputs.size() > 1 ? role_in_search(field, search) : "";
  if (is_captioned(field, family_names)) return "family-name";
  if (index > 0 && is_captioned(field, given_names) &&
      is_captioned(*inputs[index - 1], family_names))
    return "given-name";
  return is_captioned(field, streets) ? "street-address" : "";
}

/// A hidden box without a caption is mostly a trap for robots, or the twin of a widget. The widgets
/// of a payment keep a card's data in such boxes.
float least_score_of(const FormField& field, std::string_view form_type) {
  const bool is_bare = field.hidden && field.label.empty() && field.placeholder.empty();
  return is_bare && form_type != "payment" ? 0.5F : 0.1F;
}

}  // namespace

void RoleRule::apply(const ModelInfo& model, Answer& answer) const {
  if (!model.is_shipped || !answer.is_given()) return;
  const auto is_allowed = [&](std::string_view role) {
    if (!settled_role.empty()) return role == settled_role;
    return !is_in_search ||
           is_among(role, RoleNames{"search-query", "search-filter", "captcha", "other"}) ||
           is_among(role, asked_roles);
  };
  Scores& scores = answer.scores;
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  if (is_allowed(model.labels[best])) {
    if (settled_role.empty() && scores[best] < least_score)
      std::swap(scores[best], answer.score_of(model, "other"));
    return;
  }
  std::string_view heir = settled_role;
  if (heir.empty())
    heir = answer.score_of(model, "search-query") > answer.score_of(model, "search-filter")
               ? "search-query"
               : "search-filter";
  for (std::size_t label = 0; label < scores.size(); ++label) {
    if (!is_allowed(model.labels[label]))
      answer.score_of(model, heir) += std::exchange(scores[label], 0);
  }
}

std::vector<RoleRule> role_rules_of(const Form& form, const Prediction& type) {
  std::vector<const FormField*> inputs;
  for (const FormField& field : form.fields) {
    if (is_input(field)) inputs.push_back(&field);
  }
  const bool is_search = is_clear_search(form, inputs, type);
  const Search search = is_search ? kind_of_search(inputs) : Search::none;
  const bool is_consent = type.label == "other" && asks_only_for_consent(form);
  std::vector<RoleRule> rules;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    rules.push_back({.settled_role = is_consent ? "consent" : role_by_caption(inputs, i, search),
                     .least_score = is_search ? 0 : least_score_of(*inputs[i], type.label),
                     .is_in_search = is_search});
    if (is_search) rules.back().asked_roles = roles_asked_by(*inputs[i]);
  }
  for (std::size_t start = 0, end = 1; start < inputs.size(); start = end++) {
    while (end < inputs.size() && are_alike(*inputs[end - 1], *inputs[end])) ++end;
    if (!are_one_code(Inputs(inputs).subspan(start, end - start))) continue;
    for (std::size_t i = start; i < end; ++i) rules[i].settled_role = "one-time-code";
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
