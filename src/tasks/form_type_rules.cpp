#include "tasks/form_type_rules.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/strings.h"
#include "model/catalogue.h"
#include "web/forms/field_words.h"

namespace webkind {
namespace {

using TypeNames = std::initializer_list<std::string_view>;

bool caption_searches(const FormField& button) {
  static const Phrases searching(
      "search, find, results, apply filters, availability, suche, suchen, finden, treffer, "
      "ergebnisse, rechercher, chercher, trouver, résultats, buscar, pesquisar, procurar, "
      "resultados, cerca, trova, risultati, zoek, zoeken, resultaten, szukaj, wyszukaj, wyniki, "
      "hledat, vyhledat, hľadať, keresés, caută, sök, søg, søk, hae, etsi, ara, bul, cari, tìm, "
      "найти, искать, поиск, знайти, пошук, търси, αναζήτηση, بحث, חיפוש, *ค้นหา*, *検索*, *搜索*, "
      "*搜尋*, *검색*");
  // With a count, as in "Show 412 cars".
  static const Phrases showing(
      "show, see, view, anzeigen, voir, afficher, ver, mostrar, mostra, vedi, toon, bekijk, pokaż, "
      "zobrazit, zobraziť, vezi, visa, vis, näytä, göster, показать, показати, *件*");
  const std::string words = words_in(button.label);
  return searching.are_in(words) ||
         (std::ranges::any_of(button.label, is_digit) && showing.are_in(words));
}

/// Such a button opens a dialog, and a script puts the choice into a hidden field.
bool opens_criterion(const FormField& field) {
  static const Phrases criteria(
      "from, leaving, going to, where, anywhere, when, origin, destination, location, date, dates, "
      "depart*, return, check in, check out, pick up, drop off, guests, rooms, passengers, "
      "travelers, travellers, von, nach, wohin, reiseziel, datum, reisende, gäste, départ, "
      "arrivée, "
      "voyageurs, origen, origem, destino, dónde, fechas, datas, viajeros, pasajeros, partenza, "
      "destinazione, passeggeri, откуда, куда");
  return field.type == "button" && criteria.are_in(words_in(field.label));
}

bool is_made_of_buttons(const Form& form) {
  return std::ranges::none_of(form.fields, is_text_box) ||
         std::ranges::count(form.fields, "button", &FormField::type) > 1;
}

}  // namespace

bool has_search_buttons(const Form& form) {
  const auto& fields = form.fields;
  if (std::ranges::any_of(fields, [](const FormField& field) {
        return is_among(field.type, TypeNames{"password", "email", "tel", "textarea", "file"});
      }))
    return false;
  if (std::ranges::count_if(fields, opens_criterion) > 1) return true;
  // A lone button that says "Search" only leads to a search.
  const auto shown =
      std::ranges::count_if(fields, [](const FormField& field) { return field.type != "hidden"; });
  // An earlier button may serve one field, as "Find address" does.
  const auto backwards = fields | std::views::reverse;
  const auto last = std::ranges::find_if(
      backwards, [](const FormField& field) { return is_button(field) && field.type != "reset"; });
  return shown > 1 && last != backwards.end() && caption_searches(*last);
}

bool asks_only_for_consent(const Form& form) {
  static const Phrases consenting(
      "accept*, allow all, reject*, decline, agree, consent*, akzeptieren, zustimmen, ablehnen, "
      "refuser, aceptar, rechazar, accetta*, rifiuta, aceitar, akceptuj*, принять");
  const auto is_more_than_a_tick = [](const FormField& field) {
    return is_input(field) && field.type != "checkbox";
  };
  return std::ranges::none_of(form.fields, is_more_than_a_tick) &&
         std::ranges::any_of(form.fields, [](const FormField& field) {
           return is_button(field) && consenting.are_in(words_in(field.label));
         });
}

void correct_type(const Form& form, const ModelInfo& model, Answer& answer) {
  if (!model.is_shipped || model.name != form_type_name || !answer.is_given()) return;
  const float best = std::ranges::max(answer.scores);
  float& search = answer.score_of(model, "search");
  float& other = answer.score_of(model, "other");
  if ((other == best && is_made_of_buttons(form) && has_search_buttons(form)) ||
      (search == best && asks_only_for_consent(form)))
    std::swap(search, other);
}

}  // namespace webkind
